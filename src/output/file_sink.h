#pragma once

#include <deque>

#include "output/image_file.h"

namespace octaray {

/// Takes tiles as they were rendered, denoises them if asked to, and streams them into image files.
class FileSink {
 public:
  /// Throws `Error` at once if a file could not be written.
  FileSink(const Recipe& recipe, const std::vector<std::filesystem::path>& paths,
           const RenderOptions& options);

  [[nodiscard]] TileSink& input() { return denoiser_ ? *denoiser_ : fan_out_; }
  /// No file is replaced until all are complete.
  void commit();

 private:
  struct FanOut final : TileSink {
    std::deque<ImageFile> files;
    void write(const Tile& tile) override;
    void abandon() override;
  };

  FanOut fan_out_;
  std::unique_ptr<TileSink> denoiser_;
};

}  // namespace octaray
