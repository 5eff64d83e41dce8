#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "math/affine.h"
#include "octaray/objects.h"

namespace octaray {

/// How an image lies on a surface.
enum class Mapping {
  triplanar,  ///< It has no uv.
  uv,
  endless_uv,
};

/// Where a surface is, for aiming rays at it if it gives off light.
struct Outline {
  enum class Shape { sphere, disk, rectangle, other };

  Bounds<double> bounds{};
  Shape shape = Shape::other;
  /// To the scene, from the unit sphere, or from a disk or a square that spans -1 to 1 in X and Z.
  Transform frame{};
  Vec3<float> tint{1, 1, 1};
};

/// A part of an object that has one material and one name. Hits give it by its number.
struct Surface {
  std::string material;
  std::string name;  ///< For a Cryptomatte.
  Visibility visibility = Visibility::visible;
  Outline outline{};
  Mapping mapping = Mapping::triplanar;
  bool is_tinted = false;    ///< Whether its points have colours of their own, which multiply the material's.
  std::uint32_t copies = 0;  ///< How many there are, if it is in `copies`.
  std::function<Outline(std::uint32_t copy)> outline_of_copy{};  ///< Then `outline` is around them all.
};

}  // namespace octaray
