#pragma once

#include "geometry/kernels/surface_point.h"
#include "image/image_sampler.h"
#include "materials/material_table.h"

namespace octaray {

/// Bilinear, in linear Rec.709 and never negative. (0, 0) is the top left corner.
Rgba<Float> read_image(const LinearImage& image, Float u, Float v, const Vec2<WrapMode>& wrap);

Float3 evaluate_texture(const TextureBinding& binding, const Surface& surface, const SurfacePoint& point);

}  // namespace octaray
