#include "glsl/channel.h"
#include "import/image_source.h"

namespace octaray::glsl {
namespace {

using Depth = TexelFormat::Depth;

/// Shadertoy's, which are as large whatever the picture.
constexpr int cube_buffer_side = 1024;
constexpr Vec3<int> keyboard_size{256, 3, 1};
constexpr Vec3<int> audio_size{512, 2, 1};

/// For a channel with no file. The second row of audio is its wave, which rests half way up.
std::shared_ptr<const Texels> idle_texels(ChannelType type) {
  Vec3<int> size = splat(1);
  if (type == ChannelType::keyboard) size = keyboard_size;
  if (type == ChannelType::audio) size = audio_size;
  return std::make_shared<Texels>(
      Texels::generate(TexelLayout::Shape::flat, size, Depth::uint8, [&](int /*x*/, int y, int /*layer*/) {
        return Rgba<float>{type == ChannelType::audio && y == 1 ? 0.5F : 0, 0, 0, 1};
      }));
}

}  // namespace

TexelLayout layout_of(BufferName buffer, Vec2<int> picture) {
  if (buffer == BufferName::cube)
    return {TexelLayout::Shape::cube, {cube_buffer_side, cube_buffer_side, 6}, {Depth::half, 4}};
  return {TexelLayout::Shape::flat, {picture.x, picture.y, 1}, {Depth::single, 4}};
}

BoundChannel BoundChannel::of(const ShaderChannel& settings, std::uint32_t number, bool is_read,
                              Vec2<int> picture) {
  const bool has_file = settings.bitmap || settings.texels;
  const ChannelFilter filter =
      settings.filter.value_or(has_file ? ChannelFilter::mipmap : ChannelFilter::linear);
  const auto channel_of = [&](const TexelLayout& layout) {
    // A cube map was flipped as it was read.
    return Channel{layout,
                   filter,
                   settings.wrap.value_or(has_file ? ChannelWrap::repeat : ChannelWrap::clamp),
                   has_file && settings.flips() && layout.shape == TexelLayout::Shape::flat,
                   number,
                   !settings.is_empty(),
                   settings.buffer.has_value()};
  };
  if (settings.buffer) return {channel_of(layout_of(*settings.buffer, picture))};
  if (!settings.bitmap) {
    const std::shared_ptr<const Texels> texels =
        settings.texels ? settings.texels : idle_texels(settings.type);
    return {channel_of(texels->layout()), texels->words(), texels};
  }
  const Vec3 size{settings.bitmap->width, settings.bitmap->height, 1};
  if (!is_read) return {channel_of({TexelLayout::Shape::flat, size, {}})};
  const std::shared_ptr<const Mipmap> pixels = pixels_of(*settings.bitmap);
  if (filter == ChannelFilter::mipmap) static_cast<void>(pixels->levels());
  return {channel_of({TexelLayout::Shape::flat, size, pixels->format()}), pixels->words(), pixels};
}

BoundChannel BoundChannel::blank() const {
  const TexelLayout::Shape shape = channel.layout.shape;
  const auto zeros = std::make_shared<Texels>(
      TexelLayout(shape, {1, 1, shape == TexelLayout::Shape::cube ? 6 : 1}, {Depth::uint8, 4}));
  BoundChannel empty{channel, zeros->words(), zeros};
  empty.channel.layout = zeros->layout();
  return empty;
}

}  // namespace octaray::glsl
