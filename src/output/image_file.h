#pragma once

#include <OpenImageIO/filesystem.h>

#include <filesystem>
#include <memory>

#include "output/encoding.h"
#include "output/safe_file.h"
#include "parallel/bands.h"

namespace octaray {

/// One output of a render, written as its tiles arrive. The extension picks the format.
class ImageFile {
 public:
  ImageFile(const std::filesystem::path& path, const Recipe& recipe);
  ~ImageFile();
  ImageFile(const ImageFile&) = delete;
  ImageFile& operator=(const ImageFile&) = delete;

  /// Throws `Error` if the recipe has passes and none of the files can hold them.
  static void require_room_for_passes(const std::vector<std::filesystem::path>& paths, const Recipe& recipe);
  /// Whether a whole file that was made from this recipe is there.
  static bool is_complete(const std::filesystem::path& path, const Recipe& recipe);

  /// That its encoding was read from.
  [[nodiscard]] std::vector<std::filesystem::path> inputs() const { return encoding_->files(); }

  void write(const Tile& tile);
  void abandon() { bands_.abandon(); }
  /// Completes the file on the disk, still without its name.
  void finish();
  void publish() { file_.publish(); }

 private:
  void write_rows(int top, int bottom, const std::byte* rows);
  void require(bool succeeded);

  std::string format_;
  std::unique_ptr<Encoding> encoding_;
  std::uint64_t made_from_;
  Rect window_;
  SafeFile file_;
  std::unique_ptr<OIIO::Filesystem::IOProxy> proxy_;
  std::unique_ptr<OIIO::ImageOutput> output_;
  int rows_written_ = 0;
  std::int64_t header_bytes_ = 0;
  Bands bands_;
};

}  // namespace octaray
