#pragma once

#include "geometry/sdf/field_kernels.h"
#include "geometry/sdf/lower.h"

namespace octaray::sdf {

Primitive lower(const shape::Mandelbulb& bulb);
Primitive lower(const shape::Mandelbox& box);
Primitive lower(const shape::Menger& sponge);
Primitive lower(const shape::Julia& julia);
Primitive lower(const shape::Kifs& kifs);
/// No formula gives a hybrid's bounds, so they are found with `sample`. They are empty if the set is.
Primitive lower(const shape::Hybrid& hybrid, SampleField sample);

}  // namespace octaray::sdf
