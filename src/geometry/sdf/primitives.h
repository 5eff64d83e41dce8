#pragma once

#include <array>
#include <memory>
#include <vector>

#include "math/bounds.h"
#include "math/precision.h"
#include "math/vector.h"

/// Distances to the basic shapes, written once for packets and for dual numbers. All but the gyroid's are
/// exact outside the shape. `cost` is roughly the time of one call, in spheres.

namespace octaray::sdf {

/// From how far a point lies beyond each pair of faces of a box.
template <class F>
F box_distance(const Vec3<F>& beyond) {
  return length(max(beyond, splat(0.0F))) + min(largest(beyond), 0.0F);
}

template <class F>
F rectangle_distance(const F& beyond_x, const F& beyond_y) {
  return length(max(beyond_x, 0.0F), max(beyond_y, 0.0F)) + min(max(beyond_x, beyond_y), 0.0F);
}

/// A line segment in the plane.
struct Edge {
  Vec2<float> start;
  Vec2<float> span;
  float inverse_length_squared = 1 / max(square(span.x) + square(span.y), tiny);

  template <class F>
  [[nodiscard]] F distance_squared(const F& x, const F& y) const {
    const F dx = x - start.x;
    const F dy = y - start.y;
    const F along = clamp((dx * span.x + dy * span.y) * inverse_length_squared, 0.0F, 1.0F);
    return square(dx - along * span.x) + square(dy - along * span.y);
  }
};

/// A rounded rectangle in the XZ plane, or only its outline, thickened along Y and rounded again. That is
/// a sphere, box, capsule, cylinder, torus or link, so each lane can hold a different one of them (`P =
/// Float`).
template <class P>
struct Slab {
  static constexpr int cost = 1;
  Vec3<P> inner_half;
  P corner_radius;
  P inside_sign;  ///< -1 leaves only the outline.
  P rounding;

  /// Then its distance takes one root and not two.
  [[nodiscard]] bool is_ball() const { return inner_half == Vec3<P>{} && corner_radius == 0; }

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const Vec3<F> beyond = abs(p) - inner_half;
    const F flat = rectangle_distance(beyond.x, beyond.z) - corner_radius;
    return rectangle_distance(max(flat, flat * inside_sign), beyond.y) - rounding;
  }
};

/// Everything below y = 0.
struct HalfSpace {
  static constexpr int cost = 1;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    return p.y;
  }
};

struct BoxFrame {
  static constexpr int cost = 3;
  Vec3<float> half;
  float half_bar;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const Vec3<F> along = abs(p) - half;
    const Vec3<F> across = abs(along + splat(half_bar)) - splat(half_bar);
    return min(
        min(box_distance(Vec3{along.x, across.y, across.z}), box_distance(Vec3{across.x, along.y, across.z})),
        box_distance(Vec3{across.x, across.y, along.z}));
  }
};

/// The distance to a convex shape is the greatest distance to one of its tangent planes. Newton's method
/// on the Lagrange multiplier finds that plane, and what error is left only makes the distance shorter.
struct Ellipsoid {
  static constexpr int cost = 6;
  Vec3<float> radii;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    constexpr float off_axis = 1e-5F;  // On an axis, the search would divide by 0.
    const Vec3<F> folded = abs(p);
    const auto q =
        max(each(folded, [](const F& x) { return value_of(x); }), splat(off_axis * smallest(radii)));
    const Vec3<float> excess = radii * radii - splat(square(smallest(radii)));
    auto multiplier = largest(q * radii - excess);
    for (int step = 0; step < 3; ++step) {
      const auto inverse = splat(1.0F) / (excess + splat(multiplier));
      const auto on_unit_sphere = q * radii * inverse;
      const auto norm_squared = length_squared(on_unit_sphere);
      multiplier = multiplier +
                   (sqrt(norm_squared) - 1.0F) * norm_squared / dot(on_unit_sphere * on_unit_sphere, inverse);
    }
    const auto normal = normalize(q / (excess + splat(multiplier)));
    return dot(folded, normal) - length(normal * radii);
  }
};

