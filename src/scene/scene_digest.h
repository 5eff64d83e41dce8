#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "octaray/scene.h"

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
  std::uint64_t of(const Triangles& part);
  std::uint64_t of(const Model& model);
  std::uint64_t of(const Light& light);
  std::uint64_t of(const Material& material);

  struct Whole {
    /// Changes with anything that could change the rendered tiles, but not with how the picture is encoded.
    std::uint64_t digest;
    std::vector<std::filesystem::path> files;  ///< The scene's own, and all that it names but an OCIO config.
  };
  Whole of_all();

 private:
  class Visitor;

  const Scene& scene_;
  std::map<std::string, std::uint64_t> of_shapes_;
  std::map<const void*, std::uint64_t> of_large_;
};

}  // namespace octaray
