#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "geometry/sdf/formulas.h"
#include "geometry/sdf/primitives.h"

/// Escape-time fractals. Each gives one step of an orbit, and a distance from its end. That distance is an
/// estimate: it does not overstep the surface, but is no smooth function. Much of what is seen is dust, where
/// it only nears 0. A `skin` of some thickness around that makes a solid of it.
namespace octaray::sdf {

struct EscapeTime {
  int iterations;
  float escape_squared;
  /// What each step adds, if that is not the starting point.
  std::optional<Vector> julia{};
  float skin = 0;

  /// An orbit that has stretched space this much began nearer the set than its numbers can tell. It ends
  /// there, before its gradient overflows.
  template <class F>
  static constexpr float most_stretch = InDoubles<F> ? 1e30F : 1e15F;

  static auto start(const auto& p) { return orbit_from(p); }
};

/// Hubbard and Douady's estimate from the escape potential. Far out it grows too fast, and there the
/// distance to the set's bounds has to take over.
template <class F>
F potential_distance(const Orbit<F>& orbit) {
  // The estimate holds only near the set.
  constexpr float deepest = -0.1F;
  constexpr float farthest = 0.25F;
  const F norm_squared = max(orbit.norm_squared, least_orbit<F>);
  const F estimate = 0.25F * log(norm_squared) * sqrt(norm_squared) / max(orbit.stretch, least_orbit<F>);
  return clamp(estimate, deepest, farthest);
}

/// Where the steps only fold and scale, they take a ball about the origin back to a small one in the set.
template <class F>
F linear_distance(const Orbit<F>& orbit, double radius) {
  return (sqrt(orbit.norm_squared) - static_cast<Real<F>>(radius)) / orbit.stretch;
}

/// A set that raises its points to a power, within a ball.
struct PowerSet : EscapeTime {
  float bounding_radius;

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    return max(potential_distance(orbit) - skin, length(p) - bounding_radius);
  }
};

struct Mandelbulb : PowerSet {
  static constexpr int cost = 20;
  InBothPrecisions<BulbFormula> formula;

  template <class F>
  static auto start(const Vec3<F>& p) {
    if constexpr (InDoubles<F>) {
      return OrbitWithTangents<F, typename decltype(value_of(p.x))::InFloats>::from(p);
    } else {
      return orbit_from(p);
    }
  }

  /// Roots and quotients take long to arrive, so those of all the packets are asked for first.
  template <class F>
  static auto begin_step(const Orbit<F>& orbit) {
    return BulbFormula<Real<F>>::radii_of(orbit);
  }

  template <class F>
  [[nodiscard]] auto step(const auto& orbit, const Addend<F>& addend, const auto& radii) const {
    return formula.of<F>().step(orbit, addend, radii);
  }

  using PowerSet::finish;
  template <class F, class V>
  [[nodiscard]] F finish(const OrbitWithTangents<F, V>& orbit, const Vec3<F>& p) const {
    Orbit<F> measured = orbit;
    measured.stretch = F(min(value_of(orbit.stretch), orbit.bound_on_stretch()));
    return finish(measured, p);
  }
};

struct Julia : PowerSet {
  static constexpr int cost = 12;
  InBothPrecisions<QuaternionFormula> formula;

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& /*addend*/, int /*iteration*/) const {
    return formula.of<F>().step(orbit);
  }
};

struct Mandelbox : EscapeTime {
  static constexpr int cost = 16;
  double half_size;
  double min_radius;
  InBothPrecisions<BoxFormula> formula;

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& addend, int /*iteration*/) const {
    return formula.of<F>().step(orbit, addend);
  }

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    return max(linear_distance(orbit, min_radius) - skin,
               box_distance(abs(p) - splat(static_cast<Real<F>>(half_size))));
  }
};

/// Formulas that take turns. A kaleidoscope is one that has every turn.
struct Hybrid : EscapeTime {
  static constexpr int cost = 20;

  struct Sequence {
    std::vector<std::variant<InBothPrecisions<BulbFormula>, InBothPrecisions<BoxFormula>,
                             InBothPrecisions<KifsFormula>>>
        formulas;
    std::vector<std::uint8_t> turns;  ///< For each iteration, the number of its formula.
    /// For `linear_distance`. There is none if any of the formulas raises to a power.
    std::optional<double> last_radius;
  };
  std::shared_ptr<const Sequence> sequence;
  Bounds<float> bounds;

  /// One copy serves all callers, which keeps the build short.
  template <class F>
  [[nodiscard, gnu::noinline]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& addend,
                                             int iteration) const {
    return std::visit([&](const auto& formula) { return formula.template of<F>().step(orbit, addend); },
                      sequence->formulas[sequence->turns[iteration]]);
  }

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    const std::optional<double>& radius = sequence->last_radius;
    const F estimate = radius ? linear_distance(orbit, *radius) : potential_distance(orbit);
    return max(estimate - skin, box_distance(max(bounds.low - p, p - bounds.high)));
  }
};

}  // namespace octaray::sdf
