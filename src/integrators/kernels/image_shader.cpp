#include "integrators/kernels/image_shader.h"

#include <cstring>

#include "camera/kernels/camera_rays.h"
#include "film/kernels/tile_pixels.h"
#include "world/shader_buffers.h"

namespace octaray {
namespace {

/// Morton's order keeps each two pixels of a row together.
template <int channels>
void to_reading_order(const float* outputs, BeautySample* results) {
#pragma GCC unroll 32
  for (int code = 0; code < block_rays; code += 2) {
    const auto [x, y] = morton_place(code);
    const int ray = y * block_side + x;
    auto* const planes = reinterpret_cast<float*>(&results[ray / lanes]);
    for (int channel = 0; channel < channels; ++channel)
      std::memcpy(&planes[channel * lanes + ray % lanes],
                  &outputs[(code / lanes * channels + channel) * lanes + code % lanes], 2 * sizeof(float));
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

void ImageShader::shade(const Vec2<int>& corner, int sample, BeautySample* results) {
  const World& world = context_.world;
  const Vec2<float> jitter = jitters_[static_cast<std::size_t>(sample)];
  const float left = static_cast<float>(corner.x) + 0.5F + jitter.x;
  const float top = static_cast<float>(world.scene.image.size.y - corner.y) - 0.5F - jitter.y;
  std::array<Vec2<Float>, block_packets> coordinates;
  for (std::size_t i = 0; i < block_packets; ++i) coordinates[i] = {left + places_[i].x, top - places_[i].y};
  alignas(Float) std::array<float, std::size_t{4} * block_rays> colors;
  routine_.run(reinterpret_cast<const float*>(coordinates.data()), colors.data(), block_packets,
               &context_.cancel);
  if (has_alpha_) return to_reading_order<4>(colors.data(), results);
  for (std::size_t i = 0; i < block_packets; ++i) results[i].alpha = 1.0F;
  to_reading_order<3>(colors.data(), results);
}

}  // namespace octaray
