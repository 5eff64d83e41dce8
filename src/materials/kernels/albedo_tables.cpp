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
/// Angles and roughnesses on a side. Angles are spaced by the root of the cosine, since albedo changes
/// fastest at a graze.
constexpr int even_side = 32;
constexpr int stretched_side = 16;
/// Anisotropies, and as many azimuths, which are spaced by their cosine.
constexpr int stretches = 6;
constexpr int facet_samples = 610;

/// In the order of `Kind`, for one direction in each lane.
std::array<Float, kinds> integrate(const Float3& wo, const Ggx& ggx, float eta) {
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

std::vector<int> steps_from(const std::vector<int>& steps, int first) {
  std::vector<int> some;
  for (const int step : steps) {
    if (step >= first && step < first + index_steps::count) some.push_back(step - first);
  }
  return some;
}

Float on_grid(Float unit, int size) {
  return select(unit > 0.0F, min(unit, nearly_one), 0.0F) * static_cast<float>(size - 1);
}

}  // namespace

AlbedoTables::Sets::Sets(const std::vector<int>& steps, int side, int slices_across)
    : side_(side), slices_(square(slices_across)), values_(steps.size() * slices_ * kinds * square(side)) {
  for (int step = 0, set = 0; step < index_steps::count; ++step) {
    while (set + 1 < std::ssize(steps) && steps[set + 1] - step < step - steps[set]) ++set;
    sets_of_steps_.push_back(static_cast<float>(set));
  }
  parallel_for(steps.size() * slices_ * side, [&](std::size_t task) {
    const int table = static_cast<int>(task) / side;
    const int row = static_cast<int>(task) % side;
    const auto share = [](int place, int count) {
      return static_cast<float>(place) / static_cast<float>(std::max(count - 1, 1));
    };
    const Ggx ggx =
        Ggx::from_roughness(share(row, side), share(table % slices_ / slices_across, slices_across));
    const float across = share(table % slices_across, slices_across);
    for (int first = 0; first < side; first += lanes) {
      constexpr float most_grazing = 1e-4F;  // At a cosine of 0, no facet is seen.
      const Float cosine =
          max(square((to_float(lane_numbers()) + static_cast<float>(first)) * share(1, side)), most_grazing);
      const Float sine = sqrt_or_zero(1.0F - square(cosine));
      const auto sums = integrate({sine * across, sine * sqrt(1 - square(across)), cosine}, ggx,
                                  index_steps::eta_of(steps[table / slices_]));
      for (int kind = 0; kind < kinds; ++kind)
        (sums[kind] * (1.0F / facet_samples))
            .store(&values_[((table * kinds + kind) * side + row) * side + first]);
    }
  });
}

Float AlbedoTables::Sets::at(Kind kind, Float eta, Float slice, Float cosine, Float roughness) const {
  const Float set = gather(sets_of_steps_.data(),
                           to_word(index_steps::place_of(select(eta > 0.0F, min(eta, unlimited), 1.0F))));
  const Float x = on_grid(sqrt(cosine), side_);
  const Float y = on_grid(roughness, side_);
  const auto side = static_cast<std::uint32_t>(side_);
  const Word table =
      to_word((set * static_cast<float>(slices_) + slice) * float{kinds} + static_cast<float>(kind));
  const Word first = (table * side + to_word(y)) * side + to_word(x);
  const auto along_row = [&](Word index) {
    return mix(gather(values_.data(), index), gather(values_.data(), index + 1U), x - floor(x));
  };
  return mix(along_row(first), along_row(first + side), y - floor(y));
}

AlbedoTables::AlbedoTables(const std::vector<int>& steps)
    : even_(steps_from(steps, 0), even_side, 1),
      stretched_(steps_from(steps, index_steps::first_stretched), stretched_side, stretches) {}

Float AlbedoTables::at(Kind kind, Float eta, const Float3& wo, Float roughness, Float anisotropy) const {
  const Float even = even_.empty() ? 1.0F : even_.at(kind, eta, 0.0F, wo.z, roughness);
  if (stretched_.empty() || none(anisotropy > 0.0F)) return even;
  const Float x = on_grid(abs(wo.x) / (length(wo.x, wo.y) + tiny), stretches);
  const Float y = on_grid(anisotropy, stretches);
  const auto along_row = [&](Float row) {
    const Float first = row * float{stretches} + floor(x);
    return mix(stretched_.at(kind, eta, first, wo.z, roughness),
               stretched_.at(kind, eta, first + 1.0F, wo.z, roughness), x - floor(x));
  };
  return select(anisotropy > 0.0F, mix(along_row(floor(y)), along_row(floor(y) + 1.0F), y - floor(y)), even);
}

}  // namespace octaray
