#include "scene/assets.h"

#include <fmt/format.h>

#include <utility>

#include "import/camera_file.h"
#include "import/drawing/svg.h"
#include "import/drawing/typesetting.h"
#include "import/image_source.h"
#include "import/model/model_file.h"
#include "import/ply.h"
#include "import/shadertoy/stand_ins.h"
#include "import/shadertoy/texel_files.h"
#include "octaray/error.h"
#include "scene/document.h"
#include "scene/models.h"
#include "scene/value_writer.h"
#include "vdb/level_set.h"
#include "vdb/voxel_grid.h"

namespace octaray {
namespace {

std::filesystem::path file_at(const std::filesystem::path& folder, const std::string& name, int frame) {
  return files_at_frame({folder / name}, frame).front();
}

std::string reading_of(const TexelUse& use) {
  return fmt::format("{} {} {} {}", name_of(use.type), use.flips && use.type == ChannelType::cube_map,
                     use.decodes, use.keeps_grey_in_red);
}

}  // namespace

void Assets::begin_frame() {
  earlier_ = std::exchange(current_, {});
  named_.clear();
  named_by_files_.clear();
  notices_.clear();
}

std::filesystem::path Assets::locate(const std::string& name, int frame) {
  if (name.empty() || is_builtin_config(name)) return name;
  named_[name] = frame;
  return file_at(folder_, name, frame);
}

std::vector<std::filesystem::path> Assets::named_files(std::optional<int> frame) const {
  std::vector<std::filesystem::path> files(named_by_files_.begin(), named_by_files_.end());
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
  return held<Bitmap>(file, "image " + layer, [&] { return open_bitmap({file}, layer, named_at); });
}

std::shared_ptr<const object::Particles> Assets::points(const std::filesystem::path& file,
                                                        const object::PointUse& use,
                                                        const Location& named_at) {
  const std::string reading = fmt::format("points {} {} {}", name_of(use.colors.color_space),
                                          use.colors.color_range.value_or(0), use.places_copies);
  return held<object::Particles>(file, reading, [&] {
    PlyPoints read = read_ply(file, use);
    add_notices(read.notices, file, named_at);
    return std::move(read.particles);
  });
}

std::shared_ptr<const VoxelGrid> Assets::grid(const std::filesystem::path& file, const std::string& name) {
  return held<VoxelGrid>(file, "grid " + name, [&] { return VoxelGrid(file, name); });
}

std::shared_ptr<const LevelSet> Assets::level_set(const std::filesystem::path& file,
                                                  const std::string& name) {
  return held<LevelSet>(file, "level set " + name, [&] { return LevelSet(file, name); });
}

std::shared_ptr<const Model> Assets::model(const std::filesystem::path& file, const std::string& spelling,
                                           const ModelUse& use, const Location& named_at) {
  const std::string how =
      fmt::format("model {} {} {} {:?} {}", use.crease_angle.value_or(-1), name_of(use.colors.color_space),
                  use.colors.color_range.value_or(0), use.part, spelling);
  const auto model = held<Model>(file, how, [&] {
    ModelReading reading{file, use, named_at};
    reading.model.material_prefix = spelling + "/";
    run_on_threads(available_cpus(), [&] { read_model(reading); });
    add_notices(reading.notices, file, named_at);
    return std::move(reading.model);
  });
  named_by_files_.insert_range(model->files);
  return model;
}

std::shared_ptr<const Model> Assets::model(const std::shared_ptr<const Model>& given, const ModelUse& use) {
  if (!use.crease_angle && use.part.empty()) return given;
  return held<Model>(
      {}, fmt::format("model at {} {} {}", fmt::ptr(given.get()), use.crease_angle.value_or(-1), use.part),
      [&] {
        if (const char* cause = fault_of(*given)) throw Error(fmt::format("the mesh {}", cause));
        ModelReading reading{.file{}, .use = use, .model = *given};
        run_on_threads(available_cpus(), [&] { tidy(reading); });
        return std::move(reading.model);
      });
}

std::shared_ptr<const CameraTrack> Assets::camera(const std::filesystem::path& file,
                                                  const CameraFileUse& use) {
  const std::string how =
      fmt::format("camera {:?} {}", use.name, use.rotation_order ? name_of(*use.rotation_order) : "");
  const auto track = held<CameraTrack>(file, how, [&] { return read_camera_file(file, use); });
  named_by_files_.insert_range(track->files);
  return track;
}

std::shared_ptr<const Drawing> Assets::svg(const std::filesystem::path& file) {
  return held<Drawing>(file, "svg", [&] { return read_svg(file); });
}

std::shared_ptr<const Drawing> Assets::lettering(const std::filesystem::path& font_file,
                                                 const Lettering& lettering) {
  ValueWriter how;
  how.write(lettering);
  return held<Drawing>(font_file, font_file.string() + how.text,
                       [&] { return typeset(lettering, font_file); });
}

std::shared_ptr<const Texels> Assets::texels(const std::filesystem::path& file, const TexelUse& use,
                                             const Location& named_at) {
  named_by_files_.insert_range(files_of(file, use.type));
  return held<Texels>(file, "texels " + reading_of(use), [&] { return read_texels(file, use, named_at); });
}

std::shared_ptr<const Texels> Assets::stand_in(const std::string& stock_file, const TexelUse& use,
                                               const std::string& notice) {
  return held<Texels>({}, fmt::format("stand-in {} {}", reading_of(use), stock_file), [&] {
    if (!std::ranges::contains(notices_, notice)) notices_.push_back(notice);
    return stand_in_for(stock_file, use);
  });
}

std::shared_ptr<const Toy> Assets::toy(const std::filesystem::path& file, const SourceText& json) {
  return held<Toy>(file, "toy", [&] { return read_toy(json); });
}

void Assets::add_notices(const std::vector<std::string>& notices, const std::filesystem::path& file,
                         const Location& named_at) {
  for (const std::string& notice : notices)
    notices_.emplace_back(SceneError(named_at, file.string() + ": " + notice).what());
}

std::shared_ptr<const SourceText> Assets::text(const std::filesystem::path& file) {
  return held<SourceText>(
      file, "text", [&] { return SourceText{read_text(file, limits::scene_bytes), {file.string(), 1, 1}}; });
}

}  // namespace octaray
