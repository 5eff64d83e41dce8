#include "geometry/sdf/kernels/proxy_tracer.h"

namespace octaray::sdf {
namespace {

/// A ray that has to land exactly goes back this far from its hit, which is enough but at a graze.
constexpr float patch_depths_to_retrace = 16;

}  // namespace

void ProxyTracer::trace(const Query& query, StreamMarcher& marcher) {
  stream_.clear();
  packets_.resize(query.rays.size());
  for (std::size_t packet = 0; packet < query.rays.size(); ++packet) {
    RayPacket rays = query.rays[packet].from_eye_at(view_.eye);
    rays.far = select(is_finite(sum(rays.origin + rays.direction)), min(rays.far, view_.max_distance), 0.0F);
    Progress& progress = packets_[packet] = {rays, rays.far, {vast, 0.0F}};
    if (!proxy_->carving.empty()) {
      const auto [found, t] = proxy_->carving.cross(rays);
      // Right on a face, the field may have no gradient.
      const Float before = max(t - 2.0F * position_error(rays, t, 0.0F), 0.0F);
      rays.far = progress.t = select(found, query.wants_hits() ? before : 0.0F, rays.far);
    }
    if (proxy_->patches.tree.empty()) continue;
    const auto [enter, leave] = cross_box(rays.origin, rays.direction, proxy_->patches.tree.bounds());
    stream_.add(rays, (max(enter, 0.0F) <= min(leave, rays.far)) & (rays.far > 0.0F), packet);
  }
  proxy_->is_two_sided ? cross_patches<true>(query) : cross_patches<false>(query);
  for (std::size_t packet = 0; packet < query.rays.size(); ++packet) finish(query, packet, marcher);
}

/// A shadow ray ends at 0 once it meets any patch.
template <bool either_way>
void ProxyTracer::cross_patches(const Query& query) {
  const float kept_share = query.wants_hits() ? 1 : 0;
  const auto test = [&](LoneRay& ray, std::uint32_t leaf) {
    const Patch<Float>& patches = proxy_->patches.leaves[leaf];
    const Float3 low = (patches.box.low - ray.origin) * ray.inverse;
    const Float3 high = (patches.box.high - ray.origin) * ray.inverse;
    const Float enter = max(largest(min(low, high)), 0.0F);
    const Float leave = min(smallest(max(low, high)) * (1 + rounding_error), ray.far);
    const Float3 offset = ray.origin - patches.box.low + ray.direction * enter;
    const auto [falls, further] =
        either_way ? patches.cross_either_way(offset, ray.direction, proxy_->depth, equal(enter, 0.0F))
                   : patches.cross(offset, ray.direction);
    const Mask is_rough = patches.constant >= vast;
    const Mask is_met = falls & ~is_rough & (enter + further < leave);
    const int at = static_cast<int>(ray.number % lanes);
    const Mask own = equal(lane_numbers(), static_cast<std::uint32_t>(at));
    if (either_way && !query.faces.empty()) {
      FaceList& faces = query.faces[ray.number / lanes];
      for_each_lane(is_met, [&](int patch) {
        faces.insert(select(own, lane(enter + further, patch), vast));
        ray.far = min(ray.far, lane(faces.distances.back(), at));
      });
    } else {
      ray.far = lowest_lane(select(is_met, (enter + further) * kept_share, ray.far));
    }

    const Mask must_march = is_rough & (enter <= leave);
    if (none(must_march)) return;
    auto& [first, last] = packets_[ray.number / lanes].rough;
    first = min(first, select(own, lowest_lane(select(must_march, enter, vast)), vast));
    last = max(last, select(own, highest_lane(select(must_march, leave, 0.0F)), 0.0F));
  };
  // A ray crosses a surface only a few times, so the order hardly matters.
  for (const LoneRay& ray : stream_.walk(/*wants_nearest=*/false, test))
    set_lane(packets_[ray.number / lanes].t, static_cast<int>(ray.number % lanes), ray.far);
}

void ProxyTracer::finish(const Query& query, std::size_t packet, StreamMarcher& marcher) const {
  const auto& [rays, t, rough] = packets_[packet];
  const Mask found = t < rays.far;
  if (any(found))
    query.record(
        packet, found, max(t, tiny),
        query.wants_hits() && !proxy_->is_two_sided ? tree_.follow(rays.origin, rays.direction, t).cell : 0U);

  const auto march = [&, &rays = rays](Float from, Float to, Mask chosen) {
    const Word number = lane_numbers() + static_cast<std::uint32_t>(packet * lanes);
    marcher.add({rays.origin, rays.direction, from, to, to, 0.0F, number, 0U}, chosen & (from < to));
  };
  march(rough.enter, min(rough.leave, t), Mask(true));
  if (view_.limits.has_glass && !proxy_->is_two_sided)
    march(max(t - patch_depths_to_retrace * view_.patches.depth, 0.0F), t, found);
  if (proxy_->is_whole) return;
  const auto [first, last] = cross_box(rays.origin, rays.direction, view_.bounds);
  const auto [enter, leave] = cross_box(rays.origin, rays.direction, tree_.core());
  const Mask has_core = Mask(!tree_.core().empty()) & (max(enter, 0.0F) < leave);
  march(max(first, 0.0F), min(select(has_core, min(enter, t), t), last), Mask(true));
  march(leave, min(t, last), has_core);
}

}  // namespace octaray::sdf
