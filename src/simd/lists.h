#pragma once

#include <algorithm>
#include <span>

#include "simd/simd.h"

/// Between plain lists and packets.
namespace octaray {

/// The points from `first` on. Lanes past the end repeat the last.
inline Float3 packet_from(std::span<const Vec3<float>> points, std::size_t first) {
  Float3 packet;
  for (int i = 0; i < lanes; ++i) set_lane(packet, i, points[std::min(first + i, points.size() - 1)]);
  return packet;
}

/// As many lanes as there is room for.
template <class Packet, class Value>
void store_lanes(const Packet& packet, std::span<Value> values, std::size_t first) {
  for (int i = 0; i < lanes && first + i < values.size(); ++i) values[first + i] = lane(packet, i);
}

}  // namespace octaray
