#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "materials/derived_values.h"
#include "materials/prepared_texture.h"
#include "vdb/voxel_grid.h"

namespace octaray {

/// A pattern that multiplies one of a material's values.
struct TextureBinding {
  using Target = std::variant<Vec3<float> MaterialValues<float>::*, float MaterialValues<float>::*>;

  Target target;
  Parameter parameter;
  bool is_number;  ///< Then it multiplies all three channels of a colour alike.
};

struct VolumeData {
  Parameter density;
  Parameter albedo;
  Parameter anisotropy;
  Parameter emission_color;
  Parameter emission_luminance;
  float light_group;
  /// If the density is a grid: its bounds, in the space of the part that wears it.
  std::optional<MajorantGrid> majorants{};

  [[nodiscard]] bool emits() const { return largest(emission_luminance.texture.constant) > 0; }
};

/// One of the scene's materials, ready to evaluate.
struct MaterialData {
  /// `substance` is as in `MaterialValues`. Throws `SceneError`.
  MaterialData(const Material& material, float substance, float light_group, TexturePreparer& preparer);

  [[nodiscard]] bool emits() const { return largest(constants.emission) > 0; }
  [[nodiscard]] bool emits_evenly() const;
  /// Its radiance if it emits evenly. Otherwise a guess at the mean, which is never 0.
  [[nodiscard]] Vec3<float> usual_emission() const;
  [[nodiscard]] bool varies(const TextureBinding::Target& target) const;
  /// Whether it needs a point's neighbours.
  [[nodiscard]] bool looks_around() const;

  MaterialModel model = MaterialModel::diffuse;
  /// With 1 for each pattern. If it has any, the derived values are still to be set.
  MaterialValues<float> constants{};
  /// With the mean of each pattern. It stands for a solid that is entered through the face of another.
  MaterialValues<float> typical{};
  std::size_t members = diffuse_members;  ///< How many of those it uses.
  std::vector<TextureBinding> textures{};
  float priority = 0;
  std::optional<Parameter> opacity{};
  std::optional<Parameter> normal_map{};
  std::optional<Parameter> bump{};
  float bump_height = 0;
  float normal_strength = 1;
  std::optional<VolumeData> volume{};
};

}  // namespace octaray
