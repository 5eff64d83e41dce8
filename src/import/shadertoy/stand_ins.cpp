#include "import/shadertoy/stand_ins.h"

#include <algorithm>
#include <cmath>

#include "image/cube_faces.h"
#include "import/shadertoy/font_sheet.h"
#include "import/shadertoy/texel_files.h"
#include "math/digest.h"

namespace octaray {
namespace {

struct Stock {
  enum class Kind { picture, grey_picture, noise, grey_noise, blue_noise, bayer, font };
  std::string_view start;  ///< Of the file's name.
  std::string_view title;
  Kind kind;
  Vec2<int> size;
  Vec3<float> mean{128, 128, 128};  ///< These two are in 255ths.
  float deviation = 40;
};

using enum Stock::Kind;
constexpr auto stock_media = std::to_array<Stock>({
    {"52d2a8f5", "Abstract 1", picture, {1024, 1024}, {62, 70, 54}, 52},
    {"bd646477", "Abstract 2", picture, {512, 512}, {122, 102, 78}, 48},
    {"8979352a", "Abstract 3", picture, {1024, 1024}, {130, 118, 105}, 35},
    {"fb918796", "Lichen", picture, {1024, 1024}, {79, 85, 79}, 50},
    {"8de3a392", "London", picture, {512, 512}, {146, 135, 122}, 66},
    {"cbcbb5a6", "Nyancat", picture, {256, 32}, {53, 38, 48}, 80},
    {"cd4c518b", "Organic 1", picture, {1024, 1024}, {142, 122, 89}, 50},
    {"92d7758c", "Organic 2", picture, {1024, 1024}, {104, 69, 50}, 51},
    {"79520a3d", "Organic 3", picture, {1024, 1024}, {116, 113, 109}, 29},
    {"3871e838", "Organic 4", picture, {1024, 1024}, {148, 117, 104}, 31},
    {"ad56fba9", "Pebbles", grey_picture, {512, 512}, {94, 94, 94}, 39},
    {"10eb4fe0", "Rock Tiles", picture, {512, 512}, {153, 127, 114}, 26},
    {"95b90082", "Rusty Metal", picture, {512, 512}, {120, 80, 60}, 25},
    {"e6e5631c", "Stars", picture, {512, 512}, {40, 40, 50}, 30},
    {"1f7dca9c", "Wood", picture, {1024, 1024}, {147, 79, 40}, 19},
    {"3083c722", "RGBA Noise Small", noise, {64, 64}},
    {"f735bee5", "RGBA Noise Medium", noise, {256, 256}},
    {"0a405623", "Gray Noise Small", grey_noise, {64, 64}},
    {"0c7bf5fe", "Gray Noise Medium", grey_noise, {256, 256}},
    {"cb49c003", "Blue Noise", blue_noise, {1024, 1024}},
    {"85a6d686", "Bayer", bayer, {8, 8}},
    {"08b42b43", "Font 1", font, {FontSheet::side, FontSheet::side}},
    {"27012b4e", "Grey Noise3D", grey_noise, {32, 32}},
    {"aea6b99d", "RGBA Noise3D", noise, {32, 32}},
    {"94284d43", "Forest", picture, {256, 256}, {100, 98, 90}, 60},
    {"0681c014", "Forest Blurred", picture, {64, 64}, {100, 98, 90}, 20},
    {"488bd403", "St. Peter's Basilica", picture, {256, 256}, {142, 93, 79}, 50},
    {"550a8cce", "St. Peter's Basilica Blurred", picture, {64, 64}, {142, 93, 79}, 20},
    {"585f9546", "Uffizi Gallery", picture, {512, 512}, {130, 125, 127}, 46},
    {"793a1056", "Uffizi Gallery Blurred", picture, {64, 64}, {130, 125, 127}, 20},
});

Stock stock_for(std::string_view file, ChannelType type) {
  const auto* const found =
      std::ranges::find_if(stock_media, [&](const Stock& stock) { return file.starts_with(stock.start); });
  // A file could name one of the site's for a type that it cannot serve.
  const bool fits = found != stock_media.end() &&
                    (type == ChannelType::image ||
                     (type == ChannelType::volume ? found->size == Vec2{32, 32}
                                                  : found->size.x == found->size.y && found->size.x <= 512));
  if (fits) return *found;
  if (type == ChannelType::volume) return {"", "", noise, {32, 32}};
  return {"", "", picture, type == ChannelType::cube_map ? Vec2{256, 256} : Vec2{640, 360}};
}

/// From 0 to 1.
float white(std::uint64_t seed, int x, int y, int z) {
  return static_cast<float>(
             Digest().add(std::array{x + (y << 12), z + static_cast<int>(seed << 12)}).value() >> 40) *
         0x1p-24F;
}

/// With a mean of 0 and a deviation of about 1. It repeats along each axis from 0 to 1.
float clouds(std::uint64_t seed, const Vec3<float>& p, int octaves) {
  constexpr float falloff = 0.7F;
  constexpr float gain = 3.2F;
  float total = 0;
  for (int octave = 0, cells = 4; octave < octaves; ++octave, cells *= 2) {
    const Vec3<float> place = p * static_cast<float>(cells);
    const Vec3<float> low = each(place, [](float x) { return std::floor(x); });
    const Vec3<float> eased = each(place - low, [](float t) { return t * t * (3 - 2 * t); });
    float value = 0;
    for (int corner = 0; corner < (p.z > 0 ? 8 : 4); ++corner) {
      const Vec3 upper{corner & 1, corner >> 1 & 1, corner >> 2};
      const Vec3<float> shares = splat(1.0F) - abs(cast<float>(upper) - eased);
      const auto [x, y, z] = each(cast<int>(low) + upper, [&](int cell) { return cell & (cells - 1); });
      value +=
          shares.x * shares.y * shares.z * (white(seed + static_cast<std::uint64_t>(octave), x, y, z) - 0.5F);
    }
    total += value * std::pow(falloff, static_cast<float>(octave));
  }
  return gain * total;
}

Rgba<float> picture_texel(const Stock& stock, bool is_cube, int x, int y, int face) {
  constexpr float sky_gain = 0.5F;
  constexpr int most_octaves = 7;
  Vec3<float> p{(static_cast<float>(x) + 0.5F) / static_cast<float>(stock.size.x),
                (static_cast<float>(y) + 0.5F) / static_cast<float>(stock.size.y), 0};
  const Vec3<float> direction = normalize(through_face(face, 2 * p.x - 1, 2 * p.y - 1));
  if (is_cube) p = direction * 0.25F + splat(0.5F);
  const int octaves = std::min(static_cast<int>(std::log2(stock.size.x)) - 4, most_octaves);
  const float variation = stock.deviation * clouds(digest(stock.start), p, octaves);
  const Vec3<float> color =
      (stock.mean * (is_cube ? 1 + sky_gain * direction.y : 1) + splat(variation)) / 255.0F;
  const auto [red, green, blue] = clamp(color, splat(0.0F), splat(1.0F));
  return stock.kind == grey_picture ? Rgba<float>{red, 0, 0, 1} : Rgba<float>{red, green, blue, 1};
}

/// Shaders take two layers of a volume of noise from one texel: green is red moved by (37, 17), and so alpha
/// is blue.
Rgba<float> noise_texel(const Stock& stock, bool is_volume, int x, int y, int z) {
  const auto value = [&](std::uint64_t channel) {
    if (is_volume || channel % 2 == 0) return white(channel, x, y, z);
    return white(channel - 1, (x - 37) & (stock.size.x - 1), (y - 17) & (stock.size.y - 1), z);
  };
  return stock.kind == grey_noise ? Rgba<float>{value(0), 0, 0, 1}
                                  : Rgba<float>{value(0), value(1), value(2), value(3)};
}

/// White noise ranked among its four neighbours, which takes out its low frequencies.
Rgba<float> blue_noise_texel(int side, int x, int y) {
  Rgba<float> texel{};
  for (std::uint64_t channel = 0; channel < texel.size(); ++channel) {
    const auto at = [&](int across, int down) {
      return white(channel, (x + across) & (side - 1), (y + down) & (side - 1), 0);
    };
    const float own = at(0, 0);
    float rank = white(channel, x, y, 1);
    for (const Vec2<int> step : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}})
      rank += at(step.x, step.y) < own ? 1 : 0;
    texel[channel] = rank / 5;
  }
  return texel;
}

float bayer_threshold(int x, int y) {
  int rank = 0;
  for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
  return static_cast<float>(rank) / 64;
}

}  // namespace

std::string_view stock_title(std::string_view file) { return stock_for(file, ChannelType::image).title; }

Texels stand_in_for(std::string_view file, const TexelUse& use) {
  const Stock stock = stock_for(file, use.type);
  const bool is_cube = use.type == ChannelType::cube_map;
  const bool is_volume = use.type == ChannelType::volume;
  const std::optional<FontSheet> letters =
      stock.kind == font ? std::optional<FontSheet>(std::in_place) : std::nullopt;
  const int depth = is_volume ? stock.size.x : 1;
  return texels_from({stock.size.x, stock.size.y, is_cube ? 6 : depth}, true, use,
                     [&](int x, int y, int layer) {
                       switch (stock.kind) {
                         case noise:
                         case grey_noise: return noise_texel(stock, is_volume, x, y, layer);
                         case blue_noise: return blue_noise_texel(stock.size.x, x, y);
                         case bayer: return Rgba<float>{bayer_threshold(x, y), 0, 0, 1};
                         case font: return letters->texel(x, y);
                         default: return picture_texel(stock, is_cube, x, y, layer);
                       }
                     });
}

}  // namespace octaray
