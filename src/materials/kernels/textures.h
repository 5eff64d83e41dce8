#pragma once

#include "geometry/kernels/surface_point.h"
#include "image/image_sampler.h"
#include "materials/material_table.h"

namespace octaray {

/// Bilinear, in linear Rec.709 and never negative. (0, 0) is the top left corner, and `u` repeats.
Rgba<Float> read_image(const LinearImage& image, Float u, Float v, WrapMode v_wrap);

Float3 evaluate_texture(const TextureBinding& binding, Mapping mapping, const SurfacePoint& point);

}  // namespace octaray
