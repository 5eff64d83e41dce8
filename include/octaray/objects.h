#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/operators.h"

namespace octaray {
struct Object;
}

/// What a scene holds. `Sdf` is marched, `Mesh` is triangles, `Group`, `Copies` and `Scatter` hold others,
/// and the rest are intersected analytically.
namespace octaray::object {

using shape::Ellipsoid;
using shape::Plane;
using shape::Sphere;

struct Box {
  static constexpr std::string_view type = "box";
  PerAxis<double> size{{1, 1, 1}};

  static void declare(auto& self, auto& key) { key("size", self.size, "Full size.", positive); }
};

struct Cylinder : shape::Column {
  static constexpr std::string_view type = "cylinder";
  bool capped = true;

  static void declare(auto& self, auto& key) {
    Column::declare(self, key);
    key("capped", self.capped, "Whether the ends are closed.");
  }
};

struct Cone : Cylinder {
  static constexpr std::string_view type = "cone";
  double top_radius = 0;

  static void declare(auto& self, auto& key) {
    Cylinder::declare(self, key);
    key("top_radius", self.top_radius, "Radius at the top; `radius` is that of the base.", non_negative);
  }
};

/// A bowl: the vertex is at the bottom and the rim, of `radius`, at the top.
struct Paraboloid : Cylinder {
  static constexpr std::string_view type = "paraboloid";
};

struct Hyperboloid : Cylinder {
  static constexpr std::string_view type = "hyperboloid";
  double waist_radius = 0.25;

  static void declare(auto& self, auto& key) {
    Cylinder::declare(self, key);
    key("waist_radius", self.waist_radius, "Radius at mid height; `radius` is that of the ends.", positive);
    key.require(self.waist_radius <= self.radius, "waist_radius", "must be at most 'radius'");
  }
};

struct Quadric {
  static constexpr std::string_view type = "quadric";
  std::array<double, 10> coefficients{1, 1, 1, 0, 0, 0, 0, 0, 0, -1};
  Vector min{-1, -1, -1};
  Vector max{1, 1, 1};
  bool capped = false;

  static void declare(auto& self, auto& key) {
    key("coefficients", self.coefficients, "Of xx, yy, zz, xy, xz, yz, x, y, z and 1. Inside is negative.");
    key("min", self.min, "Lowest corner of the clipping box.");
    key("max", self.max, "Highest corner of the clipping box.");
    key("capped", self.capped, "Whether the box's faces close the inside.");
    key.require(self.coefficients != std::array<double, 10>{}, "coefficients", "must not all be zero");
    key.require(self.min.x < self.max.x && self.min.y < self.max.y && self.min.z < self.max.z, "max",
                "must be above 'min' on every axis");
  }
};

struct Disk {
  static constexpr std::string_view type = "disk";
  double radius = 1;
  Vector normal{0, 1, 0};

  static void declare(auto& self, auto& key) {
    key("radius", self.radius, "Radius.", positive);
    key("normal", self.normal, "The way that the front faces.");
    key.require(self.normal != Vector{}, "normal", "must not be zero");
  }
};

struct Rectangle {
  static constexpr std::string_view type = "rectangle";
  Vec2<double> size{1, 1};
  Vector normal{0, 1, 0};

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Width and height. The width runs level.", positive);
    key("normal", self.normal, "The way that the front faces.");
    key.require(self.normal != Vector{}, "normal", "must not be zero");
  }
};

struct Particles {
  std::vector<Vec3<float>> centers;
  std::vector<float> radii;         ///< One for each centre, or none.
  std::vector<Vec3<float>> colors;  ///< Linear Rec.709; one for each centre, or none.
  /// What rounding to floats took from each centre, or none. It matters at the coordinates of a survey.
  std::vector<Vec3<float>> remainders{};
  /// For copies; one for each centre, or none. A rotation is a quaternion: x, y, z, w.
  std::vector<Vec3<float>> scales{};
  std::vector<std::array<float, 4>> rotations{};
  std::vector<Vec3<float>> velocities{};  ///< In units a second; one for each centre, or none.

