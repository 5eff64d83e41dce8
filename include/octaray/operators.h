#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/fractals.h"
#include "octaray/freeform.h"
#include "octaray/glsl_shape.h"
#include "octaray/shapes.h"

namespace octaray {
struct Shape;
}

/// The inner nodes of a distance field.
namespace octaray::shape {

/// An operator that changes one shape takes the union of several.
struct Operator {
  std::vector<Shape> of;

  static void declare(auto& self, auto& key) {
    key("of", self.of, "A shape, or a list of shapes.");
    key.require(!self.of.empty(), "of", "must list at least one shape");
  }
};

struct Boolean : Operator {
  double smooth = 0;
  double chamfer = 0;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("smooth", self.smooth, "Width of a rounded join.", non_negative);
    key("chamfer", self.chamfer, "Width of a flat join.", non_negative);
    key.require(self.smooth == 0 || self.chamfer == 0, "chamfer", "cannot be combined with 'smooth'");
  }
};

struct Union : Boolean {
  static constexpr std::string_view type = "union";
};

struct Intersection : Boolean {
  static constexpr std::string_view type = "intersection";
};

struct Difference : Boolean {
  static constexpr std::string_view type = "difference";
};

struct Morph : Operator {
  static constexpr std::string_view type = "morph";
  double amount = 0.5;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("amount", self.amount, "0 is the first shape and 1 the second.", zero_to_one);
    key.require(self.of.size() == 2, "of", "must list exactly two shapes");
  }
};

struct Round : Operator {
  static constexpr std::string_view type = "round";
  double radius = 0.1;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("radius", self.radius, "How far the surface grows outwards.", non_negative);
  }
};

struct Shell : Operator {
  static constexpr std::string_view type = "shell";
  double thickness = 0.05;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("thickness", self.thickness, "Full thickness, centred on the surface.", positive);
  }
};

struct Displace : Operator {
  static constexpr std::string_view type = "displace";
  double amplitude = 0.05;
  double frequency = 4;
  int octaves = 1;
  int seed = 0;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("amplitude", self.amplitude, "The most that noise moves the surface, either way.", non_negative);
    key("frequency", self.frequency, "Bumps per unit length.", positive);
    key("octaves", self.octaves, "Layers, each twice as fine and half as high.", Range{1, 10});
    key("seed", self.seed, "Picks the pattern.");
  }
};

struct Elongate : Operator {
  static constexpr std::string_view type = "elongate";
  PerAxis<double> by{{1, 0, 0}};

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("by", self.by, "Length inserted at the origin along each axis.", non_negative);
  }
};

struct Mirror : Operator {
  static constexpr std::string_view type = "mirror";
  std::string axes = "x";

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("axes", self.axes, "Along each of these, the positive side replaces the negative one.");
    key.require(!self.axes.empty() && self.axes.find_first_not_of("xyz") == std::string::npos, "axes",
                "must be letters from x, y and z, such as xz");
  }
};

struct Repeat : Operator {
  static constexpr std::string_view type = "repeat";
  PerAxis<double> spacing{{2, 0, 2}};
  std::optional<PerAxis<int>> count{};

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("spacing", self.spacing, "Distance between copies along each axis; 0 for no copies.", non_negative);
    key("count", self.count, "Copies along each axis, centred on the origin. Endless if 0 or left out.",
        Range{0, 1e6});
  }
};

struct PolarRepeat : Operator {
  static constexpr std::string_view type = "polar_repeat";
  int count = 6;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("count", self.count, "Copies evenly spaced about Y.", Range{1, 10000});
  }
};

struct Twist : Operator {
  static constexpr std::string_view type = "twist";
  double rate = 90;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("rate", self.rate, "Degrees about Y for each unit of Y.");
  }
};

struct Bend : Operator {
  static constexpr std::string_view type = "bend";
  double rate = 30;

  static void declare(auto& self, auto& key) {
    Operator::declare(self, key);
    key("rate", self.rate, "Degrees about Z for each unit of X. The ends curve down.");
  }
};

struct Use {
  static constexpr std::string_view type = "use";
  std::string shape{};

  static void declare(auto& self, auto& key) {
    key("shape", self.shape, "A name from the scene's `shapes`.");
    key.refers_to_shape("shape", self.shape);
  }
};

using Form = std::variant<Sphere, Plane, Ellipsoid, Box, BoxFrame, Torus, CappedTorus, Link, Capsule,
                          RoundCone, Cylinder, Cone, Prism, Octahedron, Pyramid, Gyroid, Extrude, Revolve,
                          Mandelbulb, Mandelbox, Menger, Julia, Kifs, Hybrid, Glsl, Union, Intersection,
                          Difference, Morph, Round, Shell, Displace, Elongate, Mirror, Repeat, PolarRepeat,
                          Twist, Bend, Use, Mesh, Grid, Text, Tube, Heightmap>;

}  // namespace octaray::shape

namespace octaray {

/// A node of a distance field.
struct Shape {
  shape::Form form{};
  Placement placement{};
  std::string material{};
  std::string name{};
  Location location{};
  /// Whether its placement is keyframed. A pattern that it inherits then moves with it.
  bool moves = false;

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    Placement::declare(self.placement, key);
    key("material", self.material, "A name from `materials`. Left out, it is that of the node above.");
    key("name", self.name, "Gives this part a Cryptomatte of its own.");
    key.refers_to_material("material", self.material);
    key.locate(self.location);
    Placement::note_keyframes(self.moves, key);
  }
};

}  // namespace octaray
