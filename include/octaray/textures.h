#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "octaray/glsl.h"

namespace octaray {

template <class Constant>
struct Varying;
/// A colour or a pattern. Where a number is wanted, the mean of the three channels is used.
using Texture = Varying<Color>;
/// A number or a pattern.
using Amount = Varying<double>;

/// A grid of numbers from a .vdb file.
class VoxelGrid;

/// Patterns are laid out in the space of the object or shape that wears them, so they move with it.
namespace texture {

struct Ramp {
  std::vector<Texture> colors;

  /// From light to dark.
  inline Ramp();
  inline Ramp(std::vector<Texture> stops);  // NOLINT(google-explicit-constructor): as if it were an aggregate

  static void declare(auto& self, auto& key) {
    key("colors", self.colors, "Evenly spaced from the pattern's lowest value to its highest.");
    key.require(self.colors.size() >= 2 && self.colors.size() <= 64, "colors", "must list 2 to 64 colours");
  }
};

/// For a pattern that has values of its own.
struct Recoloring {
  std::vector<Texture> colors;

  static void declare(auto& self, auto& key) {
    key("colors", self.colors, "What its values from 0 to 1 stand for. Left out, they are used as they are.");
    key.require(self.colors.size() != 1 && self.colors.size() <= 64, "colors", "must list 2 to 64 colours");
  }
};

/// For a ramp along some measure.
void declare_range(auto& self, auto& key, std::string_view meaning) {
  Ramp::declare(self, key);
  key("range", self.range, meaning);
  key.require(self.range.x != self.range.y, "range", "must be two different numbers");
}

struct Checker : Ramp {
  static constexpr std::string_view type = "checker";
  double size = 1;

