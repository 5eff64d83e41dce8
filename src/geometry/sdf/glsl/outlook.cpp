#include "geometry/sdf/glsl/outlook.h"

#include <algorithm>
#include <cmath>

#include "geometry/limits.h"

namespace octaray::sdf {
namespace {

using Place = Vec3<float>;

/// Along no axis, so that it shows a lattice's depth.
constexpr Vector oblique_view{-0.3, -0.25, -1};

/// The distances of the rays that hit, in order.
std::vector<float> sorted_hits(std::vector<float> ends) {
  std::erase(ends, unlimited);
  std::ranges::sort(ends);
  return ends;
}

struct Sight {
  static constexpr int rays_across = 7;

  Sight(const Gauge& gauge, const Stance& view) {
    const double half_height = std::tan(radians(view.fov.value_or(Camera::usual_fov) / 2));
    const Vector right = normalize(cross(view.direction, view.up));
    std::vector<Place> directions;
    for (int ray = 0; ray < square(rays_across); ++ray) {
      const auto spread = [&](int place) { return half_height * (2.0 * place / (rays_across - 1) - 1); };
      directions.push_back(cast<float>(normalize(view.direction + right * spread(ray % rays_across) +
                                                 cross(right, view.direction) * spread(ray / rays_across))));
    }
    hits = sorted_hits(gauge.cast(std::vector(directions.size(), cast<float>(view.position)), directions));
  }

  [[nodiscard]] float usual_distance() const { return hits.empty() ? 0 : hits[hits.size() / 2]; }

  /// A good view is about half full, has some room, and has nothing right before the lens.
  [[nodiscard]] float merit() const {
    constexpr float enough_share = 0.5F;
    constexpr float enough_clearance = 0.3F;
    constexpr float enough_room = 8;
    if (!(usual_distance() > 0)) return 0;
    return min(static_cast<float>(hits.size()) / square(rays_across), enough_share) *
           min(hits.front() / usual_distance(), enough_clearance) * min(usual_distance(), enough_room);
  }

