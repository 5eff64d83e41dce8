#include "output/write_frame.h"

#include <algorithm>

#include "film/denoiser.h"
#include "math/digest.h"
#include "output/checkpoint.h"
#include "output/file_sink.h"
#include "world/instants.h"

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

RenderStats render_shard(Renderer& renderer, const Recipe& recipe, const std::filesystem::path& path,
                         const FileOptions& options) {
  if (options.skip_if_complete && is_complete_shard(path, recipe)) return skipped_render();
  TileSink nowhere;
  // What would stop the merge, or the renaming at the end, is found now.
  denoiser_for(recipe.image, options, nowhere);
  const SafeFile trial(path);
  if (options.dry_run) return {};
  Checkpoint shard(path, recipe, options);
  const RenderStats stats = renderer.render(recipe.frame, nowhere, shard, options);
  shard.finish();
  return stats;
}

}  // namespace

RenderStats write_frame(Renderer& renderer, const std::vector<std::filesystem::path>& files,
                        const FileOptions& options) {
  const Scene& scene = renderer.scene();
  SceneDigests digests(scene);
  auto [scene_digest, inputs] = digests.of_all();
  if (scene.image.ocio) inputs.push_back(scene.image.ocio->config);
  refuse_to_replace(inputs, files);
  for (const auto& file : files) refuse_to_replace(inputs, {Checkpoint::path_for(file)});
  // A dry run may be for a machine with another instruction set.
  PreparedScene& prepared = renderer.prepare({options.threads, options.dry_run ? std::nullopt : options.isa});
  if (options.on_notice) std::ranges::for_each(prepared.objects.remarks.warnings, options.on_notice);
  const Recipe recipe =
      Recipe::of(prepared, Digest().add(scene_digest, digest_of_motion(prepared)).value(), options);
  if (options.shard) {
    if (files.size() != 1) throw Error("a shard is one file: name the pictures when you merge");
    return render_shard(renderer, recipe, files.front(), options);
  }
  ImageFile::require_room_for_passes(files, recipe);
  const auto is_complete = [&](const auto& file) { return ImageFile::is_complete(file, recipe); };
  if (options.skip_if_complete && std::ranges::all_of(files, is_complete)) return skipped_render();

  FileSink sink(recipe, files, options);
  if (options.dry_run) return {};
  const auto resumable =
      std::ranges::find_if(files, [&](const auto& file) { return Checkpoint::exists(file, recipe); });
  std::optional<Checkpoint> checkpoint;
  if (options.keeps_checkpoint)
    checkpoint.emplace(resumable != files.end() ? *resumable : files.front(), recipe, options);
  TileStore nothing;
  const RenderStats stats =
      renderer.render(recipe.frame, sink.input(), checkpoint ? *checkpoint : nothing, options);
  sink.commit();
  if (checkpoint) checkpoint->finish();
  return stats;
}

}  // namespace octaray