  /// Whether each list is empty or as long as `centers`.
  [[nodiscard]] bool lists_agree() const {
    const auto fits = [this](const auto& list) { return list.empty() || list.size() == centers.size(); };
    return fits(colors) && fits(scales) && fits(rotations) && fits(velocities);
  }

  [[nodiscard]] Vector center(std::size_t index) const {
    const auto [x, y, z] = centers[index];
    const auto [dx, dy, dz] = index < remainders.size() ? remainders[index] : Vec3<float>{};
    return {double{x} + dx, double{y} + dy, double{z} + dz};
  }
};

/// What a file of points is read for.
struct PointUse {
  PointColors colors{};
  bool places_copies = false;  ///< Then it gives scales and rotations, in place of radii.
};

struct Spheres {
  static constexpr std::string_view type = "spheres";
  std::filesystem::path file{};
  std::optional<double> radius{};
  std::shared_ptr<const Particles> particles{};  ///< `load_scene` reads them from `file`.
  PointColors colors{};

  static void declare(auto& self, auto& key) {
    key("file", self.file, "A PLY file whose vertices are the centres.");
    key("radius", self.radius, "One radius for all, in place of the file's.", positive);
    PointColors::declare(self.colors, key);
    key.asset("file", self.file, self.particles, PointUse{self.colors});
    key.require(
        !self.particles || self.radius || self.particles->radii.size() == self.particles->centers.size(),
        "file", "has no 'radius' or 'pscale' property: give this object a 'radius'");
    key.require(!self.particles || self.particles->lists_agree(), "file",
                "needs one colour and velocity for each particle, or none");
  }
};

/// The air around a field glows, by its distance from the surface.
struct Halo {
  Color color{1, 1, 1};
  double intensity = 0.1;
  double radius = 0.05;
  std::string light_group{};

  static void declare(auto& self, auto& key) {
    key("color", self.color, "Colour.", non_negative);
    key("intensity", self.intensity,
        "The radiance that a ray gathers on its way to meet the surface head on.", non_negative);
    key("radius", self.radius, "With each such distance from the surface, it fades to 37%.", positive);
    key("light_group", self.light_group, "The layer that the `light_groups` pass puts its light in.");
  }
};

struct Sdf {
  static constexpr std::string_view type = "sdf";
  Shape shape{};
  std::optional<Halo> halo{};

  static void declare(auto& self, auto& key) {
    key("shape", self.shape, "The root of the distance field.");
    key("halo", self.halo, "A glow in the air around it.");
    key.expects("shape");
  }
};

struct Mesh {
  static constexpr std::string_view type = "mesh";
  std::filesystem::path file{};
  std::shared_ptr<const Model> model{};  ///< `load_scene` reads it from `file`.
  std::optional<double> crease_angle{};
  PointColors colors{};
  std::string part{};

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An OBJ, PLY, STL, glTF or GLB file.");
    key("part", self.part, "The name of an object in the file. Left out, all of them.");
    key("crease_angle", self.crease_angle,
        "In place of the file's normals, faces that meet at fewer degrees than this are shaded as one smooth "
        "surface.",
        Range{0, 180});
    PointColors::declare(self.colors, key);
    key.asset("file", self.file, self.model, ModelUse{self.crease_angle, self.colors, self.part});
  }
};

struct Group {
  static constexpr std::string_view type = "group";
  std::vector<Object> of;

  static void declare(auto& self, auto& key) {
    key("of", self.of,
        "They take the group's `material` and `name` if they have none, and its `camera` if theirs is "
        "`visible`.");
    key.require(!self.of.empty(), "of", "must list at least one object");
  }
};

