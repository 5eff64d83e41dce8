#include "glsl/entry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "glsl/builtins.h"
#include "glsl/inliner.h"
#include "glsl/uniforms.h"

namespace octaray::glsl {
namespace {

/// As glslang writes them after a function's name.
constexpr const char* image_signature = "mainImage(vf4;vf2;";
constexpr const char* point_parameter = "(vf3;";

SpirvId function_called(const Module& module, const std::string& signature) {
  for (const auto& [id, name] : module.names()) {
    if (name == signature && module.definition(id).op == spv::OpFunction) return id;
  }
  return 0;
}

/// The names of the functions whose signatures hold `part`.
std::vector<std::string> functions_with(const Module& module, const std::string& part) {
  std::vector<std::string> found;
  for (const auto& [id, name] : module.names()) {
    if ((name + ")").contains(part)) found.push_back(name.substr(0, name.find('(')));
  }
  return found;
}

SpirvId image_function(const Module& module) {
  if (const SpirvId id = function_called(module, image_signature)) return id;
  for (const auto& [function, feature] :
       {std::pair{"mainSound(", "sound"}, {"mainCubemap(", "a cube map pass"}}) {
    if (!functions_with(module, function).empty())
      throw Refusal{0, fmt::format("{} is not supported", feature)};
  }
  throw Refusal{0, "there is no 'void mainImage(out vec4 fragColor, in vec2 fragCoord)'"};
}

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

/// A browser clamps what it shows, and the screen decodes it.
Term as_shown(Term value) {
  const Term encoded = clamped(value, 0.0F, 1.0F);
  return select(encoded > 0.04045F, power((encoded + 0.055F) / 1.055F, value.lift(2.4F)), encoded / 12.92F);
}

class Builder {
 public:
  Builder(const Module& module, const Channels& channels) : module_(module), channels_(channels) {}

  Code image() {
    code_.input_count = 2;
    std::vector<Terms> arguments{{}, inputs()};
    const auto inliner = start(arguments[1]);
    inliner->call(image_function(module_), arguments);
    return finish(*inliner,
                  {as_shown(arguments[0][0]), as_shown(arguments[0][1]), as_shown(arguments[0][2])});
  }

  Code of_point(const Entry& entry) {
    const SpirvId function = point_function(module_, entry);
    code_.input_count = 3;
    const SpirvId first =
        entry.after.empty() ? function : function_called(module_, entry.after + point_parameter);
    const auto inliner = start_at_point(first);
    std::vector<Terms> arguments{inputs()};
    if (first != function) inliner->call(first, arguments);
    arguments = {inputs()};
    Terms result = inliner->call(function, arguments);
    if (entry.kind == Entry::Kind::material) result = {result[1]};
    result.resize(entry.kind == Entry::Kind::color ? 3 : 1);
    return finish(*inliner, result);
  }

  Code pattern(const Entry& entry) {
    const SpirvId function = point_function(module_, entry);
    code_.input_count = 6;
    const auto inliner = start_at_point(function);
    const Terms all = inputs();
    std::vector<Terms> arguments{Terms(all.begin(), all.begin() + 3)};
    if (function_with_normal(module_, entry) != 0) arguments.emplace_back(all.begin() + 3, all.end());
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

  Terms inputs() {
    Terms terms;
    for (std::uint32_t i = 0; i < code_.input_count; ++i)
      terms.push_back({&code_.graph, code_.graph.make(Op::input, {}, i)});
    return terms;
  }

  Terms middle_pixel() {
    const Terms size = shadertoy_input("iResolution", channels_, code_.graph);
    return {size[0] * 0.5F, size[1] * 0.5F};
  }

  /// With the globals set.
  std::unique_ptr<Inliner> start(const Terms& pixel) {
    auto inliner = std::make_unique<Inliner>(module_, code_.graph, channels_, [&](const std::string& name) {
      if (name == "gl_FragCoord") return Terms{pixel[0], pixel[1], pixel[0].lift(0.5F), pixel[0].lift(1.0F)};
      return shadertoy_input(name, channels_, code_.graph);
    });
    std::vector<Terms> none;
    inliner->call(function_called(module_, "main"), none);
    return inliner;
  }

  /// `mainImage` often sets globals, such as a time or a rotation, that the distance function reads. They get
  /// what they hold when it first calls that function, for the middle pixel.
  void take_settings_of_image(SpirvId function, std::vector<Id>& globals) {
    const SpirvId image = function_called(module_, image_signature);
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
      if (code_.graph[value].rate != Rate::per_call) globals[i] = value;
    }
  }

  Code finish(Inliner& inliner, const Terms& outputs) {
    code_.statements = inliner.flow().statements();
    code_.memory_size = inliner.memory_size();
    code_.outputs = ids_of(outputs);
    return std::move(code_);
  }

  const Module& module_;
  const Channels& channels_;
  Code code_;
};

}  // namespace

Code code_for(const Entry& entry, const Module& module, const Channels& channels) {
  Builder builder(module, channels);
  if (entry.kind == Entry::Kind::pattern) return builder.pattern(entry);
  return entry.kind == Entry::Kind::image ? builder.image() : builder.of_point(entry);
}

}  // namespace octaray::glsl
