#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "camera/track_curve.h"
#include "math/affine.h"
#include "octaray/model.h"

namespace octaray {

/// At the origin of a space, looking along its -Z with +Y up. Nothing if the map flattens that space.
std::optional<Model::Camera> camera_in(const Transform& place);

struct CameraTrack {
  /// A space within that of the node before it.
  struct Node {
    Transform matrix{};
    TrackCurve translation = TrackCurve::constant({});
    TrackCurve rotation = TrackCurve::constant({{}, 1});
    TrackCurve scale = TrackCurve::constant({{1, 1, 1}});
  };

  /// In the file's own space. Nothing if it is flattened then.
  [[nodiscard]] std::optional<Model::Camera> at(const TrackTime& time) const;
  [[nodiscard]] bool is_animated() const;
  [[nodiscard]] std::uint64_t digest() const;

  std::vector<Node> nodes{};           ///< The last is the camera's.
  std::optional<TrackCurve> fov{};     ///< Vertical, in degrees.
  std::optional<TrackCurve> height{};  ///< Of an orthographic view.
  std::optional<double> aspect{};
  bool is_in_seconds = false;  ///< Or else in frames.
  double frame_at_zero = 0;
  std::vector<std::filesystem::path> files{};  ///< That its file names.
};

}  // namespace octaray
