#include "scene/assets.h"

#include <fmt/format.h>

#include <utility>

#include "import/image_source.h"
#include "import/ply.h"
#include "import/voxel_grid.h"
#include "octaray/error.h"
#include "scene/document.h"

namespace octaray {
namespace {

std::filesystem::path file_at(const std::filesystem::path& folder, const std::string& name, int frame) {
  return name.contains("##") ? with_frame_number(folder / name, frame) : folder / name;
}

}  // namespace

void Assets::begin_frame() {
  earlier_ = std::exchange(current_, {});
  named_.clear();
  notices_.clear();
}

std::filesystem::path Assets::locate(const std::string& name, int frame) {
  if (name.empty() || is_builtin_config(name)) return name;
  named_[name] = frame;
  return file_at(folder_, name, frame);
}

std::vector<std::filesystem::path> Assets::named_files(std::optional<int> frame) const {
  std::vector<std::filesystem::path> files;
  files.reserve(named_.size());
  for (const auto& [name, own_frame] : named_)
    files.push_back(file_at(folder_, name, frame.value_or(own_frame)));
  return files;
}

template <class Asset>
std::shared_ptr<const Asset> Assets::held(const std::filesystem::path& file, const std::string& reading,
                                          const std::function<Asset()>& read) {
  const Key key{identity_of(file), reading};
  std::shared_ptr<const void>& asset = current_[key];
  if (!asset) asset = earlier_[key];
  if (!asset) asset = std::make_shared<const Asset>(read());
  return std::static_pointer_cast<const Asset>(asset);
}

std::shared_ptr<const Bitmap> Assets::image(const std::filesystem::path& file, const std::string& layer,
                                            const Location& named_at) {
  return held<Bitmap>(file, "image " + layer, [&] {
    open_input(file);
    const auto source = std::make_shared<const ImageSource>(file, layer, named_at);
    return Bitmap{.width = source->size().x, .height = source->size().y, .source = source};
  });
}

std::shared_ptr<const object::Particles> Assets::points(const std::filesystem::path& file,
                                                        const object::PointUse& use,
                                                        const Location& named_at) {
  const std::string reading = fmt::format("points {} {} {}", name_of(use.colors.color_space),
                                          use.colors.color_range.value_or(0), use.places_copies);
  return held<object::Particles>(file, reading, [&] {
    PlyPoints read = read_ply(file, use);
    for (const std::string& notice : read.notices)
      notices_.emplace_back(SceneError(named_at, file.string() + ": " + notice).what());
    return std::move(read.particles);
  });
}

std::shared_ptr<const VoxelGrid> Assets::grid(const std::filesystem::path& file, const std::string& name) {
  return held<VoxelGrid>(file, "grid " + name, [&] { return VoxelGrid(file, name); });
}

std::shared_ptr<const SourceText> Assets::text(const std::filesystem::path& file) {
  return held<SourceText>(
      file, "text", [&] { return SourceText{read_text(file, limits::scene_bytes), {file.string(), 1, 1}}; });
}

}  // namespace octaray
