#include "glsl/uniforms.h"

#include <bit>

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
  frame_number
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
  for (std::uint32_t i = 0; i < 4; ++i) {
    if (name == "iChannel" + std::to_string(i)) return {{&graph, graph.word(i)}};
    const Vec2<float> size = i < channels.size() && channels[i] ? channels[i]->size() : Vec2{0.0F, 0.0F};
    sizes.insert(sizes.end(), {number(size.x), number(size.y), number(size.x > 0 ? 1 : 0)});
  }
  return name == "iChannelResolution" ? sizes : Terms{};
}

}  // namespace octaray::glsl
