#pragma once

#include <optional>

#include "geometry/sdf/glsl/survey.h"
#include "glsl/formula.h"

namespace octaray::sdf {

/// A box around all that is solid, which is empty if nothing is. Beyond each side of what the survey has
/// found, the formula's ranges either prove that there is no more, or show where to send further probes.
Bounds<double> find_bounds(Survey& survey, const std::optional<glsl::Formula>& formula);

}  // namespace octaray::sdf
