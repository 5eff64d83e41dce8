#include "geometry/sdf/glsl_field.h"

#include <algorithm>
#include <random>
#include <span>

#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

using Point = Vec3<float>;

constexpr std::size_t probe_count = 1024;
constexpr int farthest_octave = 13;
/// A surface that is found beyond this is taken to go on for ever.
constexpr float endless = 1 << (farthest_octave - 2);

/// No marcher takes shorter steps than this gives, and beside a pole of the function no step is safe.
constexpr double steepest = 10;

/// Walks downhill from a point, or straight on, until it finds the surface.
struct Probe {
  /// Shares of its distance from the origin: it lands within the first, and one that ends within the second
  /// has still found the surface. Nearer the origin than `smallest_size`, they shrink no more.
  static constexpr float landing_share = 1e-4F;
  static constexpr float near_share = 0.01F;
  static constexpr float smallest_size = 0.01F;
  /// The slope is taken over these shares of that distance at first, and then of the last step. That hides
  /// the roughness of a fractal.
  static constexpr float first_span_share = 0.02F;
  static constexpr float span_share = 0.05F;
  /// Steps are short of what the function promises, since it may overstate.
  static constexpr float straight_caution = 0.3F;
  static constexpr float downhill_caution = 0.7F;
  static constexpr std::size_t most_straight_steps = 100;
  /// In a narrow valley, as beside a flat ellipsoid, the way down is long. It is followed as long as each
  /// `patience` steps bring the value below `least_progress` of what it was.
  static constexpr std::size_t most_downhill_steps = 1000;
  static constexpr std::size_t patience = 40;
  static constexpr float least_progress = 0.97F;

  struct Visit {
    Point place;
    float value;
  };

  Point place;
  /// Only a straight walk crosses the seams of a function that sees just the cell that it is in.
  std::optional<Point> heading{};
  std::vector<Visit> path{};
  bool has_landed = false;

  [[nodiscard]] float precision() const { return landing_share * (length(place) + smallest_size); }

  /// Some functions never quite reach 0.
  [[nodiscard]] bool is_at_surface() const {
    return has_landed || (!path.empty() && path.back().value < near_share * length(place));
  }

  /// Returns whether it is still under way.
  bool step(const glsl::Routine& function) {
    const float span =
        path.empty() ? first_span_share * length(place) : span_share * length(place - path.back().place);
    const float h = max(span, precision());
    const auto& [x, y, z] = place;
    const std::array<float, std::size_t{3} * fewest_lanes> points{x,     x + h, x, x, y, y,
                                                                  y + h, y,     z, z, z, z + h};
    std::array<float, fewest_lanes> values{};
    function.run(points.data(), values.data(), 1);
    const float value = values[0];
    const Point slope = (Point{values[1], values[2], values[3]} - splat(value)) / h;
    if (value <= 0 && !path.empty())
      place = mix(path.back().place, place, path.back().value / (path.back().value - value));
    has_landed = value <= precision() * min(length(slope), 1.0F);
    // The function may be flat, as where it is the least of a constant and a distance.
    if (has_landed || !(length(slope) > 0 && length(slope) < vast)) return false;
    path.push_back({place, value});
    const float stride = heading ? straight_caution * value : downhill_caution * value / length(slope);
    place = place + heading.value_or(-normalize(slope)) * min(stride, length(place) + 1);
    const std::size_t steps = path.size();
    return heading ? steps < most_straight_steps && length(place) < endless
                   : steps < patience || (steps < most_downhill_steps &&
                                          value < least_progress * path[steps - patience].value);
  }
};

class Survey {
 public:
  explicit Survey(glsl::Routine function) : function_(std::move(function)) {}

  /// Sends probes from every direction, at distances of `2^nearest` to `2^farthest`.
  void send_from_around(int nearest, int farthest) {
    send([&] { return Probe{around(nearest, farthest)}; });
  }
  void send_from_within(const Bounds<float>& box) {
    const auto start = [&] {
      return box.finite() ? box.center() + in_cube() * box.size() * 0.5F : around(-1, 6);
    };
    send([&] { return Probe{start()}; });
    send([&] { return Probe{start(), normalize(around(0, 1))}; });
  }

