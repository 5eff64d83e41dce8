#include "glsl/uniforms.h"

#include <bit>
#include <ranges>

namespace octaray::glsl {
namespace {

enum Uniform : std::uint32_t {
  width,
  height,
  time,
  frame_rate,
  mouse_x,
  mouse_y,
  click_x,
  click_y,
  frame_number,
  first_stated
};

}  // namespace

Uniforms uniforms_for(const Scene& scene, const GlslSource& source) {
  const ImageSettings& image = scene.image;
  const auto& [x, y, z, w] = source.mouse;
  Uniforms words;
  for (const double value :
       {1.0 * image.size.x, 1.0 * image.size.y, image.time + (image.frame + scene.subframe - 1) / image.fps,
        image.fps, x, y, z, w}) {
    words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  }
  words.push_back(static_cast<std::uint32_t>(image.frame) - 1);
  for (const double value : source.uniforms | std::views::values | std::views::join)
    words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  return words;
}

Terms Inputs::value_of(const std::string& name, Graph& graph) const {
  const auto uniform = [&](Uniform which) { return Term{&graph, graph.make(Op::uniform, {}, which)}; };
  const auto number = [&](float value) { return Term{&graph, graph.number(value)}; };
  if (name == "iResolution") return {uniform(width), uniform(height), number(1)};
  if (name == "iTime") return {uniform(time)};
  if (name == "iTimeDelta") return {1.0F / uniform(frame_rate)};
  if (name == "iFrameRate") return {uniform(frame_rate)};
  if (name == "iFrame") return {uniform(frame_number)};
  if (name == "iMouse") return {uniform(mouse_x), uniform(mouse_y), uniform(click_x), uniform(click_y)};
  // A render must not depend on the day that it is made.
  if (name == "iDate") return {number(2000), number(0), number(1), uniform(time)};
  if (name == "iSampleRate") return {number(44100)};
  Terms sizes;
  for (const Channel& channel : channels) {
    const auto [x, y, z] = channel.resolution();
    const Terms size{number(x), number(y), number(z)};
    if (name == "iChannel" + std::to_string(channel.number)) return {{&graph, graph.word(channel.number)}};
    if (name == "iCh" + std::to_string(channel.number))
      return {size[0], size[1], size[2], number(0), {&graph, graph.word(channel.is_bound ? 1 : 0)}};
    sizes.append_range(size);
  }
  if (name == "iChannelResolution") return sizes;
  Terms own;
  for (std::uint32_t next = first_stated; const auto& [stated_name, count] : stated) {
    for (std::size_t i = 0; i < count; ++i, ++next) {
      if (stated_name == name) own.push_back(uniform(static_cast<Uniform>(next)));
    }
  }
  return own;
}

}  // namespace octaray::glsl
