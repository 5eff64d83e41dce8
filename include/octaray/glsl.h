#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "octaray/bitmap.h"

namespace octaray {

enum class ChannelFilter { nearest, linear, mipmap };
constexpr auto names_of(ChannelFilter /*unused*/) { return std::array{"nearest", "linear", "mipmap"}; }

enum class ChannelWrap { repeat, clamp };
constexpr auto names_of(ChannelWrap /*unused*/) { return std::array{"repeat", "clamp"}; }

/// The image behind one of `iChannel0` to `iChannel3`.
struct ShaderChannel {
  std::filesystem::path file{};
  ChannelFilter filter = ChannelFilter::mipmap;
  ChannelWrap wrap = ChannelWrap::repeat;
  bool flip = true;
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.
  std::string layer{};

  bool operator==(const ShaderChannel&) const = default;

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An image. Its values are used as they are stored.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("filter", self.filter, "How it is read between and across pixels.");
    key("wrap", self.wrap, "What lies beyond its edges.");
    key("flip", self.flip, "Shadertoy's VFlip: whether the bottom row is at 0.");
    if (!self.file.empty() || self.bitmap) key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
  }
};

/// Program text, and where it starts.
struct SourceText {
  std::string text{};
  Location location{};
  std::string spelling{};  ///< Inside a scene file, the same with its quotes, escapes and indentation.
};

/// GLSL as Shadertoy takes it: `common`, then `file`, then `code`.
struct GlslSource {
  std::filesystem::path common{};
  std::filesystem::path file{};
  SourceText code{};
  std::vector<ShaderChannel> channels{};
  std::array<double, 4> mouse{};
  std::shared_ptr<const SourceText> common_text{};  ///< `load_scene` reads both from their files.
  std::shared_ptr<const SourceText> file_text{};

  static void declare(auto& self, auto& key) {
    key("common", self.common, "A file that stands for Shadertoy's Common tab.");
    key("file", self.file, "A file of GLSL.");
    key("code", self.code, "GLSL that follows the file's, or stands alone.");
    key("channels", self.channels, "`iChannel0` to `iChannel3`, in order.");
    key("mouse", self.mouse, "`iMouse`.");
    if (!self.common.empty()) key.asset("common", self.common, self.common_text);
    if (!self.file.empty()) key.asset("file", self.file, self.file_text);
    key.require(!self.file.empty() || !self.code.text.empty(), "file", "or 'code' must be given");
    key.require(self.channels.size() <= 4, "channels", "must list at most four");
  }
};

namespace glsl {
class Cache;
std::shared_ptr<Cache> new_cache();
}  // namespace glsl

}  // namespace octaray
