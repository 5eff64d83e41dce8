#pragma once

#include <array>
#include <optional>

#include "geometry/kernels/ray.h"
#include "geometry/sdf/kernels/evaluator.h"

namespace octaray::sdf {

/// A quadric that stands for a field's surface within a box. It is negative only where the field is.
template <class T>
struct Patch {
  Bounds<T> box;
  /// Of a point's offset from the box's low corner: the factors of xx, yy, zz, of yz, zx, xy, and of x, y, z.
  Vec3<T> squares, products, slopes;
  T constant;  ///< `vast` for a rough patch, which has no quadric: in its box, rays must march.

  /// Where a ray from this offset goes under the quadric: at once, if it is there already and going down.
  [[nodiscard]] Crossing cross(const Vec3<T>& offset, const Vec3<float>& direction) const {
    const auto upper = [this](const auto& p) {
      return Vec3<T>{squares.x * p.x + products.z * p.y + products.y * p.z,
                     squares.y * p.y + products.x * p.z, squares.z * p.z};
    };
    const Vec3<T> of_offset = upper(offset) + slopes;
    const Vec3<T> of_direction = upper(direction);
    const T a = dot(of_direction, direction);
    const T b = dot(of_offset, direction) + dot(of_direction, offset);
    const T c = max(dot(of_offset, offset) + constant, 0.0F);
    const T discriminant = b * b - 4.0F * a * c;
    const T fall = sqrt(abs(discriminant)) - b;
    return {(discriminant >= 0.0F) & (fall > 0.0F), 2.0F * c / fall};
  }
};

/// Fits paraboloids to the surface of a field, and measures how well.
class PatchFitter {
 public:
  /// No patch lies deeper than `depth` under the surface.
  PatchFitter(std::span<const Node> nodes, std::size_t stack_depth, float depth)
      : nodes_(nodes), gradients_(stack_depth), depth_(depth) {}

  /// Nothing if the surface in this cube is not one smooth, gentle sheet. The box is empty if it only passes
  /// by.
  std::optional<Patch<float>> fit(const Program& program, const Vec3<float>& center, float side);

 private:
  static constexpr int sample_count = 16;
  static constexpr int packets = sample_count / lanes;
  using Points = std::array<Float3, packets>;

  const Dual* evaluate(const Program& program, const Points& points);

  std::span<const Node> nodes_;
  Evaluator<Dual> gradients_;
  float depth_;
};

}  // namespace octaray::sdf
