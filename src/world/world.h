#pragma once

#include <memory>
#include <vector>

#include "lights/guide.h"
#include "lights/light_table.h"
#include "parallel/parallel.h"
#include "scene/integrator_traits.h"
#include "world/lookout.h"
#include "world/plate_image.h"

namespace octaray {

class MotionVectors;

/// A prepared scene about its camera: everything that a render reads, shared by all threads. While the last
/// world lives, a new one finds its trees and tables in the cache, so it costs little.
struct World {
  /// That of a frame.
  explicit World(PreparedScene& prepared);
  /// One that belongs to a frame's, and is seen from the same eye.
  World(PreparedScene& prepared, const World& own_frame, Layers own_layers);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  struct Halo {
    const Surface* surface;
    float light_group;
    std::optional<AnimatedTransform> to_rest;
  };

  [[nodiscard]] bool has_volumes() const {
    return fog || (integrator.scatters_rays && materials.has().volumes);
  }

  const World& frame;  ///< It may be itself.
  Layers layers;       ///< Rays pass through all others.
  const Scene& scene;
  const std::vector<Surface>& surfaces;
  const MaterialTable& materials;
  const FilmLayout& layout;
  const std::optional<glsl::Routine>& shader;
  const ShaderBuffers* buffers;
  IntegratorTraits integrator;
  std::vector<Lookout> lookouts;
  Viewpoint view;
  MarchLimits limits;
  std::shared_ptr<const Geometry> geometry;
  LightTable lights;
  std::shared_ptr<const AlbedoTables> albedos;
  std::optional<Fog> fog;
  std::vector<Halo> halos;
  /// If it has shadow catchers: the same with only what was there when the plate was taken.
  std::unique_ptr<const World> before_additions;

  /// Only a frame's has the rest.
  std::optional<AnimatedTransform> camera_motion;      ///< For its rays.
  std::vector<std::unique_ptr<const World>> instants;  ///< If it has any, they take all the samples.
  std::unique_ptr<const MotionVectors> motion_vectors;
  std::optional<PlateImage> plate;
  Lazy<Guide> guide;  ///< It is learnt from paths, so the first thread to trace any makes it.

 private:
  World(PreparedScene& prepared, const World* own_frame, Layers own_layers,
        std::vector<Lookout> own_lookouts);
};

}  // namespace octaray
