#pragma once

#include <array>
#include <functional>
#include <optional>

#include "math/affine.h"
#include "octaray/bitmap.h"

/// What an image's numbers mean. Rendering is in linear Rec.709.
namespace octaray {

/// The x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

inline constexpr Chromaticities rec709_primaries{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
inline constexpr Chromaticities acescg_primaries{0.713F, 0.293F, 0.165F,   0.83F,
                                                 0.128F, 0.044F, 0.32168F, 0.33767F};

Transform rgb_to_xyz(const Chromaticities& primaries);

/// From XYZ in which this colour is white, by Bradford's adaptation.
Transform xyz_to_rec709(const Vector& white);

/// White stays white, unless the primaries are those of XYZ, whose values are the colours themselves.
Transform rgb_to_rec709(const Chromaticities& primaries);

struct ColorEncoding {
  using Curve = std::function<double(double)>;

  Curve to_linear{};                     ///< Empty if the values are linear.
  std::optional<Transform> to_rec709{};  ///< After the curve. Empty if the primaries are Rec.709's.

  static ColorEncoding srgb();
  [[nodiscard]] ColorEncoding overruled_by(ColorSpace stated) const {
    if (stated == ColorSpace::automatic) return *this;
    return stated == ColorSpace::srgb ? srgb() : ColorEncoding{};
  }
  /// 2.2 is how files without a word for sRGB state it, and is taken so.
  static ColorEncoding gamma(double exponent);
  /// The curve and the primaries of a conversion to linear Rec.709, scaled so that white is 1.
  static ColorEncoding measured(const std::function<Vector(const Vector&)>& to_light);

  /// A matrix that is all but the identity is left out.
  [[nodiscard]] ColorEncoding with_primaries(const Transform& matrix) const;
  /// Whether it is this curve, as nearly as colour profiles state one.
  [[nodiscard]] bool follows(const Curve& curve) const;
  [[nodiscard]] double decode(double stored) const { return to_linear ? to_linear(stored) : stored; }
};

}  // namespace octaray
