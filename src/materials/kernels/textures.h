#pragma once

#include "materials/kernels/texture_context.h"
#include "materials/prepared_texture.h"

namespace octaray {

/// Within the parameter's range, whatever the pattern gives.
Float3 evaluate_color(const Parameter& parameter, const TextureContext& at);
/// The mean of the channels.
Float evaluate_number(const Parameter& parameter, const TextureContext& at);

}  // namespace octaray
