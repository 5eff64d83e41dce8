#pragma once

#include "geometry/sdf/compile.h"

namespace octaray::sdf {

/// One field for an `sdf` object, unless it has several `Substances`. Throws `SceneError`.
std::vector<CompiledField> fields_of(const PlacedObject& placed, Compilation& compilation);

}  // namespace octaray::sdf
