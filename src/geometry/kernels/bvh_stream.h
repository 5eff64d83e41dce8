#pragma once

#include <array>
#include <vector>

#include "geometry/kernels/bvh_walk.h"

namespace octaray {

/// One ray, for what is tested against a whole node or leaf at once.
struct LoneRay {
  Vec3<float> origin;
  Vec3<float> direction;
  Vec3<float> inverse;
  Vec3<int> entry_corner;
  float far;  ///< A leaf's test brings it closer, or to 0 to end the walk.
  std::uint32_t number;
};

/// One thread's way through a tree for scattered rays. A ray alone waits at each node for a load and then for
/// a branch that cannot be predicted. Here many take a step in turn, with no branch, so the processor
/// overlaps them.
class BvhStream {
 public:
  explicit BvhStream(const Bvh& tree)
      : tree_(tree),
        stack_size_(static_cast<std::size_t>(tree.depth() + 1) * lanes),
        enters_(most_rays * stack_size_),
        links_(enters_.size()) {}

  void add(const RayPacket& packet, Mask chosen, std::size_t packet_number) {
    const Float3 inverse = each(packet.direction, [](Float x) { return finite_reciprocal(x); });
    for_each_lane(chosen, [&](int at) {
      rays_.push_back({lane(packet.origin, at), lane(packet.direction, at), lane(inverse, at),
                       RayProbe::entry_corner(lane(inverse, at)), lane(packet.far, at),
                       static_cast<std::uint32_t>(packet_number * lanes) + static_cast<std::uint32_t>(at)});
    });
  }

  /// Calls `test(ray, leaf number)` for the leaves that each added ray crosses before its `far`.
  /// The result lasts until `clear`.
  std::span<const LoneRay> walk(bool wants_nearest, auto test) {
    const bool is_ordered = wants_nearest && tree_.leaf_count() >= fewest_leaves_to_order;
    for (std::size_t first = 0; first < rays_.size(); first += most_rays) {
      const auto rays = std::span(rays_).subspan(first, std::min(most_rays, rays_.size() - first));
      is_ordered ? walk<true>(rays, test) : walk<false>(rays, test);
    }
    return rays_;
  }
  void clear() { rays_.clear(); }

 private:
  /// With more, their stacks would leave the nearest cache.
  static constexpr std::size_t most_rays = 128;
  /// In a smaller tree, going to the nearest child first costs more than it saves.
  static constexpr std::size_t fewest_leaves_to_order = 200'000 / lanes;

  struct Step {
    std::uint32_t ray;
    std::uint32_t link;
  };

  /// Returns how many the ray crosses.
  template <bool nearest_first>
  std::uint32_t push_children(const LoneRay& ray, std::uint32_t link, float* enters,
                              std::uint32_t* links) const {
    const float* node = node_at(tree_, link);
    const auto [enter, leave] = RayProbe(ray.origin, ray.inverse, ray.entry_corner).cross_boxes(node);
    const Float start = max(enter, 0.0F) * (1 - 4 * rounding_error);
    const Mask crossed = max(enter, 0.0F) <= min(leave * (1 + rounding_error), ray.far);
    const Float starts = select(crossed, start, vast);
    const int nearest = nearest_first ? first_lane(equal(starts, lowest_lane(starts))) : 0;
    const Word order = set_lanes_first(
        nearest_first ? crossed & ~equal(lane_numbers(), static_cast<std::uint32_t>(nearest)) : crossed);
    as_float(permuted(as_word(start), order)).store(enters);
    permuted(as_word(row(node, Bvh::child_row)), order).batch.store_unaligned(links);
    const int pushed = count(crossed);
    if (nearest_first) {
      enters[std::max(pushed - 1, 0)] = lowest_lane(starts);
      links[std::max(pushed - 1, 0)] = std::bit_cast<std::uint32_t>(node[Bvh::child_row * lanes + nearest]);
    }
    return static_cast<std::uint32_t>(pushed);
  }

  template <bool nearest_first>
  void walk(std::span<LoneRay> rays, auto test) {
    std::array<std::uint32_t, most_rays> tops;
    std::array<std::uint32_t, most_rays> walking;
    std::array<Step, most_rays> at_nodes;
    std::array<Step, most_rays> at_leaves;
    float* const enters = enters_.data();
    std::uint32_t* const links = links_.data();
    const auto stack_size = static_cast<std::uint32_t>(stack_size_);
    std::size_t nodes = rays.size();
    std::size_t count = rays.size();
    for (std::uint32_t ray = 0; ray < rays.size(); ++ray) {
      tops[ray] = ray * stack_size;
      walking[ray] = ray;
      at_nodes[ray] = {ray, 0};
    }
    for (std::size_t leaves = 0; count > 0;) {
      for (const auto [ray, link] : std::span(at_leaves.data(), leaves))
        test(rays[ray], link & ~Bvh::leaf_flag);
      for (const auto [ray, link] : std::span(at_nodes.data(), nodes))
        tops[ray] += push_children<nearest_first>(rays[ray], link, enters + tops[ray], links + tops[ray]);
      nodes = leaves = 0;
      for (const std::uint32_t ray : std::span(walking.data(), std::exchange(count, 0))) {
        const bool goes_on = (tops[ray] > ray * stack_size) & (rays[ray].far > 0);
        const std::uint32_t top = tops[ray] -= goes_on;
        const bool is_due = goes_on & (enters[top] < rays[ray].far);
        const bool is_leaf = (links[top] & Bvh::leaf_flag) != 0;
        at_nodes[nodes] = at_leaves[leaves] = {ray, links[top]};
        walking[count] = ray;
        nodes += is_due & !is_leaf;
        leaves += is_due & is_leaf;
        count += goes_on;
      }
    }
  }

  const Bvh& tree_;
  std::vector<LoneRay> rays_;
  /// A stack for each ray.
  std::size_t stack_size_;
  std::vector<float> enters_;
  std::vector<std::uint32_t> links_;
};

}  // namespace octaray
