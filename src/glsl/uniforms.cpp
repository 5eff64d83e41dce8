#include "glsl/uniforms.h"

#include <fmt/format.h>
#include <bit>
#include <charconv>
#include <ranges>

namespace octaray::glsl {
namespace {

enum UniformPlace : std::uint32_t {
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

void append_numbers(const Module& module, SpirvId id, Numbers& numbers) {
  const Instruction& constant = module.definition(id);
  if (constant.op == spv::OpConstantComposite) {
    for (const SpirvId part : constant.operands) append_numbers(module, part, numbers);
  } else if (constant.op != spv::OpConstant) {
    numbers.push_back(constant.op == spv::OpConstantTrue ? 1 : 0);
  } else if (module.type(constant.type).kind == spv::OpTypeInt) {
    numbers.push_back(static_cast<std::int32_t>(constant.operands[0]));
  } else {
    // By way of its shortest digits, so that 0.1 stays 0.1.
    const std::string digits = fmt::format("{}", std::bit_cast<float>(constant.operands[0]));
    std::from_chars(digits.data(), digits.data() + digits.size(), numbers.emplace_back());
  }
}

}  // namespace

std::vector<Uniform> uniforms_in(const Module& module) {
  static const std::map<spv::Op, Uniform::Kind> kinds{{spv::OpTypeFloat, Uniform::Kind::real},
                                                      {spv::OpTypeInt, Uniform::Kind::whole},
                                                      {spv::OpTypeBool, Uniform::Kind::flag}};
  std::vector<Uniform> uniforms;
  for (std::size_t at = 0; at < module.globals().end; ++at) {
    const Instruction& global = module[at];
    if (global.op != spv::OpVariable || global.operands[0] != spv::StorageClassUniformConstant) continue;
    const Type& type = module.type(module.type(global.type).parts[0]);
    const auto kind =
        kinds.find(type.kind == spv::OpTypeVector ? module.type(type.parts[0]).kind : type.kind);
    if (kind == kinds.end() || type.is_wide) continue;
    Uniform& uniform = uniforms.emplace_back(module.names().at(global.result), kind->second);
    if (global.operands.size() > 1) append_numbers(module, global.operands[1], uniform.value);
    uniform.value.resize(type.size);
  }
  return uniforms;
}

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
  const auto uniform = [&](UniformPlace which) { return Term{&graph, graph.make(Op::uniform, {}, which)}; };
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
      if (stated_name == name) own.push_back(uniform(static_cast<UniformPlace>(next)));
    }
  }
  return own;
}

}  // namespace octaray::glsl
