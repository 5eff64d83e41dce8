#include "viewer/layers.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "math/srgb.h"
#include "math/vector.h"

namespace octaray::viewer {
namespace {

using Rgb = Vec3<float>;
/// Takes a pixel's channels after the colours and alpha.
using Palette = std::function<Rgb(std::span<const float>)>;

constexpr std::size_t beauty_channels = 4;
constexpr std::string_view light_group_prefix = "light_";
/// A depth from here on is a miss.
constexpr float missed_depth = 1e10F;

Rgb triple(std::span<const float> values) { return {values[0], values[1], values[2]}; }

std::span<const float> pass_at(const Picture& picture, std::size_t pixel) {
  const std::size_t channels = picture.frame.channels.size();
  return std::span(picture.values).subspan(pixel * channels + beauty_channels, channels - beauty_channels);
}

/// Maps most of what `measure` gives for the pixels to between 0 and 1. It leaves out a few extremes, and all
/// zeros.
auto stretch(const Picture& picture, auto measure) {
  constexpr std::size_t most_looked_at = 9973;
  constexpr std::size_t values_per_extreme = 100;
  const std::size_t pixels = picture.values.size() / picture.frame.channels.size();
  std::vector<float> values;
  for (std::size_t i = 0; i < most_looked_at; ++i) {
    if (const float value = measure(pass_at(picture, i * pixels / most_looked_at)); value != 0)
      values.push_back(value);
  }
  if (values.empty()) values.push_back(1);
  std::ranges::sort(values);
  const float low = values[values.size() / values_per_extreme];
  const float high = values[values.size() - 1 - values.size() / values_per_extreme];
  return [=](std::span<const float> pass) {
    return high > low ? clamp((measure(pass) - low) / (high - low), 0.0F, 1.0F) : 1;
  };
}

/// `turns` go round the circle of hues.
Rgb hue(float turns) {
  return each(Vec3{0.0F, 1.0F, 2.0F}, [&](float third) {
    return 0.55F + 0.4F * std::cos(2 * std::numbers::pi_v<float> * (turns - third / 3));
  });
}

/// From black through red and yellow to white.
Rgb heat(float share) {
  return each(Vec3{0.0F, 1.0F, 2.0F},
              [&](float third) { return clamp(0.2F + 2.8F * share - third, 0.0F, 1.0F); });
}

Rgb matte_color(std::span<const float> ranks) {
  constexpr std::uint32_t hues = 257;
  const auto of_rank = [&](std::size_t first) {
    return hue(static_cast<float>(std::bit_cast<std::uint32_t>(ranks[first]) % hues) / hues) *
           ranks[first + 1];
  };
  return of_rank(0) + of_rank(2) + of_rank(4);
}

Palette data_palette(Pass pass, const Picture& picture) {
  const auto channel = [](std::size_t number) {
    return [=](std::span<const float> values) { return values[number]; };
  };
  switch (pass) {
    case Pass::depth: {
      const auto nearness = stretch(
          picture, [](std::span<const float> z) { return z[0] > 0 && z[0] < missed_depth ? 1 / z[0] : 0; });
      return [=](auto z) { return splat(z[0] < missed_depth ? mix(0.12F, 1.0F, nearness(z)) : 0); };
    }
    case Pass::normal:
      return [](auto n) { return triple(n) == Rgb{} ? Rgb{} : triple(n) * 0.5F + splat(0.5F); };
    case Pass::position: {
      const auto axes = std::array{stretch(picture, channel(0)), stretch(picture, channel(1)),
                                   stretch(picture, channel(2))};
      return [=](auto p) { return triple(p) == Rgb{} ? Rgb{} : Rgb{axes[0](p), axes[1](p), axes[2](p)}; };
    }
    case Pass::motion: {
      const auto speed = stretch(picture, [](std::span<const float> v) { return length(v[0], v[1]); });
      return [=](auto v) {
        return v[0] == 0 && v[1] == 0 ? Rgb{}
                                      : hue(std::atan2(v[1], v[0]) / (2 * std::numbers::pi_v<float>)) *
                                            mix(0.25F, 1.0F, speed(v));
      };
    }
    case Pass::cryptomatte: return matte_color;
    default:
      return [count = stretch(picture, channel(0))](auto values) {
        return values[0] > 0 ? heat(count(values)) : Rgb{};
      };
  }
}

/// Direct and indirect light are added. Light groups are too, each in a hue of its own.
Rgb summed_light(std::span<const float> layers, bool tells_apart) {
  Rgb total{};
  for (std::size_t first = 0; first < layers.size(); first += 3) {
    const Rgb own = triple(layers.subspan(first));
    total = total + (tells_apart && layers.size() > 3
                         ? hue(static_cast<float>(first) / static_cast<float>(layers.size())) * mean(own)
                         : own);
  }
  return total;
}

}  // namespace

Layer Layer::named(const std::string& name) {
  if (name == "beauty" || name == "alpha") return {name};
  if (name.starts_with(light_group_prefix)) return {name, Pass::light_groups};
  static constexpr auto passes = names_of(Pass{});
  const auto* const found = std::ranges::find(passes, name);
  if (found == passes.end() || name == name_of(Pass::light)) throw Error("unknown layer");
  return {name, static_cast<Pass>(found - passes.begin())};
}

std::vector<std::string> Layer::names_for(const Scene& scene, const Frame& frame) {
  std::vector<std::string> names{"beauty", "alpha"};
  if (!scene.shader) names.append_range(names_of(Pass{}));
  std::erase(names, name_of(Pass::light));
  for (const std::string& channel : frame.channels) {
    if (channel.starts_with(light_group_prefix) && channel.ends_with(".R"))
      names.push_back(channel.substr(0, channel.rfind('.')));
  }
  return names;
}

std::string Layer::encode(const Picture& picture, ImageSettings image, DisplayFormat format) const {
  if (is_beauty()) return octaray::encode(picture, image, format);
  const bool is_data = !pass || *pass <= Pass::cryptomatte;
  Palette palette = [this](auto layers) { return summed_light(layers, pass == Pass::light_groups); };
  const std::vector<std::string>& names = picture.frame.channels;
  if (const auto own = std::ranges::find(names, name + ".R");
      pass == Pass::light_groups && own != names.end()) {
    const auto first = static_cast<std::size_t>(own - names.begin()) - beauty_channels;
    palette = [first](auto layers) { return triple(layers.subspan(first)); };
  }
  if (is_data && pass) palette = data_palette(*pass, picture);
  if (is_data) image = {};
  Picture colors{picture.frame};
  colors.frame.channels.resize(beauty_channels);
  const std::size_t channels = picture.frame.channels.size();
  for (std::size_t pixel = 0; pixel * channels < picture.values.size(); ++pixel) {
    Rgb color = pass ? palette(pass_at(picture, pixel)) : splat(picture.values[pixel * channels + 3]);
    // A false colour is what the screen is to show.
    if (is_data) color = each(color, [](float level) { return static_cast<float>(srgb_to_linear(level)); });
    colors.values.insert(colors.values.end(), {color.x, color.y, color.z, 1});
  }
  return octaray::encode(colors, image, format);
}

}  // namespace octaray::viewer
