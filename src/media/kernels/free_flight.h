#pragma once

#include "simd/simd.h"

namespace octaray {

/// The optical depth that a ray gets through with probability `1 - u`.
inline Float sample_optical_depth(Float u) { return -log(1.0F - u); }

/// How far a ray gets where each channel has its own rate. It follows one channel, as often as that has a
/// share in the ray's light, so that no weight grows.
class FreeFlight {
 public:
  FreeFlight(const Float3& rates, const Float3& throughput)
      : rates_(rates), shares_(throughput / (sum(throughput) + tiny)) {}

  [[nodiscard]] Float sample(const Vec2<Float>& u) const {
    const Float rate =
        select(u.y < shares_.x, rates_.x, select(u.y < shares_.x + shares_.y, rates_.y, rates_.z));
    return select(rate > 0.0F, max(sample_optical_depth(u.x) / rate, tiny), vast);
  }

  /// Of a collision there or, in the other lanes, the probability of getting so far.
  [[nodiscard]] Float pdf(Float distance, Mask collides) const {
    return dot(shares_,
               each(rates_,
                    [&](Float rate) { return exp(-rate * distance) * select(collides, rate, 1.0F); })) +
           tiny;
  }

 private:
  Float3 rates_;
  Float3 shares_;
};

/// A path that has scattered often is deep inside. From this step on its medium gets thinner, and absorbs as
/// much more as keeps its colour. The path still comes out where diffusion would take it, but in bounded
/// time.
inline float thinning_at(int step, int first_step) {
  constexpr float steps_to_halve = 16;
  constexpr int most_halvings = 32;
  const float halvings = static_cast<float>(step - first_step) / steps_to_halve;
  return halvings > most_halvings ? 0 : std::exp2(-max(halvings, 0.0F));
}

inline Float3 thinned_albedo(const Float3& albedo, float thinning) {
  if (thinning == 1) return albedo;
  return each(albedo, [&](Float x) { return pow(x, 1 / (square(thinning) + tiny)); });
}

}  // namespace octaray
