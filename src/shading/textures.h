#pragma once

#include "image/image_sampler.h"
#include "ray/ray.h"
#include "shading/material_table.h"

namespace octaray {

/// Bilinear, in linear Rec.709 and never negative. (0, 0) is the top left corner, and `u` repeats.
Rgba<Float> read_image(const LinearImage& image, Float u, Float v, WrapMode v_wrap);

/// Where a direction falls on a latitude-longitude image whose centre is along -Z, seen from inside.
Vec2<Float> latitude_longitude(const Float3& direction);

Float3 evaluate_texture(const TextureBinding& binding, const TextureFrame& frame, const Float3& position,
                        const HitPacket& hit);

}  // namespace octaray
