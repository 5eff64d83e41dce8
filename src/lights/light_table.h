#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "geometry/march_limits.h"
#include "lights/environment.h"
#include "materials/material_table.h"
#include "math/bounds.h"
#include "octaray/scene.h"

namespace octaray {

enum class LightKind {
  lamp,         ///< A point or a spot, which no ray can hit.
  distant,      ///< `axis` points at it, and `one_minus_cos` is its size.
  environment,  ///< `number` is its place in `environments`.
  ball,
  disk,
  rectangle,
  /// Any other emitter, `number`. Rays are aimed at a ball around it, and count what they hit.
  bounded_emitter,
};

/// Any light, in a form that can be held one to a lane.
template <class T>
struct LightData {
  T kind;
  T number;
  Vec3<T> strength;  ///< A lamp's intensity, a distant light's irradiance, or a radiance.
  Vec3<T> position;
  T radius;
  Vec3<T> axis;     ///< Of a spot's beam; the normal of a flat light.
  T one_minus_cos;  ///< 1 - cos of half a beam's width.
  T fade;           ///< How fast a spot brightens from its rim, for each unit of one_minus_cos.
  T unfaded;        ///< 1 for a lamp that is as bright at any distance.
  Vec3<T> u, v;     ///< From a flat light's centre to its sides.
  T pmf_in_cluster;
  T cluster;
  T light_group;
};

/// Lights near each other, which are judged as one by how much light they would bring to a point:
/// `far_light + power / (distance^2 + radius^2)`.
struct LightCluster {
  Vec3<float> center;
  float radius_squared;
  float power;
  float far_light;
};

/// The scene's lights and its sky, ready to sample.
struct LightTable {
  static constexpr std::uint32_t no_light = 0xffffffffU;
  /// Every vertex of a path weighs every cluster, so their number is what many lights cost.
  static constexpr std::size_t most_clusters = 128;

  /// The copies of a surface are lights of their own up to this many in all. Any more are aimed at as one.
  static constexpr std::size_t most_emitting_copies = 2'000'000;

  struct Setting {
    Vector eye;  ///< Lights are placed relative to it, as rays are.
    Vector camera;
    Vector subject;  ///< Lamps of no stated intensity light this point fully.
    Vector towards_default_sun;
    std::function<double()> open_share;  ///< Of the directions from the camera, those that show the sky.
    Footprint geometry_error;  ///< How far from its place an emitter, or what it lies on, may be found.
    /// Its tables are slow to make, so they may come from a cache.
    std::function<std::shared_ptr<const Environment>(const Light&)> environment_of;
  };
  LightTable(const Scene& scene, const std::vector<Surface>& surfaces, const MaterialTable& materials,
             const Setting& setting);

  struct Sky {
    std::shared_ptr<const Environment> map;
    float light_group;
  };

  /// Cluster `c` has the `cluster_size` lights from `c * cluster_size`; the last may be padded with dark
  /// ones.
  std::vector<LightData<float>> lights;
  std::vector<LightCluster> clusters;
  std::uint32_t cluster_size = 1;
  std::vector<float> cluster_cdfs;  ///< For each cluster, the CDF of its lights.
  /// An emitter is a surface, or one copy of it. Each surface has at least one, from here to the next
  /// surface's.
  std::vector<float> first_emitters;
  std::vector<std::uint32_t> light_of_emitter;
  std::vector<std::uint32_t> sky_lights;  ///< Those that a ray can meet by leaving the scene.
  std::vector<Sky> environments;
  Vec3<float> background{};
  Footprint geometry_error;

 private:
  void add_light(const Light& light, float group, bool fades, const Setting& setting);
  void add_emitters(const std::vector<Surface>& surfaces, const MaterialTable& materials, const Vector& eye);
  void form_clusters();
};

constexpr float code_of(LightKind kind) { return static_cast<float>(kind); }

/// The share of a lamp's light that goes out at `1 - cos` from its axis.
template <class T>
T beam_share(const LightData<T>& lamp, const T& one_minus_cos) {
  const T inside = clamp((lamp.one_minus_cos - one_minus_cos) * lamp.fade, 0.0F, 1.0F);
  return square(inside) * (3.0F - 2.0F * inside);
}

}  // namespace octaray
