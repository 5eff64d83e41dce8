#pragma once

#include <OpenImageIO/filesystem.h>

#include <filesystem>
#include <memory>

#include "output/bands.h"
#include "output/encoding.h"
#include "output/safe_file.h"

namespace octaray {

/// One output of a render, written as its tiles arrive. The extension picks the format.
class ImageFile {
 public:
  ImageFile(const std::filesystem::path& path, const Scene& scene, const Frame& frame);

  void write(const Tile& tile);
  void abandon() { bands_.abandon(); }
  /// Completes the file on the disk, still without its name.
  void finish();
  void publish() { file_.publish(); }

 private:
  void require(bool succeeded);

  Rect window_;
  std::string format_;
  std::unique_ptr<Encoding> encoding_;
  SafeFile file_;
  std::unique_ptr<OIIO::Filesystem::IOProxy> proxy_;
  std::unique_ptr<OIIO::ImageOutput> output_;
  Bands bands_;
};

}  // namespace octaray
