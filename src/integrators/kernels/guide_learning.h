#pragma once

#include "integrators/kernels/integrator.h"
#include "lights/guide.h"

namespace octaray {

/// From a `Pilot`, if the render is long enough for one. It has foci only if they save more than they cost.
Guide learn_guide(const IntegratorContext& context);

}  // namespace octaray
