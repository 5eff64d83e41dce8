#include "lights/light_tree.h"

#include <algorithm>
#include <bit>

#include "math/bounds.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

using Data = LightData<float>;

/// Deeper nodes are split in halves, so that a trail's 32 bits are enough.
constexpr int deepest_spatial_split = 10;
constexpr std::size_t fewest_lights_for_tasks = 4096;
/// The mean cosine of the light that a surface gives off.
constexpr float lambertian_heading = 2.0F / 3;

struct Leaf {
  Vec3<float> position;
  float radius;
  Vec3<float> heading;
  float power;
  std::uint32_t light;
};

bool is_far(const Data& light) {
  return light.kind == code_of(LightKind::distant) || light.kind == code_of(LightKind::environment) ||
         light.unfaded > 0;
}

Vec3<float> heading_of(const Data& light) {
  if (light.kind == code_of(LightKind::lamp)) return light.axis * max(1 - light.one_minus_cos / 2, 0.0F);
  return light.kind >= code_of(LightKind::area) ? light.axis * lambertian_heading : Vec3<float>{};
}

float pack_direction(const Vec3<float>& direction) {
  const Vec3<std::uint32_t> steps =
      cast<std::uint32_t>((direction + splat(1.0F)) * direction_steps + splat(0.5F));
  return std::bit_cast<float>(steps.x | steps.y << direction_bits | steps.z << 2 * direction_bits);
}

std::uint32_t link_of(const LightBounds<float>& bounds) { return std::bit_cast<std::uint32_t>(bounds.link); }

struct Builder {
  std::span<Data> lights;
  std::vector<LightNode<float>>& nodes;

  /// The subtree's nodes are numbered from `first_node`.
  [[nodiscard]] LightBounds<float> build(std::span<Leaf> leaves, std::uint32_t first_node, int depth) const {
    Bounds<float> box;
    double power = 0;
    Vector heading{};
    for (const Leaf& leaf : leaves) {
      box.include(leaf.position);
      power += leaf.power;
      heading = heading + cast<double>(leaf.heading) * double{leaf.power};
    }
    LightBounds<float> bounds{box.center(),
                              0,
                              static_cast<float>(power),
                              pack_direction(cast<float>(heading / (power + tiny))),
                              0,
                              std::bit_cast<float>(first_node)};
    for (const Leaf& leaf : leaves)
      bounds.radius = max(bounds.radius, length(leaf.position - bounds.center) + leaf.radius);
    if (leaves.size() == 1) {
      bounds.link = std::bit_cast<float>(leaves.front().light | LightTree::leaf_flag);
      if (lights[leaves.front().light].kind == code_of(LightKind::ball)) bounds.hollow_radius = bounds.radius;
      return bounds;
    }

    const std::size_t below = split(leaves, box, bounds.radius, depth);
    const auto build_child = [&](std::size_t child) {
      nodes[first_node].children[child] =
          child == 0
              ? build(leaves.first(below), first_node + 1, depth + 1)
              : build(leaves.subspan(below), first_node + static_cast<std::uint32_t>(below), depth + 1);
    };
    if (leaves.size() >= fewest_lights_for_tasks) {
      parallel_for(2, build_child);
    } else {
      build_child(0);
      build_child(1);
    }
    return bounds;
  }

  /// Lights that are nearly as large as the whole are parted from the rest, and others by their places.
  static std::size_t split(std::span<Leaf> leaves, const Bounds<float>& box, float radius, int depth) {
    int axis = 0;
    while (axis < 2 && component(box.size(), axis) < largest(box.size())) ++axis;
    const auto place = [axis](const Leaf& leaf) { return component(leaf.position, axis); };
    const auto count_of = [&](auto goes_first) {
      return static_cast<std::size_t>(std::partition(leaves.begin(), leaves.end(), goes_first) -
                                      leaves.begin());
    };
    const auto parts = [&](std::size_t count) { return count > 0 && count < leaves.size(); };
    if (depth < deepest_spatial_split) {
      if (const std::size_t large = count_of([&](const Leaf& leaf) { return leaf.radius > radius / 2; });
          parts(large))
        return large;
      const float middle = component(box.center(), axis);
      if (const std::size_t below = count_of([&](const Leaf& leaf) { return place(leaf) < middle; });
          parts(below))
        return below;
    }
    std::ranges::nth_element(leaves, leaves.begin() + std::ssize(leaves) / 2, {}, place);
    return leaves.size() / 2;
  }

  void mark(const LightBounds<float>& bounds, std::size_t cluster, std::uint32_t trail, int depth) const {
    const std::uint32_t link = link_of(bounds);
    if ((link & LightTree::leaf_flag) == 0) {
      for (std::uint32_t child = 0; child < 2; ++child)
        mark(nodes[link].children[child], cluster, trail | child << depth, depth + 1);
      return;
    }
    lights[link & ~LightTree::leaf_flag].cluster = static_cast<float>(cluster);
    lights[link & ~LightTree::leaf_flag].trail = std::bit_cast<float>(trail);
  }
};

}  // namespace

LightTree::LightTree(std::span<LightData<float>> lights) {
  std::vector<Leaf> leaves;
  for (std::uint32_t number = 0; number < lights.size(); ++number) {
    const Data& light = lights[number];
    if (!is_far(light)) {
      leaves.push_back({light.position, light.radius, heading_of(light), light.power, number});
      continue;
    }
    // A sun is taken as a ball at a distance of 1, and any other as all around.
    const bool is_sun = light.kind == code_of(LightKind::distant);
    clusters.push_back({is_sun ? light.axis : Vec3<float>{}, sqrt(2 * light.one_minus_cos),
                        mean(light.strength), pack_direction({}), 0,
                        std::bit_cast<float>(number | leaf_flag)});
  }
  far_clusters = clusters.size();
  nodes.resize(leaves.size());
  const Builder builder{lights, nodes};
  if (!leaves.empty()) clusters.push_back(builder.build(leaves, 0, 0));
  const auto vagueness = [](const LightBounds<float>& own) {
    return (link_of(own) & leaf_flag) != 0 ? -1 : own.power * own.radius;
  };
  while (!leaves.empty() && clusters.size() < far_clusters + std::min(most_near_clusters, leaves.size())) {
    LightBounds<float>& opened = *std::ranges::max_element(clusters, {}, vagueness);
    const auto [first, second] = nodes[link_of(opened)].children;
    opened = first;
    clusters.push_back(second);
  }
  for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster)
    builder.mark(clusters[cluster], cluster, 0, 0);
}

}  // namespace octaray
