#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/values.h"

namespace octaray {

class ImageSource;

/// An image. A program can fill one itself, top row first. One that `load_scene` has read has a `source`
/// instead, which holds the file at its own depth.
struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<Vec3<float>> pixels{};
  bool srgb_encoded = false;    ///< Whether the values need decoding when they stand for colours.
  std::vector<float> alphas{};  ///< Empty if it has none.
  std::shared_ptr<const ImageSource> source{};
};

/// What an image is read for.
struct ImageUse {
  const std::string& layer;
  bool is_sky = false;

  static constexpr auto layer_meaning =
      "A layer or a channel of an EXR. Left out, the plain colours or the beauty.";
};

enum class ColorSpace { automatic, srgb, linear };
constexpr auto names_of(ColorSpace /*unused*/) { return std::array{"auto", "srgb", "linear"}; }

/// Patterns are laid out in the space of the object or shape that wears them, so they move with it.
namespace texture {

struct Ramp {
  std::vector<Color> colors{{0.9, 0.9, 0.9}, {0.1, 0.1, 0.1}};

  static void declare(auto& self, auto& key) {
    key("colors", self.colors, "Evenly spaced from the pattern's lowest value to its highest.");
    key.require(self.colors.size() >= 2 && self.colors.size() <= 64, "colors", "must list 2 to 64 colours");
  }
};

struct Checker : Ramp {
  static constexpr std::string_view type = "checker";
  double size = 1;

  static void declare(auto& self, auto& key) {
    Ramp::declare(self, key);
    key("size", self.size, "Side of one square.", positive);
    key.require(self.colors.size() == 2, "colors", "must list two colours");
  }
};

struct Noise : Ramp {
  static constexpr std::string_view type = "noise";
  double frequency = 4;
  int octaves = 3;
  int seed = 0;

  static void declare(auto& self, auto& key) {
    Ramp::declare(self, key);
    key("frequency", self.frequency, "Blotches per unit length.", positive);
    key("octaves", self.octaves, "Layers, each twice as fine and half as strong.", Range{1, 10});
    key("seed", self.seed, "Picks the pattern.");
  }
};

struct Gradient : Ramp {
  static constexpr std::string_view type = "gradient";
  Vector from{0, -1, 0};
  Vector to{0, 1, 0};

  static void declare(auto& self, auto& key) {
    Ramp::declare(self, key);
    key("from", self.from, "Where the first colour is.");
    key("to", self.to, "Where the last colour is.");
    key.require(self.from != self.to, "to", "must differ from 'from'");
  }
};

struct OrbitTrap : Ramp {
  static constexpr std::string_view type = "orbit_trap";
  Vec2<double> range{0, 1};

  static void declare(auto& self, auto& key) {
    Ramp::declare(self, key);
    key("range", self.range, "The orbit's nearest approach to the origin at the first and last colour.");
    key.require(self.range.x != self.range.y, "range", "must be two different numbers");
  }
};

struct Image {
  static constexpr std::string_view type = "image";
  std::filesystem::path file{};
  ColorSpace color_space = ColorSpace::automatic;
  double size = 1;
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.
  std::string layer{};

  static void declare(auto& self, auto& key) {
    key("file", self.file, "Any image that OpenImageIO reads.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("color_space", self.color_space,
        "`auto` follows the file for colours and is linear for a roughness. The others overrule the file.");
    key("size", self.size, "Size of one repeat, in UV or, where there are no UVs, in length.", positive);
    key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
  }
};

struct Pattern {
  std::variant<Checker, Noise, Gradient, OrbitTrap, Image> form{};

  static void declare(auto& self, auto& key) { key.form(self.form); }
};

}  // namespace texture

/// A colour or a pattern. Where a number is wanted, the mean of the three channels is used.
struct Texture {
  std::variant<Color, texture::Pattern> form{};

  static Texture grey(double value) { return {Color{value, value, value}}; }
};

namespace material {

struct Emitter {
  Texture emission_color = Texture::grey(1);
  double emission_luminance = 0;
  std::string light_group{};

  static void declare(auto& self, auto& key) {
    key("emission_color", self.emission_color, "Colour of the light that both sides give off.", non_negative);
    key("emission_luminance", self.emission_luminance, "Radiance of white emission.", non_negative);
    key("light_group", self.light_group, "The layer that the `light_groups` pass puts its light in.");
  }
};

struct Diffuse : Emitter {
  static constexpr std::string_view type = "diffuse";
  Texture color = Texture::grey(0.7);

  static void declare(auto& self, auto& key) {
    key("color", self.color, "Albedo.", zero_to_one);
    Emitter::declare(self, key);
  }
};

struct Phong : Diffuse {
  static constexpr std::string_view type = "phong";
  double specular = 0.5;
  double shininess = 30;
  double reflectivity = 0;

  static void declare(auto& self, auto& key) {
    Diffuse::declare(self, key);
    key("specular", self.specular, "Strength of the highlight.", zero_to_one);
    key("shininess", self.shininess, "Exponent of the highlight.", Range{1, 1e5});
    key("reflectivity", self.reflectivity, "Share of the colour that a mirror image replaces.", zero_to_one);
  }
};

struct Principled : Emitter {
  static constexpr std::string_view type = "principled";
  static constexpr Range ior_range{1, 3};
  Texture base_color = Texture::grey(0.8);
  double base_metalness = 0;
  Texture specular_roughness = Texture::grey(0.3);
  double specular_ior = 1.5;
  double transmission_weight = 0;
  Texture transmission_color = Texture::grey(1);
  double transmission_depth = 0;
  double coat_weight = 0;
  Texture coat_color = Texture::grey(1);
  Texture coat_roughness = Texture::grey(0);
  double coat_ior = 1.6;
  double priority = 0;

  static void declare(auto& self, auto& key) {
    key("base_color", self.base_color, "Albedo of the diffuse base, or a metal's reflectance.", zero_to_one);
    key("base_metalness", self.base_metalness, "1 is a metal.", zero_to_one);
    key("specular_roughness", self.specular_roughness, "0 is polished.", zero_to_one);
    key("specular_ior", self.specular_ior, "Index of refraction.", ior_range);
    key("transmission_weight", self.transmission_weight, "1 is glass.", zero_to_one);
    key("transmission_color", self.transmission_color, "What white turns into at that depth.", zero_to_one);
    key("transmission_depth", self.transmission_depth, "With 0, the surface tints instead.", non_negative);
    key("priority", self.priority,
        "Where see-through solids overlap, the higher wins; among equals, the smaller. Opaque ones always "
        "win.");
    key("coat_weight", self.coat_weight, "Coverage of a clear coat.", zero_to_one);
    key("coat_color", self.coat_color, "Tint of what lies under the coat.", zero_to_one);
    key("coat_roughness", self.coat_roughness, "0 is polished.", zero_to_one);
    key("coat_ior", self.coat_ior, "The coat's index of refraction.", ior_range);
    Emitter::declare(self, key);
  }
};

}  // namespace material

struct Material {
  std::variant<material::Diffuse, material::Phong, material::Principled> form{};

  static void declare(auto& self, auto& key) { key.form(self.form, material::Diffuse::type); }
};

}  // namespace octaray
