#include "sdf/cone_marcher.h"

#include "simd/queue.h"

namespace octaray::sdf {

ConeMarcher::ConeMarcher(const CellTree& tree, Stepper& stepper)
    : tree_(tree), stepper_(stepper), pruners_(deepest_zoom + 1, Pruner(tree.depth())) {}

float ConeMarcher::march(const Query& block, const Cone& cone, float near) {
  const Bounds<float>& bounds = tree_.bounds();
  const float reach =
      min(length(max(abs(bounds.low - cone.origin), abs(bounds.high - cone.origin))), tree_.max_distance());
  const float widest =
      bounds.finite() ? cone.radius_at((reach + cone.radius) / (1 - cone.growth)) : unlimited;
  const auto [enter, leave] = cross_box(cone.origin, cone.axis, bounds.grown(widest));
  if (enter > leave) return unlimited;

  block_ = block;
  cone_ = cone;
  farthest_ = min(farthest(block.rays), min(leave, tree_.max_distance()));
  packets_loaded_ = false;
  for (float t = max(near, enter); t < farthest_;) {
    const auto [program, end] = tree_.follow(cone, t);
    if (program == nullptr) return t;
    // A convex field is crossed in a few steps, however far it reaches.
    const bool is_last =
        program == &tree_.program(CellTree::outside) && tree_.cell_count() == 1 && program->convex;
    if (is_last || !stepper_.limits().prune) {
      march_stretch(*program, t, farthest_);
      break;
    }
    if (!program->code.empty()) search(*program, t, min(end, farthest_), 0);
    t = end;
  }
  return unlimited;
}

void ConeMarcher::search(const Program& program, float near, float far, int zoom) {
  const float thickness = (far - near) / lanes;
  const Float middle = (to_float(lane_numbers()) + 0.5F) * thickness + near;
  const Float3 centers = cone_.axis * middle + cone_.origin;
  const Float spread = (middle + thickness / 2) * cone_.growth;
  const Float radius = length(thickness / 2 + spread * cone_.growth, spread) + cone_.radius;
  Pruner& pruner = pruners_[static_cast<std::size_t>(zoom)];
  unsigned occupied = bits(pruner.survey(tree_.nodes(), program, centers, radius,
                                         stepper_.limits().tolerance.at(largest(abs(centers)) + radius)));
  while (occupied != 0) {
    const int first = std::countr_zero(occupied);
    const int last = first + std::countr_one(occupied >> first);
    occupied &= ~0U << last;
    const float start = near + static_cast<float>(first) * thickness;
    const float end = last == lanes ? far : near + static_cast<float>(last) * thickness;
    if (start >= farthest_) return;

    const Program* simplest = &program;
    if (program.code.size() > 1) {
      pruner.prune_for_all(first_lanes(last) & ~first_lanes(first), pruned_[static_cast<std::size_t>(zoom)]);
      simplest = &pruned_[static_cast<std::size_t>(zoom)];
    }
    const bool slabs_are_coarse = thickness > 4 * cone_.radius_at(start);
    if (zoom < deepest_zoom && slabs_are_coarse && simplest->cost > 2) {
      const float half = last - first > lanes / 2 ? (start + end) / 2 : end;
      search(*simplest, start, half, zoom + 1);
      if (half < min(end, farthest_)) search(*simplest, half, end, zoom + 1);
    } else {
      march_stretch(*simplest, start, end);
    }
  }
}

void ConeMarcher::march_stretch(const Program& program, float near, float far) {
  const std::span packets(packets_.data(), block_.rays.size());
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const RayPacket& rays = block_.rays[i];
    Walkers& walkers = packets[i].walkers;
    if (!packets_loaded_) {
      walkers.origin = rays.origin;
      walkers.direction = rays.direction;
      walkers.steps = 0.0F;
    }
    walkers.t = near;
    walkers.end = min(rays.far, far);
    // A ray that has landed may have been refined to beyond this stretch's start.
    packets[i].start((rays.far > near) & (walkers.steps >= 0.0F));
  }
  packets_loaded_ = true;
  while (stepper_.step(tree_.nodes(), program, packets).packets > 0) {
  }

  Float still_going = 0.0F;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    RayPacket& rays = block_.rays[i];
    auto& [walkers, walking, landed, started] = packets[i];
    walkers.steps = select(landed, -1.0F, walkers.steps);
    still_going = max(still_going, select(walkers.steps >= 0.0F, rays.far, 0.0F));
    if (none(landed)) continue;
    HitPacket hit;
    rays.far =
        select(landed, block_.wants_hits() ? stepper_.describe(tree_.nodes(), program, walkers, hit) : 0.0F,
               rays.far);
    if (!block_.wants_hits()) continue;
    copy_lanes<Contact>(landed, hit, block_.hits[i]);
    if (block_.wants_paint) copy_lanes(landed, hit.paint, block_.hits[i].paint);
  }
  farthest_ = min(farthest_, highest_lane(still_going));
}

}  // namespace octaray::sdf
