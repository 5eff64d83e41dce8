#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "octaray/scene.h"

namespace octaray {

/// How light reached the camera: by the first surface's lobe, and whether that was its only scattering.
enum class LightPath {
  diffuse_direct,
  diffuse_indirect,
  specular_direct,
  specular_indirect,
  transmission_direct,
  transmission_indirect,
  emission,
  background
};

struct Channel {
  enum class Kind {
    color,   ///< One of a red, a green and a blue, in that order.
    amount,  ///< Filtered, but no colour.
    exact,   ///< Always a float.
  };
  std::string name;
  Kind kind;
};

/// Which plane of a tile holds what. A pass is the number of its first plane, or `absent`.
struct PassPlan {
  static constexpr int absent = -1;
  static constexpr int matte_ranks = 6;
  static constexpr int guide_planes = 6;
  static constexpr std::size_t most_light_groups = 64;

  /// Throws `SceneError`.
  explicit PassPlan(const Scene& scene);

  /// Those that a sink sees. The denoiser's guides come after them.
  std::vector<Channel> channels;
  int planes = 0;

  /// The planes from 4 up to here are means of the samples.
  int end_of_means = 0;
  std::array<int, 8> light_paths{};
  int light_groups = absent;
  int albedo = absent;
  int occlusion = absent;

  int depth = absent;
  int normal = absent;
  int position = absent;
  int steps = absent;
  int samples = absent;
  std::array<int, 2> mattes{absent, absent};
  /// Albedo, then the filtered normal.
  int guides = absent;

  bool sorts_light = false;
  bool has_centre_ray = false;
  bool has_plates = false;    ///< Whether any object is a holdout or a shadow catcher.
  bool records_hits = false;  ///< Whether anything but the beauty is made from the samples.
};

/// A layer name that compositors accept. A name that has to change gets a hash, so that it stays unique.
std::string light_group_layer(std::string_view group);

}  // namespace octaray
