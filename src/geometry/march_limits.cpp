#include "geometry/march_limits.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/limits.h"
#include "scene/integrator_traits.h"
#include "scene/material_traits.h"

namespace octaray {
namespace {

/// With a stated `epsilon`, the band is still no deeper than most of a pixel.
constexpr float band_over_tolerance = 8;
/// Making a patch takes about as long as this many samples do.
constexpr double samples_per_patch = 8;
constexpr double fewest_patches = 1 << 16;
constexpr double greatest_patch_count = 1 << 19;

bool has_distant_light(const Scene& scene) {
  const auto is_distant = []<class Form>(const Form& /*form*/) {
    return !std::derived_from<Form, light::Point> && !std::same_as<Form, light::Area> &&
           !std::same_as<Form, light::Headlamp>;
  };
  const bool gets_default =
      scene.lights.empty() &&
      std::ranges::none_of(scene.materials, [&](const auto& named) { return glows(scene, named.first); });
  return gets_default || scene.background.value_or(Color{}) != Color{} ||
         std::ranges::any_of(scene.lights,
                             [&](const Light& light) { return std::visit(is_distant, light.form); });
}

}  // namespace

MarchLimits::MarchLimits(const Scene& scene, const Footprint& usual, float distance_to_subject)
    : tolerance(usual),
      landing_band{band_over_tolerance * tolerance.base, band_over_tolerance * tolerance.rate},
      stated{0, steepest_rate},
      max_distance(static_cast<float>(scene.march.max_distance.value_or(unlimited))),
      max_steps(static_cast<float>(scene.march.max_steps)),
      scene_scale(distance_to_subject),
      prune(scene.march.prune),
      has_scattered_rays(IntegratorTraits(scene).scatters_rays),
      lets_sky_in(!scene.march.max_distance && has_distant_light(scene)),
      cuts_solids(scene.camera.section || scene.march.min_distance > 0),
      has_glass(std::ranges::any_of(scene.materials, [&](const auto& named) {
        const Fill fill = fill_of(scene, named.first);
        return fill == Fill::glass || fill == Fill::translucent;
      })) {
  const double affordable =
      1.0 * scene.image.size.x * scene.image.size.y * scene.image.samples / samples_per_patch;
  if (affordable >= fewest_patches)
    most_patches = std::bit_floor(static_cast<std::uint32_t>(min(affordable, greatest_patch_count)));
  if (scene.march.epsilon)
    tolerance = stated = {static_cast<float>(*scene.march.epsilon), 3 * rounding_error};
}

PatchSettings PatchSettings::for_one_instant() const {
  constexpr float coarseness = 8;
  constexpr std::uint32_t thrift = 8;
  // With edges as coarse as the rest, most rays would have to march.
  constexpr float fineness = 4;
  return {depth * coarseness, most / thrift, fineness};
}

Footprint MarchLimits::usual_tolerance() const {
  return {landing_band.base / band_over_tolerance, landing_band.rate / band_over_tolerance};
}

MarchLimits MarchLimits::finest() const {
  MarchLimits fine = *this;
  fine.tolerance = {min(tolerance.base, rounding_error * scene_scale), 3 * rounding_error};
  return fine;
}

PatchSettings MarchLimits::patch_settings() const {
  if (!prune || !has_scattered_rays || cuts_solids) return {};
  return {std::exp2(std::round(std::log2(tolerance.at(scene_scale)))), most_patches};
}

Footprint MarchLimits::weld() const {
  const auto [base, rate] = finest().tolerance;
  return {2 * base, 2 * rate};
}

Footprint MarchLimits::sheet_lift() const {
  // Near the eye, rounding may keep a field's tolerance at half of that at the subject.
  constexpr float margin = 1.25F;
  return {margin * tolerance.base + tolerance.at(scene_scale) / 2, margin * tolerance.rate};
}

}  // namespace octaray
