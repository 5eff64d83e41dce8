#include <fmt/format.h>
#include <fmt/ranges.h>

#include "glsl/builder.h"
#include "glsl/entry.h"

namespace octaray::glsl {
namespace {

constexpr const char* point_parameter = "(vf3;";

SpirvId function_with_normal(const Module& module, const Entry& entry) {
  return entry.kind == Entry::Kind::pattern
             ? function_called(module, entry.function + point_parameter + "vf3;")
             : 0;
}

SpirvId point_function(const Module& module, const Entry& entry) {
  SpirvId id = function_with_normal(module, entry);
  if (id == 0) id = function_called(module, entry.function + point_parameter);
  if (id == 0) {
    const std::vector<std::string> others = functions_with(module, point_parameter + std::string(")"));
    throw Refusal{
        0, fmt::format("there is no function '{}' that takes just a vec3; wrap one in 'code'{}{}",
                       entry.function, others.empty() ? "" : ", or name one of: ", fmt::join(others, ", "))};
  }
  const Type& result = module.type(module.definition(id).type);
  const Type& part = result.kind == spv::OpTypeVector ? module.type(result.parts[0]) : result;
  const auto [least, wanted] =
      std::array{std::pair{1U, "a float or a vector"}, std::pair{2U, "a vector to pick 'materials'"},
                 std::pair{3U, "a vec3"},
                 std::pair{1U, "a float or a vector"}}[static_cast<std::size_t>(entry.kind) - 1];
  if (part.kind != spv::OpTypeFloat || result.size < least)
    throw Refusal{module.definition(id).line, fmt::format("'{}' must return {}", entry.function, wanted)};
  return id;
}

class PointBuilder : Builder {
 public:
  explicit PointBuilder(Builder base) : Builder(std::move(base)) {}

  Code of_point(const Entry& entry) {
    const SpirvId function = point_function(module, entry);
    const Terms point = call_inputs(3);
    const SpirvId first =
        entry.after.empty() ? function : function_called(module, entry.after + point_parameter);
    const auto inliner = start_at_point(first);
    std::vector<Terms> arguments{point};
    if (first != function) inliner->call(first, arguments);
    arguments = {point};
    Terms result = inliner->call(function, arguments);
    if (entry.kind == Entry::Kind::material) result = {result[1]};
    result.resize(entry.kind == Entry::Kind::color ? 3 : 1);
    return finish(*inliner, result);
  }

  Code pattern(const Entry& entry) {
    const SpirvId function = point_function(module, entry);
    const auto inliner = start_at_point(function);
    const Terms all = call_inputs(6);
    std::vector<Terms> arguments{Terms(all.begin(), all.begin() + 3)};
    if (function_with_normal(module, entry) != 0) arguments.emplace_back(all.begin() + 3, all.end());
    const Terms result = inliner->call(function, arguments);
    const auto channel = [&](std::size_t i) { return result[result.size() < 3 ? 0 : i]; };
    return finish(*inliner, {channel(0), channel(1), channel(2),
                             result.size() % 2 == 0 ? result[result.size() - 1] : all[0].lift(1.0F)});
  }

 private:
  /// For a function that is called with no pixel.
  std::unique_ptr<Inliner> start_at_point(SpirvId function) {
    auto inliner = start(middle_pixel());
    inliner->do_without_neighbours();
    take_settings_of_image(function, inliner->flow().variables);
    return inliner;
  }

  Terms middle_pixel() {
    const Terms size = inputs.value_of("iResolution", code.graph);
    return {size[0] * 0.5F, size[1] * 0.5F};
  }

  /// `mainImage` often sets globals, such as a time or a rotation, that the distance function reads. They get
  /// what they hold when it first calls that function, for the middle pixel.
  void take_settings_of_image(SpirvId function, std::vector<Id>& globals) {
    const SpirvId image = function_called(module, image_signature);
    if (image == 0) return;
    struct Reached {};
    const auto rehearsal = start(middle_pixel());
    rehearsal->on_call = [&](SpirvId called) {
      if (called == function) throw Reached{};
    };
    std::vector<Terms> arguments{{}, middle_pixel()};
    try {
      rehearsal->call(image, arguments);
    } catch (const Reached&) {  // NOLINT(bugprone-empty-catch)
      // The variables are as they were at the call.
    }
    for (std::size_t i = 0; i < globals.size(); ++i) {
      const Id value = rehearsal->flow().variables[i];
      if (code.graph[value].rate != Rate::per_call) globals[i] = value;
    }
  }
};

}  // namespace

Code point_code(const Entry& entry, Builder builder) {
  PointBuilder own(std::move(builder));
  return entry.kind == Entry::Kind::pattern ? own.pattern(entry) : own.of_point(entry);
}

}  // namespace octaray::glsl
