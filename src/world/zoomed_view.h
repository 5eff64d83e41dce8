#pragma once

#include "camera/viewpoint.h"
#include "world/prepared_scene.h"

namespace octaray {

/// A camera may stand next to a fractal and look at a point far behind its surface. The view's lengths then
/// go by that surface, and not by `look_at`.
Viewpoint zoomed(Viewpoint view, const PreparedScene& prepared);

}  // namespace octaray
