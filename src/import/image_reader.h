#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "image/mipmap.h"

/// Image files of any format. Failures are an `Error` that gives the cause alone.
namespace octaray {

namespace limits {
inline constexpr long long image_pixels = 1LL << 28;
inline constexpr int image_side = 1 << 20;
}  // namespace limits

struct ImageHeader {
  enum class Layout { flat, exr_cube_map, other_cube_map };
  Vec2<int> size;  ///< As it is shown: an EXR's display window, and a photograph turned upright.
  Layout layout;
};

struct ImageInputFile {
  std::filesystem::path path;
  /// If it lies inside another file. Then `path` only names it, and its extension tells the format.
  std::shared_ptr<const std::string> bytes{};
};

/// An empty `layer` stands for the obvious one.
ImageHeader read_image_header(const ImageInputFile& file, const std::string& layer);

/// Whole numbers come with straight alpha. NaN becomes 0, and infinity the largest half.
std::shared_ptr<const Mipmap> read_image(const ImageInputFile& file, const std::string& layer);

}  // namespace octaray
