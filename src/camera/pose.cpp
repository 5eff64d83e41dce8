#include "camera/pose.h"

#include <fmt/format.h>

#include <algorithm>

#include "camera/camera_track.h"
#include "octaray/error.h"

namespace octaray {
namespace {

std::optional<Model::Camera> unturned_pose_of(const Scene& scene) {
  const Camera& camera = scene.camera;
  if (camera.matrix) return camera_in(to_transform(*camera.matrix));
  const CameraTrack& track = *camera.track;
  const double file_fps = camera.fps.value_or(scene.image.fps);
  return track.at({scene.image.frame - camera.frame_offset - track.frame_at_zero, scene.subframe,
                   track.is_in_seconds ? file_fps : 1});
}

bool is_usable_pose(const Model::Camera& pose) {
  constexpr double narrowest_fov = 1e-6;
  const double fov = pose.fov.value_or(Camera::usual_fov);
  const double height = pose.height.value_or(1);
  return sum(abs(pose.position)) < any_number.highest && fov > narrowest_fov && fov < 180 &&
         height >= positive.lowest && height <= positive.highest;
}

}  // namespace

Transform to_transform(const std::array<double, 16>& matrix) {
  std::array<double, 12> rows{};
  std::copy_n(matrix.begin(), rows.size(), rows.begin());
  return from_rows(rows);
}

std::optional<Model::Camera> pose_of(const Scene& scene) {
  if (!scene.camera.has_pose()) return std::nullopt;
  std::optional<Model::Camera> pose = unturned_pose_of(scene);
  if (!pose || !is_usable_pose(*pose))
    throw Error(fmt::format("at frame {}, the camera is flattened, is beyond 1e12 or has an impossible lens",
                            scene.image.frame + scene.subframe));
  if (scene.camera.up_axis == UpAxis::z) {
    const Transform z_to_y = rotation({-90, 0, 0});
    for (Vector* vector : {&pose->position, &pose->direction, &pose->up}) *vector = z_to_y.vector(*vector);
  }
  return pose;
}

double distance_to_subject(const Model::Camera& pose, const Bounds<double>& subject, double least_share) {
  return max(dot(subject.center() - pose.position, pose.direction), least_share * length(subject.size()));
}

}  // namespace octaray
