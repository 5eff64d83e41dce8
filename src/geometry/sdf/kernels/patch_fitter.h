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
    const auto [a, b, c] = along(offset, direction);
    return first_fall(a, b, max(c, 0.0F));
  }

  /// Where it goes through the quadric either way. Neighbours are up to `depth` apart, so a ray that comes
  /// into the box that near has gone through at once. One that starts so near has been through already.
  [[nodiscard]] Crossing cross_either_way(const Vec3<T>& offset, const Vec3<float>& direction, float depth,
                                          Mask starts_here) const {
    const auto [a, b, c] = along(offset, direction);
    const T height = c - 0.5F * depth;
    const auto [found, t] = first_fall(times_sign(a, height), times_sign(b, height), abs(height));
    const Mask is_near = abs(height) <= depth;
    return {(is_near & ~starts_here) | (found & ~is_near), select(is_near, 0.0F, t)};
  }

 private:
  /// Its value along a ray, as the factors of t t, t and 1.
  [[nodiscard]] Vec3<T> along(const Vec3<T>& offset, const Vec3<float>& direction) const {
    const auto upper = [this](const auto& p) {
      return Vec3<T>{squares.x * p.x + products.z * p.y + products.y * p.z,
                     squares.y * p.y + products.x * p.z, squares.z * p.z};
    };
    const Vec3<T> of_offset = upper(offset) + slopes;
    const Vec3<T> of_direction = upper(direction);
    return {dot(of_direction, direction), dot(of_offset, direction) + dot(of_direction, offset),
            dot(of_offset, offset) + constant};
  }

  static Crossing first_fall(T a, T b, T c) {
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
