#pragma once

#include "image/image_sampler.h"
#include "materials/kernels/texture_context.h"
#include "materials/prepared_texture.h"

namespace octaray {

/// Bilinear, in linear Rec.709 and never negative. (0, 0) is the top left corner.
Float3 read_image(const LinearImage& image, Float u, Float v, const Vec2<WrapMode>& wrap);

/// Projected, wrapped and filtered, but not yet recoloured.
Texel evaluate_image(const PreparedTexture& texture, const texture::Image& settings,
                     const TextureContext& at);

}  // namespace octaray
