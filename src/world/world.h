#pragma once

#include <memory>
#include <vector>

#include "lights/guide.h"
#include "lights/light_table.h"
#include "parallel/parallel.h"
#include "scene/integrator_traits.h"
#include "world/lookout.h"

namespace octaray {

/// A prepared scene about its camera: everything that a render reads, shared by all threads. While the last
/// world lives, a new one finds its trees and tables in the cache, so it costs little.
struct World {
  explicit World(PreparedScene& prepared);

  [[nodiscard]] bool has_volumes() const {
    return has_fog || (integrator.scatters_rays && materials.has().volumes);
  }

  const Scene& scene;
  const std::vector<Surface>& surfaces;
  const MaterialTable& materials;
  const FilmLayout& layout;
  const std::optional<glsl::Routine>& shader;
  IntegratorTraits integrator;
  std::vector<Lookout> lookouts;
  Viewpoint view;
  MarchLimits limits;
  std::shared_ptr<const Geometry> geometry;
  LightTable lights;
  std::shared_ptr<const AlbedoTables> albedos;
  bool has_fog;
  std::vector<std::pair<const Surface*, float>> halos;  ///< Those that have one, each with its light group.
  Lazy<Guide> guide;  ///< It is learnt from paths, so the first thread to trace any makes it.
};

}  // namespace octaray
