#include <algorithm>

#include "output/checkpoint.h"
#include "output/file_sink.h"
#include "render/denoiser.h"
#include "scene/validate.h"
#include "scene/writer.h"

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
  if (!log.recipe() || !log.recipe()->is_same_shard(recipe)) return false;
  const TileGrid grid = recipe.grid();
  std::vector<float> values;
  for (std::size_t tile = 0; tile < grid.size(); ++tile) {
    if (recipe.shard_of(tile) == recipe.shard.index && !log.load(tile, grid[tile], values)) return false;
  }
  return true;
}

RenderStats dry_run(const Scene& scene) {
  check(scene);
  return {};
}

RenderStats render_shard(const Scene& scene, const Recipe& recipe, const std::filesystem::path& path,
                         const FileOptions& options) {
  if (options.skip_if_complete && is_complete_shard(path, recipe)) return skipped_render();
  TileSink nowhere;
  // What would stop the merge, or the renaming at the end, is found now.
  denoiser_for(scene.image, options, nowhere);
  const SafeFile trial(path);
  if (options.dry_run) return dry_run(scene);
  Checkpoint shard(path, recipe, options);
  const RenderStats stats = render_with_store(scene, recipe.frame, nowhere, shard, options);
  shard.finish();
  return stats;
}

}  // namespace

RenderStats render_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                            const FileOptions& options) {
  validate(scene);
  auto [scene_digest, inputs] = fingerprint(scene);
  if (scene.image.ocio) inputs.push_back(scene.image.ocio->config);
  refuse_to_replace(inputs, files);
  for (const auto& file : files) refuse_to_replace(inputs, {Checkpoint::path_for(file)});
  const Recipe recipe = Recipe::of(scene, scene_digest, options);
  if (options.shard) {
    if (files.size() != 1) throw Error("a shard is one file: name the pictures when you merge");
    return render_shard(scene, recipe, files.front(), options);
  }
  ImageFile::require_room_for_passes(files, recipe);
  const auto is_complete = [&](const auto& file) { return ImageFile::is_complete(file, recipe); };
  if (options.skip_if_complete && std::all_of(files.begin(), files.end(), is_complete))
    return skipped_render();

  FileSink sink(recipe, files, options);
  if (options.dry_run) return dry_run(scene);
  const auto resumable =
      std::ranges::find_if(files, [&](const auto& file) { return Checkpoint::exists(file, recipe); });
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
