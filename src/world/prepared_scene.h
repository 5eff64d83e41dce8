#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "film/film_layout.h"
#include "geometry/limits.h"
#include "geometry/plan.h"
#include "geometry/sightline.h"
#include "glsl/routine.h"
#include "materials/material_table.h"

namespace octaray {

class AlbedoTables;

/// What the kernels of one instruction set offer for building a world.
struct WorldKernels {
  const GeometryKernels& geometry;
  std::shared_ptr<const AlbedoTables> (*albedo_tables)(const std::vector<int>& index_steps,
                                                       BuildCache& cache);
  /// Ends each line at the nearest surface in these layers, if there is one.
  void (*look)(const Geometry& geometry, const MarchLimits& limits, const MaterialTable& materials,
               Layers layers, std::span<Sightline> lines);
};

/// All that follows from a valid scene whatever its camera. It points into the scene. Making one finds every
/// `SceneError` that validation cannot, and builds no tree.
struct PreparedScene {
  PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache);
  PreparedScene(const PreparedScene&) = delete;
  PreparedScene& operator=(const PreparedScene&) = delete;

  const Scene& scene;
  const WorldKernels& kernels;
  BuildCache& cache;
  SceneDigests digests;
  ObjectSet objects;
  std::optional<glsl::Routine> shader;
  MaterialTable materials;
  FilmLayout layout;
};

}  // namespace octaray