/// The hull of two balls, from the origin up Y: the nearest of all the balls in between.
struct RoundCone {
  static constexpr int cost = 2;
  float height;
  float base_radius;
  float taper;  ///< Radius lost for each unit of height.
  float lean = taper / sqrt(1 - square(taper));

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const F radial = length(p.x, p.z);
    const F nearest = clamp(p.y - radial * lean, 0.0F, height);
    return length(radial, p.y - nearest) - (base_radius - nearest * taper);
  }
};

struct CappedTorus {
  static constexpr int cost = 2;
  Vec2<float> end;  ///< The unit direction of the arc's end, as (x, z).
  float major_radius;
  float minor_radius;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const F x = abs(p.x);
    const F past_end = x * end.y - p.z * end.x;
    const auto beyond = value_of(past_end) > 0.0F;
    const F radial = select(beyond, x * end.x + p.z * end.y, length(x, p.z));
    return length(Vec3{radial - major_radius, p.y, max(past_end, 0.0F)}) - minor_radius;
  }
};

/// In one octant the face is a simplex, and the nearest point on it is `max(p - shift, 0)`.
struct Octahedron {
  static constexpr int cost = 2;
  float radius;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const Vec3<F> q = abs(p);
    const F excess = sum(q) - radius;
    const F shift = max(max(excess * (1.0F / 3), (excess - smallest(q)) * 0.5F), largest(q) - radius);
    return select(value_of(excess) > 0.0F, length(min(q, splat(shift))),
                  excess * std::numbers::inv_sqrt3_v<float>);
  }
};

/// Its base is at y = 0.
struct Pyramid {
  static constexpr int cost = 3;
  float half_base;
  float height;
  float slant = length(half_base, height);

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const F beyond = max(abs(p.x), abs(p.z)) - half_base;
    const F across = min(abs(p.x), abs(p.z));
    const F up_face = (p.y * height - beyond * half_base) * (1 / slant);
    const F off_face = (p.y * half_base + beyond * height) * (1 / slant);
    const auto over_face =
        (value_of(up_face) > 0.0F) & (value_of(across * slant + up_face * half_base) < half_base * slant);
    const F to_ridge = Edge{{half_base, 0}, {-half_base, slant}}.distance_squared(across, up_face);
    const F to_face = square(off_face) + select(over_face, F(0.0F), to_ridge);
    const F to_base = length_squared(Vec3{max(beyond, 0.0F), p.y, max(across - half_base, 0.0F)});
    const F planes = max(off_face, -p.y);
    return select(value_of(planes) > 0.0F, sqrt(min(to_face, to_base)), planes);
  }
};

struct Gyroid {
  static constexpr int cost = 4;
  /// The function's gradient averages about 1.5 on the sheet and is at most the root of 3.
  static constexpr float mean_slope = 1.5F;
  static constexpr float lipschitz = std::numbers::sqrt3_v<float> / mean_slope;
  float period;
  float half_thickness;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const auto [x, y, z] = each(p, [this](const F& along) { return unit_circle(along * (1 / period)); });
    return abs(x.y * y.x + y.y * z.x + z.y * x.x) * (period / (2 * pi * mean_slope)) - half_thickness;
  }
};

/// The cube from -1 to 1.
struct Menger {
  static constexpr int cost = 5;
  int iterations;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    F result = box_distance(abs(p) - splat(1.0F));
    Real<F> cells = 1;
    for (int level = 0; level < iterations; ++level, cells *= 3) {
      const Real<F> cell = 2 / cells;
      const Vec3<F> off =
          each(p, [&](const F& x) { return abs(x - round(value_of(x) * (cells / 2)) * cell); });
      // A point is in a tunnel when two of its three offsets are small.
      const F median = max(min(off.x, off.y), min(max(off.x, off.y), off.z));
      result = max(result, cell / 6 - median);
    }
    return result;
  }
};

/// A rectangle with round corners, which may be all corner: a circle.
struct RoundedRectangle {
  static constexpr int cost = 1;
  Vec2<float> center;
  Vec2<float> inner_half;
  float rounding;

