#include "render/wave.h"
#include "shading/look_up.h"

namespace octaray {
namespace {

class PreviewShader final : public Shader {
 public:
  explicit PreviewShader(const Stage& stage) : stage_(stage) {}

  void shade(Wave& wave) override {
    for (std::size_t i = 0; i < wave.rays.size(); ++i) {
      const HitPacket& hit = wave.hits[i];
      if (none(hit.found())) continue;
      Float3 color = hit.normal;
      if (stage_.scene.integrator.type == Method::flat) {
        look_up_blended(stage_.materials, hit.found(), point_on_surface(wave.rays[i], hit), hit, look_);
        color = look_.color;
      }
      wave.add(i, hit.found(), color, LightPath::emission, 0.0F);
    }
  }

 private:
  const Stage& stage_;
  Appearance<Float> look_{};
};

}  // namespace

std::unique_ptr<Shader> new_preview_shader(const ShaderContext& context) {
  return std::make_unique<PreviewShader>(context.world.stage);
}

}  // namespace octaray
