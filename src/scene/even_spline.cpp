#include "scene/even_spline.h"

#include <cmath>
#include <optional>

#include "math/hermite.h"

namespace octaray {
namespace {

using Coordinates = std::valarray<double>;

/// A tangent is no longer than this many of the shorter chord beside it, or a short hop would make a long
/// stretch swing wide.
constexpr double longest_tangent_in_chords = 5;
/// The path slows down for a turn that is sharper than this one, of 120 degrees, and stops to go back.
constexpr double sharp_turn_cosine = -0.5;

double inner_product(const Coordinates& a, const Coordinates& b) { return (a * b).sum(); }

struct Chord {
  explicit Chord(Coordinates difference)
      : way(std::move(difference)), length(sqrt(inner_product(way, way))) {}

  [[nodiscard]] double cosine_to(const Coordinates& heading) const {
    return inner_product(way, heading) / length;
  }

  Coordinates way;
  double length;
};

/// How the path goes through a key that has a chord on both sides.
struct Bend {
  Bend(const Chord& before, const Chord& after)
      : heading(before.way * (after.length / before.length) + after.way * (before.length / after.length)),
        longest_tangent(longest_tangent_in_chords * min(before.length, after.length)),
        pace(clamp((1 + before.cosine_to(after.way) / after.length) / (1 + sharp_turn_cosine), 0.0, 1.0)) {
    heading /= max(sqrt(inner_product(heading, heading)), double{tiny});
  }

  /// As long as makes a cubic over the chord follow an arc of a circle.
  [[nodiscard]] Coordinates tangent_for(const Chord& chord) const {
    const double for_arc = 2 * chord.length / (1 + max(chord.cosine_to(heading), 0.0));
    return heading * (pace * min(for_arc, longest_tangent));
  }

  Coordinates heading;  ///< Along the circle through the key and its neighbours.
  double longest_tangent;
  double pace;  ///< 0 where it turns back.
};

/// The tangent at a free end, which makes a span symmetric.
Coordinates mirrored(const Coordinates& tangent, const Chord& chord) {
  return chord.way * (2 * chord.cosine_to(tangent) / chord.length) - tangent;
}

}  // namespace

EvenSpline::EvenSpline(const std::vector<Keyframe>& keys, Ends ends) : spans_(keys.size() - 1) {
  const std::size_t count = spans_.size();
  std::vector<Chord> chords;
  for (std::size_t span = 0; span < count; ++span) {
    chords.emplace_back(keys[span + 1].value - keys[span].value);
    spans_[span].duration = keys[span + 1].frame - keys[span].frame;
  }
  const auto span_before = [&](std::size_t key) { return (key + count - 1) % count; };
  const auto is_end = [&](std::size_t key) { return key % count == 0 && ends != Ends::joined; };

  std::vector<std::optional<Bend>> bends(keys.size());
  for (std::size_t key = 0; key <= count; ++key) {
    const Chord& before = chords[span_before(key)];
    const Chord& after = chords[key % count];
    if (!is_end(key) && min(before.length, after.length) > tiny) bends[key].emplace(before, after);
  }

  for (std::size_t span = 0; span < count; ++span) {
    const Chord& chord = chords[span];
    const std::optional<Bend>& start = bends[span];
    const std::optional<Bend>& end = bends[span + 1];
    Coordinates first = start ? start->tangent_for(chord) : chord.way;
    Coordinates last = end ? end->tangent_for(chord) : chord.way;
    if (end && !start) first = mirrored(last, chord);
    if (start && !end) last = mirrored(first, chord);
    spans_[span].shape(chord.way, first, last);
  }

  const auto mean_speed = [&](std::size_t span) { return spans_[span].length / spans_[span].duration; };
  const auto speed_at = [&](std::size_t key, std::size_t span) {
    if (is_end(key)) return ends == Ends::open ? mean_speed(span) : 0;
    if (!bends[key]) return 0.0;
    return bends[key]->pace * monotone_slope(mean_speed(span_before(key)), mean_speed(key % count));
  };
  for (std::size_t span = 0; span < count; ++span) {
    spans_[span].first_speed = speed_at(span, span);
    spans_[span].last_speed = speed_at(span + 1, span);
  }
}

Coordinates EvenSpline::offset_at(std::size_t key, double t) const {
  const Span& span = spans_[key];
  const double u = span.u_at(hermite(0.0, span.length, span.first_speed, span.last_speed, span.duration, t));
  return (span.a + (span.b + span.c * u) * u) * u;
}

void EvenSpline::Span::shape(const Coordinates& chord, const Coordinates& first_tangent,
                             const Coordinates& last_tangent) {
  a = first_tangent;
  b = 3.0 * chord - 2.0 * first_tangent - last_tangent;
  c = first_tangent + last_tangent - 2.0 * chord;
  stretch_squared = {inner_product(a, a), 4 * inner_product(a, b),
                     4 * inner_product(b, b) + 6 * inner_product(a, c), 12 * inner_product(b, c),
                     9 * inner_product(c, c)};
  length = length_to(1);
}

double EvenSpline::Span::stretch_at(double u) const {
  const auto [k0, k1, k2, k3, k4] = stretch_squared;
  return sqrt(max(k0 + (k1 + (k2 + (k3 + k4 * u) * u) * u) * u, 0.0));
}

/// By Simpson's rule.
double EvenSpline::Span::length_to(double u) const {
  constexpr int strips = 16;
  double total = stretch_at(0) + stretch_at(u);
  for (int i = 1; i < strips; ++i) total += (i % 2 == 1 ? 4 : 2) * stretch_at(u * i / strips);
  return total * u / (3 * strips);
}

/// By Newton's method, or by halving where that would leave the interval.
double EvenSpline::Span::u_at(double distance) const {
  constexpr int most_steps = 50;
  constexpr double tolerance = 1e-12;
  if (length == 0) return 0;
  double low = 0;
  double high = 1;
  double u = clamp(distance / length, low, high);
  for (int step = 0; step < most_steps; ++step) {
    const double excess = length_to(u) - distance;
    if (abs(excess) <= tolerance * length) break;
    (excess > 0 ? high : low) = u;
    u -= excess / stretch_at(u);
    if (!(u > low && u < high)) u = (low + high) / 2;
  }
  return u;
}

}  // namespace octaray
