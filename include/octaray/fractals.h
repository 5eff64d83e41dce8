#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/values.h"

/// The fractals among the leaves of a distance field.
namespace octaray {

enum class Symmetry { tetrahedron, octahedron, icosahedron, sponge };
constexpr auto names_of(Symmetry /*unused*/) {
  return std::array{"tetrahedron", "octahedron", "icosahedron", "sponge"};
}

/// What one iteration does to a point. Each is a shape when it is repeated alone, and a hybrid takes turns
/// with several.
namespace formula {

struct Mandelbulb {
  static constexpr std::string_view type = "mandelbulb";
  double power = 8;

  static void declare(auto& self, auto& key) {
    key("power", self.power, "Exponent. Whole numbers are fastest.", Range{2, 16});
  }
};

struct Mandelbox {
  static constexpr std::string_view type = "mandelbox";
  double factor = -1.5;
  double min_radius = 0.5;
  double max_radius = 1;
  double fold_limit = 1;

  static void declare(auto& self, auto& key) {
    key("factor", self.factor, "Scale of each iteration.", Range{-4, 4});
    key("min_radius", self.min_radius, "Inner radius of the sphere fold.", Range{0.1, 1});
    key("max_radius", self.max_radius, "Outer radius of the sphere fold.", Range{0.1, 4});
    key("fold_limit", self.fold_limit, "Half the side of the box at whose faces space is folded.",
        Range{0.1, 4});
    key.require(self.factor <= -1.1 || self.factor >= 1.1, "factor", "must not lie between -1.1 and 1.1");
    key.require(self.max_radius >= self.min_radius, "max_radius", "must be at least 'min_radius'");
  }
};

/// A kaleidoscopic iterated function system.
struct Kifs {
  static constexpr std::string_view type = "kifs";
  Symmetry symmetry = Symmetry::tetrahedron;
  std::optional<double> factor{};
  std::optional<Vector> corner{};
  Vector turn{};

  static void declare(auto& self, auto& key) {
    key("symmetry", self.symmetry, "The mirrors that fold space.");
    key("factor", self.factor,
        "Scale of each iteration. Left out, neighbouring copies just touch: 2, or 2.618 for an "
        "`icosahedron` and 3 for a `sponge`.",
        Range{1.1, 4});
    key("corner", self.corner, "The point that space is scaled about. Left out, a corner of the solid.",
        Range{-4, 4});
    key("turn", self.turn, "Degrees about X, then Y, then Z, between the mirrors and the scale.");
    key.require(self.corner != Vector{}, "corner", "must not be zero");
  }
};

}  // namespace formula

struct Formula {
  std::variant<formula::Mandelbulb, formula::Mandelbox, formula::Kifs> form{};
  int count = 1;

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    key("count", self.count, "Iterations in a row, before the next formula has its turn.", Range{1, 1000});
  }
};

namespace shape {

/// The keys that fractals share.
struct FractalKeys {
  static void iterations(auto& self, auto& key) {
    key("iterations", self.iterations, "More give finer detail.", Range{1, 1000});
  }
  static void julia(auto& self, auto& key) {
    key("julia", self.julia, "Gives a Julia set: each iteration adds this in place of the starting point.",
        Range{-8, 8});
  }
};

struct Mandelbulb {
  static constexpr std::string_view type = "mandelbulb";
  double power = 8;
  int iterations = 8;
  std::optional<Vector> julia{};

  static void declare(auto& self, auto& key) {
    formula::Mandelbulb::declare(self, key);
    FractalKeys::iterations(self, key);
    FractalKeys::julia(self, key);
  }
};

struct Mandelbox {
  static constexpr std::string_view type = "mandelbox";
  double factor = -1.5;
  double min_radius = 0.5;
  int iterations = 14;
  double max_radius = 1;
  double fold_limit = 1;
  std::optional<Vector> julia{};

  static void declare(auto& self, auto& key) {
    formula::Mandelbox::declare(self, key);
    FractalKeys::iterations(self, key);
    FractalKeys::julia(self, key);
  }
};

struct Menger {
  static constexpr std::string_view type = "menger";
  double size = 2;
  int iterations = 4;

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Side of the cube.", positive);
    key("iterations", self.iterations, "Levels of holes.", Range{1, 33});
  }
};

struct Julia {
  static constexpr std::string_view type = "julia";
  double real = -0.2;
  Vector imaginary{0.6, 0.2, 0.2};
  int iterations = 10;

  static void declare(auto& self, auto& key) {
    key("real", self.real, "Real part of the quaternion c in z*z + c.", Range{-2, 2});
    key("imaginary", self.imaginary, "Its i, j and k parts.", Range{-2, 2});
    FractalKeys::iterations(self, key);
  }
};

struct Kifs : formula::Kifs {
  int iterations = 10;

  static void declare(auto& self, auto& key) {
    formula::Kifs::declare(self, key);
    FractalKeys::iterations(self, key);
  }
};

struct Hybrid {
  static constexpr std::string_view type = "hybrid";
  std::vector<Formula> formulas{};
  int iterations = 14;
  std::optional<Vector> julia{};

  static void declare(auto& self, auto& key) {
    key("formulas", self.formulas, "They take turns, and after the last comes the first again.");
    FractalKeys::iterations(self, key);
    FractalKeys::julia(self, key);
    key.require(!self.formulas.empty() && self.formulas.size() <= 16, "formulas",
                "must list 1 to 16 formulas");
  }
};

}  // namespace shape
}  // namespace octaray
