#pragma once

#include "geometry/remarks.h"
#include "octaray/scene.h"

namespace octaray {

/// Does what `check` does, and returns what it has found out about the objects.
Remarks inspect(const Scene& scene);

}  // namespace octaray
