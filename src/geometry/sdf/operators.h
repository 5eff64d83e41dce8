#pragma once

#include <memory>

#include "geometry/sdf/distance_grid.h"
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

/// The intersection of `a` and `b`, which is `joined`, with no skin where their faces coincide. All that is
/// solid lies where `a + b` is negative, so elsewhere the value is kept at `room`, in which no ray lands.
template <class F, class V>
F without_skin(const F& joined, const V& sum, const V& error, const V& room) {
  return select((sum > -error) & (value_of(joined) < room), F(room), joined);
}

/// A union or an intersection.
struct Join : Bulge<float> {
  static constexpr int cost = 0;
  bool intersects;
  Bulge<double> exact{};

  template <class F>
  [[nodiscard]] F combine(const F& a, const F& b) const {
    const F bulge = suited_to<F>(*this, exact).between(a, b);
    return intersects ? max(a, b) + bulge : min(a, b) - bulge;
  }

  /// For a hard join. Seen from inside, a union is the intersection of what is outside its parts.
  template <class F, class V>
  [[nodiscard]] F combine_seamlessly(const F& a, const F& b, const V& error, const V& room) const {
    const V sum = value_of(a) + value_of(b);
    return intersects ? without_skin(max(a, b), sum, error, room)
                      : -without_skin(-min(a, b), -sum, error, room);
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
  double exact_amplitude;

  template <class F>
  [[nodiscard]] F offset(const Vec3<F>& /*p*/) const {
    return F(-suited_to<F>(amplitude, exact_amplitude));
  }
};

struct Displace {
  static constexpr int cost = 4;  ///< For each octave.
  static constexpr bool hollow = false;
  float amplitude;
  std::shared_ptr<const Noise> noise;
  float reach;  ///< Only within this of 0 does the result have to be exact.

  template <class F>
  [[nodiscard]] F offset(const Vec3<F>& p) const {
    return noise->at(p) * amplitude;
  }
};

/// A modifier of another kind. It leaves the surface where it is, and raises values that understate the
/// distance to it.
struct Remeasure {
  static constexpr int cost = 8;
  std::shared_ptr<const DistanceGrid> grid;
  float scale;

  template <class F>
  [[nodiscard]] F least_distance(const Vec3<F>& p) const {
    return grid->at(p) * scale;
  }

  template <class F>
  [[nodiscard]] static F raised(const F& value, const F& least) {
    return times_sign(max(abs(value), least), value_of(value));
  }
};

// A warp evaluates its shape at `map(p)`. Some then `correct` the result, which never falls when either
// argument rises, with a `side_distance` of slope at most 1. Both `p` and its image are relative to points
// near the eye: see `Recentered`.

struct Mirror {
  static constexpr int cost = 1;
  Vec3<float> side;   ///< Of the plane that `p` is measured from: 1, -1, or 0 on an axis with no mirror.
  Vec3<float> plane;  ///< In the image.

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    const auto fold = [](const F& x, float sign, float at) {
      return sign == 0 ? x : max(x * sign, 2 * at - x * sign);
    };
    return {fold(p.x, side.x, plane.x), fold(p.y, side.y, plane.y), fold(p.z, side.z, plane.z)};
  }

  /// Keeps an image `room` away from the planes, so that a face on one is no wall inside the solid.
  template <class F, class V>
  [[nodiscard]] Vec3<F> off_seams(const Vec3<F>& image, const V& room) const {
    const auto keep_off = [&](const F& x, float sign, float at) { return sign == 0 ? x : max(x, room + at); };
    return {keep_off(image.x, side.x, plane.x), keep_off(image.y, side.y, plane.y),
            keep_off(image.z, side.z, plane.z)};
  }
};

struct Elongate {
  static constexpr int cost = 1;
  Vec3<float> lead;  ///< How far the origin of `p` is beyond the inserted part.
  Bounds<float> inserted;

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    return p - clamp(p + lead, inserted.low, inserted.high);
  }
};

/// A twist about Y, or a bend about Z. Either stretches space without limit away from the axis, so points
/// are first drawn in to a cylinder that holds the shape.
struct Swirl {
  static constexpr int cost = 2;
  bool bends;
  float turns_per_length;
  float radius;
  float turns_at_origin;

  template <class F>
  [[nodiscard]] F side_distance(const Vec3<F>& p) const {
    return length(p.x, bends ? p.y : p.z) - radius;
  }

  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    const F shrink = radius / (max(side_distance(p), 0.0F) + radius);
    const F u = p.x * shrink;
    const F v = (bends ? p.y : p.z) * shrink;
    const auto [cosine, sine] = unit_circle((bends ? u : p.y) * turns_per_length + turns_at_origin);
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
  Vec3<float> next_copy;  ///< From a copy's middle to the near side of the next; `vast` if there is none.
  Bounds<float> hull;
  float inverse_slack;

  /// From the middle of the nearest copy.
  template <class F>
  [[nodiscard]] Vec3<F> map(const Vec3<F>& p) const {
    const Vec3<F> shifted = p - first;
    const auto nearest = each(shifted * inverse_period, [](const F& x) { return round(value_of(x)); });
    return shifted - clamp(nearest, lowest_index, highest_index) * period;
  }

  /// No other copy is nearer than this.
  template <class F>
  [[nodiscard]] F side_distance(const Vec3<F>& p) const {
    const Vec3<F> to_next = next_copy - min(abs(map(p)), period * 0.5F);
    return max(smallest(to_next), length(max(max(hull.low - p, p - hull.high), splat(0.0F))));
  }

  template <class F>
  [[nodiscard]] F correct(const F& distance, const F& side) const {
    return min(distance, side * inverse_slack);
  }

  /// Whether a ball reaches into the cell of another copy.
  template <class F>
  [[nodiscard]] auto crosses_seam(const Vec3<F>& center, const F& radius) const {
    const Vec3<F> jump = map(center - splat(radius)) - map(center + splat(radius)) + splat(2.0F * radius);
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