  std::vector<float> hits;
};

/// The best of some places about the origin.
Stance open_view(const Gauge& gauge) {
  constexpr int places_per_octave = 12;
  constexpr int octaves = 6;
  /// A later place must be this much better, so that the plainest of the good ones wins.
  constexpr float least_gain = 1.1F;
  const Vector oblique = normalize(oblique_view);
  Stance best{.direction = oblique, .distance = 1};
  float best_merit = 0;
  std::mt19937 random(1);
  for (int place = 0; place < octaves * places_per_octave; ++place) {
    const double size = std::ldexp(1.0, place % octaves);
    const Vector aside = place < octaves ? Vector{} : cast<double>(in_cube(random));
    Stance view{.position = (aside - oblique) * size, .direction = oblique};
    if (place >= octaves * (places_per_octave / 2)) view.position = aside * (size / 2);
    const Sight sight(gauge, view);
    if (!(sight.merit() > least_gain * best_merit)) continue;
    best_merit = sight.merit();
    view.distance = sight.usual_distance();
    best = view;
  }
  return best;
}

/// The range of heights of the surface far out.
Bounds<float> far_ground(const Survey& survey) {
  constexpr float far_out = 200;
  Bounds<float> ground;
  for (const SurfaceProbe& probe : survey.probes()) {
    if (probe.has_landed() && !probe.path.empty() && length(probe.place.x, probe.place.z) > far_out)
      ground.include(probe.place);
  }
  return ground;
}

Bounds<float> standing_above(const Survey& survey, float level) {
  Bounds<float> standing;
  for (const SurfaceProbe& probe : survey.probes()) {
    if (probe.has_landed() && probe.place.y > level) standing.include(probe.place);
  }
  return standing;
}

/// How far rays usually go upwards from the open places in a cube, or `unlimited` if many see the sky.
float gap_overhead(const Gauge& gauge, const Place& middle, float spread) {
  constexpr std::size_t samples = 256;
  constexpr std::size_t fewest_open = 8;
  constexpr double least_hit_share = 0.7;
  std::mt19937 random(1);
  std::vector<Place> origins(samples);
  for (Place& origin : origins) origin = middle + in_cube(random) * spread;
  const std::vector<float> room = gauge.distances(origins);
  std::vector<Place> open;
  std::vector<Place> upwards;
  for (std::size_t i = 0; i < samples; ++i) {
    if (!(room[i] > 0)) continue;
    open.push_back(origins[i]);
    upwards.push_back(normalize(in_cube(random) + Place{0, 1, 0}));
  }
  const std::vector<float> hits = sorted_hits(gauge.cast(open, upwards));
  const bool is_covered =
      open.size() >= fewest_open &&
      static_cast<double>(hits.size()) >= least_hit_share * static_cast<double>(open.size());
  return is_covered ? hits[hits.size() / 2] : unlimited;
}

}  // namespace

std::optional<Stance> settled_view(const Gauge& gauge, Stance own) {
  constexpr double first_stride = 0.01;
  constexpr double stride_growth = 1.3;
  constexpr int most_strides = 28;
  const auto room_at = [&](double ahead) {
    return gauge.distances(std::array{cast<float>(own.position + own.direction * ahead)})[0];
  };
  // Whatever lies before the shader's first step is not in its picture.
  const bool is_hidden = gauge.cast(std::array{cast<float>(own.position)},
                                    std::array{cast<float>(own.direction)})[0] < own.distance / 2;
  double ahead = is_hidden ? own.distance : 0;
  if (!(room_at(ahead) > 0)) {
    double stride = first_stride;
    for (int turn = 0; turn < most_strides &&
                       !(room_at(ahead) > 0 && room_at(ahead + stride) < room_at(ahead) * stride_growth);
         ++turn)
      ahead += std::exchange(stride, stride * stride_growth);
  }
  own.position = own.position + own.direction * ahead;
  own.distance = Sight(gauge, own).usual_distance();
  // What is seen stays as large in the picture.
  constexpr double widest_half_height = 1;
  const double half_height = std::tan(radians(own.fov.value_or(Camera::usual_fov) / 2));
  if (is_hidden && own.distance > 0)
    own.fov = 2 *
              std::atan(clamp(half_height * (1 + ahead / own.distance), 0.0,
                              max(half_height, widest_half_height))) /
              radians(1.0);
  return own.distance > 0 ? std::optional(own) : std::nullopt;
}

Subject subject_of_endless(const Gauge& gauge, Survey& survey, const Bounds<double>& bounds) {
  constexpr float least_height = 0.02F;
  constexpr int searches = 2;
  constexpr double least_distance = 6;
  constexpr double distance_in_reliefs = 4;
  const Bounds<float> ground = far_ground(survey);
  if (ground.empty() || survey.found().high.y > Survey::endless) return {{}, open_view(gauge)};
  const float relief = ground.size().y;
  const float level = ground.high.y + relief / 2 + least_height;
  Bounds<float> standing = standing_above(survey, level);
  if (standing.empty()) {
    const double distance = max(least_distance, distance_in_reliefs * relief);
    const Vector direction = normalize(oblique_view);
    const Vector middle = min(max(Vector{0, ground.high.y, 0}, bounds.low), bounds.high);
    return {{},
            Stance{.position = middle - direction * distance, .direction = direction, .distance = distance}};
  }
  for (int search = 0; search < searches; ++search) {
    survey.send_from_within(standing.grown(largest(standing.size()) + standing.high.y - ground.high.y), {});
    standing = standing_above(survey, level);
  }
  standing.low.y = ground.high.y;
  return {cast<double>(standing)};
}

float light_reach(const Gauge& gauge, const Stance& view, bool has_default_light) {
  /// High above all that a scene with a sky would hold.
  constexpr float height = 300;
  constexpr float spread = 100;
  /// Then most of the light gets through.
  constexpr float reach_in_gaps = 0.5F;
  constexpr float reach_in_views = 0.3F;
  const float for_view = reach_in_views * static_cast<float>(view.distance);
  const float high_gap = gap_overhead(gauge, cast<float>(view.position) + Place{0, height, 0}, spread);
  if (high_gap < spread) return max(reach_in_gaps * high_gap, for_view);
  return has_default_light && gap_overhead(gauge, cast<float>(view.position), 0) < unlimited ? for_view
                                                                                             : unlimited;
}

}  // namespace octaray::sdf
