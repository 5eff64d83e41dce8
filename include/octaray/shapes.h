#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/drawing.h"

/// The leaves of a distance field. Shapes with an axis stand along Y, centred on the origin.
namespace octaray::shape {

struct Sphere {
  static constexpr std::string_view type = "sphere";
  double radius = 1;

  static void declare(auto& self, auto& key) { key("radius", self.radius, "Radius.", positive); }
};

struct Plane {
  static constexpr std::string_view type = "plane";
  Vector point{};
  Vector normal{0, 1, 0};

  static void declare(auto& self, auto& key) {
    key("point", self.point, "Any point on the plane.");
    key("normal", self.normal, "Points away from the solid side.");
    key.require(self.normal != Vector{}, "normal", "must not be zero");
  }
};

struct Ellipsoid {
  static constexpr std::string_view type = "ellipsoid";
  PerAxis<double> radii{{1, 0.5, 0.5}};

  static void declare(auto& self, auto& key) {
    key("radii", self.radii, "Radius along each axis.", positive);
  }
};

constexpr bool fits_twice(double length, const Vector& size) {
  return 2 * length <= size.x && 2 * length <= size.y && 2 * length <= size.z;
}

struct Box {
  static constexpr std::string_view type = "box";
  PerAxis<double> size{{1, 1, 1}};
  double rounding = 0;

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Full outer size, rounding included.", positive);
    key("rounding", self.rounding, "Radius of the edges.", non_negative);
    key.require(fits_twice(self.rounding, self.size), "rounding",
                "must be at most half of the smallest size");
  }
};

struct BoxFrame {
  static constexpr std::string_view type = "box_frame";
  PerAxis<double> size{{1, 1, 1}};
  double thickness = 0.1;

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Full outer size.", positive);
    key("thickness", self.thickness, "Width of the twelve bars.", positive);
    key.require(fits_twice(self.thickness, self.size), "thickness",
                "must be at most half of the smallest size");
  }
};

struct Torus {
  static constexpr std::string_view type = "torus";
  double major_radius = 1;
  double minor_radius = 0.25;

  static void declare(auto& self, auto& key) {
    key("major_radius", self.major_radius, "Radius of the ring, which lies in the XZ plane.", positive);
    key("minor_radius", self.minor_radius, "Radius of the tube.", positive);
  }
};

struct CappedTorus : Torus {
  static constexpr std::string_view type = "capped_torus";
  double angle = 240;

  static void declare(auto& self, auto& key) {
    Torus::declare(self, key);
    key("angle", self.angle, "Degrees of arc, centred on +Z.", Range{0, 360});
  }
};

struct Link : Torus {
  static constexpr std::string_view type = "link";
  double length = 1;

  static void declare(auto& self, auto& key) {
    Torus::declare(self, key);
    key("length", self.length, "Length of the straight sides, along X.", non_negative);
  }
};

struct Segment {
  Vector from{0, -0.5, 0};
  Vector to{0, 0.5, 0};

  static void declare(auto& self, auto& key) {
    key("from", self.from, "Centre of one end.");
    key("to", self.to, "Centre of the other end.");
  }
};

struct Capsule : Segment {
  static constexpr std::string_view type = "capsule";
  double radius = 0.25;

  static void declare(auto& self, auto& key) {
    Segment::declare(self, key);
    key("radius", self.radius, "Radius.", positive);
  }
};

struct RoundCone : Segment {
  static constexpr std::string_view type = "round_cone";
  double from_radius = 0.5;
  double to_radius = 0.2;

  static void declare(auto& self, auto& key) {
    Segment::declare(self, key);
    key("from_radius", self.from_radius, "Radius at `from`.", positive);
    key("to_radius", self.to_radius, "Radius at `to`.", non_negative);
  }
};

struct Column {
  double radius = 0.5;
  double height = 1;

  static void declare(auto& self, auto& key) {
    key("radius", self.radius, "Radius.", positive);
    key("height", self.height, "Full height, along Y.", positive);
  }
};

struct Cylinder : Column {
  static constexpr std::string_view type = "cylinder";
  double rounding = 0;

