#include "import/shadertoy/toy.h"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "octaray/error.h"

namespace octaray {
namespace {

using ToyJson = nlohmann::json;

const ToyJson& member(const ToyJson& map, std::initializer_list<const char*> names) {
  static const ToyJson nothing;
  const auto* const name = std::ranges::find_if(names, [&](const char* own) { return map.contains(own); });
  return name != names.end() ? map[*name] : nothing;
}

/// Numbers and flags come both in quotes and without.
std::string word(const ToyJson& map, std::initializer_list<const char*> names) {
  const ToyJson& value = member(map, names);
  if (value.is_string()) return value;
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

/// The API counts them, and an export has codes.
std::optional<BufferName> buffer_with_id(const std::string& id) {
  constexpr std::array ids{"257",    "258",    "259",    "260",    "41",
                           "4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8", "4dX3Rr"};
  const auto* const found = std::ranges::find(ids, id);
  return found == ids.end() ? std::nullopt
                            : std::optional(static_cast<BufferName>((found - ids.begin()) % 5));
}

const ToyJson& only_shader(const ToyJson& root) {
  const ToyJson& listed = root.contains("shaders") ? root["shaders"] : root;
  if (listed.is_array() && listed.size() != 1)
    throw Error(fmt::format("it holds {} shaders: save the one that you want by itself", listed.size()));
  const ToyJson& one = listed.is_array() ? listed[0] : listed;
  return one.contains("Shader") ? one["Shader"] : one;
}

ShaderChannel channel_with(const ToyJson& sampler) {
  const std::string filter = word(sampler, {"filter"});
  const std::string wrap = word(sampler, {"wrap"});
  ShaderChannel channel;
  if (!filter.empty()) channel.filter = filter == "linear" ? ChannelFilter::linear : ChannelFilter::nearest;
  if (filter == "mipmap") channel.filter = ChannelFilter::mipmap;
  if (!wrap.empty()) channel.wrap = wrap == "repeat" ? ChannelWrap::repeat : ChannelWrap::clamp;
  return channel;
}

class ToyReader {
 public:
  explicit ToyReader(std::string file) : file_(std::move(file)) {}

  Toy read(const ToyJson& passes) {
    if (!passes.is_array()) throw Error("its 'renderpass' is not a list");
    for (const ToyJson& pass : passes) name_buffer(pass);
    bool has_image = false;
    for (const ToyJson& pass : passes) {
      const std::string type = word(pass, {"type"});
      if (type == "common") toy_.common = code_of(pass, "Common");
      if (type == "image" && std::exchange(has_image, true)) throw Error("it has two image passes");
      if (type == "image") toy_.image = pass_of(pass, "Image");
      if (const auto own = names_.find(&pass); own != names_.end())
        toy_.buffers[own->second] = pass_of(pass, title_of(own->second));
    }
    if (!has_image) throw Error("it has no image pass");
    return std::move(toy_);
  }

 private:
  static std::string title_of(BufferName name) {
    return name == BufferName::cube ? "Cube A" : fmt::format("Buffer {:c}", 'A' + static_cast<int>(name));
  }

  static std::string output_of(const ToyJson& pass) {
    const ToyJson& outputs = member(pass, {"outputs"});
    return outputs.is_array() && !outputs.empty() ? word(outputs[0], {"id"}) : "";
  }

  /// A file that is written by hand may have ids of its own.
  void name_buffer(const ToyJson& pass) {
    const std::string type = word(pass, {"type"});
    if (type != "buffer" && type != "cubemap") return;
    const std::string title = word(pass, {"name"});
    std::optional<BufferName> name = type == "cubemap" ? BufferName::cube : buffer_with_id(output_of(pass));
    if (!name && !title.empty() && title.back() >= 'A' && title.back() <= 'D')
      name = static_cast<BufferName>(title.back() - 'A');
    if (!name) throw Error(fmt::format("the buffer {:?} is not one of A to D", title));
    // The site keeps the first of two for one buffer.
    if (toy_.buffers.contains(*name)) return;
    toy_.buffers[*name];
    names_[&pass] = *name;
    if (type == "buffer") by_output_[output_of(pass)] = *name;
  }

  [[nodiscard]] SourceText code_of(const ToyJson& pass, const std::string& title) const {
    if (!member(pass, {"code"}).is_string()) throw Error(fmt::format("its pass {} has no 'code'", title));
    return {pass["code"], {fmt::format("{} ({})", file_, title), 1, 1}};
  }

  [[nodiscard]] Toy::Input input_of(const ToyJson& json) const {
    const std::string type = word(json, {"ctype", "type"});
    const std::string id = word(json, {"id"});
    const std::string path = word(json, {"src", "filepath"});
    const ToyJson& sampler = member(json, {"sampler"});
    Toy::Input input{channel_with(sampler)};
    ShaderChannel& channel = input.channel;
    if (type == "buffer" || (type == "cubemap" && buffer_with_id(id) == BufferName::cube)) {
      channel.buffer = type == "buffer" && by_output_.contains(id) ? by_output_.at(id) : buffer_with_id(id);
    } else if (type == "keyboard") {
      channel.type = ChannelType::keyboard;
    } else if (type == "music" || type == "musicstream" || type == "mic") {
      channel.type = ChannelType::audio;
    } else {
      if (type == "cubemap") channel.type = ChannelType::cube_map;
      if (type == "volume") channel.type = ChannelType::volume;
      if (sampler.contains("vflip")) channel.flip = word(sampler, {"vflip"}) == "true";
      channel.srgb = word(sampler, {"srgb"}) == "true";
      input.media = path.substr(path.find_last_of("/\\") + 1);
      input.is_video = type == "video" || type == "webcam";
    }
    return input;
  }

  [[nodiscard]] Toy::Pass pass_of(const ToyJson& json, const std::string& title) const {
    Toy::Pass pass{code_of(json, title)};
    for (const ToyJson& input : member(json, {"inputs"})) {
      std::string channel = word(input, {"channel"});
      if (channel.ends_with(".0")) channel.resize(channel.size() - 2);
      if (channel.size() != 1 || channel < "0" || channel > "3")
        throw Error(fmt::format("an input of its pass {} is not for a channel from 0 to 3", title));
      pass.inputs[static_cast<std::size_t>(channel[0] - '0')] = input_of(input);
    }
    return pass;
  }

  std::string file_;
  Toy toy_;
  std::map<const ToyJson*, BufferName> names_;
  std::map<std::string, BufferName> by_output_;
};

}  // namespace

bool is_shadertoy(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  return start < text.size() && (text[start] == '{' || text[start] == '[') && text.contains("\"renderpass\"");
}

Toy read_toy(const SourceText& json) try {
  return ToyReader(json.location.source).read(member(only_shader(ToyJson::parse(json.text)), {"renderpass"}));
} catch (const ToyJson::exception& error) {
  const std::string_view cause = error.what();
  throw SceneError({json.location.source},
                   fmt::format("invalid JSON:{}", cause.substr(cause.find(']') + 1, 200)));
} catch (const Error& error) {
  throw SceneError({json.location.source}, error.what());
}

}  // namespace octaray
