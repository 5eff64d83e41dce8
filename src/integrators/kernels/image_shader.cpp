#include "integrators/kernels/image_shader.h"

#include <cstring>

#include "camera/kernels/camera_rays.h"
#include "world/shader_buffers.h"

namespace octaray {
namespace {

/// Morton's order keeps each square of four pixels together, and four of those in a line make two rows.
/// `place_of(x, y, channel)` is where a packet's part of a row goes.
template <int channels>
void to_reading_order(const float* outputs, auto place_of) {
  // Each double is two pixels of a row.
  using Square [[gnu::vector_size(16)]] = double;
  constexpr int run = std::min(lanes, block_side);
#pragma GCC unroll 4
  for (int y = 0; y < block_side; y += 2) {
#pragma GCC unroll 4
    for (int channel = 0; channel < channels; ++channel) {
      const auto square_at = [&](int x) {
        const int code = morton_code(x, y);
        Square square;
        std::memcpy(&square, &outputs[(code / lanes * channels + channel) * lanes + code % lanes],
                    sizeof square);
        return square;
      };
      const auto even = __builtin_shufflevector(square_at(0), square_at(4), 0, 1, 2, 3);
      const auto odd = __builtin_shufflevector(square_at(2), square_at(6), 0, 1, 2, 3);
      const auto upper = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
      const auto lower = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
      for (int x = 0; x < block_side; x += run) {
        std::memcpy(place_of(x, y, channel), reinterpret_cast<const float*>(&upper) + x, run * sizeof(float));
        std::memcpy(place_of(x, y + 1, channel), reinterpret_cast<const float*>(&lower) + x,
                    run * sizeof(float));
      }
    }
  }
}

}  // namespace

ImageShader::ImageShader(const IntegratorContext& context)
    : context_(context), routine_(*context.world.shader), has_alpha_(context.world.scene.image.transparent) {
  context.world.buffers->bind(*context.world.scene.shader, routine_);
  for (int code = 0; code < block_rays; ++code) {
    const auto [x, y] = morton_place(code);
    Vec2<Float>& place = places_[static_cast<std::size_t>(code / lanes)];
    set_lane(place.x, code % lanes, static_cast<float>(x));
    set_lane(place.y, code % lanes, static_cast<float>(y));
  }

  // All pixels share a sample's offset, or derivatives would be noise.
  const ImageSettings& image = context.world.scene.image;
  if (image.samples == 1) jitters_ = {{0, 0}};
  while (jitters_.size() < static_cast<std::size_t>(image.samples)) {
    const Sampler sampler{hash(Sampler::seed_of(image)),
                          reverse_bits(lane_numbers() + static_cast<std::uint32_t>(jitters_.size()))};
    const auto [x, y] = filter_offset(image.filter, sampler.pair(dimension::pixel));
    for (int i = 0; i < lanes; ++i) jitters_.push_back({lane(x, i), lane(y, i)});
  }
}

void ImageShader::run(const Vec2<int>& corner, int sample, Colors& colors) {
  const World& world = context_.world;
  const Vec2<float> jitter = jitters_[static_cast<std::size_t>(sample)];
  const float left = static_cast<float>(corner.x) + 0.5F + jitter.x;
  const float top = static_cast<float>(world.scene.image.size.y - corner.y) - 0.5F - jitter.y;
  std::array<Vec2<Float>, block_packets> coordinates;
  for (std::size_t i = 0; i < block_packets; ++i) coordinates[i] = {left + places_[i].x, top - places_[i].y};
  routine_.run(reinterpret_cast<const float*>(coordinates.data()), colors.data(), block_packets,
               &context_.cancel);
}

void ImageShader::shade(const Vec2<int>& corner, int sample, BeautySample* results) {
  alignas(Float) Colors colors;
  run(corner, sample, colors);
  const auto place_of = [results](int x, int y, int channel) {
    const int ray = y * block_side + x;
    return reinterpret_cast<float*>(&results[ray / lanes]) + std::ptrdiff_t{channel} * lanes + ray % lanes;
  };
  if (has_alpha_) return to_reading_order<4>(colors.data(), place_of);
  for (std::size_t i = 0; i < block_packets; ++i) results[i].alpha = 1.0F;
  to_reading_order<3>(colors.data(), place_of);
}

void ImageShader::shade(const Rect& area, TilePixels& pixels) {
  const Tile tile = pixels.tile(area);
  if (!has_alpha_) std::ranges::fill(pixels.plane(3), 1.0F);
  for (int top = 0; top < area.height; top += block_side) {
    context_.stop_if_cancelled();
    for (int left = 0; left < area.width; left += block_side) {
      alignas(Float) Colors colors;
      run({area.x + left, area.y + top}, 0, colors);
      float* const first = pixels.plane(0).data() + top * tile.row_stride + left;
      const auto place_of = [first, tile](int x, int y, int channel) {
        return first + channel * tile.channel_stride + y * tile.row_stride + x;
      };
      has_alpha_ ? to_reading_order<4>(colors.data(), place_of)
                 : to_reading_order<3>(colors.data(), place_of);
    }
  }
}

}  // namespace octaray
