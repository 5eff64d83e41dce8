#pragma once

#include <OpenImageIO/imageio.h>

#include <filesystem>

#include "image/color_encoding.h"

namespace octaray {

/// What a file's header says of its colours. Where it is silent, whole numbers are sRGB and floats are
/// linear Rec.709.
ColorEncoding stated_encoding(const OIIO::ImageSpec& spec, const std::filesystem::path& file);

}  // namespace octaray
