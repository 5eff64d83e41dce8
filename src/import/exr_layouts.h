#pragma once

#include <OpenImageIO/imageio.h>

#include <filesystem>
#include <memory>

#include "image/mipmap.h"

/// The two kinds of EXR that need OpenEXR itself.
namespace octaray {

/// Reads a file of luminance and subsampled chroma as RGBA. Null if it is any other file.
std::unique_ptr<OIIO::ImageInput> open_luminance_chroma(const std::filesystem::path& file);

/// The sky of an EXR's cube map, as its latitude-longitude form would hold it.
std::shared_ptr<const Mipmap> cube_map_to_latitude_longitude(const Mipmap& cube);

}  // namespace octaray
