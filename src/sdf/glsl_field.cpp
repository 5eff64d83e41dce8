#include "sdf/glsl_field.h"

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
  struct Visit {
    Point place;
    float value;
  };

  Point place;
  /// Only a straight walk crosses the seams of a function that sees just the cell that it is in.
  std::optional<Point> heading{};
  std::vector<Visit> path{};
  bool has_landed = false;

  [[nodiscard]] float precision() const { return 1e-4F * (length(place) + 0.01F); }

  /// Some functions never quite reach 0.
  [[nodiscard]] bool is_at_surface() const {
    return has_landed || (!path.empty() && path.back().value < 0.01F * length(place));
  }

  /// Returns whether it is still under way.
  bool step(const glsl::Routine& function) {
    // The slope is taken over a good part of the next step, which hides the roughness of a fractal.
    const float span = path.empty() ? 0.02F * length(place) : 0.05F * length(place - path.back().place);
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
    const float stride = heading ? 0.3F * value : 0.7F * value / length(slope);
    place = place + heading.value_or(-normalize(slope)) * min(stride, length(place) + 1);
    // In a narrow valley, as beside a flat ellipsoid, the way down is long.
    const std::size_t steps = path.size();
    return heading ? steps < 100 && length(place) < endless
                   : steps < 40 || (steps < 1000 && value < 0.97F * path[steps - 40].value);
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
    if (largest(max(-box.low, box.high)) < endless) return box.grown(0.1 * largest(box.size()) + 1e-3);
    // Most probes land on an endless floor, and may miss what stands far out on it.
    const auto widened = [](double side) { return side > endless ? infinity : side + abs(side) + 20; };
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
        if (way > 10 * probe.precision()) ratio = max(ratio, fence.limited(value, place) / way);
      }
      worst.push_back(ratio);
    }
    std::sort(worst.begin(), worst.end(), std::greater());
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