  template <class F>
  [[nodiscard]] F distance(const F& x, const F& y) const {
    return rectangle_distance(abs(x - center.x) - inner_half.x, abs(y - center.y) - inner_half.y) - rounding;
  }
};

struct Polygon {
  static constexpr int cost = 1;
  struct Side : Edge {
    /// Stored, not computed from the span, so that neighbouring sides agree on it exactly.
    float end_y;
    /// If it stands for a piece of a curve: the tangents of the angles from it to the curve, at its two ends.
    Vec2<float> turns{};

    /// Away from the side, in the chosen lanes, and of any length. Along a curve it turns smoothly.
    template <class V>
    void take_normal(auto chosen, const V& x, const V& y, Vec2<V>& normal) const {
      if (none(chosen)) return;
      const V dx = x - start.x;
      const V dy = y - start.y;
      const V along = (dx * span.x + dy * span.y) * inverse_length_squared;
      const V clamped = clamp(along, 0.0F, 1.0F);
      const V turn = turns.x * (1.0F - clamped) + turns.y * clamped;
      const auto is_at_corner = ~equal(along, clamped) & equal(turn, 0.0F);
      const V left = dy * span.x - dx * span.y;
      normal = {select(chosen,
                       select(is_at_corner, dx - clamped * span.x, times_sign(-span.y - turn * span.x, left)),
                       normal.x),
                select(chosen,
                       select(is_at_corner, dy - clamped * span.y, times_sign(span.x - turn * span.y, left)),
                       normal.y)};
    }

    /// A point is inside if a line from it towards +X crosses an odd number of sides.
    template <class V>
    [[nodiscard]] V flipped_if_crossed(const V& sign, const V& x, const V& y) const {
      const auto level = (y >= min(start.y, end_y)) & (y < max(start.y, end_y));
      const V turn = (y - start.y) * span.x - (x - start.x) * span.y;
      return select(level & (times_sign(turn, span.y) > 0.0F), -sign, sign);
    }
  };
  /// Sides that follow each other. From outside the ball around them, they are crossed if their chord is.
  struct Run {
    std::vector<Side> sides;
    Side chord;
    Vec2<float> center;
    float radius;
  };
  std::shared_ptr<const std::vector<Run>> runs;

  template <class F>
  [[nodiscard]] F distance(const F& x, const F& y) const {
    using Value = decltype(value_of(x));
    const Value px = value_of(x);
    const Value py = value_of(y);
    const auto squared_to = [&](const Vec2<float>& to) { return square(px - to.x) + square(py - to.y); };
    const bool may_skip = runs->size() > 1;
    Value within = vast;
    if (may_skip) {
      for (const Run& run : *runs) within = min(within, squared_to(run.chord.start));
      within = room_for_rounding * sqrt(within);
    }
    Value nearest = vast;
    Value sign = 1.0F;
    Vec2<Value> normal{0.0F, 0.0F};
    for (const Run& run : *runs) {
      if (may_skip && none(squared_to(run.center) <= square(within + run.radius))) {
        sign = run.chord.flipped_if_crossed(sign, px, py);
        continue;
      }
      for (const Side& side : run.sides) {
        const Value squared = side.distance_squared(px, py);
        if constexpr (!std::is_same_v<F, Value>) side.take_normal(squared < nearest, px, py, normal);
        nearest = min(nearest, squared);
        sign = side.flipped_if_crossed(sign, px, py);
      }
    }
    const Value value = times_sign(sqrt(nearest), sign);
    if constexpr (std::is_same_v<F, Value>) {
      return value;
    } else {
      return ((x - px) * normal.x + (y - py) * normal.y) * (sign / (length(normal.x, normal.y) + tiny)) +
             value;
    }
  }
};

struct ExtrudedPolygon {
  static constexpr int cost = 2;
  Polygon profile;
  float half_depth;
  float rounding = 0;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    return rectangle_distance(profile.distance(p.x, p.y) + rounding, abs(p.z) - (half_depth - rounding)) -
           rounding;
  }
};

template <class Profile>
struct Revolved {
  static constexpr int cost = Profile::cost;
  Profile profile;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    return profile.distance(length(p.x, p.z), p.y);
  }
};

}  // namespace octaray::sdf
