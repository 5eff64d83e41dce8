#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/limits.h"
#include "geometry/sdf/glsl/reading.h"
#include "geometry/sdf/glsl/shortcuts.h"
#include "geometry/sdf/primitives.h"
#include "glsl/routine.h"
#include "math/bounds.h"

namespace octaray::sdf {

/// Cuts a user's function to its bounds. Far away, where such functions often overstate the distance, that to
/// the bounds takes over.
class Fence {
 public:
  explicit Fence(const Bounds<double>& bounds)
      : box_(cast<float>(bounds.overlap(Bounds<double>::centered(splat<double>(unlimited))))),
        diagonal_(bounds.finite() ? length(box_.size()) : 0) {}

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    return box_distance(max(box_.low - p, p - box_.high));
  }
  /// The most that the function is believed. `outside` is the distance to the fence.
  template <class F>
  [[nodiscard]] F ceiling(const Vec3<F>& p, const F& outside) const {
    return diagonal_ > 0 ? diagonal_ - outside : 4.0F + 0.5F * length(p);
  }
  template <class F>
  [[nodiscard]] F limited(const F& value, const Vec3<F>& p, const F& outside) const {
    return max(outside, min(value, ceiling(p, outside)));
  }

 private:
  Bounds<float> box_;
  float diagonal_;
};

/// A distance function from GLSL. Like a fractal's, its value is an estimate.
struct GlslField {
  static constexpr int cost = 10;

  struct Functions {
    glsl::Routine distance;
    std::optional<glsl::Routine> material{};
    std::optional<glsl::Routine> color{};
    Reading reading{};
    std::optional<Shortcuts> shortcuts{};
  };
  struct Material {
    float number;
    std::uint32_t surface;  ///< Counted from that of the node.
  };

  std::shared_ptr<const Functions> functions;
  Fence fence;
  float reach;  ///< The joins and offsets above need exact values within this of 0.
  std::shared_ptr<const std::vector<Material>> materials;
};

}  // namespace octaray::sdf
