#include "world/kernels/halo_tracer.h"
#include "motion/kernels/transform_at.h"

namespace octaray {
namespace {

/// All in radii of the halo. It has faded to nothing at the first.
constexpr float halo_reach = 12;
constexpr float shortest_stride = 0.35F;
constexpr float bright_zone = 2;
/// A stride is at least this share of the distance from the eye, and grows by this share of itself each time.
constexpr float least_stride_share = 1e-4F;
constexpr float stride_growth = 0.01F;

/// The mean of `exp(-distance)`, as the distance goes evenly from one value to another. A solid has none
/// inside.
Float mean_glow(Float first, Float last) {
  constexpr float least_change = 0.01F;
  const Float near = max(min(first, last), 0.0F);
  const Float change = abs(last - first);
  const Float mean = select(change < least_change, exp(-near - 0.5F * change),
                            (exp(-near) - exp(-max(max(first, last), 0.0F))) / change);
  return select(first + last > 0.0F, mean, 0.0F);
}

}  // namespace

void HaloTracer::integrate(const HaloField& field, const std::optional<AnimatedTransform>& to_rest,
                           std::span<const Sight> sights) {
  const auto radius = static_cast<float>(field.settings.radius);
  const Bounds<double> around = field.bounds.grown(halo_reach * radius);
  const Bounds<float> box =
      cast<float>(Bounds<double>{around.low - field.anchor, around.high - field.anchor}.overlap(
          Bounds<double>::centered(splat<double>(unlimited))));
  const Vec3<float> eye = cast<float>(world_.view.position - field.anchor);
  totals_.assign(sights.size(), 0.0F);
  next_strides_.clear();
  for (std::uint32_t i = 0; Sight sight : sights) {
    if (const Mask is_live = sight.ray.far > 0.0F; to_rest && any(is_live))
      sight.ray = mapped(sight.ray, transform_at(*to_rest, sight.ray.time, is_live)).rays;
    RayPacket& ray = sight.ray = sight.ray.from_eye_at(eye);
    const auto [enter, leave] = cross_box(ray.origin, ray.direction, box);
    const Float from = max(enter, 0.0F);
    ray.far = min(min(ray.far, leave), world_.limits.max_distance);
    next_strides_.append({sight, lane_numbers() + i++ * std::uint32_t{lanes}, from, from, 0.0F, 0.0F},
                         from < ray.far);
  }
  for (float growth = 1; !next_strides_.empty(); growth *= 1 + stride_growth) {
    std::swap(strides_, next_strides_);
    next_strides_.clear();
    places_.clear();
    for (std::size_t i = 0; const Stride& stride : strides_.packets()) {
      const Float3 place = stride.ray.at(stride.to);
      places_.push_back(select(strides_.filled(i++), place, cast<Float>(lane(place, 0))));
    }
    distances_.resize(places_.size());
    field.measure(reinterpret_cast<const float*>(places_.data()), reinterpret_cast<float*>(distances_.data()),
                  places_.size());
    for (std::size_t i = 0; Stride& stride : strides_.packets()) {
      const Float distance = distances_[i] / radius;
      const Float bright = clamp(stride.dimmed_from, stride.from, stride.to);
      stride.total = stride.total + mean_glow(stride.distance, distance) *
                                        (bright - stride.from + (stride.to - bright) * stride.share) / radius;
      const Mask goes_on = strides_.filled(i) & (stride.to < stride.ray.far) & is_finite(distance);
      for_each_lane(strides_.filled(i++) & ~goes_on, [&](int from) {
        const std::uint32_t number = lane(stride.number, from);
        set_lane(totals_[number / lanes], static_cast<int>(number % lanes), lane(stride.total, from));
      });
      const Float way =
          max(0.5F * (abs(distance) - bright_zone) * radius,
              growth * max(shortest_stride * radius,
                           least_stride_share * length(stride.ray.at(stride.to) - cast<Float>(eye))));
      stride.from =
          std::exchange(stride.to, min(stride.to + max(way, rounding_error * stride.to), stride.ray.far));
      stride.distance = distance;
      next_strides_.append(stride, goes_on);
    }
  }
}

}  // namespace octaray
