#include "geometry/sdf/kernels/cone_marcher.h"

#include "simd/queue.h"

namespace octaray::sdf {
namespace {

/// Slabs that are this many times as thick as the cone is wide are worth cutting again.
constexpr float coarse_slab = 4;
/// A block looks again by itself if its cone is narrower than this share of the bundle's.
constexpr float narrower_cone = 0.75F;

}  // namespace

ConeMarcher::ConeMarcher(const CellTree& tree, Stepper& stepper, LandingPrograms& programs)
    : tree_(tree),
      stepper_(stepper),
      view_(stepper.view()),
      programs_(programs),
      pruners_(deepest_zoom + 1, Pruner(tree.depth())) {}

std::array<float, sheaf_blocks> ConeMarcher::march(const Query& blocks, const Sheaf& sheaf) {
  const float near = blocks.near;
  blocks_ = blocks;
  sheaf_ = &sheaf;
  loaded_ = 0;
  handed_over_.fill(near);
  sheaf.for_each_bundle([&](const Cone& cone, unsigned members) {
    for_each_bit(members, [&](int block) { handed_over_[block] = unlimited; });
    const Bounds<float>& bounds = view_.bounds;
    const float reach = length(max(abs(bounds.low - cone.origin), abs(bounds.high - cone.origin)));
    const float widest = min(cone.radius_at((reach + cone.radius) / (1 - cone.growth)), unlimited);
    const auto [enter, leave] = cross_box(cone.origin, cone.axis, bounds.grown(widest));
    if (enter > leave) return;
    const float limit = min(leave, view_.max_distance);
    for_each_bit(members, [&](int block) {
      farthest_[block] =
          min(farthest(run_of(blocks.rays, static_cast<std::size_t>(block), block_packets)), limit);
    });
    follow({cone, members}, max(near, enter));
  });
  for (std::size_t i = 0; i < blocks.steps.size(); ++i) {
    if ((loaded_ >> i / block_packets & 1U) != 0)
      blocks.steps[i] = blocks.steps[i] + packets_[i].stepped.steps;
  }
  return handed_over_;
}

float ConeMarcher::farthest_of(unsigned members) const {
  float far = 0;
  for_each_bit(members, [&](int block) { far = max(far, farthest_[block]); });
  return far;
}

void ConeMarcher::follow(const Bundle& bundle, float near) {
  // A convex field is crossed in a few steps, however far it reaches.
  const Program& outer = tree_.program(CellTree::outside);
  if (tree_.cell_count() == 1 && (outer.convex || !view_.limits.prune)) {
    return for_each_bit(bundle.members,
                        [&](int block) { march_stretch(block, outer, near, farthest_[block]); });
  }
  for (float t = near; t < farthest_of(bundle.members);) {
    const auto [program, end] = tree_.follow(bundle.cone, t, view_.limits.scene_scale);
    if (program == nullptr) {
      if (!std::has_single_bit(bundle.members)) {
        return for_each_bit(bundle.members,
                            [&](int block) { follow({*sheaf_->cones[block], 1U << block}, t); });
      }
      handed_over_[std::countr_zero(bundle.members)] = t;
      return;
    }
    cell_cost_ = program->cost;
    if (!program->code.empty()) search(bundle, *program, t, min(end, farthest_of(bundle.members)), 0);
    t = end;
  }
}

void ConeMarcher::search(const Bundle& bundle, const Program& program, float near, float far, int zoom) {
  const Cone& cone = bundle.cone;
  const float thickness = (far - near) / lanes;
  const Float middle = (to_float(lane_numbers()) + 0.5F) * thickness + near;
  const Float3 centers = cone.axis * middle + cone.origin;
  const Float spread = (middle + thickness / 2) * cone.growth;
  const Float radius = length(thickness / 2 + spread * cone.growth, spread) + cone.radius;
  Pruner& pruner = pruners_[static_cast<std::size_t>(zoom)];
  unsigned occupied = bits(
      pruner.survey(tree_.nodes(), program, centers, radius,
                    max(view_.limits.tolerance.at(view_.from_eye(centers) + radius), view_.error(program))));
  while (occupied != 0) {
    const int first = std::countr_zero(occupied);
    const int last = first + std::countr_one(occupied >> first);
    occupied &= ~0U << last;
    const float start = near + static_cast<float>(first) * thickness;
    const float end = last == lanes ? far : near + static_cast<float>(last) * thickness;
    if (start >= farthest_of(bundle.members)) return;

    const Program* simplest = &program;
    if (program.code.size() > 1) {
      pruner.prune_for_all(first_lanes(last) & ~first_lanes(first), pruned_[static_cast<std::size_t>(zoom)]);
      simplest = &pruned_[static_cast<std::size_t>(zoom)];
    }
    const bool slabs_are_coarse = thickness > coarse_slab * cone.radius_at(start) && simplest->cost > 1;
    if (slabs_are_coarse && zoom + 1 < deepest_zoom) {
      const float half = last - first > lanes / 2 ? (start + end) / 2 : end;
      search(bundle, *simplest, start, half, zoom + 1);
      if (half < min(end, farthest_of(bundle.members))) search(bundle, *simplest, half, end, zoom + 1);
    } else {
      look_closer(bundle, *simplest, start, end, zoom);
    }
  }
}

void ConeMarcher::look_closer(const Bundle& bundle, const Program& program, float near, float far, int zoom) {
  for_each_bit(bundle.members, [&](int block) {
    if (near >= farthest_[block]) return;
    const Cone& cone = *sheaf_->cones[block];
    if (cone.radius_at(near) < narrower_cone * bundle.cone.radius_at(near)) {
      search({cone, 1U << block}, program, near, min(far, farthest_[block]), zoom + 1);
    } else if (program.cost >= costly_program && 2 * program.cost > cell_cost_) {
      // Pruning has gained little, and the rays are likely to need very different numbers of steps.
      handed_over_[block] = near;
      farthest_[block] = 0;
    } else {
      march_stretch(block, program, near, far);
    }
  });
}

void ConeMarcher::march_stretch(int block, const Program& program, float near, float far) {
  const std::size_t first = static_cast<std::size_t>(block) * block_packets;
  const std::span packets(&packets_[first], std::min(block_packets, blocks_.rays.size() - first));
  const bool is_loaded = (std::exchange(loaded_, loaded_ | 1U << block) >> block & 1U) != 0;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const RayPacket& rays = blocks_.rays[first + i];
    SteppedRays& stepped = packets[i].stepped;
    if (!is_loaded) {
      stepped.origin = rays.origin + view_.eye;
      stepped.direction = rays.direction;
      stepped.far = rays.far;
      stepped.steps = 0.0F;
    }
    stepped.t = near;
    stepped.end = min(stepped.far, far);
    packets[i].start(stepped.far > near);
  }
  while (stepper_.step(tree_.nodes(), program, packets) > 0) {
  }

  Float still_going = 0.0F;
  std::optional<std::uint32_t> number;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    auto& [stepped, stepping, landed, started] = packets[i];
    stepped.far = select(landed, 0.0F, stepped.far);
    still_going = max(still_going, stepped.far);
    if (none(landed)) continue;
    if (!number) number = blocks_.wants_hits() ? programs_.add(program) : 0;
    blocks_.record(first + i, landed, max(stepped.t, tiny), *number);
  }
  farthest_[block] = min(farthest_[block], highest_lane(still_going));
}

}  // namespace octaray::sdf
