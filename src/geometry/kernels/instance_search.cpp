#include "geometry/kernels/instance_search.h"

#include <algorithm>

namespace octaray {

InstanceSearch::InstanceSearch(const Aggregate& aggregate, float max_distance)
    : aggregate_(aggregate), max_distance_(max_distance), walk_(aggregate.tree) {
  for (const Member& member : aggregate.members) boxes_.push_back(member.padded_bounds());
}

Span<float> InstanceSearch::cross(const Line& line, std::uint32_t number) const {
  const Instance& instance = aggregate_.instances[number];
  const Affine<float> to_member = instance.to_member();
  return cross_box(to_member.vector(line.origin - aggregate_.position_of(number, line.time)),
                   to_member.vector(line.direction), boxes_[instance.member]);
}

Entries InstanceSearch::next_entries(const Line& line, float near, float far, const Entries& earlier) {
  const Entry last = earlier.count > 0 ? earlier.list.back() : Entry{-1, 0};
  Entries entries;
  const auto consider = [&](std::uint32_t number) {
    const auto [enter, leave] = cross(line, number);
    const Member& member = aggregate_.members[aggregate_.instances[number].member];
    const Entry entry{max(enter, member.geometry->traits.is_marched ? near : 0), number};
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
  walk_.visit_leaves(probe, max(last.t, 0.0F), far, [&](const float* leaf) {
    const Mask near_line =
        cross_ball(line.origin, line.direction, vast, centers(leaf), row(leaf, Bvh::radius_row)).found;
    for_each_lane(near_line, [&](int slot) { consider(entry_at(leaf, slot).item); });
  });
  return entries;
}

}  // namespace octaray
