#pragma once

#include <memory>

#include "image/mipmap.h"
#include "octaray/lights.h"

namespace octaray {

/// As if its azimuth were 0.
Vector towards_sun(const light::Sky& sky);

/// What the Earth's air makes of a white sun of unit irradiance: Rayleigh's scattering, haze and ozone. The
/// first scattering is integrated over a round Earth, and all later ones are taken to come evenly from all
/// sides.
struct Daylight {
  explicit Daylight(const light::Sky& sky);

  std::shared_ptr<const Mipmap>
      image;          ///< By latitude and longitude, with the sun over its middle but not in it.
  Vector sunlight;    ///< Irradiance.
  double facing_sun;  ///< The irradiance from both on a surface that faces the sun, as a grey.
};

}  // namespace octaray
