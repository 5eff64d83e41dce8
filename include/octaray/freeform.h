#pragma once

#include "octaray/drawing.h"
#include "octaray/model.h"

namespace octaray {
/// Signed distances in a grid from a .vdb file.
class LevelSet;
}  // namespace octaray

/// The leaves of a distance field whose form comes from data, and not from a formula.
namespace octaray::shape {

struct Mesh {
  static constexpr std::string_view type = "mesh";
  std::filesystem::path file{};
  std::string part{};
  std::optional<double> cell{};
  std::shared_ptr<const Model> model{};  ///< `load_scene` reads it from `file`.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An OBJ, PLY, STL, glTF or GLB file. Holes in it are closed.");
    key("part", self.part, "The name of an object in the file. Left out, all of them.");
    key("cell", self.cell,
        "The finest detail to keep, in the file's units. Left out, a 1,024th of its size, or more if it has "
        "such detail all over.",
        positive);
    key.asset("file", self.file, self.model, ModelUse{.crease_angle = 0, .part = self.part});
  }
};

struct Grid {
  static constexpr std::string_view type = "grid";
  std::filesystem::path file{};
  std::string grid{};
  std::shared_ptr<const LevelSet> level_set{};  ///< `load_scene` reads it from `file`.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "A .vdb file.");
    key("grid", self.grid, "The name of a level set in it. Left out, the only one.");
    key.asset("file", self.file, self.level_set, texture::GridUse{self.grid});
  }
};

/// It is read from +Z.
struct Text : Lettering {
  static constexpr std::string_view type = "text";
  std::filesystem::path file{};
  double size = 1;
  double depth = 0.2;
  double rounding = 0;
  std::shared_ptr<const Drawing> drawing{};  ///< `load_scene` makes it.

  static void declare(auto& self, auto& key) {
    Lettering::declare(self, key);
    key("file", self.file, "A font file, in place of `font`.");
    key("size", self.size, "The font's em. Capitals are about 0.7 of it.", positive);
    key("depth", self.depth, "Full depth, along Z.", positive);
    key("rounding", self.rounding,
        "Radius of the rims. Strokes that are less than twice as wide come out flatter.", non_negative);
    key.asset("text", self.file, self.drawing, static_cast<const Lettering&>(self));
    key.require(2 * self.rounding <= self.depth, "rounding", "must be at most half of the depth");
  }
};

struct Tube {
  static constexpr std::string_view type = "tube";
  std::vector<Vector> points{};
  double radius = 0.1;
  std::vector<double> radii{};
  bool closed = false;

  static void declare(auto& self, auto& key) {
    key("points", self.points, "A smooth curve goes through them. One that is given twice is a corner.");
    key("radius", self.radius, "Radius.", positive);
    key("radii", self.radii, "In place of `radius`, one for each point.", non_negative);
    key("closed", self.closed, "Whether it goes on from the last point to the first.");
    key.require(self.points.size() >= 2 && self.points.size() <= 100000, "points",
                "must list 2 to 100000 points");
    key.require(self.radii.empty() || self.radii.size() == self.points.size(), "radii",
                "must be as many as 'points'");
  }
};

/// A slab whose top rises from Y = 0. The top of its image is towards -Z.
struct Heightmap {
  static constexpr std::string_view type = "heightmap";
  std::filesystem::path file{};
  std::string layer{};
  std::optional<Vec2<double>> size{};
  double height = 0.5;
  double base = 0.05;
  double frequency = 3;
  int octaves = 6;
  bool ridged = false;
  int seed = 0;
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An image, whose values are used as they are stored. Left out, noise.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("size", self.size, "Along X and Z. Left out, 2 wide, in the image's proportions.", positive);
    key("height", self.height, "The Y of a value of 1. That of 0 is 0.", positive);
    key("base", self.base, "How far the slab reaches below the lowest value, or below 0.", positive);
    key("frequency", self.frequency, "Of noise: hills along the longer side.", Range{0.01, 1000});
    key("octaves", self.octaves, "Of noise: layers, each twice as fine and half as high.", Range{1, 10});
    key("ridged", self.ridged, "Of noise: whether it has sharp crests.");
    key("seed", self.seed, "Picks the noise.");
    if (!self.file.empty() || self.bitmap) key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
  }
};

}  // namespace octaray::shape
