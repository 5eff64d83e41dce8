#include "geometry/kernels/instance_search.h"

#include <algorithm>

namespace octaray {

InstanceSearch::InstanceSearch(const Aggregate& aggregate, float max_distance)
    : aggregate_(aggregate), max_distance_(max_distance), walk_(aggregate.tree) {
  for (const Member& member : aggregate.members) boxes_.push_back(member.padded_bounds());
}

float InstanceSearch::entry_into(std::uint32_t number, const Line& line) const {
  const Instance& instance = aggregate_.instances[number];
  const Affine<float> to_member = instance.to_member();
  return cross_box(to_member.vector(line.origin - aggregate_.position_of(number, line.time)),
                   to_member.vector(line.direction), boxes_[instance.member])
      .enter;
}

OCTARAY_INLINE_ALL Entries InstanceSearch::next_entries(const Line& line, float near, float far,
                                                        const Entries& earlier) {
  const Entry last = earlier.count > 0 ? earlier.list.back() : Entry{-1, 0};
  Entries entries;
  const auto consider = [&](const LeafEntry& box, float enter, float leave) {
    const Member& member = aggregate_.members[box.object];
    const Entry entry{max(enter, member.geometry->traits.is_marched ? near : 0), box.item};
    const bool is_full = entries.count == Entries::most;
    if (!(entry.t <= leave && entry.t < min(far, reach_for(member)) && last < entry) ||
        (is_full && entries.list.back() < entry))
      return;
    entries.count += is_full ? 0 : 1;
    std::size_t place = entries.count - 1;
    for (; place > 0 && entry < entries.list[place - 1]; --place)
      entries.list[place] = entries.list[place - 1];
    entries.list[place] = entry;
    // Boxes that tie with the last must still be looked at.
    if (entries.count == Entries::most)
      far = min(far, entries.list.back().t * (1 + 8 * rounding_error) + least_divisor);
  };
  const RayProbe probe(line.origin, each(line.direction, [](float x) { return finite_reciprocal(x); }));
  const float from = max(last.t, 0.0F);
  walk_.visit_leaves(probe, from, far, [&](const float* leaf) {
    const Float3 origin = line.origin - middles_at(leaf, line.time);
    const Float nearest = -dot(origin, line.direction);
    const Mask near_line =
        length_squared(origin + line.direction * nearest) <= square(row(leaf, Bvh::radius_row));
    if (none(near_line)) return;
    const auto map_row = [&, first = 3 * number_of_leaf(aggregate_.tree, leaf)](std::size_t number) {
      return leaf_vector(aggregate_.to_unit_boxes, first + number);
    };
    const Affine<Float> to_unit{map_row(0), map_row(1), map_row(2)};
    const auto [enter, leave] = cross_box(to_unit.vector(origin), to_unit.vector(cast<Float>(line.direction)),
                                          Bounds<float>::centered(splat(1.0F)));
    for_each_lane(near_line & (max(enter, from) <= leave) & (enter < far) & (max(enter, near) >= last.t),
                  [&](int slot) { consider(entry_at(leaf, slot), lane(enter, slot), lane(leave, slot)); });
  });
  return entries;
}

}  // namespace octaray
