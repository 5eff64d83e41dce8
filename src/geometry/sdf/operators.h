#pragma once

#include "geometry/sdf/primitives.h"
#include "math/noise.h"

/// What combines, moves and bends distances.
namespace octaray::sdf {

/// Operands that differ by less than `width` bulge by a polynomial in the
/// shortfall: none for a hard join, a square for a smooth one, a line for a chamfer.
template <class P>
struct Bulge {
  P width;
  P linear;
  P quadratic;

  template <class F>
  [[nodiscard]] F shortfall(const F& a, const F& b) const {
    return max(width - abs(a - b), 0.0F);
  }

  template <class F>
  [[nodiscard]] F between(const F& a, const F& b) const {
    const F h = shortfall(a, b);
    return h * (h * quadratic + linear);
  }
};

/// A union or an intersection.
struct Join : Bulge<float> {
  static constexpr int cost = 0;
  bool intersects;

  template <class F>
  [[nodiscard]] F combine(const F& a, const F& b) const {
    return intersects ? max(a, b) + between(a, b) : min(a, b) - between(a, b);
  }

  template <class F>
  [[nodiscard]] F share_of_second(const F& a, const F& b) const {
    const F losing_share = shortfall(a, b) * (0.5F / max(width, tiny));
    return select(intersects ? b > a : b < a, 1.0F - losing_share, losing_share);
  }
};

struct Morph {
  static constexpr int cost = 0;
  float amount;

  template <class F>
  [[nodiscard]] F combine(const F& a, const F& b) const {
    return a * (1 - amount) + b * amount;
  }
};

// A modifier adds `offset(p)`, of at most `amplitude`, to the distance or, if `hollow`, to its magnitude.

struct Inflate {
  static constexpr int cost = 0;
  float amplitude;
  bool hollow;

  template <class F>
  [[nodiscard]] F offset(const Vec3<F>& /*p*/) const {
    return F(-amplitude);
  }
};

struct Displace {
  static constexpr int cost = 6;
  static constexpr bool hollow = false;
  float amplitude;
  Noise noise;

  template <class F>
  [[nodiscard]] F offset(const Vec3<F>& p) const {
    return noise.at(p) * amplitude;
  }
};

// A warp evaluates its shape at `map(p)`. Some then `correct` the result, which never falls when either
// argument rises, with a `side_distance` of slope at most 1.

struct Mirror {
  static constexpr int cost = 1;
  Vec3<bool> axes;

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    return {axes.x ? abs(p.x) : p.x, axes.y ? abs(p.y) : p.y, axes.z ? abs(p.z) : p.z};
  }
};

struct Elongate {
  static constexpr int cost = 1;
  Vec3<float> half;

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    return p - clamp(p, -half, half);
  }
};

/// A twist about Y, or a bend about Z. Either stretches space without limit away from the axis, so points
/// are first drawn in to a cylinder that holds the shape.
struct Swirl {
  static constexpr int cost = 2;
  bool bends;
  float turns_per_length;
  float radius;

  template <class F>
  [[nodiscard]] F side_distance(const Vec3<F>& p) const {
    return length(p.x, bends ? p.y : p.z) - radius;
  }

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    const F shrink = radius / (max(side_distance(p), 0.0F) + radius);
    const F u = p.x * shrink;
    const F v = (bends ? p.y : p.z) * shrink;
    const auto [cosine, sine] = unit_circle((bends ? u : p.y) * turns_per_length);
    const F turned_v = sine * u + cosine * v;
    return {cosine * u - sine * v, bends ? turned_v : p.y, bends ? p.z : turned_v};
  }

  template <class F>
  [[nodiscard]] F correct(const F& distance, const F& side) const {
    return select(value_of(side) > 0.0F, length(max(distance, 0.0F), side) + min(distance, 0.0F), distance);
  }
};

/// Copies on a grid that is sparse enough for the nearest to be the only one that matters. A denser
/// repetition is a union of several of these.
struct Lattice {
  static constexpr int cost = 2;
  Vec3<float> period;  ///< 0 along an axis with one copy.
  Vec3<float> inverse_period;
  Vec3<float> first;  ///< The middle of copy 0.
  Vec3<float> lowest_index;
  Vec3<float> highest_index;
  Vec3<float> shape_middle;
  Vec3<float> next_copy;  ///< From a copy's middle to the near side of the next; `vast` if there is none.
  Bounds<float> hull;
  float inverse_slack;

  template <class F>
  [[nodiscard]] Vec3<F> from_middle(const Vec3<F>& p) const {
    const Vec3<F> shifted = p - first;
    const auto nearest = each(shifted * inverse_period, [](const F& x) { return round(value_of(x)); });
    return shifted - clamp(nearest, lowest_index, highest_index) * period;
  }

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    return from_middle(p) + shape_middle;
  }

  /// No other copy is nearer than this.
  template <class F>
  [[nodiscard]] F side_distance(const Vec3<F>& p) const {
    const Vec3<F> to_next = next_copy - min(abs(from_middle(p)), period * 0.5F);
    return max(smallest(to_next), length(max(max(hull.low - p, p - hull.high), splat(0.0F))));
  }

  template <class F>
  [[nodiscard]] F correct(const F& distance, const F& side) const {
    return min(distance, side * inverse_slack);
  }

  /// Whether a ball reaches into the cell of another copy.
  template <class F>
  [[nodiscard]] auto crosses_seam(const Vec3<F>& center, const F& radius) const {
    const Vec3<F> jump =
        from_middle(center - splat(radius)) - from_middle(center + splat(radius)) + splat(2.0F * radius);
    return largest(jump * inverse_period) > 0.5F;
  }
};

template <class Warp>
struct Enter {
  static constexpr int cost = Warp::cost;
  Warp warp;
};

template <class Warp>
struct Leave {
  static constexpr int cost = 0;
  Warp warp;
};

}  // namespace octaray::sdf
