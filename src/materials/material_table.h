#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "geometry/surface.h"
#include "image/linear_image.h"
#include "materials/material_values.h"
#include "octaray/scene.h"

namespace octaray {

/// A pattern that multiplies one of a material's values.
struct TextureBinding {
  std::variant<Vec3<float> MaterialValues<float>::*, float MaterialValues<float>::*> target;
  const texture::Pattern* pattern;
  std::vector<Vec3<float>> ramp{};
  std::shared_ptr<const LinearImage> image{};
};

struct MaterialData {
  MaterialValues<float> constants{};
  std::vector<TextureBinding> textures{};

  [[nodiscard]] bool emits() const { return largest(constants.emission) > 0; }
  [[nodiscard]] bool emits_evenly() const;
};

struct SurfaceMaterial {
  const MaterialData* data;
  Mapping mapping;
  bool is_tinted;
  bool tints_glass;
};

/// The scene's materials, ready to look up by surface. It points into the scene.
class MaterialTable {
 public:
  MaterialTable(const Scene& scene, const std::vector<Surface>& surfaces);

  [[nodiscard]] const SurfaceMaterial& operator[](std::uint32_t surface) const { return surfaces_[surface]; }
  [[nodiscard]] bool all_diffuse() const { return iors_.empty(); }
  [[nodiscard]] bool any_emits() const { return any_emits_; }
  /// For each surface, or empty if none is.
  [[nodiscard]] const std::vector<std::uint8_t>& is_textured() const { return is_textured_; }
  /// The indices of refraction that need albedo tables, by table number.
  [[nodiscard]] const std::vector<float>& iors() const { return iors_; }

 private:
  std::vector<std::unique_ptr<MaterialData>> materials_;
  std::vector<SurfaceMaterial> surfaces_;
  std::vector<float> iors_;
  bool any_emits_ = false;
  std::vector<std::uint8_t> is_textured_;
};

}  // namespace octaray