  static void declare(auto& self, auto& key) {
    Column::declare(self, key);
    key("rounding", self.rounding, "Radius of the rims.", non_negative);
    key.require(self.rounding <= self.radius && 2 * self.rounding <= self.height, "rounding",
                "must be at most the radius and half of the height");
  }
};

struct Cone : Column {
  static constexpr std::string_view type = "cone";
  double top_radius = 0;

  static void declare(auto& self, auto& key) {
    Column::declare(self, key);
    key("top_radius", self.top_radius, "Radius at the top; `radius` is that of the base.", non_negative);
  }
};

struct Prism : Column {
  static constexpr std::string_view type = "prism";
  int sides = 6;

  static void declare(auto& self, auto& key) {
    Column::declare(self, key);
    key("sides", self.sides, "Number of sides. The corners are at `radius`, one of them on +X.",
        Range{3, 256});
  }
};

struct Octahedron {
  static constexpr std::string_view type = "octahedron";
  double radius = 1;

  static void declare(auto& self, auto& key) { key("radius", self.radius, "Centre to corner.", positive); }
};

struct Pyramid {
  static constexpr std::string_view type = "pyramid";
  double base = 1;
  double height = 1;

  static void declare(auto& self, auto& key) {
    key("base", self.base, "Side of the square base.", positive);
    key("height", self.height, "Full height, along Y.", positive);
  }
};

struct Gyroid {
  static constexpr std::string_view type = "gyroid";
  double period = 1;
  double thickness = 0.05;

  static void declare(auto& self, auto& key) {
    key("period", self.period, "Size of one cell of the endless sheet.", positive);
    key("thickness", self.thickness, "Mean thickness of the sheet.", positive);
  }
};

struct Circle {
  static constexpr std::string_view type = "circle";
  double radius = 0.5;

  static void declare(auto& self, auto& key) { key("radius", self.radius, "Radius.", positive); }
};

struct Rectangle {
  static constexpr std::string_view type = "rectangle";
  Vec2<double> size{1, 1};
  double rounding = 0;

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Full outer size, rounding included.", positive);
    key("rounding", self.rounding, "Radius of the corners.", non_negative);
    key.require(fits_twice(self.rounding, {self.size.x, self.size.y, self.size.y}), "rounding",
                "must be at most half of the smallest size");
  }
};

struct Polygon {
  static constexpr std::string_view type = "polygon";
  std::vector<Vec2<double>> points{};

  static void declare(auto& self, auto& key) {
    key("points", self.points, "The corners, in either direction.");
    key.require(self.points.size() >= 3 && self.points.size() <= 10000, "points",
                "must list 3 to 10000 corners");
  }
};

struct Svg {
  static constexpr std::string_view type = "svg";
  std::filesystem::path file{};
  double width = 1;
  std::shared_ptr<const Drawing> drawing{};  ///< `load_scene` reads it from `file`, centred and 1 wide.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An SVG file. All that it paints is solid, except white beside other colours.");
    key("width", self.width, "Of what is painted.", positive);
    key.asset("file", self.file, self.drawing);
  }
};

/// A flat shape in the XY plane.
struct Profile {
  std::variant<Circle, Rectangle, Polygon, Svg> form{};
  Vec2<double> center{};

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    key("center", self.center, "Offset in the plane.");
  }
};

struct Extrude {
  static constexpr std::string_view type = "extrude";
  Profile profile{};
  double depth = 1;
  double rounding = 0;

  static void declare(auto& self, auto& key) {
    key("profile", self.profile, "A flat shape in the XY plane.");
    key("depth", self.depth, "Full depth, along Z.", positive);
    key("rounding", self.rounding,
        "Radius of the rims. Parts of the profile that are less than twice as wide come out flatter.",
        non_negative);
    key.require(2 * self.rounding <= self.depth, "rounding", "must be at most half of the depth");
  }
};

struct Revolve {
  static constexpr std::string_view type = "revolve";
  Profile profile{};

  static void declare(auto& self, auto& key) {
    key("profile", self.profile, "A flat shape, whose part with positive X is turned about Y.");
  }
};

}  // namespace octaray::shape
