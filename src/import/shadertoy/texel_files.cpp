#include "import/shadertoy/texel_files.h"

#include <fmt/format.h>
#include <cstring>

#include "import/image_source.h"
#include "import/input_file.h"
#include "math/srgb.h"

namespace octaray {
namespace {

constexpr std::uint64_t most_volume_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t most_channel_texels = std::uint64_t{1} << 28;

struct VolumeHeader {
  std::array<char, 4> signature;
  Vec3<std::int32_t> size;
  std::uint8_t channels;
  std::uint8_t layout;
  std::uint16_t format;  ///< 0 for bytes, and 10 for floats.
};

Texels read_volume(const std::filesystem::path& file, const TexelUse& use) {
  const std::string bytes = read_whole(file, most_volume_bytes);
  VolumeHeader header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  const auto& [signature, size, channels, layout, format] = header;
  const std::size_t value_bytes = format == 0 ? 1 : sizeof(float);
  if (!bytes.starts_with("BIN") || std::min({size.x, size.y, size.z}) < 1 || channels < 1 || channels > 4 ||
      (format != 0 && format != 10) ||
      1.0 * size.x * size.y * size.z * channels * static_cast<double>(value_bytes) + sizeof header >
          static_cast<double>(bytes.size()))
    throw Error(fmt::format("{}: this is not a whole volume in Shadertoy's .bin format", file.string()));
  return texels_from(size, format == 0, use, [&](int x, int y, int z) {
    Rgba<float> texel{0, 0, 0, 1};
    const char* next =
        &bytes[sizeof header + ((std::size_t{1} * z * size.y + y) * size.x + x) * channels * value_bytes];
    for (std::size_t i = 0; i < channels; ++i, next += value_bytes) {
      texel[i] = static_cast<float>(static_cast<unsigned char>(*next)) / 255;
      if (format != 0) std::memcpy(&texel[i], next, sizeof(float));
    }
    return texel;
  });
}

}  // namespace

std::vector<std::filesystem::path> files_of(const std::filesystem::path& first, ChannelType type) {
  std::vector files(type == ChannelType::cube_map ? 6 : 1, first);
  for (std::size_t face = 1; face < files.size(); ++face)
    files[face].replace_filename(
        fmt::format("{}_{}{}", first.stem().string(), face, first.extension().string()));
  return files;
}

Texels texels_from(Vec3<int> size, bool is_exact_in_bytes, const TexelUse& use,
                   const std::function<Rgba<float>(int x, int y, int layer)>& texel_at) {
  if (1.0 * size.x * size.y * size.z > most_channel_texels)
    throw Error(fmt::format("a channel may have at most {} texels", most_channel_texels));
  const bool is_cube = use.type == ChannelType::cube_map;
  using enum TexelLayout::Shape;
  const TexelLayout::Shape plain = use.type == ChannelType::volume ? volume : flat;
  return Texels::generate(
      is_cube ? cube : plain, size,
      is_exact_in_bytes && !use.decodes ? TexelFormat::Depth::uint8 : TexelFormat::Depth::single,
      [&](int x, int y, int layer) {
        // Upside down, the top and the bottom change places too.
        const bool is_turned = is_cube && use.flips;
        Rgba<float> texel =
            texel_at(x, is_turned ? size.y - 1 - y : y, is_turned && layer / 2 == 1 ? layer ^ 1 : layer);
        for (std::size_t i = 0; i < 3 && use.decodes; ++i)
          texel[i] = static_cast<float>(srgb_to_linear(double{texel[i]}));
        return texel;
      });
}

Texels read_texels(const std::filesystem::path& file, const TexelUse& use, const Location& named_at) {
  if (use.type == ChannelType::volume) return read_volume(file, use);
  const std::vector<std::filesystem::path> files = files_of(file, use.type);
  std::vector<std::shared_ptr<const Mipmap>> layers(files.size());
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    layers[layer] = pixels_of(open_bitmap({files[layer]}, "", named_at));
    if (layers.size() > 1 && layers[layer]->size() != Vec2{layers[0]->size().x, layers[0]->size().x})
      throw Error(fmt::format("{}: a cube map's faces must be squares of one size", files[layer].string()));
  }
  const auto [width, height] = layers[0]->size();
  const bool is_red = use.keeps_grey_in_red && layers[0]->format().channels == 1;
  return texels_from({width, height, static_cast<int>(layers.size())},
                     layers[0]->format().depth == TexelFormat::Depth::uint8, use,
                     [&](int x, int y, int layer) {
                       const Rgba<float> texel = layers[static_cast<std::size_t>(layer)]->texel(x, y);
                       return is_red ? Rgba<float>{texel[0], 0, 0, 1} : texel;
                     });
}

}  // namespace octaray
