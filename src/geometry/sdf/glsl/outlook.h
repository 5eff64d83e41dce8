#pragma once

#include <optional>

#include "geometry/sdf/glsl/survey.h"
#include "geometry/subject.h"

/// How to show a function that cannot simply be framed and lit from outside.
namespace octaray::sdf {

/// A shader's own view, moved ahead into the open and with its distance. Nothing if it shows nothing.
std::optional<Stance> settled_view(const Gauge& gauge, Stance own);

/// What stands on an endless floor, or else a view of the function.
Subject subject_of_endless(const Gauge& gauge, Survey& survey, const Bounds<double>& bounds);

/// No light from the sky could get into a field that fills all of space. It does if the rays that look for it
/// go only this far. The default light gets into a room or a tunnel in the same way. Otherwise it is
/// `unlimited`.
float light_reach(const Gauge& gauge, const Stance& view, bool has_default_light);

}  // namespace octaray::sdf
