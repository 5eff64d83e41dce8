#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "math/bounds.h"
#include "octaray/scene.h"
#include "shading/environment.h"
#include "shading/material_table.h"

namespace octaray {

enum class LightKind {
  lamp,         ///< A point or a spot, which no ray can hit.
  distant,      ///< `axis` points at it, and `versine` is its size.
  environment,  ///< `number` is its place in `environments`.
  ball,
  disk,
  rectangle,
  /// Any other glowing surface, `number`. Rays are aimed at a ball around it, and count what they hit.
  glow,
};

/// Any light, in a form that can be held one to a lane.
template <class T>
struct LightData {
  T kind;
  T number;
  Vec3<T> strength;  ///< A lamp's intensity, a distant light's irradiance, or a radiance.
  Vec3<T> position;
  T radius;
  Vec3<T> axis;  ///< Of a spot's beam; the normal of a flat light.
  T versine;     ///< 1 - cos of half a beam's width.
  T fade;        ///< How fast a spot brightens from its rim, for each unit of versine.
  T unfaded;     ///< 1 for a lamp that is as bright at any distance.
  Vec3<T> u, v;  ///< From a flat light's centre to its sides.
  T chance_in_cluster;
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

  struct Setting {
    Vector origin;
    Vector subject;  ///< Lamps of no stated intensity light this point fully.
    Vector towards_default_sun;
    const std::map<std::uint32_t, Bounds<double>>& field_surfaces;
    bool sky_is_hidden;
  };
  LightTable(const Scene& scene, const MaterialTable& materials, const Setting& setting);

  /// Cluster `c` has the `cluster_size` lights from `c * cluster_size`; the last may be padded with dark
  /// ones.
  std::vector<LightData<float>> lights;
  std::vector<LightCluster> clusters;
  std::uint32_t cluster_size = 1;
  std::vector<float> chance_sums;  ///< For each cluster, the running chance of its lights from 0 to 1.
  std::vector<std::uint32_t> light_of_surface;
  std::vector<std::uint32_t> sky_lights;  ///< Those that a ray can meet by leaving the scene.
  std::vector<Environment> environments;
  Vec3<float> background{};

 private:
  void add_light(const Light& light, float group, bool fades, const Setting& setting);
  void add_emitters(const Scene& scene, const MaterialTable& materials, const Setting& setting);
  void form_clusters();
};

constexpr float code_of(LightKind kind) { return static_cast<float>(kind); }

}  // namespace octaray
