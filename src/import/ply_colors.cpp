#include "import/ply_colors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "math/srgb.h"
#include "math/vector.h"

namespace octaray::ply {
namespace {

/// Whole-number floats that stay below this are as likely to be the colours of lamps as bytes.
constexpr float dimmest_byte = 32;

struct Reading {
  double white;
  ColorSpace space;
  std::string doubt{};
};

bool all_are_whole(std::span<const Vec3<float>> colors, float factor) {
  return std::ranges::all_of(colors, [=](const Vec3<float>& color) {
    constexpr float slack = 1e-3F;  // Text often has only six decimals.
    return largest(each(color * factor, [](float x) { return abs(x - std::round(x)); })) < slack;
  });
}

Reading likeliest_reading(std::span<const Vec3<float>> colors, Type type) {
  float brightest = 0;
  for (const Vec3<float>& color : colors) brightest = max(brightest, largest(color));
  const auto doubt = [&](const char* kind, const char* taken_for) {
    return fmt::format("its colours are {} up to {}, and are taken for {}", kind, brightest, taken_for);
  };
  if (size_of(type) == 1 || (!is_float(type) && size_of(type) > 2 && brightest <= 255))
    return {255, ColorSpace::srgb};
  if (!is_float(type) && brightest > 255) return {65535, ColorSpace::srgb};
  if (!is_float(type)) return {255, ColorSpace::srgb, doubt("16-bit numbers", "sRGB from 0 to 255")};
  if (brightest >= dimmest_byte && brightest <= 255 && all_are_whole(colors, 1))
    return {255, ColorSpace::srgb, doubt("floats", "sRGB from 0 to 255")};
  if (brightest > 1) return {1, ColorSpace::linear, doubt("floats", "linear, with white at 1")};
  // Fifths, such as 0.2 and 0.8, are whole numbers over 255 too.
  if (all_are_whole(colors, 255) && !all_are_whole(colors, 5))
    return {1, ColorSpace::linear, "its colours are floats that were once bytes, and are taken for linear"};
  return {1, ColorSpace::linear};
}

}  // namespace

std::optional<Colors> Colors::of(const Element& element) {
  const auto named = [&](const std::string& prefix, const Vec3<const char*>& names, Packing packing) {
    const auto columns = element.find(each(names, [&](const char* name) { return prefix + name; }));
    return columns ? std::optional(Colors(*columns, element.properties[columns->x].type, packing))
                   : std::nullopt;
  };
  for (const char* prefix : {"", "diffuse_", "color_", "scalar_"}) {
    if (auto colors = named(prefix, {"red", "green", "blue"}, Packing::separate)) return colors;
    if (auto colors = named(prefix, {"r", "g", "b"}, Packing::separate)) return colors;
  }
  // As Houdini, the Point Cloud Library and Gaussian splats have them.
  if (auto colors = named("cd", {"1", "2", "3"}, Packing::separate)) return colors;
  for (const char* name : {"rgb", "rgba"}) {
    if (auto colors = named(name, {"", "", ""}, Packing::one_word)) return colors;
  }
  return named("f_dc_", {"0", "1", "2"}, Packing::spherical_harmonic);
}

Vector Colors::in_row(std::span<const double> row) const {
  const Vector values = each(columns_, [&](std::size_t column) { return row[column]; });
  if (packing_ == Packing::spherical_harmonic) {
    const Vector color = values * (0.5 / std::sqrt(std::numbers::pi)) + splat(0.5);
    return each(color, [](double x) { return x < 0 ? 0 : x; });
  }
  if (packing_ == Packing::one_word) {
    const bool is_number = abs(values.x) < 0x1p32 && (!is_float(type_) || values.x >= 1);
    const auto word = is_number ? static_cast<std::uint32_t>(static_cast<std::int64_t>(values.x))
                                : std::bit_cast<std::uint32_t>(static_cast<float>(values.x));
    return each(Vec3{16, 8, 0}, [&](int shift) { return static_cast<double>(word >> shift & 0xffU); });
  }
  // Some writers call their bytes `char`.
  return each(values, [&](double x) { return type_ == Type::int8 && x < 0 ? x + 256 : x; });
}

std::string Colors::decode(std::span<Vec3<float>> colors, const object::PointColors& stated) const {
  Reading reading = packing_ == Packing::spherical_harmonic
                        ? Reading{1, ColorSpace::srgb}
                        : likeliest_reading(colors, packing_ == Packing::one_word ? Type::uint8 : type_);
  if (stated.color_range)
    reading = {*stated.color_range, *stated.color_range > 1 ? ColorSpace::srgb : ColorSpace::linear};
  if (stated.color_space != ColorSpace::automatic) reading = {reading.white, stated.color_space};

  const auto decoded = [&](float value) {
    const double share = value / reading.white;
    return static_cast<float>(reading.space == ColorSpace::srgb ? srgb_to_linear(share) : share);
  };
  std::array<float, 256> of_bytes{};
  for (std::size_t byte = 0; byte < of_bytes.size(); ++byte)
    of_bytes[byte] = decoded(static_cast<float>(byte));
  for (Vec3<float>& color : colors) {
    color = each(color, [&](float value) {
      const auto byte = static_cast<std::size_t>(min(value, 255.0F));
      return static_cast<float>(byte) == value ? of_bytes[byte] : decoded(value);
    });
  }
  return reading.doubt.empty() ? "" : reading.doubt + "; 'color_range' and 'color_space' settle it";
}

}  // namespace octaray::ply
