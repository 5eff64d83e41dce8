#include "geometry/aggregate.h"

#include <algorithm>
#include <utility>

#include "geometry/limits.h"
#include "octaray/error.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

/// With more, passing each of them every ray costs more than the cones that they then follow save.
constexpr std::size_t most_loose_members = 16;
/// Even a flat member has a box that rays enter before they hit it.
constexpr float padding = 0.01F;
constexpr std::size_t copies_per_task = 1 << 14;

void take_numbers(Aggregate& aggregate, Member& member, std::size_t placements) {
  const std::uint64_t end =
      aggregate.instance_numbers + std::uint64_t{member.geometry->instances} * placements;
  if (end >= no_instance) throw Error("there are more than 4 billion copies, counting copies of copies");
  member.first_instance = std::exchange(aggregate.instance_numbers, static_cast<std::uint32_t>(end));
  aggregate.members_traits.include(member.geometry->traits);
}

/// The tree is built from boxes, and its leaves hold balls around them.
void build_tree(Aggregate& aggregate, std::vector<Bvh::Item>& items, const std::vector<Ball>& balls,
                int lanes) {
  aggregate.tree =
      Bvh(items, lanes, [&](std::uint32_t number) { return LeafEntry{balls[number], 0, number}; });
  aggregate.extent.include(aggregate.tree.bounds());
}

}  // namespace

Bounds<float> Member::padded_bounds() const {
  return bounds().grown(padding * largest(geometry->bounds.size()) + rounding_error * largest(abs(eye)));
}

Aggregate Aggregate::of(std::vector<Member> members, const Vector& eye, const MarchLimits& limits,
                        int lanes) {
  Aggregate aggregate{limits, std::move(members)};
  std::vector<Member>& all = aggregate.members;
  std::erase_if(all, [](const Member& member) { return member.geometry->bounds.empty(); });
  const auto is_loose = [&](const Member& member) {
    return all.size() <= most_loose_members || !member.geometry->bounds.finite();
  };
  aggregate.loose_members =
      static_cast<std::size_t>(std::ranges::stable_partition(all, is_loose).begin() - all.begin());

  std::vector<Bvh::Item> items;
  std::vector<Ball> balls;
  for (std::uint32_t number = 0; number < all.size(); ++number) {
    Member& member = all[number];
    member.eye = cast<float>(eye - member.anchor);
    take_numbers(aggregate, member, 1);
    aggregate.extent.include(member.bounds());
    if (number < aggregate.loose_members) continue;
    const Bounds<float> box = member.padded_bounds();
    items.push_back(Bvh::Item::of(box, items.size()));
    balls.push_back(Ball::around(box));
    aggregate.instances.push_back({{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, number});
  }
  build_tree(aggregate, items, balls, lanes);
  return aggregate;
}

Aggregate Aggregate::of_copies(Member original, std::size_t copies,
                               const std::function<Copy(std::size_t)>& copy_at, const MarchLimits& limits,
                               float shutter, int lanes) {
  Aggregate aggregate{.limits = limits, .members = {std::move(original)}, .holds_copies = true};
  Member& member = aggregate.members.front();
  take_numbers(aggregate, member, copies);

  const Bounds<float> padded = member.padded_bounds();
  const Bounds<double> box = cast<double>(padded.grown(padding * largest(padded.size())));
  aggregate.instances.resize(copies);
  aggregate.velocities.resize(shutter > 0 ? copies : 0);
  std::vector<Bvh::Item> items(copies);
  std::vector<Ball> balls(copies);
  parallel_chunks(copies, copies_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto [to_aggregate, tint, velocity] = copy_at(i);
      const Affine<float> back = cast<float>(inverse(to_aggregate));
      aggregate.instances[i] = {cast<float>(to_aggregate.offset), back.x, back.y, back.z, tint, 0};
      const Bounds<float> bounds = cast<float>(transformed(to_aggregate, box));
      const Vec3<float> sweep = abs(velocity) * (shutter / 2);
      if (shutter > 0) aggregate.velocities[i] = velocity;
      items[i] = Bvh::Item::of({bounds.low - sweep, bounds.high + sweep}, i);
      balls[i] = Ball::around(bounds);
      // Under an even scale, the ball around the turned box is no larger than that around the box itself.
      if (const double scale = uniform_scale(to_aggregate); scale > 0)
        balls[i].radius = static_cast<float>(scale) * Ball::around(cast<float>(box)).radius;
      balls[i].radius += length(sweep);
      // A copy of no size is never hit.
      if (!std::isfinite(sum(back.x + back.y + back.z))) balls[i].radius = Ball::no_radius;
    }
  });
  build_tree(aggregate, items, balls, lanes);
  return aggregate;
}

}  // namespace octaray
