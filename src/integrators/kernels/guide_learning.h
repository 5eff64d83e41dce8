#pragma once

#include "integrators/kernels/integrator.h"
#include "lights/guide.h"

namespace octaray {

/// The first thread to ask learns it from a `Pilot`, if the render is long enough for one. It has foci only
/// if they save more than they cost.
const Guide& shared_guide(const IntegratorContext& context);

}  // namespace octaray
