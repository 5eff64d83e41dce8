#pragma once

#include <array>
#include <optional>

#include "octaray/values.h"

namespace octaray {

enum class Projection { perspective, orthographic, equirectangular };
constexpr auto names_of(Projection /*unused*/) {
  return std::array{"perspective", "orthographic", "equirectangular"};
}

struct Camera {
  Projection type = Projection::perspective;
  std::optional<Vector> position{};
  std::optional<Vector> look_at{};
  std::optional<Vector> up{};
  double fov = 45;
  std::optional<double> height{};
  double aperture = 0;
  std::optional<double> focus_distance{};
  double turntable = 0;
  bool section = false;
  std::optional<Vector> facing{};
  double shutter = 0;

  /// From `position` towards `look_at`, or the default for whichever is left out.
  [[nodiscard]] Vector direction() const;
  /// `up` or its default, or nothing if the camera looks along the one that it was given.
  [[nodiscard]] std::optional<Vector> upward() const;

  static void declare(auto& self, auto& key) {
    key("type", self.type, "Projection.");
    key("position", self.position,
        "Left out, the camera stands back until every object that ends is in view.");
    key("look_at", self.look_at, "Left out, the origin or, with no `position`, the middle of the objects.");
    key("facing", self.facing,
        "The way that it looks if it has no `position`. Left out, along -Z and a little down.");
    key.require(self.facing != Vector{}, "facing", "must not be zero");
    key.require(!self.facing || !self.position, "facing", "cannot go with a 'position'; use 'look_at'");
    key("up", self.up, "Which way is up in the picture. Left out, +Y, or -Z when looking along Y.");
    key("fov", self.fov,
        "Vertical field of view, in degrees. A focal length `f`, in half heights of the picture, is `2 "
        "atan(1 / f)`.",
        Range{1e-3, 179});
    key("height", self.height, "Of an orthographic view. Left out, it is what `fov` spans at `look_at`.",
        positive);
    key("aperture", self.aperture, "Diameter of the lens, for depth of field.", non_negative);
    key("focus_distance", self.focus_distance, "Left out, `look_at` is in focus.", positive);
    key("turntable", self.turntable, "Frames for one turn about `look_at`, anticlockwise from above.");
    key("section", self.section,
        "Whether an orthographic view starts in the plane of `position` even if that cuts through objects.");
    key("shutter", self.shutter,
        "How many frames it is open for, centred on the frame. 0.5 is usual in film.", Range{0, 100});
    key.require(self.direction() != Vector{}, "look_at", "must differ from 'position'");
    key.require(self.upward().has_value(), "up", "must not be zero or parallel to the direction of view");
    key.require(self.aperture == 0 || self.type != Projection::equirectangular, "aperture",
                "must be 0 for an equirectangular camera");
  }
};

}  // namespace octaray
