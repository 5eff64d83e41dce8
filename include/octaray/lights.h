#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "octaray/materials.h"

namespace octaray {
namespace light {

struct Point {
  static constexpr std::string_view type = "point";
  Vector position{2, 5, 5};
  double radius = 0;

  static void declare(auto& self, auto& key) {
    key("position", self.position, "Position.");
    key("radius", self.radius, "Softens the shadows. The light itself is never seen.", non_negative);
  }
};

struct Spot : Point {
  static constexpr std::string_view type = "spot";
  Vector look_at{};
  double angle = 45;
  double softness = 0.2;

  static void declare(auto& self, auto& key) {
    Point::declare(self, key);
    key("look_at", self.look_at, "A point on the beam's axis.");
    key("angle", self.angle, "Full width of the beam, in degrees.", Range{0.1, 360});
    key("softness", self.softness, "Share of that width over which it fades.", zero_to_one);
    key.require(self.look_at != self.position, "look_at", "must differ from 'position'");
  }
};

/// A lamp that goes with the camera. Its lengths are in distances to the subject, so it suits any zoom.
struct Headlamp {
  static constexpr std::string_view type = "headlamp";
  Vector offset{};
  double radius = 0;
  bool fades = false;

  static void declare(auto& self, auto& key) {
    key("offset", self.offset, "To the camera's right, up and back, in distances to `look_at`.",
        Range{-1e3, 1e3});
    key("radius", self.radius, "In the same unit. It softens the shadows.", Range{0, 1e3});
    key("fades", self.fades, "Whether it falls off with the square of the distance.");
  }
};

struct Directional {
  static constexpr std::string_view type = "directional";
  Vector direction{-1, -2, -1.5};
  double angle = 0;

  static void declare(auto& self, auto& key) {
    key("direction", self.direction, "The way that the light travels.");
    key("angle", self.angle, "Angular diameter in degrees. It softens the shadows.", Range{0, 180});
    key.require(self.direction != Vector{}, "direction", "must not be zero");
  }
};

/// A directional light that is as large as the real sun unless told otherwise.
struct Sun : Directional {
  static constexpr std::string_view type = "sun";
  Sun() { angle = 0.53; }
};

struct Environment {
  static constexpr std::string_view type = "environment";
  std::filesystem::path file{};
  Vector rotate{};
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.
  std::string layer{};

  static void declare(auto& self, auto& key) {
    key("file", self.file, "A latitude-longitude image whose centre is seen along -Z, or an EXR cube map.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("rotate", self.rotate, "Degrees about X, then Y, then Z.");
    key.asset("file", self.file, self.bitmap, ImageUse{self.layer, true});
  }
};

/// A rectangle that shines from one side. Mirrors show it, but the camera does not, and it casts no shadow.
struct Area {
  static constexpr std::string_view type = "area";
  Vector position{2, 5, 5};
  Vector look_at{};
  Vec2<double> size{1, 1};
  double spread = 180;

  static void declare(auto& self, auto& key) {
    key("position", self.position, "Its middle.");
    key("look_at", self.look_at, "The point that it faces.");
    key("size", self.size, "Its width, which stays level, and its height.", positive);
    key("spread", self.spread, "Full width of its beam, in degrees, as a grid on a soft box narrows it.",
        Range{1, 180});
    key.require(self.look_at != self.position, "look_at", "must differ from 'position'");
  }
};

/// Daylight: the sky, the ground below it and the sun.
struct Sky {
  static constexpr std::string_view type = "sky";
  double elevation = 35;
  double azimuth = 130;
  double turbidity = 2.5;
  Color ground{0.2, 0.2, 0.2};
  double angle = Sun().angle;

  static void declare(auto& self, auto& key) {
    key("elevation", self.elevation, "Of the sun, in degrees above the horizon.", Range{-6, 90});
    key("azimuth", self.azimuth, "Of the sun, in degrees from -Z towards +X.");
    key("turbidity", self.turbidity, "1 is pure air, 2 a clear day and 10 a hazy one.", Range{1, 20});
    key("ground", self.ground, "Albedo of the land below the horizon.", zero_to_one);
    key("angle", self.angle, "The sun's diameter in degrees. It softens the shadows.", Range{0.1, 45});
  }
};

}  // namespace light

struct Light {
  std::variant<light::Point, light::Spot, light::Directional, light::Sun, light::Environment, light::Area,
               light::Sky, light::Headlamp>
      form{};
  Color color{1, 1, 1};
  std::optional<double> intensity{};
  std::string light_group{};

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    key("color", self.color, "Colour.", non_negative);
    key("intensity", self.intensity,
        "Radiant intensity of a point or spot, irradiance of a directional light, a sun or a sky's sun above "
        "the air, "
        "radiance of an area, or a factor on an environment or a headlamp. Left out, it makes a white "
        "surface that faces "
        "it at `look_at` white.",
        non_negative);
    key("light_group", self.light_group, "The layer that the `light_groups` pass puts its light in.");
  }
};

}  // namespace octaray
