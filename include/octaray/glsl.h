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

enum class ChannelType { image, cube_map, volume, keyboard, audio };
constexpr auto names_of(ChannelType /*unused*/) {
  return std::array{"image", "cube_map", "volume", "keyboard", "audio"};
}

/// In the order that they run in.
enum class BufferName { a, b, c, d, cube };
constexpr auto names_of(BufferName /*unused*/) { return std::array{"a", "b", "c", "d", "cube"}; }

/// A cube map, a volume or an image, as a shader reads it.
class Texels;

/// How a file becomes `Texels`.
struct TexelUse {
  ChannelType type;
  bool flips;
  bool decodes;
  bool keeps_grey_in_red = false;
};

/// What is behind one of `iChannel0` to `iChannel3`.
struct ShaderChannel {
  std::filesystem::path file{};
  std::optional<ChannelFilter> filter{};
  std::optional<ChannelWrap> wrap{};
  std::optional<bool> flip{};
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads this from `file`, or else `texels`.
  std::string layer{};
  ChannelType type = ChannelType::image;
  std::optional<BufferName> buffer{};
  bool srgb = false;
  std::shared_ptr<const Texels> texels{};

  [[nodiscard]] bool flips() const { return !buffer && flip.value_or(type == ChannelType::image); }
  [[nodiscard]] bool is_empty() const {
    return file.empty() && !bitmap && !texels && !buffer && type == ChannelType::image;
  }

  static void declare(auto& self, auto& key) {
    key("type", self.type, "A `keyboard` is idle and `audio` is silent. Neither has a file.");
    key("file", self.file,
        "An image, whose values are used as they are stored; the first of a cube map's six, whose others "
        "have `_1` to `_5` after its name; or a volume in Shadertoy's .bin format.");
    key("buffer", self.buffer, "In place of a file, one of the shader's `buffers`.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("filter", self.filter,
        "How it is read between and across pixels. Left out, `mipmap` for a file, and else `linear`.");
    key("wrap", self.wrap, "What lies beyond its edges. Left out, `repeat` for a file, and else `clamp`.");
    key("flip", self.flip,
        "Shadertoy's VFlip: whether the bottom row is at 0. Left out, only an image is flipped.");
    key("srgb", self.srgb, "Whether its colours are decoded from sRGB.");
    const bool is_plain = self.type == ChannelType::image && !self.srgb && !self.texels;
    if (self.bitmap || (is_plain && !self.file.empty())) {
      key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
    } else if (self.texels || (self.type <= ChannelType::volume && !is_plain && !self.buffer)) {
      key.asset("file", self.file, self.texels, TexelUse{self.type, self.flips(), self.srgb});
    }
    key.require(self.file.empty() || self.type <= ChannelType::volume, "file",
                "cannot go with a keyboard or audio");
    key.require(!self.buffer || (self.file.empty() && self.type == ChannelType::image && !self.srgb),
                "buffer", "cannot go with a 'file', a 'type' or 'srgb'");
  }
};

/// One number, or as many as a uniform has.
struct Numbers : std::vector<double> {};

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
  std::map<std::string, Numbers> uniforms{};
  std::filesystem::path media{};
  std::map<std::string, GlslSource> buffers{};  ///< By the names of `BufferName`.

  static void declare(auto& self, auto& key) {
    key("common", self.common, "A file that stands for Shadertoy's Common tab.");
    key("file", self.file, "A file of GLSL, or Shadertoy's JSON.");
    key("code", self.code, "GLSL that follows the file's, or stands alone.");
    key("channels", self.channels, "`iChannel0` to `iChannel3`, in order. An empty one is black.");
    key("mouse", self.mouse, "`iMouse`.");
    key("uniforms", self.uniforms, "Values for its own `uniform` variables, by name.");
    key("media", self.media, "A folder with the textures that Shadertoy's JSON names.");
    key("buffers", self.buffers,
        "Only for a whole shader: passes called `a` to `d` and `cube`, which run before it. They take its "
        "`common`, `mouse` and `uniforms` if they have none.");
    if (!self.common.empty() || self.common_text) key.asset("common", self.common, self.common_text);
    if (!self.file.empty() || self.file_text) key.asset("file", self.file, self.file_text);
    key.open_shadertoy(self);
    key.require(!self.file.empty() || self.file_text || !self.code.text.empty(), "file",
                "or 'code' must be given");
    for (const auto& [name, pass] : self.buffers) {
      key.require(name == "cube" || (name.size() == 1 && name >= "a" && name <= "d"), "buffers",
                  "must be called a, b, c, d or cube");
      key.require(pass.buffers.empty(), "buffers", "cannot have buffers of their own");
    }
    key.require(self.channels.size() <= 4, "channels", "must list at most four");
  }
};

namespace glsl {
class Cache;
std::shared_ptr<Cache> new_cache();
}  // namespace glsl

}  // namespace octaray
