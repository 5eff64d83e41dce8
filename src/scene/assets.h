#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "import/input_file.h"
#include "import/shadertoy/toy.h"
#include "octaray/scene.h"

namespace octaray {

/// The files that a scene names. Each is held once, by any spelling, for as long as frames go on naming it.
class Assets {
 public:
  explicit Assets(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Lets go of what the frame before the last one needed.
  void begin_frame();

  /// Where the file is that a scene names so at a frame.
  std::filesystem::path locate(const std::string& name, int frame);
  /// All that were located since `begin_frame`, as they would be at a frame.
  [[nodiscard]] std::vector<std::filesystem::path> named_files(std::optional<int> frame) const;

  /// These throw `Error`. An image's pixels are not read yet.
  std::shared_ptr<const Bitmap> image(const std::filesystem::path& file, const std::string& layer,
                                      const Location& named_at);
  std::shared_ptr<const object::Particles> points(const std::filesystem::path& file,
                                                  const object::PointUse& use, const Location& named_at);
  std::shared_ptr<const VoxelGrid> grid(const std::filesystem::path& file, const std::string& name);
  std::shared_ptr<const LevelSet> level_set(const std::filesystem::path& file, const std::string& name);
  /// The names of its materials start with `spelling`, which is how the scene names the file.
  std::shared_ptr<const Model> model(const std::filesystem::path& file, const std::string& spelling,
                                     const ModelUse& use, const Location& named_at);
  /// The same for one that a program has filled.
  std::shared_ptr<const Model> model(const std::shared_ptr<const Model>& given, const ModelUse& use);
  std::shared_ptr<const CameraTrack> camera(const std::filesystem::path& file, const CameraFileUse& use);
  std::shared_ptr<const Drawing> svg(const std::filesystem::path& file);
  std::shared_ptr<const Drawing> lettering(const std::filesystem::path& font_file,
                                           const Lettering& lettering);
  std::shared_ptr<const Texels> texels(const std::filesystem::path& file, const TexelUse& use,
                                       const Location& named_at);
  /// The notice is given when it is first made.
  std::shared_ptr<const Texels> stand_in(const std::string& stock_file, const TexelUse& use,
                                         const std::string& notice);
  std::shared_ptr<const Toy> toy(const std::filesystem::path& file, const SourceText& json);
  std::shared_ptr<const SourceText> text(const std::filesystem::path& file);

  /// Of the files that were read since `begin_frame`.
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  /// The file, and how it was read.
  using Key = std::pair<std::optional<FileIdentity>, std::string>;

  template <class Asset>
  std::shared_ptr<const Asset> held(const std::filesystem::path& file, const std::string& reading,
                                    const std::function<Asset()>& read);

  void add_notices(const std::vector<std::string>& notices, const std::filesystem::path& file,
                   const Location& named_at);

  std::filesystem::path folder_;
  std::set<std::filesystem::path> named_by_files_;
  std::map<std::string, int> named_;  ///< With the frame that each was named at.
  std::map<Key, std::shared_ptr<const void>> current_;
  std::map<Key, std::shared_ptr<const void>> earlier_;
  std::vector<std::string> notices_;
};

}  // namespace octaray
