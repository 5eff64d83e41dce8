#pragma once

#include <concepts>
#include <utility>

#include "math/vector.h"

namespace octaray {

/// The direction through a point of a cube map's face, from -1 to 1 along its rows and down its columns. The
/// faces are OpenGL's: +X, -X, +Y, -Y, +Z and -Z.
inline Vec3<float> through_face(int face, float s, float t) {
  const float sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {sign, -t, -sign * s};
  return face < 4 ? Vec3{s, sign, sign * t} : Vec3{sign * s, -t, sign};
}

/// The face that a direction goes through. `F` is a float, and `select` takes what its comparisons give.
template <class F>
class CubeFace {
 public:
  explicit CubeFace(const Vec3<F>& direction)
      : is_z_(!(abs(direction.z) < max(abs(direction.x), abs(direction.y)))),
        is_y_(!(abs(direction.y) < abs(direction.x))),
        is_negative_(along_axis(direction) < 0.0F) {}

  /// Of any vector: its parts along the face's rows, down its columns, and out of it.
  [[nodiscard]] Vec3<F> in_frame(const Vec3<F>& v) const {
    const auto outwards = [&](F x) { return select(is_negative_, -x, x); };
    return {select(is_z_, outwards(v.x), select(is_y_, v.x, outwards(-v.z))),
            select(is_z_, -v.y, select(is_y_, outwards(v.z), -v.y)), outwards(along_axis(v))};
  }
  [[nodiscard]] F number() const {
    return select(is_z_, 4.0F, select(is_y_, 2.0F, 0.0F)) + select(is_negative_, 1.0F, 0.0F);
  }

 private:
  static float select(bool condition, float yes, float no) { return condition ? yes : no; }
  template <class Condition>
    requires(!std::same_as<Condition, bool>)
  static F select(Condition condition, auto yes, auto no) {
    return condition.pick(yes, no);
  }

  [[nodiscard]] F along_axis(const Vec3<F>& v) const { return select(is_z_, v.z, select(is_y_, v.y, v.x)); }

  using Flag = decltype(std::declval<F>() < 0.0F);
  Flag is_z_;
  Flag is_y_;
  Flag is_negative_;
};

}  // namespace octaray
