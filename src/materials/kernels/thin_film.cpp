#include "materials/kernels/thin_film.h"

#include "materials/kernels/microfacet.h"
#include "math/affine.h"

namespace octaray {
namespace {

/// A Gaussian in waves for each micrometre, and what it adds to X, Y and Z. Four fit the CIE's observer.
struct Sensitivity {
  float frequency;
  float spread;
  Vec3<float> xyz;
};
constexpr std::array<Sensitivity, 4> sensitivities{{{1.6810F, 4.3278e-3F, {0.8462F, 0, 0}},
                                                    {2.2399F, 4.5282e-3F, {0.1538F, 0, 0}},
                                                    {1.7953F, 9.3046e-3F, {0, 1, 0}},
                                                    {2.2084F, 6.6121e-3F, {0, 0, 1}}}};
/// Scaled so that an even spectrum is white.
constexpr Affine<float> even_xyz_to_rgb{
    {2.6894F, -1.2757F, -0.4137F}, {-1.0221F, 1.9783F, 0.0438F}, {0.0612F, -0.2245F, 1.1633F}};

/// The mean of `cos(2 pi path / wavelength)` as the eye weighs it.
Float3 fringe_of(Float path) {
  Float3 xyz{};
  for (const auto& [frequency, spread, weights] : sensitivities)
    xyz = xyz + weights * (unit_circle(path * frequency).x * exp(-spread * square(2 * pi * path)));
  return even_xyz_to_rgb.vector(xyz);
}

/// Fresnel's amplitudes with their signs, for light across and in the plane of incidence.
std::array<Float, 2> amplitudes(Float near_eta, Float near_cosine, Float far_eta, Float far_cosine) {
  const auto contrast = [](Float a, Float b) { return (a - b) / (a + b + tiny); };
  return {contrast(near_eta * near_cosine, far_eta * far_cosine),
          contrast(far_eta * near_cosine, near_eta * far_cosine)};
}

}  // namespace

ThinFilm::ThinFilm(Float cosine, Float eta, Float thickness)
    : cosine_(max(cosine, least_cosine)), eta_(eta), inner_cosine_(refracted_cosine(cosine_, eta)) {
  for (std::size_t trip = 0; trip < fringes_.size(); ++trip)
    fringes_[trip] = fringe_of(static_cast<float>(2 * (trip + 1)) * eta * thickness * inner_cosine_);
}

Float3 ThinFilm::reflectance(const Float3& base_eta) const {
  const std::array<Float, 2> top = amplitudes(1.0F, cosine_, eta_, inner_cosine_);
  Float3 total{};
  for (int channel = 0; channel < 3; ++channel) {
    const Float eta = component(base_eta, channel);
    const std::array<Float, 2> bottom = amplitudes(eta_, inner_cosine_, eta, refracted_cosine(cosine_, eta));
    for (std::size_t plane = 0; plane < top.size(); ++plane) {
      const Float entering = 1.0F - square(top[plane]);
      const Float round_trip = -top[plane] * bottom[plane];
      const Float returning = square(entering * bottom[plane]) / max(1.0F - square(round_trip), least_cosine);
      Float beats = 0.0F;
      for (std::size_t trip = fringes_.size(); trip-- > 0;)
        beats = (beats + component(fringes_[trip], channel)) * round_trip;
      component(total, channel) = component(total, channel) + 0.5F * (square(top[plane]) + returning) +
                                  (returning - entering) * beats;
    }
  }
  return clamp(total, splat(0.0F), splat(1.0F));
}

}  // namespace octaray
