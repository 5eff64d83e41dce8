#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "geometry/march_limits.h"
#include "geometry/sightline.h"
#include "lights/emitter_pieces.h"
#include "lights/environment.h"
#include "lights/light_tree.h"
#include "materials/material_table.h"
#include "math/affine.h"
#include "math/bounds.h"
#include "octaray/scene.h"
#include "parallel/build_cache.h"

namespace octaray {

/// The scene's lights and its sky, ready to sample.
struct LightTable {
  static constexpr std::uint32_t no_light = 0xffffffffU;
  /// Copies and particles are lights of their own up to this many in all. Any more are aimed at as one.
  static constexpr std::size_t most_emitting_parts = 2'000'000;

  struct Setting {
    Vector eye;  ///< Lights are placed relative to it, as rays are.
    /// From the camera's right, up and back, in distances to what it sees.
    Transform camera;
    Vector subject;  ///< Lamps of no stated intensity light this point fully.
    Vector towards_default_sun;
    std::function<double()> open_share;  ///< Of the directions from the camera, those that show the sky.
    std::function<void(std::span<Sightline>)> look;
    Footprint geometry_error;  ///< How far from its place an emitter, or what it lies on, may be found.
    /// Its tables are slow to make, so they may come from a cache.
    std::function<std::shared_ptr<const Environment>(const Light&)> environment_of;
    BuildCache& cache;
    Layers layers;  ///< Emitters in any other are dark, but are chosen as often, so that samples still match.
  };
  LightTable(const Scene& scene, const std::vector<Surface>& surfaces, const MaterialTable& materials,
             const Setting& setting);

  struct Sky {
    std::shared_ptr<const Environment> map;
    float light_group;
    std::optional<LightData<float>> sun{};
  };

  std::vector<LightData<float>> lights;
  LightTree tree;
  /// An emitter is a surface, or one part of it. Each surface has at least one, from here to the next
  /// surface's.
  std::vector<float> first_emitters;
  /// Each emitter's root has its number. A leaf has a light's, or `no_light`.
  std::vector<PieceSplit> splits;
  /// Lights are stored at rest. These lead there, and each surface has the `motion` of its lights.
  std::vector<AnimatedTransform> motions;
  std::vector<float> motion_of_surface;
  bool has_moving_emitters = false;
  std::vector<std::uint32_t> sky_lights;  ///< Those that a ray can meet by leaving the scene.
  std::vector<std::uint32_t> area_lights;
  std::vector<Sky> environments;
  Vec3<float> background{};
  Footprint geometry_error;
  std::vector<std::shared_ptr<const void>> cached;  ///< Held so that the cache keeps them.

 private:
  void add_light(const Light& light, float group, bool fades, const Setting& setting);
  void add(LightData<float> light, float group);
};

}  // namespace octaray