  static void declare(auto& self, auto& key) {
    key("colors", self.colors, "Of every other square.");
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

/// Noise with sharp crests, which have the last colour.
struct Ridged : Noise {
  static constexpr std::string_view type = "ridged";
};

enum class CellMeasure { distance, edge, cell };
constexpr auto names_of(CellMeasure /*unused*/) { return std::array{"distance", "edge", "cell"}; }

struct Cellular : Ramp {
  static constexpr std::string_view type = "cellular";
  double frequency = 4;
  CellMeasure by = CellMeasure::distance;
  int seed = 0;

  static void declare(auto& self, auto& key) {
    Ramp::declare(self, key);
    key("frequency", self.frequency, "Cells per unit length.", positive);
    key("by", self.by, "The distance from a cell's middle, that from its edge, or one value for each cell.");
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
    declare_range(self, key, "The orbit's nearest approach to the origin at the first and last colour.");
  }
};

struct Height : Ramp {
  static constexpr std::string_view type = "height";
  Vec2<double> range{0, 1};

  static void declare(auto& self, auto& key) {
    declare_range(self, key, "The scene's Y at the first and last colour.");
  }
};

struct Slope : Ramp {
  static constexpr std::string_view type = "slope";
  Vec2<double> range{30, 45};

  static void declare(auto& self, auto& key) {
    declare_range(self, key, "Degrees from level at the first and last colour.");
  }
};

struct Curvature : Ramp {
  static constexpr std::string_view type = "curvature";
  Vec2<double> range{0, 10};

  static void declare(auto& self, auto& key) {
    declare_range(
        self, key,
        "The mean curvature at the first and last colour: 1 / r on a ball, and negative in a hollow.");
  }
};

enum class ImageProjection { automatic, planar, cylindrical, spherical, triplanar, uv };
constexpr auto names_of(ImageProjection /*unused*/) {
  return std::array{"auto", "planar", "cylindrical", "spherical", "triplanar", "uv"};
}

enum class Wrap { automatic, repeat, mirror, clamp, clip };
constexpr auto names_of(Wrap /*unused*/) { return std::array{"auto", "repeat", "mirror", "clamp", "clip"}; }

enum class Channel { automatic, color, red, green, blue, alpha };
constexpr auto names_of(Channel /*unused*/) {
  return std::array{"auto", "color", "red", "green", "blue", "alpha"};
}

struct Image {
  static constexpr std::string_view type = "image";
  std::filesystem::path file{};
  ColorSpace color_space = ColorSpace::automatic;
  double size = 1;
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.
  std::string layer{};
  ImageProjection projection = ImageProjection::automatic;
  double angle = 360;
  Wrap wrap = Wrap::automatic;
  Channel channel = Channel::automatic;
  std::vector<Texture> colors;
  std::optional<Wrap> wrap_v{};
  std::optional<std::array<double, 6>> uv_transform{};

  static void declare(auto& self, auto& key) {
    key("file", self.file, "Any image that OpenImageIO reads.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("color_space", self.color_space,
        "`auto` follows the file for colours, and is linear for numbers and normals. The others overrule the "
        "file.");
    key("projection", self.projection,
        "`planar` is seen along -Z. `cylindrical` and `spherical` go about Y, with the image's middle "
        "towards "
        "+Z. `auto` is `uv` where there are UVs, and else `triplanar`.");
    key("size", self.size,
        "Of one repeat: in UV, or as a length. That is the width if `planar`, and the height if "
        "`cylindrical`.",
        positive);
    key("angle", self.angle, "Degrees that a `cylindrical` or `spherical` one spans about Y.",
        Range{1e-3, 360});
    key("wrap", self.wrap,
        "What lies beyond its edges; with `clip`, nothing. `auto` clips a `planar` or `cylindrical` decal or "
        "cut-out, and repeats any other.");
    key("wrap_v", self.wrap_v, "The same above and below it, if that differs.");
    key("uv_transform", self.uv_transform,
        "`[a, b, c, d, e, f]` first takes UVs to `(a u + b v + c, d u + e v + f)`.");
    key("channel", self.channel, "`auto` is the colour or, for an opacity, any alpha.");
    Recoloring::declare(self, key);
    key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
  }
};

struct Layers {
  static constexpr std::string_view type = "layers";
  std::vector<Texture> of;

  static void declare(auto& self, auto& key) {
    key("of", self.of, "Each lies over those before it, by its alpha, as a decal does.");
    key.require(!self.of.empty() && self.of.size() <= 64, "of", "must list 1 to 64 layers");
  }
};

struct Glsl : GlslSource, Recoloring {
  static constexpr std::string_view type = "glsl";
  std::string function = "pattern";

  static void declare(auto& self, auto& key) {
    GlslSource::declare(self, key);
    key("function", self.function,
        "Takes a `vec3` position and, if it likes, a `vec3` normal. Gives a number, a linear colour, or that "
        "with an alpha.");
    Recoloring::declare(self, key);
  }
};

/// Which grid of a file is wanted.
struct GridUse {
  const std::string& name;
};

struct Grid : Recoloring {
  static constexpr std::string_view type = "grid";
  std::filesystem::path file{};
  std::string name{};
  std::shared_ptr<const VoxelGrid> voxels{};  ///< `load_scene` reads them from `file`.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "A .vdb file.");
    key("name", self.name, "Of a grid of floats. Left out, `density` or the only one.");
    Recoloring::declare(self, key);
    key.asset("file", self.file, self.voxels, GridUse{self.name});
  }
};

struct Pattern {
  std::variant<Checker, Noise, Gradient, OrbitTrap, Image, Ridged, Cellular, Height, Slope, Curvature, Layers,
               Glsl, Grid>
      form;
  Placement placement{};
  double factor = 1;
  Color tint{1, 1, 1};

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    Placement::declare(self.placement, key);
    key("factor", self.factor, "Multiplies its values.");
    key("tint", self.tint, "Multiplies each of its channels.", non_negative);
  }
};

}  // namespace texture

template <class Constant>
struct Varying {
  std::variant<Constant, texture::Pattern> form{};

  // NOLINTBEGIN(google-explicit-constructor): a constant or a pattern can stand wherever one of these does
  Varying() = default;
  Varying(Constant constant) : form(constant) {}
  Varying(texture::Pattern pattern) : form(std::move(pattern)) {}
  Varying(double red, double green, double blue) : form(Color{red, green, blue}) {}
  // NOLINTEND(google-explicit-constructor)

  static Varying grey(double value) { return {value, value, value}; }

  /// Null for a constant.
  [[nodiscard]] const texture::Pattern* pattern() const { return std::get_if<texture::Pattern>(&form); }
  /// Whether it is this constant.
  [[nodiscard]] bool is(const Constant& value) const {
    return pattern() == nullptr && std::get<Constant>(form) == value;
  }
};

template <class T>
inline constexpr bool is_varying = false;
template <class Constant>
inline constexpr bool is_varying<Varying<Constant>> = true;

inline texture::Ramp::Ramp() : colors{Texture::grey(0.9), Texture::grey(0.1)} {}
inline texture::Ramp::Ramp(std::vector<Texture> stops) : colors(std::move(stops)) {}

}  // namespace octaray
