#pragma once

#include <array>
#include <optional>

#include "math/affine.h"
#include "octaray/scene.h"

namespace octaray {

/// Of a camera's `matrix`.
Transform to_transform(const std::array<double, 16>& matrix);

/// What the camera's matrix or file says at the scene's frame and subframe, if it has either. Throws `Error`
/// if that is no camera then.
std::optional<Model::Camera> pose_of(const Scene& scene);

/// How far ahead the middle of the subject is, or a share of the subject's size if that is more.
double distance_to_subject(const Model::Camera& pose, const Bounds<double>& subject, double least_share);

}  // namespace octaray
