#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "image/linear_image.h"
#include "math/affine.h"
#include "octaray/scene.h"
#include "scene/surfaces.h"
#include "shading/appearance.h"

namespace octaray {

/// A pattern that multiplies one of a material's values.
struct TextureBinding {
  std::variant<Vec3<float> Appearance<float>::*, float Appearance<float>::*> target;
  const texture::Pattern* pattern;
  std::vector<Vec3<float>> ramp{};
  std::shared_ptr<const LinearImage> image{};
};

struct MaterialData {
  Appearance<float> constants{};
  std::vector<TextureBinding> textures{};

  [[nodiscard]] bool emits() const { return largest(constants.emission) > 0; }
  [[nodiscard]] bool emits_evenly() const;
  [[nodiscard]] bool transmits() const { return constants.transmission > 0 && constants.metalness < 1; }
};

/// How an image is wrapped onto an object.
enum class Mapping { triplanar, sphere, cylinder, flat, endless_flat };

struct TextureFrame {
  Affine<float> to_object;
  Affine<float> to_unit;  ///< To the space of `quadric::unit_frame`.
  Mapping mapping;
};

struct SurfaceData {
  std::uint32_t object;
  const MaterialData* material;
  const TextureFrame* frame;           ///< Null if the material has no texture.
  const Vec3<float>* particle_colors;  ///< Null if there are none.
  bool is_tinted;
};

/// The scene's materials, ready to look up by surface. It points into the scene.
class MaterialTable {
 public:
  MaterialTable(const Scene& scene, const SurfaceTable& surfaces, const Vector& origin);

  [[nodiscard]] const SurfaceData& operator[](std::uint32_t surface) const { return surfaces_[surface]; }
  [[nodiscard]] std::size_t size() const { return surfaces_.size(); }
  [[nodiscard]] bool all_diffuse() const { return iors_.empty(); }
  [[nodiscard]] bool any_emits() const { return any_emits_; }
  /// The indices of refraction that need albedo tables, by table number.
  [[nodiscard]] const std::vector<float>& iors() const { return iors_; }

 private:
  std::vector<std::unique_ptr<MaterialData>> materials_;
  std::vector<std::unique_ptr<TextureFrame>> frames_;
  std::vector<SurfaceData> surfaces_;
  std::vector<float> iors_;
  bool any_emits_ = false;
};

}  // namespace octaray
