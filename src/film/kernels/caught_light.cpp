#include "film/kernels/caught_light.h"

namespace octaray {
namespace {

/// A channel that has less than this share of a catcher's light, as on a black one, goes by the shadow
/// instead.
constexpr float least_caught_share = 1e-3F;

/// A plate that is far brighter than its catcher had light that the scene lacks. So a gain and a loss are
/// measured against at least these shares of the plate.
constexpr float least_lit_for_gain = 0.5F;
constexpr float least_lit_for_loss = 1.0F / 32;

void add_to_pass(Float* planes, int pass, const Float3& light) {
  for (int axis = 0; axis < 3 && pass != FilmLayout::absent; ++axis)
    planes[pass + axis] = planes[pass + axis] + component(light, axis);
}

}  // namespace

CaughtLight::CaughtLight(const Float* own_sums) : sums(own_sums) {
  const auto share_of = [&](Float part) { return min(part / max(sums[FilmLayout::unshadowed], tiny), 1.0F); };
  const Float least = share_of(sums[FilmLayout::blocked]);
  const Float most = share_of(sums[FilmLayout::blocked] + sums[FilmLayout::behind_glass]);
  const Float3 after = color_at(FilmLayout::light_after);
  const Float3 before = color_at(FilmLayout::light_before);
  const Float dark = least_caught_share * max(mean(after), mean(before));
  for (int axis = 0; axis < 3; ++axis) {
    const Float was = component(before, axis);
    const Float change = component(after, axis) - was;
    const Float least_lit =
        sums[FilmLayout::behind] * select(change > 0.0F, least_lit_for_gain, least_lit_for_loss);
    component(ratio, axis) =
        select(max(was, was + change) > dark, 1.0F + change / max(max(was, least_lit), dark), 1.0F - most);
  }
  // Only paths can tell how much gets through glass.
  shadow = clamp(1.0F - mean(ratio), least, most);
}

void CaughtLight::apply(const FilmLayout& layout, Float samples, Float* planes, BeautySample& beauty) const {
  const auto add_light = [&](const Float3& light, int group) {
    beauty.color = beauty.color + light;
    add_to_pass(planes, layout.light_paths[static_cast<std::size_t>(LightPath::background)], light);
    add_to_pass(planes, group, light);
  };
  const Float3 gain = ratio - splat(1.0F);
  for (int plane = FilmLayout::backdrops; const int group : layout.backdrop_groups)
    add_light(color_at(std::exchange(plane, plane + 3)) * gain, group);
  const Float coverage = sums[FilmLayout::coverage];
  const Float open = layout.is_transparent ? samples - beauty.alpha : samples;
  add_to_pass(planes, layout.shadow_catcher, gain * (samples * coverage / max(max(open, coverage), tiny)));
  if (!layout.is_transparent) return;
  beauty.alpha = max(beauty.alpha, 0.0F);
  if (layout.shadow_catcher != FilmLayout::absent) return;
  beauty.alpha = beauty.alpha + shadow * coverage;
  const Float3 added = color_at(FilmLayout::light_after) - color_at(FilmLayout::light_before);
  add_light(max(added, splat<Float>(0.0F)) * (coverage / max(sums[FilmLayout::weight], tiny)),
            layout.light_groups);
}

Float CaughtLight::variance(Float samples) const {
  const Float weight = max(sums[FilmLayout::weight], tiny);
  const Float before = mean(color_at(FilmLayout::light_before)) / weight;
  const Float after = mean(color_at(FilmLayout::light_after)) / weight;
  const Float of_ratio = (sums[FilmLayout::change_squared] / weight - square(after - before)) /
                         (square(max(before, after)) + tiny);
  return max(shadow * (1.0F - shadow) * sums[FilmLayout::coverage], of_ratio * weight) / samples;
}

}  // namespace octaray
