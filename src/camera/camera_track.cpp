#include "camera/camera_track.h"

#include <algorithm>

#include "math/digest.h"
#include "math/triangle.h"

namespace octaray {
namespace {

std::vector<const TrackCurve*> curves_of(const CameraTrack& track) {
  std::vector<const TrackCurve*> curves;
  for (const CameraTrack::Node& node : track.nodes)
    curves.insert(curves.end(), {&node.translation, &node.rotation, &node.scale});
  if (track.fov) curves.push_back(&*track.fov);
  if (track.height) curves.push_back(&*track.height);
  return curves;
}

}  // namespace

std::optional<Model::Camera> camera_in(const Transform& place) {
  const Model::Camera camera{place.offset, direction_of(place.vector(Vector{0, 0, -1})),
                             direction_of(place.vector(Vector{0, 1, 0}))};
  return length(cross(camera.direction, camera.up)) > tiny ? std::optional(camera) : std::nullopt;
}

std::optional<Model::Camera> CameraTrack::at(const TrackTime& time) const {
  Transform place;
  for (const Node& node : nodes) {
    const auto [imaginary, real] = node.rotation.at(time);
    place = place * node.matrix * translation(node.translation.at(time).imaginary) *
            rotation(imaginary, real) * scaling(node.scale.at(time).imaginary);
  }
  std::optional<Model::Camera> camera = camera_in(place);
  if (camera && fov) camera->fov = fov->at(time).imaginary.x;
  if (camera && height) camera->height = height->at(time).imaginary.x;
  if (camera) camera->aspect = aspect;
  return camera;
}

bool CameraTrack::is_animated() const {
  return std::ranges::any_of(curves_of(*this),
                             [](const TrackCurve* curve) { return curve->times.size() > 1; });
}

std::uint64_t CameraTrack::digest() const {
  Digest all;
  for (const Node& node : nodes) all.add(node.matrix);
  for (const TrackCurve* curve : curves_of(*this)) all.add(curve->digest());
  return all.add(fov.has_value(), is_in_seconds, frame_at_zero).value();
}

}  // namespace octaray
