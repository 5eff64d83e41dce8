#include "geometry/sdf/kernels/soup_queries.h"

#include "simd/lists.h"

namespace octaray::sdf {
namespace {

/// From this many of its radii away, a node counts as one small triangle (Barill et al., 2018).
constexpr float far_radii = 2;

Float squared_distance(const Bounds<float>& box, const Float3& p) {
  return length_squared(max(max(box.low - p, p - box.high), splat(0.0F)));
}

Float squared_distance(const Triangle<float>& triangle, const Float3& p, Float at_most) {
  const Vec3<float> normal = triangle.area_vector();
  const Float to_plane = square(dot(p - triangle.a, normal)) * (1 / max(length_squared(normal), tiny));
  if (none(to_plane < at_most)) return at_most;
  Mask is_over(true);
  const auto to_edge = [&](const Vec3<float>& start, const Vec3<float>& end) {
    const Float3 offset = p - start;
    const Vec3<float> span = end - start;
    is_over = is_over & (dot(offset, cross(normal, span)) > 0.0F);
    return length_squared(
        offset - span * clamp(dot(offset, span) * (1 / max(length_squared(span), tiny)), 0.0F, 1.0F));
  };
  const Float to_rim = min(to_edge(triangle.a, triangle.b),
                           min(to_edge(triangle.b, triangle.c), to_edge(triangle.c, triangle.a)));
  return select(is_over, to_plane, to_rim);
}

/// By Van Oosterom and Strackee's formula.
Float solid_angle(const Triangle<float>& triangle, const Float3& p) {
  const Float3 a = triangle.a - p;
  const Float3 b = triangle.b - p;
  const Float3 c = triangle.c - p;
  const Float3 lengths{length(a), length(b), length(c)};
  return 2.0F * atan2(2.0F * dot(a, triangle.area_vector()),
                      lengths.x * lengths.y * lengths.z + dot(a, b) * lengths.z + dot(b, c) * lengths.x +
                          dot(c, a) * lengths.y + tiny);
}

}  // namespace

OCTARAY_INLINE_ALL void soup_distances(const TriangleSoup& soup, std::span<const Vec3<float>> points,
                                       float farthest, std::span<float> distances) {
  const FlushDenormals flush;
  std::vector<const TriangleSoup::Node*> waiting;
  const TriangleSoup::Node* likely = nullptr;
  for (std::size_t first = 0; first < points.size(); first += lanes) {
    const Float3 p = packet_from(points, first);
    Float nearest = min(square(farthest), vast);
    // The leaf that was nearest to the last packet gives a tight bound to start with.
    waiting.assign({soup.nodes.data()});
    if (likely != nullptr) waiting.push_back(likely);
    while (!waiting.empty()) {
      const TriangleSoup::Node& node = *waiting.back();
      waiting.pop_back();
      if (none(squared_distance(node.bounds, p) < nearest)) continue;
      const Float before = nearest;
      for (std::uint32_t i = node.first; i < node.first + node.count; ++i)
        nearest = min(nearest, squared_distance(soup.triangles[i], p, nearest));
      if (any(nearest < before)) likely = &node;
      if (node.count > 0) continue;
      const TriangleSoup::Node* const children = &soup.nodes[node.first];
      const int nearer = length_squared(children[1].center - points[first]) <
                                 length_squared(children[0].center - points[first])
                             ? 1
                             : 0;
      waiting.push_back(children + 1 - nearer);
      waiting.push_back(children + nearer);
    }
    store_lanes(sqrt(nearest), distances, first);
  }
}

OCTARAY_INLINE_ALL void soup_windings(const TriangleSoup& soup, std::span<const Vec3<float>> points,
                                      std::span<float> windings) {
  const FlushDenormals flush;
  std::vector<std::uint32_t> waiting;
  for (std::size_t first = 0; first < points.size(); first += lanes) {
    const Float3 p = packet_from(points, first);
    Float total = 0.0F;
    for (waiting.assign({0}); !waiting.empty();) {
      const TriangleSoup::Node& node = soup.nodes[waiting.back()];
      waiting.pop_back();
      const Float3 offset = node.center - p;
      const Float squared = length_squared(offset);
      if (none(squared <= square(far_radii * node.radius))) {
        total = total + dot(offset, node.area_vector) / (squared * sqrt(squared));
      } else if (node.count == 0) {
        waiting.push_back(node.first);
        waiting.push_back(node.first + 1);
      } else {
        for (std::uint32_t i = node.first; i < node.first + node.count; ++i)
          total = total + solid_angle(soup.triangles[i], p);
      }
    }
    store_lanes(total * (1 / (4 * pi)), windings, first);
  }
}

}  // namespace octaray::sdf
