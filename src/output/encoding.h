#pragma once

#include <OpenImageIO/imageio.h>

#include <cstddef>
#include <memory>
#include <string>

#include "output/clip_format.h"
#include "output/recipe.h"

namespace octaray {

/// How a render's pixels are stored in one kind of file.
class Encoding {
 public:
  virtual ~Encoding() = default;
  [[nodiscard]] virtual const OIIO::ImageSpec& spec() const = 0;
  /// What the pixels depend on besides the recipe, and the files that this was read from.
  [[nodiscard]] virtual std::string config_id() const { return {}; }
  [[nodiscard]] virtual std::vector<std::filesystem::path> files() const { return {}; }
  /// The part of the frame that the file holds.
  [[nodiscard]] virtual Rect window() const = 0;
  /// Writes the part `area` of a tile as the file's own interleaved pixels. Safe from many threads.
  virtual void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
                      std::size_t row_bytes) const = 0;
};

std::unique_ptr<Encoding> exr_encoding(const Recipe& recipe);

/// For a picture that is ready to be looked at. `format` is OpenImageIO's name for it. A frame of a
/// `clip` has the pixels that the clip needs.
std::unique_ptr<Encoding> display_encoding(const ImageSettings& image, const Frame& frame,
                                           const std::string& format, std::optional<ClipFormat> clip);

/// The part of the frame that such a picture holds. Throws `Error` if there is none.
Rect display_window(const Frame& frame);

}  // namespace octaray
