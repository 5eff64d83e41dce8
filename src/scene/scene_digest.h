#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "octaray/scene.h"
#include "scene/asset_digests.h"

namespace octaray {

/// Digests of parts of a scene. They cover the contents of files and the shapes that are used, but not where
/// anything was read from.
class SceneDigests {
 public:
  explicit SceneDigests(const Scene& scene) : scene_(scene) {}

  std::uint64_t of(const Object& object);
  /// Without its placement, its material and its name.
  std::uint64_t of_form(const Object& object);
  std::uint64_t of_form(const Shape& shape);
  /// Without its material and its name.
  std::uint64_t of(const std::shared_ptr<const Model>& model, const Triangles& part);
  std::uint64_t of(const GlslSource& source);
  std::uint64_t of(const Light& light);
  std::uint64_t of(const Material& material);

  /// Of the keyframed values that a shader's buffers have seen, from frame 1 to this one.
  std::uint64_t of_history(int last_frame);

  struct Whole {
    /// Changes with anything that could change the rendered tiles, but not with how the picture is encoded.
    std::uint64_t digest;
    std::vector<std::filesystem::path> files;  ///< The scene's own, and all that it names but an OCIO config.
  };
  Whole of_all();

 private:
  class Visitor;

  template <class Asset>
  const AssetDigests& contents_of(const std::shared_ptr<const Asset>& asset) {
    std::shared_ptr<const AssetDigests>& own = of_assets_[asset.get()];
    if (!own) own = AssetDigests::of(asset);
    return *own;
  }

  const Scene& scene_;
  std::map<std::string, std::uint64_t> of_shapes_;
  std::map<const void*, std::shared_ptr<const AssetDigests>> of_assets_;
};

}  // namespace octaray
