#include "lights/daylight.h"

#include <cmath>

namespace octaray {
namespace {

/// Lengths are in kilometres, and the three channels stand for 630, 550 and 450 nanometres.
constexpr double earth_radius = 6360;
constexpr double air_top = 80;
constexpr double air_scale_height = 8;
constexpr double haze_scale_height = 1.2;
constexpr double ozone_height = 22;
/// Optical depths straight up. That of haze is for each unit of turbidity above 1, with an Angstrom exponent
/// of 1.3.
constexpr Vector air_depth{0.063, 0.108, 0.241};
constexpr Vector haze_depth{0.091, 0.108, 0.140};
constexpr Vector ozone_depth{0.030, 0.028, 0.002};
constexpr double haze_albedo = 0.92;
/// Haze scatters in two of Henyey and Greenstein's lobes, and this share in the one that points back.
constexpr double forward_anisotropy = 0.76;
constexpr double backward_anisotropy = -0.4;
constexpr double backward_share = 0.1;
/// The land comes out of the haze over this many degrees below the horizon.
constexpr double horizon_degrees = 3;

constexpr Vec2<int> image_size{512, 256};
/// The air's own light changes so slowly with the azimuth that it is integrated for only so many.
constexpr int azimuths = 9;
constexpr int steps_along_ray = 40;

Vector exponential(const Vector& depth) {
  return each(depth, [](double x) { return std::exp(-x); });
}

/// The column of an exponential layer along a ray, over that straight up from the ground. It is Chapman's
/// function, in Schueler's approximation.
double air_mass(double height, double cosine, double scale_height) {
  const double radius = earth_radius + height;
  const auto level = [&](double at) { return std::sqrt(pi / 2 * at / scale_height); };
  const double rising =
      level(radius) / ((level(radius) - 1) * abs(cosine) + 1) * std::exp(-height / scale_height);
  if (cosine >= 0) return rising;
  const double lowest = radius * std::sqrt(1 - square(cosine));
  if (lowest < earth_radius) return vast;
  return 2 * level(lowest) * std::exp((earth_radius - lowest) / scale_height) - rising;
}

/// What a ray gathers, for each unit of each phase function, and what it would from an even light of 1.
struct Gathered {
  Vector by_air{};
  Vector by_haze{};
  Vector by_even_light{};
};

class Atmosphere {
 public:
  explicit Atmosphere(double turbidity) : haze_(haze_depth * (turbidity - 1)) {}

  [[nodiscard]] Vector sunlight_at(double height, double cosine) const {
    const double sine_in_ozone = min((earth_radius + height) / (earth_radius + ozone_height), 1.0);
    constexpr double most_ozone_masses = 25;
    const double ozone_mass =
        min(1 / std::sqrt(1 - square(sine_in_ozone) * (1 - square(cosine)) + tiny), most_ozone_masses);
    return exponential(air_depth * air_mass(height, cosine, air_scale_height) +
                       haze_ * air_mass(height, cosine, haze_scale_height) + ozone_depth * ozone_mass);
  }

  /// From the ground, along a direction that rises.
  [[nodiscard]] Gathered gather(const Vector& direction, const Vector& sun) const {
    const double rise = earth_radius * direction.y;
    const double way = std::sqrt(square(rise) + air_top * (2 * earth_radius + air_top)) - rise;
    Gathered total;
    Vector passed = splat(1.0);
    for (int step = 0; step < steps_along_ray; ++step) {
      // Steps are short where the air is dense.
      const auto distance = [&](double steps) { return way * std::pow(steps / steps_along_ray, 3); };
      const Vector place = Vector{0, earth_radius, 0} + direction * distance(step + 0.5);
      const double height = length(place) - earth_radius;
      const double stride = distance(step + 1) - distance(step);
      const Vector air = air_depth * (stride / air_scale_height * std::exp(-height / air_scale_height));
      const Vector haze = haze_ * (stride / haze_scale_height * std::exp(-height / haze_scale_height));
      const Vector after = passed * exponential(air + haze);
      const Vector seen = (passed - after) / (air + haze + splat<double>(tiny));
      const Vector lit = seen * sunlight_at(height, dot(normalize(place), sun));
      total = {total.by_air + lit * air, total.by_haze + lit * haze * haze_albedo,
               total.by_even_light + seen * (air + haze * haze_albedo)};
      passed = after;
    }
    return total;
  }

