#include "geometry/aggregate.h"

#include <algorithm>
#include <ranges>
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

/// The tree is built from boxes that hold each instance's whole way. Its leaves hold closer ones, which turn
/// and move with them.
void build_tree(Aggregate& aggregate, std::vector<Bvh::Item>& items, const std::vector<Ball>& balls,
                int lanes) {
  aggregate.tree = Bvh(items, lanes, [&](std::uint32_t number) {
    return LeafEntry{balls[number], aggregate.holds_copies ? 0 : aggregate.instances[number].member, number};
  });
  items = std::vector<Bvh::Item>();
  aggregate.extent.include(aggregate.tree.bounds());
  const std::vector<Drift> drifts(std::from_range,
                                  aggregate.members | std::views::transform(&Member::padded_drift));
  aggregate.to_unit_boxes =
      aggregate.tree.leaf_vectors(3, [&](const LeafEntry& entry, std::span<Vec3<float>> rows) {
        const Instance& instance = aggregate.instances[entry.item];
        const Vec3<float> half = drifts[entry.object].bounds.size() * 0.5F;
        const float slack = rounding_error * largest(abs(entry.ball.center));
        const auto to_unit = [&](const Vec3<float>& row, float reach) {
          return row / (reach + slack * length(row));
        };
        rows[0] = to_unit(instance.to_x, half.x);
        rows[1] = to_unit(instance.to_y, half.y);
        rows[2] = to_unit(instance.to_z, half.z);
      });
  const auto has_drift = [](const Member& member) { return member.drift.has_value(); };
  if (aggregate.velocities.empty() && std::ranges::none_of(aggregate.members, has_drift)) return;
  aggregate.box_velocities =
      aggregate.tree.leaf_vectors(1, [&](const LeafEntry& entry, std::span<Vec3<float>> velocity) {
        velocity[0] =
            aggregate.holds_copies ? aggregate.velocities[entry.item] : drifts[entry.object].velocity;
      });
}

/// From about a member's anchor to about the eye.
Bounds<float> padded(const Member& member, const Bounds<float>& own) {
  return Bounds<float>{own.low - member.eye, own.high - member.eye}.grown(
      padding * largest(member.geometry->bounds.size()) + rounding_error * largest(abs(member.eye)));
}

}  // namespace

Bounds<float> Member::padded_bounds() const { return padded(*this, geometry->bounds); }

Drift Member::padded_drift() const {
  return drift ? Drift{padded(*this, drift->bounds), drift->velocity} : Drift{padded_bounds(), {}};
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
    items.push_back(Bvh::Item::of(member.padded_bounds(), items.size()));
    balls.push_back(Ball::around(member.padded_drift().bounds));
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

  const Bounds<float> own = member.padded_bounds();
  const Bounds<double> box = cast<double>(own.grown(padding * largest(own.size())));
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
      // A copy of no size is never hit.
      if (!std::isfinite(sum(back.x + back.y + back.z))) balls[i].radius = Ball::no_radius;
    }
  });
  build_tree(aggregate, items, balls, lanes);
  return aggregate;
}

}  // namespace octaray
