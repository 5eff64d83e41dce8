#pragma once

#include "geometry/kernels/ray.h"
#include "octaray/materials.h"

namespace octaray {

/// The scene's fog along some rays. It is even up to its ground, and thins exponentially above.
class FogAlong {
 public:
  /// For no fog.
  FogAlong() = default;
  /// It has a `height`, and `share` multiplies its density. The rays are relative to an eye at this altitude.
  FogAlong(const Fog& fog, double eye_altitude, const RayPacket& rays, Float share)
      : albedo(to_floats(fog.albedo)),
        anisotropy(static_cast<float>(fog.anisotropy)),
        density_(share * static_cast<float>(fog.density)) {
    const auto per_height = static_cast<float>(1 / *fog.height);
    start_ = (rays.origin.y + static_cast<float>(eye_altitude - fog.ground)) * per_height;
    rise_ = rays.direction.y * per_height;
  }

  [[nodiscard]] Mask is_present() const { return density_ > 0.0F; }

  [[nodiscard]] Float density_at(Float t) const {
    return any(is_present()) ? density_ * thinness(height_at(t)) : 0.0F;
  }

  [[nodiscard]] Float optical_depth(Float from, Float to) const {
    if (none(is_present())) return 0.0F;
    const Float first = height_at(from);
    const Float climb = rise_ * (to - from);
    const Float last = first + climb;
    const Float mean = (min(last, 0.0F) - min(first, 0.0F) + (thinness(first) - thinness(last))) / climb;
    const Mask is_even = (abs(climb) < nearly_level) | (max(first, last) <= 0.0F);
    return density_ * (to - from) * select(is_even, thinness(first + 0.5F * climb), mean);
  }

  /// From there on, until it has this optical depth; `unlimited` if it never has.
  [[nodiscard]] Float distance_for(Float from, Float depth) const {
    const Float first = height_at(from);
    const Float own = thinness(first);
    const Float gain = depth * rise_ / density_;
    // The integral of the thinness over the height, which is -1 at the ground and 0 far above.
    const Float column = min(first, 0.0F) - own + gain;
    const Float last = select(column < -1.0F, column + 1.0F, -log(max(-column, tiny)));
    const Mask is_even = (abs(gain) < nearly_level * own) | ((first <= 0.0F) & (column <= -1.0F));
    const Float distance = select(is_even, depth / (density_ * own), (last - first) / rise_);
    return select(is_present() & (is_even | (column < 0.0F)), min(max(distance, 0.0F), unlimited), unlimited);
  }

  Vec3<float> albedo{};
  float anisotropy = 0;

 private:
  /// Over a smaller change of height, the density is taken as even.
  static constexpr float nearly_level = 2e-3F;

  /// Above the ground, in units of the fog's `height`.
  [[nodiscard]] Float height_at(Float t) const { return start_ + rise_ * t; }
  static Float thinness(Float height) { return exp(-max(height, 0.0F)); }

  Float density_ = 0.0F;
  Float start_ = 0.0F;
  Float rise_ = 0.0F;
};

}  // namespace octaray
