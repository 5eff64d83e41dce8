#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "octaray/lights.h"

namespace octaray {
namespace object {

/// What the numbers of a PLY file's colours mean.
struct PointColors {
  ColorSpace color_space = ColorSpace::automatic;
  std::optional<double> color_range{};

  static void declare(auto& self, auto& key) {
    key("color_space", self.color_space, "Of the file's colours. `auto` is sRGB unless white is 1.");
    key("color_range", self.color_range, "The file's number for white. Left out, it follows from the type.",
        positive);
  }
};

}  // namespace object

/// The numbers of three vertices, anticlockwise from outside.
using Face = std::array<std::uint32_t, 3>;

/// Triangles that have one material and one name. Each list after `faces` has a value for each position, or
/// is empty.
struct Triangles {
  std::vector<Vec3<float>> positions{};
  std::vector<Face> faces{};
  std::vector<Vec3<float>> normals{};  ///< Where there is none, or it is zero, faces are flat.
  std::vector<Vec2<float>> uvs{};      ///< From the top left of an image.
  std::vector<Vec3<float>> colors{};   ///< Linear Rec.709.
  std::string material{};              ///< A name from the scene's `materials`, or empty.
  std::string name{};
};

/// What a file of meshes holds. A program can fill in `meshes` and `instances` itself.
struct Model {
  struct Instance {
    std::size_t mesh = 0;
    /// The three rows of the map from the mesh's space to the model's.
    std::array<double, 12> rows{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    std::string name{};  ///< For those of its parts that have none.
  };
  struct Camera {
    Vector position;
    Vector direction;
    Vector up;
    std::optional<double> fov{};     ///< Vertical, in degrees, if it has perspective.
    std::optional<double> height{};  ///< If it has none.
    std::optional<double> aspect{};
    bool may_move = false;  ///< Whether the file has animations. The rest is how it stands without them.
  };

  std::vector<std::vector<Triangles>> meshes{};
  std::vector<Instance> instances{};

  /// `load_scene` adds those that are used to the scene's own.
  std::map<std::string, Material> materials{};
  std::string material_prefix{};  ///< Of all their names.
  /// Why each of the others could not be read.
  std::map<std::string, std::string> faults{};
  std::optional<Camera> camera{};
  std::vector<Light> lights{};
  std::vector<std::filesystem::path> files{};  ///< That it names.
};

/// As if a file held them: faces with no area are dropped, and missing normals are made. Throws `Error`.
Model model_of(Triangles triangles);

/// What a model is read for.
struct ModelUse {
  std::optional<double> crease_angle{};  ///< If set, the file's normals are replaced.
  object::PointColors colors{};
  std::string part{};  ///< If set, only what has this name is kept.
};

}  // namespace octaray
