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
  volume_direct,
  volume_indirect,
  emission,
  background
};

struct FilmChannel {
  enum class Kind {
    color,   ///< One of a red, a green and a blue, in that order.
    amount,  ///< Filtered, but no colour.
    exact,   ///< Always a float.
  };
  std::string name;
  Kind kind;
};

/// Which plane of a tile holds what. A pass is the number of its first plane, or `absent`.
struct FilmLayout {
  static constexpr int absent = -1;
  static constexpr int beauty_planes = 4;
  static constexpr int matte_ranks = 6;
  static constexpr int guide_planes = 6;
  static constexpr std::size_t most_light_groups = 64;

  /// Throws `SceneError`. Plates have no say in the channels.
  explicit FilmLayout(const Scene& scene, bool with_plates = false);

  /// Those that a sink sees. The denoiser's guides come after them.
  std::vector<FilmChannel> channels;
  int planes = 0;

  /// The planes after the beauty, up to here, are means of the samples.
  int end_of_means = 0;
  std::array<int, 10> light_paths{};
  int light_groups = absent;
  int albedo = absent;
  int occlusion = absent;
  int shadow_catcher = absent;  ///< It is worked out from the catcher's sums.

  /// These, up to `end_of_centres`, come from one ray through the centre of the pixel.
  int depth = absent;
  int normal = absent;
  int position = absent;
  int steps = absent;
  int motion = absent;
  int end_of_centres = 0;

  int samples = absent;
  std::array<int, 2> mattes{absent, absent};
  /// Albedo, then the filtered normal.
  int guides = absent;

  /// A film keeps the planes up to `end_of_centres` under their own numbers, and these after them.
  int guide_sums = absent;
  int catcher_sums = absent;
  int sum_planes = 0;
  /// Counted from `catcher_sums`.
  enum CatcherPlane {
    coverage = 0,      ///< How much of the plate shows on a catcher.
    unshadowed = 1,    ///< The direct light that would reach it,
    blocked = 2,       ///< the part of that which opaque things keep away,
    behind_glass = 3,  ///< and the part of the rest that has glass in its way.
    weight = 4,        ///< Of the samples in the next four.
    change_squared = 5,
    light_after = 6,   ///< The colour that it has with the other objects,
    light_before = 9,  ///< and without them.
    behind = 12,       ///< About how bright the plate is there.
    backdrops = 13     ///< What it shows of the background or the plate, and then of each environment.
  };
  std::vector<int> backdrop_groups;  ///< The plane of the light group of each of those backdrops.

  bool is_transparent = false;
  bool sorts_light = false;
  bool has_centre_ray = false;
  bool has_plates = false;  ///< Whether the scene has a plate, or anything that one could show on or through.
  bool records_hits = false;  ///< Whether anything but the beauty is made from the samples.

 private:
  void add_sums(const Scene& scene);
};

/// A layer name that compositors accept. A name that has to change gets a hash, so that it stays unique.
std::string light_group_layer(std::string_view group);

}  // namespace octaray
