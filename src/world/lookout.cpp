#include "world/lookout.h"

#include <algorithm>
#include <cmath>

#include "math/spiral.h"
#include "world/zoomed_view.h"

namespace octaray {
namespace {

constexpr Layers seen_layers = layers::all & ~layers::hidden_from_camera;
/// Lines across each side of the picture.
constexpr int lines_across = 32;
constexpr int sky_lines = 128;
/// A camera that sees less of the sky is in a room, and stays there.
constexpr double indoor_open_share = 0.05;
/// A floor that is seen at a tenth of a degree is left behind after about this many.
constexpr int most_doublings = 10;
/// A step ahead must bring the subject this many times nearer, to be worth a second ray for what lies behind.
constexpr double least_gain = 4;
/// A look from afar places a surface to this share of the way, so the largest scenes take three.
constexpr double coarse_share = 1e-4;
constexpr int most_steps_ahead = 4;

/// From -1 to 1, with both ends.
double across(int line) { return 2.0 * line / (lines_across - 1) - 1; }

bool has_hit(const Sightline& line) { return line.surface != no_surface; }

}  // namespace

Lookout::Lookout(const PreparedScene& prepared, const Viewpoint& from)
    : view(from),
      limits(view.march_limits(prepared.scene)),
      geometry(prepared.objects.build({view.position, limits})),
      prepared_(prepared) {}

void Lookout::look(Layers layers, std::span<Sightline> lines) const {
  prepared_.kernels.look(*geometry, limits, prepared_.materials, layers, lines);
}

bool Lookout::cuts_at(double depth, bool counts_endless) const {
  const auto [half_width, half_height] = view.half_extent_at(0);
  std::vector<Sightline> lines;
  for (int line = 0; line < lines_across; ++line) {
    const auto add = [&](const Vector& start, const Vector& direction, double length) {
      lines.push_back(
          {cast<float>(start + view.middle_at(depth)), cast<float>(direction), static_cast<float>(length)});
    };
    add(view.up * half_height + view.right * (half_width * across(line)), -view.up, 2 * half_height);
    add(view.right * -half_width + view.up * (half_height * across(line)), view.right, 2 * half_width);
  }
  look(seen_layers, lines);
  return std::ranges::any_of(lines, [&](const Sightline& line) {
    return has_hit(line) &&
           (counts_endless || prepared_.objects.surfaces[line.surface].outline.bounds.finite());
  });
}

/// Of all that is in line with the view, but not of a room or a dome that is all around it.
double Lookout::depth_behind_objects() const {
  const auto [half_width, half_height] = view.half_extent_at(0);
  const Transform to_view =
      Transform{view.right, view.up, view.forward} * translation(-view.position - view.middle_at(0));
  const Bounds<double> in_line = Bounds<double>::centered({half_width, half_height, infinity});
  const Bounds<double> window =
      transformed(inverse(to_view), Bounds<double>::centered({half_width, half_height, 0}));
  double depth = 0;
  for (const Surface& surface : prepared_.objects.surfaces) {
    const Bounds<double>& bounds = surface.outline.bounds;
    if (!bounds.finite() || (bounds.contains(window.low) && bounds.contains(window.high))) continue;
    const Bounds<double> seen = transformed(to_view, bounds).overlap(in_line);
    if (!seen.empty()) depth = min(depth, seen.low.z);
  }
  return depth;
}

double Lookout::step_back() const {
  const Camera& camera = prepared_.scene.camera;
  if (camera.type != Projection::orthographic || camera.section || !cuts_at(0, true)) return 0;
  if (open_share() < indoor_open_share) return 0;
  const double first_stride = view.half_extent_at(0).y / 8;
  const double behind = depth_behind_objects();
  // A floor that is seen edge-on is cut wherever the camera stands.
  const bool can_clear_all = !cuts_at(behind - std::ldexp(first_stride, most_doublings), true);
  if (!can_clear_all && !cuts_at(0, false)) return 0;
  for (int doubling = 0; doubling <= most_doublings; ++doubling) {
    const double depth = behind - std::ldexp(first_stride, doubling);
    if (!cuts_at(depth, can_clear_all)) return -depth;
  }
  return 0;
}

double Lookout::step_ahead() const {
  const MarchSettings& march = prepared_.scene.march;
  // These two count from the camera.
  if (view.projection == Projection::equirectangular || march.min_distance > 0 || march.max_distance)
    return 0;
  if (view.projection == Projection::perspective && least_gain * view.precise_distance(1) > 1 + view.setback)
    return 0;
  std::vector<Sightline> lines;
  for (int line = 0; line < square(lines_across); line += 3) {
    const auto point_at = [&](double depth) {
      const auto [half_width, half_height] = view.half_extent_at(depth);
      return view.right * (half_width * across(line % lines_across)) +
             view.up * (half_height * across(line / lines_across)) + view.middle_at(depth);
    };
    lines.push_back(
        {cast<float>(point_at(0)), cast<float>(normalize(point_at(view.scale) - point_at(0))), unlimited});
  }
  look(seen_layers, lines);
  double nearest =
      std::ranges::any_of(lines, has_hit) ? infinity : dot(view.subject - view.position, view.forward);
  for (const Sightline& line : lines) {
    if (has_hit(line)) nearest = min(nearest, line.far * dot(cast<double>(line.direction), view.forward));
  }
  const double distance = max(view.precise_distance(nearest), coarse_share * nearest);
  return nearest > least_gain * distance ? nearest - distance : 0;
}

std::vector<Sightline> Lookout::look_around(Layers layers, float far) const {
  std::vector<Sightline> lines;
  lines.reserve(sky_lines);
  for (int line = 0; line < sky_lines; ++line)
    lines.push_back({cast<float>(view.camera_position() - view.position),
                     cast<float>(spiral_direction(line, sky_lines)), far});
  look(layers, lines);
  return lines;
}

double Lookout::open_share() const {
  const auto lines =
      look_around(layers::opaque, limits.lets_sky_in ? prepared_.objects.light_reach : unlimited);
  return 1 - static_cast<double>(std::ranges::count_if(lines, has_hit)) / sky_lines;
}

std::optional<double> Lookout::clearance() const {
  const Sightline nearest =
      std::ranges::min(look_around(layers::surfaces & seen_layers, unlimited), {}, &Sightline::far);
  return has_hit(nearest) ? std::optional<double>(nearest.far) : std::nullopt;
}

std::vector<Lookout> find_eye(const PreparedScene& prepared) {
  std::vector<Lookout> lookouts{
      {prepared, zoomed(Viewpoint(prepared.scene, prepared.objects.subject), prepared)}};
  if (const double step = lookouts.back().step_back(); step > 0)
    lookouts.emplace_back(prepared, lookouts.back().view.with_camera_back(step));
  for (int turn = 0; turn < most_steps_ahead; ++turn) {
    const double step = lookouts.back().step_ahead();
    if (step == 0) break;
    lookouts.emplace_back(prepared, lookouts.back().view.with_eye_ahead(step));
  }
  return lookouts;
}

}  // namespace octaray
