#include "camera/kernels/camera_rays.h"

#include "sampling/kernels/warps.h"

namespace octaray {
namespace {

/// The shutter opens for an instant, at the frame's own moment.
constexpr float shutter_time = 0;
constexpr float widest_filter_radius = 1.5F;

}  // namespace

Vec2<Float> filter_offset(Filter filter, const Vec2<Float>& u) {
  if (filter == Filter::box) return {u.x - 0.5F, u.y - 0.5F};
  if (filter == Filter::tent) {
    const auto tent = [](Float v) { return times_sign(1.0F - sqrt(1.0F - abs(2.0F * v - 1.0F)), v - 0.5F); };
    return {tent(u.x), tent(u.y)};
  }
  // A truncated Gaussian, in pixels, about as sharp as the usual Blackman-Harris of the same radius.
  constexpr float sigma = 0.42F;
  const float share_within = 1 - std::exp(-square(widest_filter_radius / sigma) / 2);
  const Float3 offset = about_z(sigma * sqrt_or_zero(-2.0F * log(1.0F - u.x * share_within)), u.y, 0.0F);
  return {offset.x, offset.y};
}

CameraRays::CameraRays(const Viewpoint& view, const ImageSettings& image)
    : projection_(view.projection),
      filter_(image.filter),
      jitters_(image.samples > 1),
      axis_{static_cast<float>(view.size.x / 2.0 - view.shift.x),
            static_cast<float>(view.size.y / 2.0 + view.shift.y)},
      right_(cast<float>(view.right)),
      up_(cast<float>(view.up)),
      forward_(cast<float>(view.forward)),
      pixel_size_(static_cast<float>(view.pixel_size)),
      setback_(static_cast<float>(view.setback)),
      lens_radius_(static_cast<float>(view.lens_radius)),
      focus_distance_(static_cast<float>(view.focus_distance)),
      blades_(static_cast<float>(view.lens.blades)),
      first_corner_(static_cast<float>(std::fmod(90 + view.lens.blade_rotation, 360) / 360)) {}

RayPacket CameraRays::through(Float x, Float y) const {
  const Float3 origin = splat<Float>(0.0F);
  if (projection_ == Projection::equirectangular) {
    const auto [ahead, across] = unit_circle((x - axis_.x) * (0.5F / axis_.x));
    const auto [level, height] = unit_circle((axis_.y - y) * (0.25F / axis_.y));
    return {origin, normalize((forward_ * ahead + right_ * across) * level + up_ * height), unlimited,
            shutter_time};
  }
  const Float3 on_film = right_ * ((x - axis_.x) * pixel_size_) + up_ * ((axis_.y - y) * pixel_size_);
  if (projection_ == Projection::orthographic)
    return {on_film, cast<Float>(forward_), unlimited, shutter_time};
  return {setback_ > 0 ? on_film * setback_ : origin, normalize(on_film + forward_), unlimited, shutter_time};
}

Cone CameraRays::around(float left, float top, float side) const {
  const RayPacket middle = through(left + side / 2, top + side / 2);
  const float reach = (side / std::numbers::sqrt2_v<float> + widest_filter_radius) * pixel_size_;
  const bool is_parallel = projection_ == Projection::orthographic;
  return {lane(middle.origin, 0), lane(middle.direction, 0),
          (is_parallel ? reach : reach * setback_) + lens_radius_ * (1 + setback_ / focus_distance_),
          (is_parallel ? 0 : reach) + lens_radius_ / focus_distance_};
}

Float3 CameraRays::sample_opening(const Vec2<Float>& u) const {
  if (blades_ == 0) return sample_disk(u);
  // A point of the rim, drawn in towards the middle as a disk's is.
  const Float along_rim = u.y * blades_;
  const Float blade = floor(along_rim);
  const auto corner = [&](Float number) {
    return about_z(sqrt(u.x), first_corner_ + number / blades_, 0.0F);
  };
  return mix(corner(blade), corner(blade + 1.0F), along_rim - blade);
}

RayPacket CameraRays::sample(Float x, Float y, const Sampler& sampler) const {
  const Vec2<Float> offset =
      jitters_ ? filter_offset(filter_, sampler.pair(dimension::pixel)) : Vec2<Float>{0.0F, 0.0F};
  const RayPacket pinhole = through(x + 0.5F + offset.x, y + 0.5F + offset.y);
  if (lens_radius_ == 0) return pinhole;
  const Float3 on_lens = sample_opening(sampler.pair(dimension::lens)) * lens_radius_;
  const Float3 aside = right_ * on_lens.x + up_ * on_lens.y;
  const Float3 to_focus = pinhole.direction * (focus_distance_ / dot(pinhole.direction, forward_));
  return {pinhole.origin + aside * (1 - setback_ / focus_distance_), normalize(to_focus - aside), unlimited,
          shutter_time};
}

}  // namespace octaray
