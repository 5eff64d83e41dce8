#pragma once

#include "octaray/model.h"

namespace octaray {

/// For a file that has no normals, in degrees. A cylinder of twelve sides is round, and a chamfer is sharp.
inline constexpr double usual_crease_angle = 35;

/// What to make of a normal that points far from its face, where there is a crease.
enum class StatedNormals { kept, replaced_at_creases };

/// Gives a normal to each corner that has none: the mean of the faces there that are within `crease_angle` of
/// its own. A vertex is split if its corners then differ.
void complete_normals(Triangles& part, double crease_angle, StatedNormals stated = StatedNormals::kept);

}  // namespace octaray
