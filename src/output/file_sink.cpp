#include "output/file_sink.h"

#include "film/denoiser.h"

namespace octaray {

FileSink::FileSink(const Recipe& recipe, const std::vector<std::filesystem::path>& paths,
                   const RenderOptions& options)
    : denoiser_(denoiser_for(recipe.image, options, fan_out_)) {
  if (paths.empty()) throw Error("no output file is named");
  for (const auto& path : paths) fan_out_.files.emplace_back(path, recipe);
  for (const ImageFile& file : fan_out_.files) refuse_to_replace(file.inputs(), paths);
}

void FileSink::FanOut::write(const Tile& tile) {
  for (ImageFile& file : files) file.write(tile);
}

void FileSink::FanOut::abandon() {
  for (ImageFile& file : files) file.abandon();
}

void FileSink::commit() {
  for (ImageFile& file : fan_out_.files) file.finish();
  for (ImageFile& file : fan_out_.files) file.publish();
}

}  // namespace octaray
