#include "import/ply_placements.h"

#include "math/vector.h"
#include "octaray/error.h"

namespace octaray::ply {
namespace {

std::optional<Vec3<std::size_t>> by_axis(const Element& element, const std::string& prefix) {
  const Vec3 names{prefix + "x", prefix + "y", prefix + "z"};
  const auto columns = element.find(names);
  if (!columns && (element.find(names.x) || element.find(names.y) || element.find(names.z)))
    throw Error("the vertices need all of " + names.x + ", " + names.y + " and " + names.z + ", or none");
  return columns;
}

std::array<double, 4> quaternion_of(const Vector& degrees) {
  const auto [cx, cy, cz] = each(degrees, [](double angle) { return std::cos(radians(angle) / 2); });
  const auto [sx, sy, sz] = each(degrees, [](double angle) { return std::sin(radians(angle) / 2); });
  return {sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz,
          cx * cy * cz + sx * sy * sz};
}

}  // namespace

Placements::Placements(const Element& element) {
  for (const char* prefix : {"scale_", "scale", "s"}) scale_ = scale_ ? scale_ : by_axis(element, prefix);
  if (!scale_) scale_ = element.find(Vec3<std::string>{"scale1", "scale2", "scale3"});
  for (const char* name : {"scale", "pscale", "radius"})
    scale_ = scale_ ? scale_ : element.find(splat<std::string>(name));

  const auto take = [&](const std::optional<Vec3<std::size_t>>& three,
                        const std::optional<std::size_t>& real) {
    if (!rotation_ && three) std::tie(rotation_, real_part_) = std::tie(three, real);
  };
  // As Houdini and Gaussian splats have them.
  if (element.find("orient4"))
    take(element.find(Vec3<std::string>{"orient1", "orient2", "orient3"}), element.find("orient4"));
  if (element.find("rot_0"))
    take(element.find(Vec3<std::string>{"rot_1", "rot_2", "rot_3"}), element.find("rot_0"));
  for (const std::string prefix : {"q", "quat_", "orient_", "rotate_", "rotation_", "rot_", "r"})
    take(by_axis(element, prefix), element.find(prefix + "w"));
}

std::vector<std::size_t> Placements::columns() const {
  std::vector<std::size_t> all;
  for (const auto& three : {scale_, rotation_}) {
    for (int axis = 0; three && axis < 3; ++axis) all.push_back(component(*three, axis));
  }
  if (real_part_) all.push_back(*real_part_);
  return all;
}

void Placements::add(std::span<const double> row, object::Particles& points) const {
  const auto values = [&](const Vec3<std::size_t>& three) {
    return each(three, [&](std::size_t column) { return row[column]; });
  };
  if (scale_) points.scales.push_back(cast<float>(values(*scale_)));
  if (!rotation_) return;
  const Vector turn = values(*rotation_);
  const auto [x, y, z, w] =
      real_part_ ? std::array{turn.x, turn.y, turn.z, row[*real_part_]} : quaternion_of(turn);
  points.rotations.push_back(
      {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)});
}

}  // namespace octaray::ply
