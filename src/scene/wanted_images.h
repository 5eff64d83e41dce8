#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "octaray/materials.h"

namespace octaray {

/// Finds which of a scene's images are used, so that a library of materials costs only what is taken from it.
/// An image's owner is a material or a shader's channel, and one with no owner is always used.
class WantedImages {
 public:
  static std::string material(const std::string& name) { return "material " + name; }
  static std::string channel(std::size_t number) { return "iChannel" + std::to_string(number); }

  void add(const Bitmap& bitmap, const std::string& owner, bool is_sky) {
    images_.push_back({bitmap.source, owner, is_sky});
  }
  void use(const std::string& owner) { used_.insert(owner); }
  void use_channels_in(const std::string& glsl);

  /// Reads the pixels of those that are used, in parallel. Throws the `SceneError` of the first that fails.
  void read() const;

 private:
  struct Image {
    std::shared_ptr<const ImageSource> source;
    std::string owner;
    bool is_sky;
  };

  std::vector<Image> images_;
  std::set<std::string> used_{""};
};

}  // namespace octaray
