#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "geometry/surface.h"
#include "image/linear_image.h"
#include "materials/material_values.h"
#include "math/noise.h"
#include "octaray/scene.h"

namespace octaray {

/// A pattern that multiplies one of a material's values.
struct TextureBinding {
  std::variant<Vec3<float> MaterialValues<float>::*, float MaterialValues<float>::*> target;
  const texture::Pattern* pattern;
  std::vector<Vec3<float>> ramp{};
  std::shared_ptr<const LinearImage> image{};
  std::optional<Noise> noise{};
};

struct MaterialData {
  MaterialValues<float> constants{};
  std::vector<TextureBinding> textures{};
  float priority = 0;
  /// Stands for a pattern in it, where the solid is entered through the face of another.
  Vec3<float> mean_transmission_color{};

  [[nodiscard]] bool emits() const { return largest(constants.emission) > 0; }
  [[nodiscard]] bool emits_evenly() const;
};

struct SurfaceMaterial {
  const MaterialData* data;
  const Surface* surface;
};

/// The scene's materials, ready to look up by surface. It points into the scene and the surfaces.
class MaterialTable {
 public:
  MaterialTable(const Scene& scene, const std::vector<Surface>& surfaces);

  [[nodiscard]] const SurfaceMaterial& operator[](std::uint32_t surface) const { return surfaces_[surface]; }
  [[nodiscard]] bool all_diffuse() const { return index_steps_.empty(); }
  [[nodiscard]] bool any_emits() const { return any_emits_; }
  /// For each surface, or empty if none is.
  [[nodiscard]] const std::vector<std::uint8_t>& is_textured() const { return is_textured_; }
  /// Those of `index_steps` that need albedo tables, by table number.
  [[nodiscard]] const std::vector<int>& index_steps() const { return index_steps_; }
  [[nodiscard]] bool any_see_through() const { return !precedences_.empty(); }
  [[nodiscard]] bool any_hidden_glass() const { return any_hidden_glass_; }
  [[nodiscard]] bool any_glowing_glass() const { return any_glowing_glass_; }
  /// For each surface, if any is see-through. An opaque object's have a priority of minus infinity.
  [[nodiscard]] const std::vector<Precedence>& precedences() const { return precedences_; }

 private:
  void add_media(const std::vector<Surface>& surfaces);

  std::vector<std::unique_ptr<MaterialData>> materials_;
  std::vector<SurfaceMaterial> surfaces_;
  std::vector<int> index_steps_;
  std::vector<Precedence> precedences_;
  bool any_emits_ = false;
  bool any_hidden_glass_ = false;
  bool any_glowing_glass_ = false;
  std::vector<std::uint8_t> is_textured_;
};

}  // namespace octaray