struct Copies : Group {
  static constexpr std::string_view type = "copies";
  std::filesystem::path file{};
  std::shared_ptr<const Particles> points{};  ///< `load_scene` reads them from `file`.
  PointColors colors{};

  static void declare(auto& self, auto& key) {
    Group::declare(self, key);
    key("file", self.file,
        "A PLY file, with a copy at each vertex. It may give scales, rotations and colours.");
    PointColors::declare(self.colors, key);
    key.asset("file", self.file, self.points, PointUse{self.colors, true});
    key.require(!self.points || self.points->lists_agree(), "file",
                "needs one colour, scale, rotation and velocity for each point, or none");
  }
};

/// Copies on the surface of another object. Its own placement applies to each of them.
struct Scatter : Group {
  static constexpr std::string_view type = "scatter";
  std::string on{};
  int count = 100;
  int seed = 0;
  double align = 1;
  Vec2<double> scales{1, 1};
  Vec2<double> turns{0, 360};
  std::vector<Color> colors{};
  Vec2<double> slopes{0, 180};
  std::optional<Vec2<double>> heights{};
  std::vector<Vector> bounds{};

  static void declare(auto& self, auto& key) {
    Group::declare(self, key);
    key("on", self.on, "The `name` of an object or a group.");
    key("count", self.count, "Of copies.", Range{0, 1e7});
    key("seed", self.seed, "Picks the places.");
    key("align", self.align, "With 1 a copy's Y follows the normal, and with 0 it stays upright.",
        zero_to_one);
    key("scales", self.scales, "The least and the greatest scale.", positive);
    key("turns", self.turns, "The least and the greatest turn about its Y, in degrees.");
    key("colors", self.colors, "Each copy is tinted by a colour from along this ramp.", non_negative);
    key("slopes", self.slopes, "The least and the greatest slope to stand on, in degrees from level.",
        Range{0, 180});
    key("heights", self.heights, "The least and the greatest Y in the scene to stand at.");
    key("bounds", self.bounds,
        "Opposite corners of a box in the scene to keep to. An endless surface needs them.");
    key.expects("on");
    key.require(self.slopes.x < self.slopes.y, "slopes", "must rise");
    key.require(!self.heights || self.heights->x < self.heights->y, "heights", "must rise");
    key.require(self.bounds.empty() || self.bounds.size() == 2, "bounds", "must list two corners");
  }
};

using Form = std::variant<Sphere, Plane, Ellipsoid, Box, Cylinder, Cone, Paraboloid, Hyperboloid, Quadric,
                          Disk, Rectangle, Spheres, Sdf, Group, Copies, Mesh, Scatter>;

}  // namespace octaray::object

namespace octaray {

/// What the camera makes of an object. Light treats them all alike.
enum class Visibility { visible, hidden, holdout, shadow_catcher };
constexpr auto names_of(Visibility /*unused*/) {
  return std::array{"visible", "hidden", "holdout", "shadow_catcher"};
}

struct Object {
  object::Form form{};
  Placement placement{};
  std::string material{};
  std::string name{};
  Visibility camera = Visibility::visible;
  Location location{};
  bool moves = false;  ///< Whether its placement is keyframed.

  static void declare(auto& self, auto& key) {
    key.form(self.form);
    Placement::declare(self.placement, key);
    key("material", self.material,
        "A name from `materials`. Left out, it is that of the group around it, or a light grey.");
    key("name", self.name, "Its name in a Cryptomatte, and for `--set`.");
    key("camera", self.camera, "What the camera makes of it.");
    key.refers_to_material("material", self.material);
    key.locate(self.location);
    Placement::note_keyframes(self.moves, key);
    const auto [x, y, z] = static_cast<Vector>(self.placement.scale);
    key.require(!std::holds_alternative<object::Spheres>(self.form) || (x * x == y * y && y * y == z * z),
                "scale", "must be the same on every axis for 'spheres'");
  }
};

}  // namespace octaray
