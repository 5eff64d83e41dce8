#include "scene/open_toy.h"

#include <fmt/format.h>

#include "import/shadertoy/stand_ins.h"
#include "octaray/error.h"

namespace octaray {
namespace {

class ToyOpener {
 public:
  ToyOpener(const GlslSource& source, Assets& assets)
      : assets_(assets),
        media_(source.media),
        named_at_{source.file.string()},
        toy_(assets.toy(source.file, *source.file_text)) {}

  void open(GlslSource& source) {
    if (!source.common_text && toy_->common) source.common_text = {toy_, &*toy_->common};
    fill(toy_->image, source);
    for (const auto& [name, pass] : toy_->buffers) {
      if (!source.buffers.contains(name_of(name))) fill(pass, source.buffers[name_of(name)]);
    }
  }

 private:
  /// A video's still has its name, and the extension of an image.
  [[nodiscard]] std::filesystem::path find(const Toy::Input& input, const std::string& wanted) const {
    for (const char* folder : {"", "a", "media/a", "presets"}) {
      std::filesystem::path file = media_ / folder / wanted;
      std::error_code unreachable;
      if (media_.empty() || input.media.empty()) break;
      if (is_regular_file(file, unreachable) ||
          (input.is_video && is_regular_file(file.replace_extension(".jpg"), unreachable)))
        return file;
    }
    return {};
  }

  ShaderChannel channel_of(const Toy::Input& input) {
    ShaderChannel channel = input.channel;
    if (channel.buffer || channel.type > ChannelType::volume ||
        (channel.is_empty() && input.media.empty() && !input.is_video))
      return channel;
    const std::string wanted =
        input.is_video ? std::filesystem::path(input.media).replace_extension(".png").string() : input.media;
    const TexelUse use{channel.type, channel.flips(), channel.srgb, /*keeps_grey_in_red=*/true};
    channel.file = find(input, wanted);
    if (!channel.file.empty()) {
      channel.texels = assets_.texels(channel.file, use, named_at_);
      return channel;
    }
    const std::string_view title = input.is_video ? "a still for the video" : stock_title(input.media);
    channel.texels = assets_.stand_in(
        input.media, use,
        fmt::format("{}: a stand-in is used for {:?}{}{}. For the true picture, put it in the folder that "
                    "--media names.",
                    named_at_.source, wanted, title.empty() ? "" : fmt::format(" ({})", title),
                    channel.type == ChannelType::cube_map ? " and its faces _1 to _5" : ""));
    return channel;
  }

  void fill(const Toy::Pass& pass, GlslSource& source) {
    source.file_text = {toy_, &pass.code};
    source.channels.resize(std::max(source.channels.size(), pass.inputs.size()));
    for (std::size_t number = 0; number < pass.inputs.size(); ++number) {
      if (source.channels[number].is_empty()) source.channels[number] = channel_of(pass.inputs[number]);
    }
  }

  Assets& assets_;
  std::filesystem::path media_;
  Location named_at_;
  std::shared_ptr<const Toy> toy_;
};

}  // namespace

void open_toy(GlslSource& source, Assets& assets) {
  if (!source.media.empty() && !is_directory(source.media))
    throw Error(fmt::format("there is no folder '{}'", source.media.string()));
  if (source.file_text && is_shadertoy(source.file_text->text)) ToyOpener(source, assets).open(source);
}

}  // namespace octaray
