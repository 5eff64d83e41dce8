#include "meshing/contact.h"

#include <algorithm>

namespace octaray::meshing {
namespace {

/// Faces that share an edge are folded onto each other from 174 degrees on.
constexpr double folded_cosine = -0.995;

/// By separating axes.
bool is_near_face(const Vector& start, const Vector& end, const PlacedFace& face, const Vector& normal,
                  double margin) {
  const Vector span = end - start;
  const Vec3<Vector> corners{face.corners[0] - start, face.corners[1] - start, face.corners[2] - start};
  const auto separates = [&](const Vector& axis) {
    const Vector places = each(corners, [&](const Vector& corner) { return dot(corner, axis); });
    const double reach = dot(span, axis);
    const double gap = max(smallest(places) - max(reach, 0.0), min(reach, 0.0) - largest(places));
    return gap > 0 && square(gap) > square(margin) * length_squared(axis);
  };
  if (separates(normal) || separates(cross(normal, span))) return false;
  return std::ranges::none_of(
      std::array{corners.y - corners.x, corners.z - corners.y, corners.x - corners.z},
      [&](const Vector& side) { return separates(cross(normal, side)) || separates(cross(span, side)); });
}

/// Of the other's plane, but for any corner that they share.
bool is_on_one_side(const PlacedFace& own, const PlacedFace& other, double margin) {
  const Vector normal = other.triangle().area_vector();
  double lowest = infinity;
  double highest = -infinity;
  for (std::size_t i = 0; i < 3; ++i) {
    if (std::ranges::contains(other.vertices, own.vertices[i])) continue;
    lowest = min(lowest, dot(own.corners[i] - other.corners[0], normal));
    highest = max(highest, dot(own.corners[i] - other.corners[0], normal));
  }
  return square(max(max(lowest, -highest), 0.0)) > square(margin) * length_squared(normal);
}

/// Only those of its edges count that have no corner of the other.
bool has_edge_near(const PlacedFace& own, const PlacedFace& other, double margin) {
  const Vector normal = other.triangle().area_vector();
  for (std::size_t from = 0, to = 1; from < 3; ++from, to = (to + 1) % 3) {
    const bool is_shared = std::ranges::contains(other.vertices, own.vertices[from]) ||
                           std::ranges::contains(other.vertices, own.vertices[to]);
    if (!is_shared && is_near_face(own.corners[from], own.corners[to], other, normal, margin)) return true;
  }
  return false;
}

}  // namespace

bool are_in_contact(const PlacedFace& a, const PlacedFace& b, double margin) {
  const auto shared = std::ranges::count_if(
      a.vertices, [&](std::uint32_t vertex) { return std::ranges::contains(b.vertices, vertex); });
  if (shared >= 2)
    return dot(normalize(a.triangle().area_vector()), normalize(b.triangle().area_vector())) < folded_cosine;
  if (is_on_one_side(a, b, margin) || is_on_one_side(b, a, margin)) return false;
  return has_edge_near(a, b, margin) || has_edge_near(b, a, margin);
}

}  // namespace octaray::meshing
