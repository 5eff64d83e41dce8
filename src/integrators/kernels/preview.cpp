#include "integrators/kernels/integrator.h"
#include "materials/kernels/evaluate_material.h"

namespace octaray {
namespace {

class PreviewIntegrator final : public WaveIntegrator {
 public:
  explicit PreviewIntegrator(const IntegratorContext& context)
      : world_(context.world), tracer_(context.tracer) {}

  void integrate(Wave& wave) override {
    for (std::size_t i = 0; i < wave.rays.size(); ++i) {
      const SurfacePoint& point = wave.points[i];
      if (none(point.found())) continue;
      Float3 color = tracer_.outward_shading_normal(point);
      if (world_.scene.integrator.type == Method::flat) {
        evaluate_blended_material(world_.materials, point.found(), point, material_);
        color = opaque_color(material_);
      }
      wave.add(i, point.found(), color, LightPath::emission, 0.0F);
    }
  }

 private:
  const World& world_;
  const WorldTracer& tracer_;
  MaterialValues<Float> material_{};
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_preview_integrator(const IntegratorContext& context) {
  return std::make_unique<PreviewIntegrator>(context);
}

}  // namespace octaray
