#include "quadric/tracer.h"

#include <algorithm>

#include "math/overloaded.h"
#include "quadric/intersect.h"
#include "quadric/probes.h"
#include "simd/queue.h"

namespace octaray::quadric {
namespace {

/// A cone that meets more leaves and balls than this is wider than the detail, and single rays are cheaper.
constexpr int cone_work_limit = 40 * lanes;

LeafEntry entry_at(const float* leaf, int slot) {
  const auto value = [&](int row) { return leaf[row * lanes + slot]; };
  return {{{value(0), value(1), value(2)}, value(Bvh::radius_row)},
          std::bit_cast<std::uint32_t>(value(Bvh::surface_row)),
          std::bit_cast<std::uint32_t>(value(Bvh::item_row))};
}

}  // namespace

Tracer::Tracer(const QuadricSet& set)
    : set_(set), stack_(static_cast<std::size_t>(set.tree.depth() + 1) * lanes) {}

/// Visits leaves nearest first, as long as they start before `far`, which the visits bring closer.
void Tracer::walk(const auto& probe, const float& far, auto visit_leaf) {
  Pending* const bottom = stack_.data();
  Pending* top = bottom;
  *top++ = {0, 0};
  while (top != bottom) {
    const Pending next = *--top;
    if (next.enter >= far) continue;
    if ((next.link & Bvh::leaf_flag) != 0) {
      visit_leaf(set_.tree.leaves() + std::size_t{next.link & ~Bvh::leaf_flag} * Bvh::leaf_rows * lanes);
      continue;
    }
    const float* node = set_.tree.nodes() + std::size_t{next.link} * Bvh::node_rows * lanes;
    const auto [enter, leave] = probe.cross_boxes(node);
    const Float start = max(enter, 0.0F);
    const Mask crossed = start <= min(leave * (1 + rounding_error), far);
    // The lane number in the lowest bits makes the keys differ, so that counting them sorts them.
    const Float keys = as_float((as_word(max(start, tiny)) & ~std::uint32_t{lanes - 1}) | lane_numbers());
    for_each_lane(crossed, [&](int child) {
      const float key = lane(keys, child);
      const auto link = std::bit_cast<std::uint32_t>(node[Bvh::child_row * lanes + child]);
      top[count(crossed & (keys > key))] = {key * (1 - 4 * rounding_error), link};
    });
    top += count(crossed);
  }
}

void Tracer::meet_ball(const Query& blocks, std::size_t first, std::size_t end, const LeafEntry& entry) {
  const NearestBall ball{cast<Float>(entry.ball.center), entry.ball.radius};
  for (std::size_t packet = first; packet < end; ++packet) {
    RayPacket& rays = blocks.rays[packet];
    const auto [found, t] = cross_ball(rays.origin, rays.direction, rays.far, ball.center, ball.radius);
    rays.far = select(found, blocks.wants_hits() ? t : 0.0F, rays.far);
    if (!blocks.wants_hits()) continue;
    HitPacket& hit = blocks.hits[packet];
    copy_lanes(found, ball, nearest_[packet]);
    hit.surface = select(found, Word(entry.surface), hit.surface);
    hit.particle = select(found, Word(entry.item), hit.particle);
  }
}

void Tracer::meet(const Query& blocks, std::size_t packet, const Analytic& analytic) {
  RayPacket& rays = blocks.rays[packet];
  const auto meet_form = [&](const auto& form) {
    const auto crossing = cross(rays, form);
    if (none(crossing.found)) return;
    rays.far = select(crossing.found, blocks.wants_hits() ? crossing.t : 0.0F, rays.far);
    if (!blocks.wants_hits()) return;
    Contact contact;
    touch(rays, form, crossing, contact);
    contact.surface = analytic.surface;
    contact.particle = 0U;
    contact.height = 0.0F;
    copy_lanes<Contact>(crossing.found, contact, blocks.hits[packet]);
    nearest_[packet].radius = select(crossing.found, 0.0F, nearest_[packet].radius);
  };
  std::visit(Overloaded{[](const Ball& /*met by meet_ball*/) {}, meet_form}, analytic.form);
}

void Tracer::meet_entry(const Query& blocks, std::size_t first, std::size_t end, const LeafEntry& entry) {
  if ((entry.item & LeafEntry::other_form) == 0) return meet_ball(blocks, first, end, entry);
  for (std::size_t packet = first; packet < end; ++packet)
    meet(blocks, packet, set_.others[entry.item & ~LeafEntry::other_form]);
}

/// The hull walks the tree, and each block's own cone picks from the leaves. False if it gave up.
OCTARAY_INLINE_ALL bool Tracer::trace_together(const Query& blocks, const Sheaf& sheaf, const Cone& hull,
                                               unsigned members) {
  std::array<float, sheaf_blocks> fars{};
  for_each_bit(members, [&](int member) { fars[member] = farthest(blocks.block(member).rays); });
  float far = *std::max_element(fars.begin(), fars.end());
  int work_left = cone_work_limit * std::popcount(members);
  walk(ConeProbe(hull), far, [&](const float* leaf) {
    std::array<unsigned, sheaf_blocks> touched{};
    unsigned busy = 0;
    for_each_bit(members, [&](int member) {
      touched[member] = bits(touched_entries(*sheaf.cones[member], leaf, fars[member]));
      busy |= (touched[member] != 0 ? 1U : 0U) << member;
    });
    for_each_bit(busy, [&](int member) {
      const std::span<RayPacket> rays = blocks.block(member).rays;
      const std::size_t first = static_cast<std::size_t>(member) * block_packets;
      for_each_bit(touched[member],
                   [&](int slot) { meet_entry(blocks, first, first + rays.size(), entry_at(leaf, slot)); });
      fars[member] = farthest(rays);
      work_left -= std::popcount(touched[member]);
    });
    far = --work_left < 0 ? 0 : *std::max_element(fars.begin(), fars.end());
  });
  return work_left >= 0;
}

void Tracer::trace_alone(const Query& blocks, std::size_t packet) {
  RayPacket& rays = blocks.rays[packet];
  const Float3 inverse = each(rays.direction, [](Float x) { return finite_reciprocal(x); });
  for_each_lane((rays.far > 0.0F) & is_finite(sum(rays.origin + rays.direction)), [&](int ray) {
    const Vec3<float> origin = lane(rays.origin, ray);
    const Vec3<float> direction = lane(rays.direction, ray);
    float far = lane(rays.far, ray);
    const float* nearest_leaf = nullptr;
    int nearest_slot = 0;

    walk(RayProbe(origin, lane(inverse, ray)), far, [&](const float* leaf) {
      const Mask is_other = has_bits(as_word(row(leaf, Bvh::item_row)), LeafEntry::other_form);
      const auto [found, t] = cross_ball(origin, direction, select(is_other, vast, far), centers(leaf),
                                         row(leaf, Bvh::radius_row));
      if (any(found & ~is_other)) {
        const Float candidates = select(found & ~is_other, t, vast);
        far = blocks.wants_hits() ? lowest_lane(candidates) : 0;
        nearest_leaf = leaf;
        nearest_slot = first_lane(equal(candidates, far));
      }
      for_each_lane(found & is_other, [&](int slot) {
        set_lane(rays.far, ray, far);
        meet(blocks, packet, set_.others[entry_at(leaf, slot).item & ~LeafEntry::other_form]);
        if (lane(rays.far, ray) < far) nearest_leaf = nullptr;
        far = lane(rays.far, ray);
      });
    });

    if (nearest_leaf == nullptr) return;
    set_lane(rays.far, ray, far);
    if (!blocks.wants_hits()) return;
    const LeafEntry entry = entry_at(nearest_leaf, nearest_slot);
    set_lane(nearest_[packet].center, ray, entry.ball.center);
    set_lane(nearest_[packet].radius, ray, entry.ball.radius);
    set_lane(blocks.hits[packet].surface, ray, entry.surface);
    set_lane(blocks.hits[packet].particle, ray, entry.item);
  });
}

void Tracer::trace(const Query& blocks, const Sheaf& sheaf) {
  for (NearestBall& ball : nearest_) ball.radius = 0.0F;
  for (const Analytic& analytic : set_.loose) {
    if (const auto* ball = std::get_if<Ball>(&analytic.form)) {
      meet_ball(blocks, 0, blocks.rays.size(), {*ball, analytic.surface, 0});
    } else {
      for (std::size_t packet = 0; packet < blocks.rays.size(); ++packet) meet(blocks, packet, analytic);
    }
  }
  if (!set_.tree.empty()) {
    unsigned finished = 0;
    sheaf.for_each_bundle([&](const Cone& hull, unsigned members) {
      finished |= trace_together(blocks, sheaf, hull, members) ? members : 0;
    });
    for (std::size_t packet = 0; packet < blocks.rays.size(); ++packet) {
      if ((finished >> packet / block_packets & 1U) == 0) trace_alone(blocks, packet);
    }
  }
  for (std::size_t packet = 0; packet < blocks.hits.size(); ++packet) {
    const Mask on_ball = nearest_[packet].radius > 0.0F;
    if (none(on_ball)) continue;
    Contact contact = blocks.hits[packet];
    touch_ball(blocks.rays[packet], nearest_[packet].center, nearest_[packet].radius, contact);
    copy_lanes<Contact>(on_ball, contact, blocks.hits[packet]);
  }
}

}  // namespace octaray::quadric
