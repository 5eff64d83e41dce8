#pragma once

#include <functional>
#include <span>

#include "math/affine.h"
#include "octaray/image.h"

/// Colour management. Rendering is in linear Rec.709.
namespace octaray {

Affine<float> from_rec709(Primaries primaries);

/// The x and y of red, green, blue and white.
std::array<float, 8> chromaticities(Primaries primaries);

/// Turns linear colours into a display's values, in place. Safe from many threads.
using ViewTransform = std::function<void(std::span<Vec3<float>>)>;

/// Without the exposure. Throws `Error` if a config, or a name in it, cannot be used.
ViewTransform view_transform(const ImageSettings& image);

}  // namespace octaray
