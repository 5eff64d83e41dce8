#pragma once

#include <array>

#include "simd/simd.h"

namespace octaray {

/// Light that goes to and fro in a film, at one angle. Airy's sum is taken term by term, and each term is
/// integrated over the spectrum in closed form (Belcour and Barla, 2017).
class ThinFilm {
 public:
  /// Indices are over that of the outside, and the thickness is in micrometres.
  ThinFilm(Float cosine, Float eta, Float thickness);

  /// With a base of this index in each channel.
  [[nodiscard]] Float3 reflectance(const Float3& base_eta) const;

 private:
  Float cosine_;
  Float eta_;
  Float inner_cosine_;
  std::array<Float3, 3> fringes_;  ///< How much of each round trip's cosine is left in red, green and blue.
};

}  // namespace octaray
