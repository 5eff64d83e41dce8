#include "video/color_tags.h"

#include <cmath>
#include <utility>

#include "math/srgb.h"

namespace octaray {
namespace {

constexpr Chromaticities display_p3_primaries{0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F};
constexpr Chromaticities rec2020_primaries{0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F};

}  // namespace

ColorTags color_tags(const std::optional<ColorEncoding>& encoding) {
  ColorTags tags;
  if (!encoding) return tags;
  for (const auto& [name, primaries] : {std::pair("bt709", rec709_primaries),
                                        {"smpte432", display_p3_primaries},
                                        {"bt2020", rec2020_primaries}}) {
    const Transform to_these = inverse(rgb_to_rec709(primaries)) * encoding->to_rec709.value_or(Transform{});
    if (!encoding->with_primaries(to_these).to_rec709) tags.primaries = name;
  }
  // BT.709 names a camera's curve, but what is tagged so is shown with a power of 2.4 (BT.1886).
  for (const auto& [name, exponent] : {std::pair("linear", 1.0), {"bt470m", 2.2}, {"bt709", 2.4}}) {
    if (encoding->follows([&](double stored) { return std::pow(stored, exponent); })) tags.transfer = name;
  }
  if (encoding->follows(srgb_to_linear)) tags.transfer = "iec61966-2-1";
  return tags;
}

}  // namespace octaray
