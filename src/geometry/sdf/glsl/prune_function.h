#pragma once

#include "geometry/sdf/glsl/shortcuts.h"
#include "glsl/formula.h"

namespace octaray::sdf {

/// Gives shortcuts that have their values a pruned function too, if that would save enough. It has the same
/// value as the whole one everywhere.
void prune_function(const glsl::Routine& whole, const glsl::Formula& formula, Shortcuts& shortcuts);

}  // namespace octaray::sdf
