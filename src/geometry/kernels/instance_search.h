#pragma once

#include <array>
#include <vector>

#include "geometry/aggregate.h"
#include "geometry/kernels/bvh_walk.h"

namespace octaray {

struct Line {
  Vec3<float> origin;
  Vec3<float> direction;
  float time;
};

/// Where a ray enters the box of an instance. Ties go by the number, so that a search can go on from any one.
struct Entry {
  float t;
  std::uint32_t instance;

  bool operator<(const Entry& other) const {
    return t < other.t || (t == other.t && instance < other.instance);
  }
};

/// A ray's next entries, in order.
struct Entries {
  /// Most rays end in one of these, and looking for more would walk through much of the tree in vain.
  static constexpr std::size_t most = 4;

  std::array<Entry, most> list{};
  std::size_t count = 0;
};

class InstanceSearch {
 public:
  InstanceSearch(const Aggregate& aggregate, float max_distance);

  /// Those before `far` that come after the `earlier` ones.
  Entries next_entries(const Line& line, float near, float far, const Entries& earlier);
  /// Calls `visit` with the number of each instance whose ball holds the point.
  void visit_around(const Vec3<float>& point, float time, auto visit) {
    walk_.visit_leaves(PointProbe(point), 0, vast, [&](const float* leaf) {
      for_each_lane(length_squared(middles_at(leaf, time) - point) <= square(row(leaf, Bvh::radius_row)),
                    [&](int slot) { visit(entry_at(leaf, slot).item); });
    });
  }
  /// How far along a ray a member can be hit.
  [[nodiscard]] float reach_for(const Member& member) const {
    return member.geometry->traits.is_marched ? max_distance_ : unlimited;
  }
  /// Where the line enters a box around the instance.
  [[nodiscard]] float entry_into(std::uint32_t number, const Line& line) const;

 private:
  [[nodiscard]] Float3 middles_at(const float* leaf, float time) const {
    return centers_at(aggregate_.tree, aggregate_.box_velocities, leaf, time);
  }

  const Aggregate& aggregate_;
  std::vector<Bounds<float>> boxes_;  ///< Of each member.
  float max_distance_;
  BvhWalk walk_;
};

}  // namespace octaray
