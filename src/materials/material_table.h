#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "geometry/surface.h"
#include "materials/material_data.h"

namespace octaray {

struct SurfaceMaterial {
  const MaterialData* data;
  const Surface* surface;
  float majorant = 0;  ///< For a volume: a bound on its density.

  /// Whether light may scatter about beneath it.
  [[nodiscard]] bool has_subsurface() const {
    return data->constants.subsurface > 0 && data->constants.is_thin == 0 && !surface->is_open;
  }
};

/// What any of the materials in use has. A scene pays only for that.
struct MaterialFeatures {
  std::size_t members = diffuse_members;  ///< Of `MaterialValues`.
  bool emission = false;                  ///< Of a surface.
  bool lighting = false;                  ///< Whether any of that is meant to light the scene.
  bool glass = false;
  bool hidden_glass = false;
  bool glowing_glass = false;
  bool murky_glass = false;
  bool dispersion = false;
  bool subsurface = false;
  bool cut_outs = false;
  bool neighbours = false;
  bool volumes = false;
  bool glowing_volumes = false;
};

/// The scene's materials, ready to look up by surface. It points into the scene and the surfaces.
class MaterialTable {
 public:
  /// `lanes` is the width of the kernels. Throws `SceneError`.
  MaterialTable(const Scene& scene, const std::vector<Surface>& surfaces, int lanes);

  [[nodiscard]] const SurfaceMaterial& operator[](std::uint32_t surface) const { return surfaces_[surface]; }
  [[nodiscard]] const MaterialFeatures& has() const { return features_; }
  /// For each surface, whether it needs a `TexturePoint`, or empty if none needs even its shading normal.
  [[nodiscard]] const std::vector<std::uint8_t>& is_textured() const { return is_textured_; }
  /// Those of `index_steps` that need albedo tables.
  [[nodiscard]] const std::vector<int>& index_steps() const { return index_steps_; }
  /// For each surface, if rays can get into any solid.
  [[nodiscard]] const std::vector<Precedence>& precedences() const { return precedences_; }

 private:
  void add(const MaterialData& data, const Surface& surface);

  std::vector<std::unique_ptr<MaterialData>> materials_;
  std::vector<SurfaceMaterial> surfaces_;
  MaterialFeatures features_;
  std::vector<std::uint8_t> is_textured_;
  std::vector<int> index_steps_;
  std::vector<Precedence> precedences_;
};

}  // namespace octaray
