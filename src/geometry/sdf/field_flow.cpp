#include "geometry/sdf/field_flow.h"

#include <algorithm>
#include <ranges>

#include "geometry/sdf/compile.h"

namespace octaray::sdf {
namespace {

constexpr int flow_rounds = 4;
/// The neighbours of a point on GLSL are this share of the field's size away.
constexpr double neighbour_share = 0.02;
/// Where neighbours' normals differ by less than the root of this, a surface is flat, and shows no sliding.
constexpr double least_bend = 1e-4;

UnitedField alone(const std::shared_ptr<const CompiledField>& field, const Vector& origin) {
  return {std::array{FieldObject{field, 0}}, origin};
}

}  // namespace

bool FieldFlow::can_follow(const CompiledField& now, const CompiledField& then) {
  const auto kind = [](const Node& node) { return node.role == Role::enter ? node.kernel.index() : 0; };
  return now.whole.code == then.whole.code &&
         std::ranges::equal(now.nodes, then.nodes, {}, &Node::role, &Node::role) &&
         std::ranges::equal(now.nodes, then.nodes, {}, kind, kind);
}

FieldFlow::FieldFlow(const std::shared_ptr<const CompiledField>& now,
                     const std::shared_ptr<const CompiledField>& then, const Vector& origin,
                     const FieldKernels& kernels)
    : kernels_(kernels), now_(alone(now, origin)), then_(alone(then, origin)), in_place_(then_) {
  for (auto [node, placed] : std::views::zip(in_place_.nodes, now_.nodes)) {
    if (node.role == Role::enter || node.role == Role::leave) node = placed;
    node.to_local = placed.to_local;
    node.gain = placed.gain;
  }
}

/// Finds the shift that gives a point its old value again. That tells only how far the surface has moved
/// along its normal. GLSL has no parts that tell the rest, so there a few neighbours must keep their values
/// too (Lucas and Kanade, 1981).
void FieldFlow::swell(std::span<Vec3<float>> points) const {
  const bool slides = now_.whole.has_glsl && now_.core.finite();
  const std::size_t group = slides ? 5 : 1;
  std::vector<Vec3<float>> probes;
  probes.reserve(points.size() * group);
  for (const auto& [point, sample] : std::views::zip(points, kernels_.sample(now_, points))) {
    probes.push_back(point);
    if (!slides) continue;
    const Transform around = aim_y(cast<double>(sample.gradient) + splat<double>(tiny));
    for (const Vector& side : {Vector{1, 0, 0}, Vector{-1, 0, 0}, Vector{0, 0, 1}, Vector{0, 0, -1}})
      probes.push_back(point +
                       cast<float>(around.vector(side) * (neighbour_share * largest(now_.core.size()))));
  }
  const std::vector<FieldSample> before = kernels_.sample(now_, probes);
  for (int round = 0; round < flow_rounds; ++round) {
    const std::vector<FieldSample> after = kernels_.sample(in_place_, probes);
    for (std::size_t first = 0; first < probes.size(); first += group) {
      Transform squares = scaling(splat(least_bend));
      Vector pull{};
      for (std::size_t i = first; i < first + group; ++i) {
        const Vector slope = cast<double>(after[i].gradient);
        squares = {squares.x + slope * slope.x, squares.y + slope * slope.y, squares.z + slope * slope.z};
        pull = pull + slope * double{before[i].value - after[i].value};
      }
      const Vec3<float> step = cast<float>(inverse(squares).vector(pull));
      for (std::size_t i = first; i < first + group && std::isfinite(sum(step)); ++i)
        probes[i] = probes[i] + step;
    }
  }
  std::ranges::copy(probes | std::views::stride(group), points.begin());
}

void FieldFlow::advance(std::span<Vec3<float>> points, const Affine<float>& whole) const {
  const std::vector on_surface(std::from_range, points);
  std::vector<Vec3<float>> swollen = on_surface;
  swell(swollen);
  for (Vec3<float>& point : points) point = whole.point(point);
  kernels_.follow_parts(now_, then_, on_surface, points);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = points[i] + whole.vector(swollen[i] - on_surface[i]);
}

}  // namespace octaray::sdf
