#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "import/image_reader.h"
#include "octaray/materials.h"

namespace octaray {

/// A layer of an image file that a scene names. Its pixels are read once, when they are first wanted. Any
/// thread may call it, and a failure is a `SceneError` at the place that names the file.
class ImageSource {
 public:
  /// Reads the header.
  ImageSource(ImageInputFile file, std::string layer, Location named_at);

  [[nodiscard]] Vec2<int> size() const { return header_.size; }
  [[nodiscard]] std::shared_ptr<const Mipmap> pixels() const;
  /// By latitude and longitude.
  [[nodiscard]] std::shared_ptr<const Mipmap> sky() const;
  /// Of the file's bytes.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  auto located(const auto& read) const;

  ImageInputFile file_;
  std::string layer_;
  Location named_at_;
  ImageHeader header_;
  Lazy<std::shared_ptr<const Mipmap>> pixels_;
  Lazy<std::shared_ptr<const Mipmap>> sky_;
  Lazy<std::uint64_t> digest_;
};

/// Reads the header. Throws `Error`.
Bitmap open_bitmap(const ImageInputFile& file, const std::string& layer, const Location& named_at);

/// These serve a bitmap from a file and one that a program has filled alike.
std::shared_ptr<const Mipmap> pixels_of(const Bitmap& bitmap);
std::shared_ptr<const Mipmap> sky_of(const Bitmap& bitmap);
std::uint64_t digest_of(const Bitmap& bitmap);

}  // namespace octaray
