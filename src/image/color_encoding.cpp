#include "image/color_encoding.h"

#include <cmath>

#include "math/srgb.h"

namespace octaray {
namespace {

/// Profiles hold their numbers in 16 bits, and round the standards' own in different ways.
constexpr double profile_precision = 2e-3;

Vector xyz_of(const Chromaticities& primaries, std::size_t color) {
  const double x = primaries[2 * color];
  const double y = primaries[2 * color + 1];
  return {x, y, 1 - x - y};
}

Vector white_of(const Chromaticities& primaries) { return xyz_of(primaries, 3) / xyz_of(primaries, 3).y; }

}  // namespace

Transform rgb_to_xyz(const Chromaticities& primaries) {
  const Transform unscaled = from_columns(xyz_of(primaries, 0), xyz_of(primaries, 1), xyz_of(primaries, 2));
  return unscaled * scaling(inverse(unscaled).vector(white_of(primaries)));
}

Transform xyz_to_rec709(const Vector& white) {
  const Transform to_cones{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}};
  const Vector gains = to_cones.vector(white_of(rec709_primaries)) / to_cones.vector(white);
  return inverse(rgb_to_xyz(rec709_primaries)) * inverse(to_cones) * scaling(gains) * to_cones;
}

Transform rgb_to_rec709(const Chromaticities& primaries) {
  const bool is_xyz = xyz_of(primaries, 0).x == 1 && xyz_of(primaries, 1).y == 1;
  return xyz_to_rec709(white_of(is_xyz ? rec709_primaries : primaries)) * rgb_to_xyz(primaries);
}

ColorEncoding ColorEncoding::srgb() { return {srgb_to_linear}; }

ColorEncoding ColorEncoding::gamma(double exponent) {
  if (exponent == 1) return {};
  if (abs(exponent - 2.2) < 0.015) return srgb();
  return {[exponent](double stored) { return std::pow(max(stored, 0.0), exponent); }};
}

ColorEncoding ColorEncoding::measured(const std::function<Vector(const Vector&)>& to_light) {
  const double white = mean(to_light(splat(1.0)));
  const auto primary = [&](const Vector& stored) { return (to_light(stored) - to_light({})) / white; };
  ColorEncoding encoding{[=](double stored) { return mean(to_light(splat(stored))) / white; }};
  if (encoding.follows(srgb_to_linear)) encoding = srgb();
  if (encoding.follows(std::identity())) encoding = {};
  return encoding.with_primaries(from_columns(primary({1, 0, 0}), primary({0, 1, 0}), primary({0, 0, 1})));
}

ColorEncoding ColorEncoding::with_primaries(const Transform& matrix) const {
  const Transform same;
  const double change =
      largest(max(max(abs(matrix.x - same.x), abs(matrix.y - same.y)), abs(matrix.z - same.z)));
  // Primaries on one line give no matrix, and NaN here.
  const bool matters = change > profile_precision && std::isfinite(sum(matrix.x + matrix.y + matrix.z));
  return {to_linear, matters ? std::optional(matrix) : std::nullopt};
}

bool ColorEncoding::follows(const Curve& curve) const {
  constexpr int steps = 16;
  for (int step = 0; step <= steps; ++step) {
    const double stored = 1.0 * step / steps;
    if (!(abs(decode(stored) - curve(stored)) < profile_precision)) return false;
  }
  return true;
}

}  // namespace octaray
