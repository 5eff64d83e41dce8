#pragma once

#include "film/film_layout.h"
#include "film/kernels/film.h"

namespace octaray {

/// What the objects of a scene do to the light on its shadow catchers, from the sums of a packet of pixels.
struct CaughtLight {
  explicit CaughtLight(const Float* own_sums);

  /// A catcher shows what is behind it, times the ratio. If that is transparent, the pass has the ratio, or
  /// else the shadow goes into alpha. This puts it all into a film's `planes` and beauty.
  void apply(const FilmLayout& layout, Float samples, Float* planes, BeautySample& beauty) const;
  /// Of one sample of the plate's brightness.
  [[nodiscard]] Float variance(Float samples) const;

  const Float* sums;
  Float3 ratio;  ///< Of the light with the objects to that without.
  Float shadow;  ///< The share of the direct light that they keep away.

 private:
  [[nodiscard]] Float3 color_at(int plane) const { return {sums[plane], sums[plane + 1], sums[plane + 2]}; }
};

}  // namespace octaray
