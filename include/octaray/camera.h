#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "octaray/values.h"

namespace octaray {

enum class Projection { perspective, orthographic, equirectangular };
constexpr auto names_of(Projection /*unused*/) {
  return std::array{"perspective", "orthographic", "equirectangular"};
}

enum class SensorFit { horizontal, vertical, automatic };
constexpr auto names_of(SensorFit /*unused*/) { return std::array{"horizontal", "vertical", "auto"}; }

enum class UpAxis { y, z };
constexpr auto names_of(UpAxis /*unused*/) { return std::array{"y", "z"}; }

/// The axis that is named first is turned about first.
enum class RotationOrder { xyz, xzy, yxz, yzx, zxy, zyx };
constexpr auto names_of(RotationOrder /*unused*/) {
  return std::array{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
}

/// A camera from a file, with its animation.
struct CameraTrack;

/// How such a file is read.
struct CameraFileUse {
  std::string name{};
  std::optional<RotationOrder> rotation_order{};
};

struct Camera {
  static constexpr double usual_fov = 45;

  Projection type = Projection::perspective;
  std::optional<Vector> position{};
  std::optional<Vector> look_at{};
  std::optional<Vector> up{};
  double fov = usual_fov;
  std::optional<double> height{};
  double aperture = 0;
  std::optional<double> focus_distance{};
  double turntable = 0;
  bool section = false;
  std::optional<Vector> facing{};
  double shutter = 0;

  std::optional<double> focal_length{};
  double sensor = 36;
  std::optional<double> sensor_height{};
  SensorFit sensor_fit = SensorFit::horizontal;
  Vec2<double> shift{};
  std::optional<double> f_stop{};
  int blades = 0;
  double blade_rotation = 0;

  std::optional<std::array<double, 16>> matrix{};
  std::filesystem::path file{};
  std::string name{};
  UpAxis up_axis = UpAxis::y;
  std::optional<RotationOrder> rotation_order{};
  double frame_offset = 0;
  std::optional<double> fps{};
  std::shared_ptr<const CameraTrack> track{};  ///< `load_scene` reads it from `file`.
  bool states_fov = false;                     ///< Tells a `fov` of 45 from one that was left out.

  /// From `position` towards `look_at`, or the default for whichever is left out.
  [[nodiscard]] Vector direction() const;
  /// `up` or its default, or nothing if the camera looks along the one that it was given.
  [[nodiscard]] std::optional<Vector> upward() const;
  [[nodiscard]] bool has_fov() const { return states_fov || fov != usual_fov; }
  [[nodiscard]] bool has_file() const { return track || !file.empty(); }
  /// Whether a matrix or a file says where it stands and how it is turned.
  [[nodiscard]] bool has_pose() const { return matrix || has_file(); }

  static void declare(auto& self, auto& key) {
    key("type", self.type, "Projection.");
    declare_aim(self, key);
    declare_lens(self, key);
    declare_pose(self, key);
  }

 private:
  /// These two hold if there is no matrix.
  [[nodiscard]] bool matrix_is_affine() const;
  [[nodiscard]] bool matrix_is_right_handed() const;

  static void declare_aim(auto& self, auto& key) {
    key("position", self.position,
        "Left out, the camera stands back until every object that ends is in view.");
    key("look_at", self.look_at, "Left out, the origin or, with no `position`, the middle of the objects.");
    key("facing", self.facing,
        "The way that it looks if it has no `position`. Left out, along -Z and a little down.");
    key.require(self.facing != Vector{}, "facing", "must not be zero");
    key.require(!self.facing || !self.position, "facing", "cannot go with a 'position'; use 'look_at'");
    key("up", self.up, "Which way is up in the picture. Left out, +Y, or -Z when looking along Y.");
    key("turntable", self.turntable, "Frames for one turn about `look_at`, anticlockwise from above.");
    key.require(self.direction() != Vector{}, "look_at", "must differ from 'position'");
    key.require(self.upward().has_value(), "up", "must not be zero or parallel to the direction of view");
  }

  static void declare_lens(auto& self, auto& key) {
    constexpr Range millimetres{1e-3, 1e6};
    key("fov", self.fov,
        "Vertical field of view, in degrees. A focal length `f`, in half heights of the picture, is `2 "
        "atan(1 / f)`.",
        Range{1e-3, 179});
    key.note_stated(self.states_fov, "fov");
    key("focal_length", self.focal_length, "In millimetres.", millimetres);
    key("sensor", self.sensor, "Its width, in millimetres.", millimetres);
    key("sensor_height", self.sensor_height,
        "In millimetres. If it is given, the field of view in a `file` spans it, and not the picture. Left "
        "out, a `vertical` fit takes 24.",
        millimetres);
    key("sensor_fit", self.sensor_fit,
        "`sensor` spans the picture's width, or with `auto` its longer side. With `vertical`, "
        "`sensor_height` spans its height.");
    key("shift", self.shift, "Moves the view right and up, in widths of the picture.", Range{-100, 100});
    key("height", self.height, "Of an orthographic view. Left out, it is what `fov` spans at `look_at`.",
        fine_length);
    key("section", self.section,
        "Whether an orthographic view starts in the plane of `position` even if that cuts through objects.");
    key("aperture", self.aperture, "Diameter of the lens, for depth of field.", non_negative);
    key("f_stop", self.f_stop, "The focal length over that diameter, with the scene in metres.",
        Range{1e-3, 1e6});
    key("focus_distance", self.focus_distance,
        "Left out, `look_at` is in focus or, with a `matrix` or a `file`, the middle of the objects.",
        fine_length);
    key("blades", self.blades, "Sides of the lens's opening. With 0 it is round.", Range{0, 100});
    key("blade_rotation", self.blade_rotation, "Degrees anticlockwise. At 0, a corner points up.");
    key("shutter", self.shutter,
        "How many frames it is open for, centred on the frame. 0.5 is usual in film.", Range{0, 100});

    key.require(!self.focal_length || !self.has_fov(), "focal_length", "cannot go with 'fov'");
    key.require(!self.focal_length || !self.height || self.type != Projection::orthographic, "focal_length",
                "cannot go with the 'height' of an orthographic view");
    key.require(!self.f_stop || self.aperture == 0, "f_stop", "cannot go with 'aperture'");
    key.require(self.blades != 1 && self.blades != 2, "blades", "must not be 1 or 2");
    const bool has_lens = self.type != Projection::equirectangular;
    key.require(has_lens || self.aperture == 0, "aperture", "must be 0 for an equirectangular camera");
    constexpr const char* needs_lens = "has no meaning for an equirectangular camera";
    key.require(has_lens || !self.focal_length, "focal_length", needs_lens);
    key.require(has_lens || !self.f_stop, "f_stop", needs_lens);
    key.require(has_lens || self.shift == Vec2<double>{}, "shift", needs_lens);
  }

  static void declare_pose(auto& self, auto& key) {
    key("matrix", self.matrix,
        "From the camera's space to the world, row by row, in place of `position` and `look_at`. The camera "
        "looks along its -Z, with +Y up.");
    key("file", self.file, "A glTF, GLB or Nuke .chan file that holds the camera and its animation.");
    key("name", self.name, "Of a camera in a glTF file, or of its node. Left out, the first.");
    key("up_axis", self.up_axis, "Of the `matrix` or the `file`. With `z`, its +Z is turned to +Y.");
    key("rotation_order", self.rotation_order,
        "Of a .chan file. Left out, Nuke's `zxy`. Blender writes `xyz`.");
    key("frame_offset", self.frame_offset,
        "Added to the frames of the `file`: with -1000, its frame 1001 is frame 1.");
    key("fps", self.fps, "Frames in each second of a glTF file. Left out, `image.fps`.", Range{1e-3, 1e6});
    if (self.has_file())
      key.asset("file", self.file, self.track, CameraFileUse{self.name, self.rotation_order});

    key.require(self.matrix_is_affine(), "matrix", "must end in 0, 0, 0, 1");
    key.require(self.matrix_is_right_handed(), "matrix", "must not mirror or flatten");
    key.require(!self.matrix || !self.has_file(), "matrix", "cannot go with a 'file'");
    const bool is_aimed = !self.has_pose();
    const char* const posed = self.matrix ? "contradicts the 'matrix', which places and aims the camera"
                                          : "contradicts the 'file', which places and aims the camera";
    key.require(is_aimed || !self.position, "position", posed);
    key.require(is_aimed || !self.look_at, "look_at", posed);
    key.require(is_aimed || !self.facing, "facing", posed);
    key.require(is_aimed || !self.up, "up", posed);
    key.require(is_aimed || self.turntable == 0, "turntable", posed);
    key.require(!is_aimed || self.up_axis == UpAxis::y, "up_axis", "needs a 'matrix' or a 'file'; see 'up'");
    constexpr const char* needs_file = "needs a 'file'";
    key.require(self.has_file() || self.name.empty(), "name", needs_file);
    key.require(self.has_file() || !self.rotation_order, "rotation_order", needs_file);
    key.require(self.has_file() || self.frame_offset == 0, "frame_offset", needs_file);
    key.require(self.has_file() || !self.fps, "fps", needs_file);
  }
};

}  // namespace octaray
