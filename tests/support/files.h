#pragma once

#include <OpenImageIO/imageio.h>

#include <filesystem>
#include <string>
#include <vector>

#include "octaray/render.h"

namespace octaray::test {

/// A folder that lasts as long as the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  // NOLINTNEXTLINE(modernize-use-nodiscard): the path is only a convenience
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;
  /// Hidden ones too, in order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

std::string read_bytes(const std::filesystem::path& file);

/// An image file's values as they are stored, with its header.
struct StoredImage : Picture {
  OIIO::ImageSpec spec;
  explicit StoredImage(const std::filesystem::path& file);
};

StoredImage render_and_read(const std::string& yaml, const std::string& extension,
                            const std::vector<Override>& overrides = {}, const RenderOptions& options = {});

/// `values` are interleaved, top row first.
void write_image(const std::filesystem::path& file, const OIIO::ImageSpec& spec,
                 const std::vector<float>& values);
/// `rgb` has three values for each pixel, top row first.
void write_image(const std::filesystem::path& file, int width, const std::vector<float>& rgb);

}  // namespace octaray::test
