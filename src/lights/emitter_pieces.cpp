#include "lights/emitter_pieces.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "math/moments.h"

namespace octaray {
namespace {

using Piece = EmitterPieces::Piece;

constexpr std::size_t fewest_samples_to_split = 16;
/// Of a sample's size: a flat piece's box has a thickness too.
constexpr float thickness_share = 0.1F;

Piece fit(std::span<const SurfaceSample> samples) {
  Moments moments;
  for (const SurfaceSample& sample : samples) moments.add(cast<double>(sample.position));
  const Affine<float> axes = cast<float>(moments.principal().axes);
  Bounds<float> box;
  float area = 0;
  float squared_glows = 0;
  Vec3<float> normals{};
  for (const SurfaceSample& sample : samples) {
    const Vec3<float> u = axes.vector(sample.u);
    const Vec3<float> v = axes.vector(sample.v);
    const Vec3<float> reach = each(u * u + v * v, [](float x) { return sqrt(x); });
    box.include(Bounds<float>::around(axes.vector(sample.position),
                                      reach + splat(thickness_share * min(length(u), length(v)))));
    area += length(sample.area_vector());
    squared_glows += length(sample.area_vector()) * square(sample.glow);
    normals = normals + sample.area_vector();
  }
  const Vec3<float> half = box.size() * 0.5F;
  return {axes.transposed(box.center()),
          axes.x * half.x,
          axes.y * half.y,
          axes.z * half.z,
          area,
          normals / max(area, tiny),
          sqrt(squared_glows / max(area, tiny))};
}

}  // namespace

EmitterPieces::EmitterPieces(std::vector<SurfaceSample> samples, std::size_t most_pieces) {
  if (samples.empty()) return;
  struct Leaf {
    std::span<SurfaceSample> samples;
    std::size_t node;
    float urgency;

    bool operator<(const Leaf& other) const { return urgency < other.urgency; }
  };
  std::priority_queue<Leaf> leaves;
  const auto add_leaf = [&](std::span<SurfaceSample> own, std::size_t number) {
    const Piece& piece = pieces[number] = fit(own);
    splits.push_back({.next = static_cast<std::uint32_t>(number)});
    const Bounds<float> box{{}, {length(piece.u), length(piece.v), length(piece.w)}};
    if (own.size() >= fewest_samples_to_split)
      leaves.push({own, splits.size() - 1, box.half_area() * piece.glow});
  };
  pieces.resize(1);
  add_leaf(samples, 0);
  while (pieces.size() < most_pieces && !leaves.empty()) {
    const Leaf leaf = leaves.top();
    leaves.pop();
    Bounds<float> bounds;
    for (const SurfaceSample& sample : leaf.samples) bounds.include(sample.position);
    int axis = 0;
    while (component(bounds.size(), axis) < largest(bounds.size())) ++axis;
    const auto place = [axis](const SurfaceSample& sample) { return component(sample.position, axis); };
    const auto is_below = [&](const SurfaceSample& sample) {
      return place(sample) < component(bounds.center(), axis);
    };
    const auto below = static_cast<std::size_t>(std::ranges::partition(leaf.samples, is_below).begin() -
                                                leaf.samples.begin());
    if (below == 0) continue;
    // Half way between the two, which both of their boxes reach.
    const float middle = std::midpoint(place(std::ranges::max(leaf.samples.first(below), {}, place)),
                                       place(std::ranges::min(leaf.samples.subspan(below), {}, place)));
    const std::size_t number = splits[leaf.node].next;
    splits[leaf.node] = {static_cast<float>(axis), middle, static_cast<std::uint32_t>(splits.size())};
    pieces.emplace_back();
    add_leaf(leaf.samples.first(below), number);
    add_leaf(leaf.samples.subspan(below), pieces.size() - 1);
  }
}

}  // namespace octaray