 private:
  Vector haze_;
};

Vector direction_at(double x, double y) {
  const double polar = pi * y / image_size.y;
  const double azimuth = 2 * pi * (x / image_size.x - 0.5);
  return {std::sin(polar) * std::sin(azimuth), std::cos(polar), -std::sin(polar) * std::cos(azimuth)};
}

/// The upper half of the image.
class UpperSky {
 public:
  static constexpr int rows = image_size.y / 2;

  UpperSky(const Atmosphere& air, const Vector& sun) : sun_(sun), rays_(std::size_t{rows} * azimuths) {
    parallel_for(rows, [&](std::size_t row) {
      for (int i = 0; i < azimuths; ++i) {
        const double x = 0.5 * image_size.x * i / (azimuths - 1);
        rays_[row * azimuths + i] = air.gather(direction_at(x, static_cast<double>(row) + 0.5), sun);
      }
    });
  }

  /// With `even_light` for what has been scattered before.
  [[nodiscard]] Vector radiance(int x, int y, const Vector& even_light) const {
    const double place = (min(x + 0.5, image_size.x - x - 0.5) / (0.5 * image_size.x)) * (azimuths - 1);
    const int first = y * azimuths + static_cast<int>(place);
    const auto part = [&](Vector Gathered::* member) {
      return mix(rays_[first].*member, rays_[first + 1].*member, place - std::floor(place));
    };
    const double cosine = dot(direction_at(x + 0.5, y + 0.5), sun_);
    const auto lobe = [cosine](double g) {
      const double spread = 1 + square(g) - 2 * g * cosine;
      return (1 - square(g)) / (4 * pi * spread * std::sqrt(spread));
    };
    return part(&Gathered::by_air) * (3 / (16 * pi) * (1 + square(cosine))) +
           part(&Gathered::by_haze) *
               mix(lobe(forward_anisotropy), lobe(backward_anisotropy), backward_share) +
           part(&Gathered::by_even_light) * even_light;
  }

  /// Of the radiance times `weight(direction)`, over the directions.
  [[nodiscard]] Vector integral(const Vector& even_light, auto weight) const {
    constexpr int stride = 4;
    Vector total{};
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < image_size.x; x += stride) {
        const Vector direction = direction_at(x + 0.5, y + 0.5);
        total = total + radiance(x, y, even_light) * (weight(direction) * length(direction.x, direction.z));
      }
    }
    return total * (2 * pi * pi * stride / (image_size.x * image_size.y));
  }

 private:
  Vector sun_;
  std::vector<Gathered> rays_;
};

}  // namespace

Vector towards_sun(const light::Sky& sky) {
  return {0, std::sin(radians(sky.elevation)), -std::cos(radians(sky.elevation))};
}

Daylight::Daylight(const light::Sky& sky) {
  const Vector sun = towards_sun(sky);
  const Atmosphere air(sky.turbidity);
  const UpperSky upper(air, sun);
  // The sun sets as its disc goes under the horizon.
  sunlight = air.sunlight_at(0, max(sun.y, 0.0)) * clamp(0.5 + sky.elevation / sky.angle, 0.0, 1.0);

  // The mean of the light from all sides, which is scattered again. Each turn adds one more scattering.
  constexpr int scatterings = 4;
  const Vector albedo = cast<double>(to_floats(sky.ground));
  Vector even_light{};
  Vector ground{};
  for (int turn = 0; turn < scatterings; ++turn) {
    const Vector level = upper.integral(even_light, [](const Vector& direction) { return direction.y; });
    ground = albedo * (level + sunlight * max(sun.y, 0.0)) / double{pi};
    even_light =
        upper.integral(even_light, [](const Vector& /*direction*/) { return 1 / (4 * pi); }) + ground * 0.5;
  }
  facing_sun = mean(
      sunlight + ground * (pi * (1 - sun.y) / 2) +
      upper.integral(even_light, [&](const Vector& direction) { return max(dot(direction, sun), 0.0); }));

  image = Mipmap::generate(image_size, false, [&](int x, int y) {
    const double degrees_below = max(y + 0.5 - UpperSky::rows, 0.0) * 180 / image_size.y;
    const auto [red, green, blue] =
        cast<float>(mix(ground, upper.radiance(x, std::min(y, UpperSky::rows - 1), even_light),
                        std::exp(-degrees_below / horizon_degrees)));
    return Rgba<float>{red, green, blue, 1};
  });
}

}  // namespace octaray
