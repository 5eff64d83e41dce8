#include <algorithm>

#include "output/checkpoint.h"
#include "output/file_sink.h"
#include "render/denoiser.h"
#include "scene/validate.h"

namespace octaray {
namespace {

RenderStats skipped_render() {
  RenderStats stats;
  stats.skipped = true;
  return stats;
}

bool is_complete_shard(const std::filesystem::path& path, Recipe recipe) {
  if (!std::filesystem::is_regular_file(path)) return false;
  const TileLog log(path, TileLog::Access::read);
  recipe.build = build_digest();
  if (!log.recipe() || !log.recipe()->difference_from(recipe).empty()) return false;
  for (std::size_t tile = 0; tile < recipe.grid().size(); ++tile) {
    if (recipe.shard_of(tile) == recipe.shard.index && !log.has(tile)) return false;
  }
  return log.recipe()->shard.index == recipe.shard.index;
}

RenderStats render_shard(const Scene& scene, const Recipe& recipe, const std::filesystem::path& path,
                         const FileOptions& options) {
  if (options.skip_if_complete && is_complete_shard(path, recipe)) return skipped_render();
  TileSink nowhere;
  // What would stop the merge, or the renaming at the end, is found now.
  denoiser_for(scene.image, options, nowhere);
  const SafeFile trial(path);
  Checkpoint shard(path, recipe, options);
  const RenderStats stats = render_with_store(scene, recipe.frame, nowhere, shard, options);
  shard.finish();
  return stats;
}

}  // namespace

RenderStats render_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                            const FileOptions& options) {
  validate(scene);
  const Recipe recipe = Recipe::of(scene, options);
  if (options.shard) {
    if (files.size() != 1) throw Error("a shard is one file: name the pictures when you merge");
    return render_shard(scene, recipe, files.front(), options);
  }
  if (!scene.image.passes.empty() && std::none_of(files.begin(), files.end(), ImageFile::holds_passes)) {
    throw Error("only an EXR can hold passes: add an output that ends in .exr");
  }
  const auto is_complete = [&](const auto& file) { return ImageFile::is_complete(file, recipe); };
  if (options.skip_if_complete && std::all_of(files.begin(), files.end(), is_complete))
    return skipped_render();

  FileSink sink(recipe, files, options);
  const auto resumable = std::find_if(files.begin(), files.end(), [](const auto& file) {
    return std::filesystem::exists(Checkpoint::path_for(file));
  });
  std::optional<Checkpoint> checkpoint;
  if (options.keeps_checkpoint)
    checkpoint.emplace(resumable != files.end() ? *resumable : files.front(), recipe, options);
  TileStore nothing;
  const RenderStats stats =
      render_with_store(scene, recipe.frame, sink.input(), checkpoint ? *checkpoint : nothing, options);
  sink.commit();
  if (checkpoint) checkpoint->finish();
  return stats;
}

}  // namespace octaray
