#pragma once

#include "meshing/patch.h"
#include "meshing/sign_tree.h"

namespace octaray::meshing {

/// Flat faces lie under a round surface, which matters where its radius is only a few cells. If that loses
/// much of the volume, vertices are moved until the faces lie as much over it as under.
void restore_volume(Patch& patch, const SignTree& tree);

}  // namespace octaray::meshing
