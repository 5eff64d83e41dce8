#include <algorithm>
#include <deque>
#include <functional>

#include "output/image_file.h"

namespace octaray {
namespace {

class FileSink final : public TileSink {
 public:
  FileSink(const Scene& scene, const std::vector<std::filesystem::path>& paths)
      : scene_(scene), paths_(paths) {}

  void begin(const Frame& frame) override {
    for (const auto& path : paths_) files_.emplace_back(path, scene_, frame);
    if (!scene_.image.passes.empty() &&
        std::none_of(files_.begin(), files_.end(), std::mem_fn(&ImageFile::holds_passes))) {
      throw Error("only an EXR can hold passes: add an output that ends in .exr");
    }
  }
  void write(const Tile& tile) override {
    for (ImageFile& file : files_) file.write(tile);
  }
  void abandon() override {
    for (ImageFile& file : files_) file.abandon();
  }

  /// No file is replaced until all are complete.
  void commit() {
    for (ImageFile& file : files_) file.finish();
    for (ImageFile& file : files_) file.publish();
  }

 private:
  const Scene& scene_;
  const std::vector<std::filesystem::path>& paths_;
  std::deque<ImageFile> files_;
};

}  // namespace

RenderStats render_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                            const RenderOptions& options) {
  FileSink sink(scene, files);
  const RenderStats stats = render(scene, sink, options);
  sink.commit();
  return stats;
}

}  // namespace octaray
