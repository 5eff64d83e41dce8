#include "geometry/sdf/glsl/camera_fit.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "math/affine.h"

namespace octaray::sdf {
namespace {

constexpr std::size_t fewest_rays = 4;
constexpr int refinements = 8;
/// Rays that fan out less than this, in radians for half the picture's height, count as parallel.
constexpr double least_half_height = 0.002;
/// Such a view is taken from far enough away to need this lens.
constexpr double half_height_for_parallel = 0.2;
constexpr double widest_half_height = 2;
/// In cosines. A ray that is further from the others' mean is not the camera's.
constexpr double least_alignment = 0.2;

struct FittedLine {
  Vector pixel;  ///< Its offset, and 1.
  Vector point;
  Vector direction;
};

/// The matrix that takes `b` to `a` times its dot product with `b`.
void add_outer_product(Transform& total, const Vector& a, const Vector& b) {
  total = {total.x + b * a.x, total.y + b * a.y, total.z + b * a.z};
}

constexpr Transform zero_matrix{{}, {}, {}};

/// By least squares: the rates of `value(line)` to the right and up, and its middle, as columns.
std::optional<Transform> fit_over_picture(std::span<const FittedLine> lines, auto value) {
  Transform normal = zero_matrix;
  Transform moments = zero_matrix;
  for (const FittedLine& line : lines) {
    add_outer_product(normal, line.pixel, line.pixel);
    add_outer_product(moments, value(line), line.pixel);
  }
  constexpr double least_determinant = 1e-6;
  return normal.determinant() > least_determinant ? std::optional(moments * inverse(normal)) : std::nullopt;
}

/// The point that is nearest to all the lines.
Vector meeting_of(std::span<const FittedLine> lines) {
  Transform normal = zero_matrix;
  Vector moments{};
  const Vector about = lines.front().point;
  for (const auto& [pixel, point, direction] : lines) {
    normal = {normal.x + Vector{1, 0, 0}, normal.y + Vector{0, 1, 0}, normal.z + Vector{0, 0, 1}};
    add_outer_product(normal, -direction, direction);
    moments = moments + (point - about) - direction * dot(direction, point - about);
  }
  return about + inverse(normal).vector(moments);
}

std::vector<FittedLine> lines_through(std::span<const PixelRay> rays) {
  std::vector<FittedLine> lines;
  Vector mean{};
  for (const auto& [offset, first, second] : rays) {
    if (!(length(second - first) > 0 && length(second - first) < vast)) continue;
    lines.push_back({{offset.x, offset.y, 1}, first, normalize(second - first)});
    mean = mean + lines.back().direction;
  }
  std::erase_if(lines, [&](const FittedLine& line) {
    return !(dot(line.direction, normalize(mean)) > least_alignment);
  });
  return lines;
}

}  // namespace

std::optional<Stance> fit_camera(std::span<const PixelRay> rays) {
  const std::vector<FittedLine> lines = lines_through(rays);
  if (lines.size() < fewest_rays) return std::nullopt;
  Stance view{.direction = lines.front().direction};
  for (int turn = 0; turn < refinements; ++turn) {
    const auto film = fit_over_picture(lines, [&](const FittedLine& line) {
      return line.direction / max(dot(line.direction, view.direction), least_alignment);
    });
    if (!film) return std::nullopt;
    view.direction = normalize(film->vector(Vector{0, 0, 1}));
    view.up = film->vector(Vector{0, 1, 0});
  }
  const auto across = [&](const Vector& v) { return v - view.direction * dot(v, view.direction); };
  const Transform starts =
      fit_over_picture(lines, [](const FittedLine& line) { return line.point; }).value_or(zero_matrix);
  const Vector start = starts.vector(Vector{0, 0, 1});
  double half_height = length(across(view.up));
  if (half_height > least_half_height) {
    view.position = meeting_of(lines);
  } else {
    view.up = starts.vector(Vector{0, 1, 0});
    half_height = half_height_for_parallel;
    view.position = start - view.direction * (length(across(view.up)) / half_height);
  }
  view.up = normalize(across(view.up));
  view.distance = max(dot(start - view.position, view.direction), 0.0);
  view.fov = 2 * std::atan(min(half_height, widest_half_height)) / radians(1.0);
  return sum(abs(view.position) + abs(view.up)) < any_number.highest ? std::optional(view) : std::nullopt;
}

}  // namespace octaray::sdf
