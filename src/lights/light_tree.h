#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lights/light_data.h"

namespace octaray {

/// Some lights, judged as one.
template <class T>
struct LightBounds {
  Vec3<T> center;
  T radius;
  T power;
  /// The mean direction of their light, as `pack_direction` has it. It is short if they shine all round.
  T heading;
  T hollow_radius;  ///< Of a lone ball, which cannot be sampled from inside.
  T link;           ///< The bits of a node's number, or of a light's with `leaf_flag`.
};

template <class T>
struct alignas(64) LightNode {
  std::array<LightBounds<T>, 2> children;
};

/// Ten bits for each axis, from -1 to 1. Zero stays zero.
inline constexpr float direction_steps = 511;
inline constexpr int direction_bits = 10;

/// Chooses among any number of lights by what each would bring to a point (Conty and Kulla, 2018). Its top is
/// a flat list of clusters, which are all weighed: the large bounds above them would say little.
struct LightTree {
  static constexpr std::uint32_t leaf_flag = 0x80000000U;
  static constexpr std::size_t most_near_clusters = 16;

  LightTree() = default;
  /// Sets each light's `cluster` and `trail`.
  explicit LightTree(std::span<LightData<float>> lights);

  /// The first `far_clusters` are single lights that are as bright everywhere.
  std::vector<LightBounds<float>> clusters;
  std::size_t far_clusters = 0;
  std::vector<LightNode<float>> nodes;
};

}  // namespace octaray
