#include "geometry/sdf/freeform/triangle_soup.h"

#include <atomic>

#include "geometry/split.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

constexpr std::size_t leaf_triangles = 4;
constexpr std::size_t fewest_triangles_for_tasks = 1 << 13;

struct SoupBuilder {
  TriangleSoup& soup;
  const std::vector<Triangle<float>>& unordered;
  const Bvh::Item* first_item;
  std::atomic<std::uint32_t> used_nodes = 1;

  /// Returns its area.
  float build(std::uint32_t number, const ItemRange& range) {
    TriangleSoup::Node node{
        range.bounds, static_cast<std::uint32_t>(range.items.data() - first_item), 0, {}, 0, {}};
    float area = 0;
    const auto add = [&](const Vec3<float>& center, const Vec3<float>& area_vector, float more) {
      area += more;
      node.center = mix(node.center, center, area > 0 ? more / area : 1);
      node.area_vector = node.area_vector + area_vector;
    };
    if (range.items.size() <= leaf_triangles) {
      for (const Bvh::Item& item : range.items) {
        const Triangle<float>& triangle = soup.triangles[node.first + node.count++] = unordered[item.number];
        add(triangle.center(), triangle.area_vector(), length(triangle.area_vector()));
      }
    } else {
      node.first = used_nodes.fetch_add(2);
      const auto halves = split(range, leaf_triangles);
      std::array<float, 2> areas{};
      const auto build_half = [&](std::size_t i) {
        areas[i] = build(node.first + i, i == 0 ? halves.first : halves.second);
      };
      if (range.items.size() >= fewest_triangles_for_tasks) {
        parallel_for(2, build_half);
      } else {
        build_half(0);
        build_half(1);
      }
      for (std::size_t i = 0; i < 2; ++i)
        add(soup.nodes[node.first + i].center, soup.nodes[node.first + i].area_vector, areas[i]);
    }
    node.radius = length(max(node.center - node.bounds.low, node.bounds.high - node.center));
    soup.nodes[number] = node;
    return area;
  }
};

}  // namespace

TriangleSoup::TriangleSoup(const std::vector<Triangle<float>>& unordered)
    : triangles(unordered.size()), nodes(2 * unordered.size()) {
  std::vector<Bvh::Item> items;
  items.reserve(unordered.size());
  for (const Triangle<float>& triangle : unordered)
    items.push_back(Bvh::Item::of(triangle.bounds(), items.size()));
  SoupBuilder builder{*this, unordered, items.data()};
  builder.build(0, measure(items));
  nodes.resize(builder.used_nodes);
}

}  // namespace octaray::sdf