  /// From afar, probes end at the outermost points.
  [[nodiscard]] Bounds<double> bounds() const {
    Bounds<double> box;
    for (const Probe& probe : probes_) {
      if (probe.is_at_surface() && !probe.heading) box.include(cast<double>(probe.place));
    }
    if (box.overlap(Bounds<double>::centered(splat<double>(endless))).empty())
      return Bounds<double>::endless();
    // Probes may miss the very tip of a spike.
    constexpr double margin_share = 0.1;
    if (largest(max(-box.low, box.high)) < endless)
      return box.grown(margin_share * (largest(box.size()) + Probe::smallest_size));
    // Most probes land on an endless floor, and may miss what stands far out on it.
    constexpr double usual_scene_size = 20;
    const auto widened = [](double side) {
      return side > endless ? infinity : side + abs(side) + usual_scene_size;
    };
    return {-each(-box.low, widened), each(box.high, widened)};
  }

  /// By how much the function overstates the way that a probe had left to go. The few worst are left out: at
  /// a seam between repeated cells there is no bound.
  [[nodiscard]] double overstatement(const Fence& fence) const {
    std::vector<float> worst{1};
    for (const Probe& probe : probes_) {
      if (!probe.has_landed || fence.distance(probe.place) > 0) continue;
      float ratio = 1;
      for (const auto& [place, value] : probe.path) {
        const float way = length(place - probe.place);
        if (way > 10 * probe.precision())
          ratio = max(ratio, fence.limited(value, place, fence.distance(place)) / way);
      }
      worst.push_back(ratio);
    }
    std::ranges::sort(worst, std::greater());
    return worst[worst.size() / 200];
  }

 private:
  Point in_cube() {
    const auto next = [this] { return static_cast<float>(random_()) * 0x1p-31F - 1; };
    return {next(), next(), next()};
  }

  Point around(int nearest, int farthest) {
    Point direction = in_cube();
    while (length(direction) > 1 || length(direction) < 0.5F) direction = in_cube();
    const auto octave = static_cast<int>(random_() % static_cast<unsigned>(farthest - nearest));
    return direction * std::ldexp(2.0F, nearest + octave);
  }

  void send(auto start) {
    const std::size_t first = probes_.size();
    while (probes_.size() < first + probe_count) probes_.push_back(start());
    parallel_chunks(probe_count, 64, [&](std::size_t begin, std::size_t end) {
      for (Probe& probe : std::span(probes_).subspan(first + begin, end - begin)) {
        while (probe.step(function_)) {
        }
      }
    });
  }

  glsl::Routine function_;
  std::mt19937 random_{1};
  std::vector<Probe> probes_;
};

}  // namespace

GlslShape::GlslShape(const Scene& scene, const shape::Glsl& shape, int lanes)
    : lipschitz(shape.lipschitz.value_or(1)) {
  using Kind = glsl::Entry::Kind;
  GlslField::Functions compiled{glsl::compile(scene, shape, {Kind::distance, shape.function}, lanes)};
  if (!shape.materials.empty())
    compiled.material = glsl::compile(scene, shape, {Kind::material, shape.function}, lanes);
  if (!shape.color.empty())
    compiled.color = glsl::compile(scene, shape, {Kind::color, shape.color, shape.function}, lanes);
  functions = std::make_shared<GlslField::Functions>(std::move(compiled));

  for (const Vector& corner : shape.bounds) bounds.include(corner);
  if (bounds.empty() || !shape.lipschitz) {
    // On the narrowest kernels, what is found is the same on every CPU.
    Survey survey(glsl::compile(scene, shape, {Kind::distance, shape.function}, fewest_lanes));
    if (bounds.empty()) {
      survey.send_from_around(-4, farthest_octave);
      bounds = survey.bounds();
    }
    survey.send_from_within(cast<float>(bounds));
    if (shape.bounds.empty()) bounds.include(survey.bounds());
    lipschitz = shape.lipschitz.value_or(min(survey.overstatement(Fence(bounds)), steepest));
  }
}

}  // namespace octaray::sdf
