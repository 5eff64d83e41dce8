#include "geometry/mesh/closure.h"

#include "geometry/random_lines.h"
#include "math/triangle.h"

namespace octaray::mesh {
namespace {

constexpr int most_lines = 1 << 14;
constexpr int enough_hitting_lines = 512;
/// Of the lines that meet it, more than this share go in and never come out, if it is no solid. For a box
/// with no lid that is a third.
constexpr double most_leaking_share = 0.2;
/// A line through two holes is unbalanced too, so a few of those do not show that faces are flipped.
constexpr double most_excess_share = 0.02;

}  // namespace

Closure Closure::of(const TriangleTree& tree, std::span<const Triangles* const> parts) {
  const Bounds<float> box = tree.bounds().grown(0.01F * largest(tree.bounds().size()));
  int hitting = 0;
  int odd = 0;
  int unbalanced = 0;
  std::vector<TriangleTree::Crossing> crossings;
  for (int number = 0; number < most_lines && hitting < enough_hitting_lines; ++number) {
    const Sightline line = random_line(box, number);
    crossings.clear();
    tree.list_crossings(line.origin, line.direction, crossings);
    int turns = 0;
    for (const TriangleTree::Crossing& crossing : crossings) turns += crossing.turn;
    hitting += crossings.empty() ? 0 : 1;
    odd += static_cast<int>(crossings.size() % 2);
    unbalanced += turns != 0 ? 1 : 0;
  }

  const Vector middle = cast<double>(box.center());
  double volume = 0;
  for (const Triangles* part : parts) {
    for (const Face& face : part->faces) {
      const auto [a, b, c] = Triangle<double>::of(part->positions, face);
      volume += Triangle{a - middle, b - middle, c - middle}.cone_volume();
    }
  }
  const bool is_wound_alike = unbalanced - odd <= most_excess_share * hitting + 0.5 * odd;
  // A sheet that is there twice, once for each side, holds nothing.
  const bool is_flat = is_wound_alike && abs(volume) < rounding_error * std::pow(largest(box.size()), 3);
  if (!is_wound_alike) volume = double{box.size().x} * box.size().y * box.size().z / 2;
  return {odd < most_leaking_share * hitting && !is_flat, odd > 0, is_wound_alike, volume};
}

}  // namespace octaray::mesh
