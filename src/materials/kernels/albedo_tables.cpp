#include "materials/kernels/albedo_tables.h"

#include <algorithm>
#include <array>

#include "geometry/limits.h"
#include "materials/index_steps.h"
#include "materials/kernels/microfacet.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

constexpr int kinds = 3;
/// Spaced by the root of the cosine, since albedo changes fastest at a graze.
constexpr int angles = 32;
constexpr int roughnesses = 32;
constexpr int facet_samples = 610;

/// In the order of `Kind`, for one angle in each lane.
std::array<Float, kinds> integrate(Float cosine, float roughness, float eta) {
  const Ggx ggx = Ggx::from_roughness(roughness);
  const Float3 wo{sqrt_or_zero(1.0F - square(cosine)), 0.0F, cosine};
  std::array<Float, kinds> sums{0.0F, 0.0F, 0.0F};
  for (int point = 0; point < facet_samples; ++point) {
    // A Fibonacci lattice.
    const Vec2<Float> u{(static_cast<float>(point) + 0.5F) / facet_samples,
                        static_cast<float>(point * 377 % facet_samples) / facet_samples};
    const Float3 wm = ggx.sample_visible(wo, u);
    const Float3 reflected = reflect(-wo, wm);
    const Float returned = select(reflected.z > 0.0F, ggx.shadowing_given_masking(wo, reflected), 0.0F);
    const Float3 refracted = refract(wo, wm, eta);
    const Float passed = select(refracted.z < 0.0F, ggx.shadowing_given_masking(wo, refracted), 0.0F);
    const Float reflectance = dielectric_reflectance(dot(wo, wm), eta);
    sums[0] = sums[0] + returned;
    sums[1] = sums[1] + returned * reflectance;
    sums[2] = sums[2] + mix(passed, returned, reflectance);
  }
  return sums;
}

}  // namespace

AlbedoTables::AlbedoTables(const std::vector<int>& steps)
    : values_(steps.size() * kinds * roughnesses * angles), tables_of_steps_(index_steps::count) {
  // Rounding may land a ratio on the step beside its own.
  for (const int beside : {-1, 1, 0}) {
    for (std::size_t table = 0; table < steps.size(); ++table)
      tables_of_steps_[std::clamp(steps[table] + beside, 0, index_steps::count - 1)] =
          static_cast<float>(table);
  }
  parallel_for(steps.size() * roughnesses, [&](std::size_t task) {
    const std::size_t table = task / roughnesses;
    const std::size_t row = task % roughnesses;
    for (int first = 0; first < angles; first += lanes) {
      const Float root = (to_float(lane_numbers()) + static_cast<float>(first)) * (1.0F / (angles - 1));
      constexpr float most_grazing = 1e-4F;  // At a cosine of 0, no facet is seen.
      const auto sums =
          integrate(max(square(root), most_grazing), static_cast<float>(row) / (roughnesses - 1),
                    index_steps::eta_of(steps[table]));
      for (std::size_t kind = 0; kind < kinds; ++kind) {
        (sums[kind] * (1.0F / facet_samples))
            .store(&values_[((table * kinds + kind) * roughnesses + row) * angles] + first);
      }
    }
  });
}

Float AlbedoTables::table_for(Float eta) const {
  return gather(tables_of_steps_.data(),
                to_word(index_steps::place_of(select(eta > 0.0F, min(eta, unlimited), 1.0F))));
}

Float AlbedoTables::at(Float table, Kind kind, Float cosine, Float roughness) const {
  const auto grid = [](Float unit, int size) {
    return select(unit > 0.0F, min(unit, nearly_one), 0.0F) * static_cast<float>(size - 1);
  };
  const Float x = grid(sqrt(cosine), angles);
  const Float y = grid(roughness, roughnesses);
  const Word first = to_word(
      ((table * float{kinds} + static_cast<float>(kind)) * float{roughnesses} + floor(y)) * float{angles} +
      floor(x));
  const auto along_row = [&](Word index) {
    return mix(gather(values_.data(), index), gather(values_.data(), index + 1U), x - floor(x));
  };
  return mix(along_row(first), along_row(first + std::uint32_t{angles}), y - floor(y));
}

}  // namespace octaray
