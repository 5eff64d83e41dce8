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
#include "motion/shutter.h"

namespace octaray {

class AlbedoTables;
class ShaderBuffers;
class Texels;
struct Instant;

/// What the kernels of one instruction set offer for building a world.
struct WorldKernels {
  const GeometryKernels& geometry;
  std::shared_ptr<const AlbedoTables> (*albedo_tables)(const std::vector<int>& index_steps,
                                                       BuildCache& cache);
  /// Ends each line at the nearest surface in these layers, if there is one.
  void (*look)(const Geometry& geometry, const MarchLimits& limits, const MaterialTable& materials,
               Layers layers, std::span<Sightline> lines);
  void (*draw_buffer)(const glsl::Routine& routine, Texels& target, const std::atomic<bool>* cancel);
};

/// All that follows from a valid scene whatever its camera, unless the shutter is open. It points into the
/// scene. Making one finds every `SceneError` that validation cannot, and builds no tree.
struct PreparedScene {
  PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache);
  /// For the same scene at another time. Within the shutter, all that moves as a whole is at rest in it.
  PreparedScene(const Scene& moved, const PreparedScene& frame, bool is_in_shutter);
  ~PreparedScene();
  PreparedScene(const PreparedScene&) = delete;
  PreparedScene& operator=(const PreparedScene&) = delete;

  const Scene& scene;
  const WorldKernels& kernels;
  BuildCache& cache;
  SceneDigests digests;
  std::vector<PlacedObject> placed;
  std::optional<Shutter> shutter;  ///< Of the frame itself.
  int instants_of_crowd = 0;
  ObjectSet objects;
  std::optional<glsl::Routine> shader;
  std::shared_ptr<const ShaderBuffers> buffers;  ///< Of the frame itself, if it is a shader.
  MaterialTable materials;
  FilmLayout layout;
  /// Of the frame itself, if it needs them: see instants.h.
  std::optional<Trajectory> camera_path;
  std::vector<std::unique_ptr<Instant>> instants;
  std::vector<std::unique_ptr<Instant>> neighbours;

 private:
  PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache,
                const PreparedScene* frame, bool is_in_shutter);
  ObjectSet plan_objects();
  ObjectSet plan_objects_like(const PreparedScene& frame, bool is_in_shutter);
};

}  // namespace octaray
