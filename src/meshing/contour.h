#pragma once

#include "meshing/patch.h"
#include "meshing/sign_tree.h"

namespace octaray::meshing {

/// The whole surface, in cells. Each block's patch is simplified, and then each eight of those once they are
/// joined, and so on up, so the fine mesh never exists all at once. The result does not depend on the
/// threads. Throws `Error` if there is none.
Patch contour(const Solids& solids, const SignTree& tree, bool heeds_looks, Progress& progress);

}  // namespace octaray::meshing
