#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "glsl/builder.h"
#include "glsl/entry.h"
#include "glsl/rehearsal.h"

namespace octaray::glsl {
namespace {

constexpr const char* point_parameter = "(vf3;";
/// The camera's rays come first, so `mainImage` is followed no further than this many nodes and statements.
constexpr std::size_t largest_rehearsal = 60'000;

bool holds_floats(const Module& module, const Type& type) {
  return (type.kind == spv::OpTypeVector ? module.type(type.parts[0]) : type).kind == spv::OpTypeFloat;
}

/// A function that takes a point, and perhaps more.
struct PointFunction {
  SpirvId id = 0;
  std::vector<SpirvId> parameters{};
  std::vector<SpirvId> types{};
  std::size_t point = 0;  ///< Its first `vec3` or, with none, its first `vec4`.
};

std::optional<PointFunction> as_point_function(const Module& module, SpirvId id) {
  PointFunction function{id};
  for (std::size_t at = module.body(id).begin; module[at].op == spv::OpFunctionParameter; ++at) {
    const Type& type = module.type(module[at].type);
    function.parameters.push_back(module[at].result);
    function.types.push_back(type.kind == spv::OpTypePointer ? type.parts[0] : module[at].type);
  }
  for (const std::uint32_t size : {3U, 4U}) {
    for (function.point = 0; function.point < function.types.size(); ++function.point) {
      const Type& type = module.type(function.types[function.point]);
      if (type.size == size && holds_floats(module, type)) return function;
    }
  }
  return std::nullopt;
}

/// Of several of the same name, the one with the fewest parameters.
PointFunction point_function(const Module& module, const std::string& name) {
  std::vector<PointFunction> found;
  for (const auto& [id, signature] : module.names()) {
    if (!signature.starts_with(name + "(") || module.definition(id).op != spv::OpFunction) continue;
    if (auto function = as_point_function(module, id)) found.push_back(std::move(*function));
  }
  if (found.empty()) {
    const std::vector<std::string> others = functions_with(module, point_parameter + std::string(")"));
    throw Refusal{0, fmt::format("there is no function '{}' that takes a vec3{}{}", name,
                                 others.empty() ? "" : "; name one of: ", fmt::join(others, ", "))};
  }
  return std::ranges::min(found, {}, [&](const PointFunction& function) {
    return std::pair(module.type(function.types[function.point]).size, function.types.size());
  });
}

/// The numbers that a function hands back, by how likely each is to be its distance.
struct Results {
  Terms likely;
  Terms in_vectors;  ///< Of a struct or a parameter, which are mostly colours.
  Terms wholes;

  void add(const Module& module, SpirvId type, std::span<const Term> value, bool is_in_vector = false) {
    const Type& whole = module.type(type);
    if (whole.kind == spv::OpTypeFloat) (is_in_vector ? in_vectors : likely).push_back(value[0]);
    if (whole.kind == spv::OpTypeInt) wholes.push_back(apply(Op::from_signed, value[0]));
    for (std::uint32_t index = 0; index < whole.count; ++index) {
      const auto [part, offset] = module.part(type, index);
      add(module, part, value.subspan(offset), whole.kind != spv::OpTypeStruct);
    }
  }
};

class PointBuilder : Builder {
 public:
  PointBuilder(Builder base, const Entry& entry) : Builder(std::move(base)), entry_(entry) {}

  Code of_distance() {
    const PointFunction function = point_function(module, entry_.function);
    const Terms point = call_inputs(3);
    const auto [inliner, given] = start_at_point(function, point);
    auto [reals, in_vectors, wholes] = results_of(function, *inliner, given);
    reals.append_range(in_vectors);
    if (reals.empty()) refuse_result(function, "a float, a vector or a struct that holds one");
    if (entry_.kind == Entry::Kind::parts) return finish(*inliner, reals);
    if (entry_.kind == Entry::Kind::distance) return finish(*inliner, {reals[entry_.part]});
    reals.erase(reals.begin() + entry_.part);
    const bool is_whole = !wholes.empty() && result_type(function).kind != spv::OpTypeVector;
    if (!is_whole && reals.empty()) refuse_result(function, "a vector to pick 'materials'");
    return finish(*inliner, {is_whole ? wholes[0] : reals[0]});
  }

  Code color() {
    const PointFunction function = point_function(module, entry_.function);
    if (!holds_floats(module, result_type(function)) || result_type(function).size < 3)
      refuse_result(function, "a vec3");
    const PointFunction first = entry_.after.empty() ? function : point_function(module, entry_.after);
    const Terms point = call_inputs(3);
    auto [inliner, arguments] = start_at_point(first, point);
    if (first.id != function.id) {
      inliner->call(first.id, arguments);
      arguments.assign(function.types.size(), {});
      place(point, function, arguments);
    }
    Terms result = inliner->call(function.id, arguments);
    result.resize(3);
    return finish(*inliner, result);
  }

  Code pattern() {
    const SpirvId with_normal = function_called(module, entry_.function + point_parameter + "vf3;");
    const PointFunction function = (with_normal != 0 ? as_point_function(module, with_normal) : std::nullopt)
                                       .value_or(point_function(module, entry_.function));
    if (!holds_floats(module, result_type(function))) refuse_result(function, "a float or a vector");
    const Terms all = call_inputs(6);
    auto [inliner, arguments] = start_at_point(function, {all.begin(), all.begin() + 3});
    if (with_normal != 0) arguments[1].assign(all.begin() + 3, all.end());
    const Terms result = inliner->call(function.id, arguments);
    const auto channel = [&](std::size_t i) { return result[result.size() < 3 ? 0 : i]; };
    return finish(*inliner, {channel(0), channel(1), channel(2),
                             result.size() % 2 == 0 ? result[result.size() - 1] : all[0].lift(1.0F)});
  }

  /// `mainImage`, with a `call_record` before each call of the function.
  Code calls() {
    const PointFunction function = point_function(module, entry_.function);
    std::vector<Terms> arguments{{}, call_inputs(2)};
    const auto inliner = start(arguments[1]);
    Flow& flow = inliner->flow();
    const std::vector<Id> at_first = flow.variables;
    bool is_called = false;
    inliner->on_call = [&](SpirvId called) {
      if (called != function.id) return;
      is_called = true;
      const std::vector<Id> settings = settings_at_call(function, *inliner, at_first.size());
      const Terms point = inliner->argument(function.parameters[function.point]);
      for (std::uint32_t i = 0; i < settings.size(); ++i) {
        if (i >= at_first.size() || settings[i] != at_first[i])
          flow.store(code.graph.word(call_record::settings + i), settings[i]);
      }
      for (std::uint32_t i = 0; i < 3; ++i) flow.store(code.graph.word(call_record::point + i), point[i].id);
      flow.store(code.graph.word(call_record::end), code.graph.word(0));
      if (code.graph.size() + flow.statements().size() > largest_rehearsal) flow.exit(0);
    };
    if (const SpirvId image = function_called(module, image_signature)) inliner->call(image, arguments);
    return is_called ? finish(*inliner, {}) : Code();
  }

 private:
  struct Start {
    std::unique_ptr<Inliner> inliner;
    std::vector<Terms> arguments;
  };

  [[nodiscard]] const Type& result_type(const PointFunction& function) const {
    return module.type(module.definition(function.id).type);
  }

  [[noreturn]] void refuse_result(const PointFunction& function, const char* wanted) const {
    throw Refusal{module.definition(function.id).line,
                  fmt::format("'{}' must return {}", entry_.function, wanted)};
  }

  /// What it returns, and then what it leaves in its other parameters.
  Results results_of(const PointFunction& function, Inliner& inliner, const std::vector<Terms>& given) const {
    std::vector<Terms> arguments = given;
    const Terms returned = inliner.call(function.id, arguments);
    Results results;
    results.add(module, module.definition(function.id).type, returned);
    if (result_type(function).kind == spv::OpTypeVector) std::swap(results.likely, results.in_vectors);
    const auto is_set = [this](Term number) { return code.graph.constant(number.id) != 0U; };
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const bool is_written = given[i].empty() ? std::ranges::any_of(arguments[i], is_set)
                                               : ids_of(arguments[i]) != ids_of(given[i]);
      if (i != function.point && is_written) results.add(module, function.types[i], arguments[i]);
    }
    return results;
  }

  void place(const Terms& point, const PointFunction& function, std::vector<Terms>& arguments) const {
    Terms& argument = arguments[function.point];
    argument.resize(module.type(function.types[function.point]).size, point[0].lift(0.0F));
    std::ranges::copy(point, argument.begin());
  }

  /// For a function that is called with no pixel.
  Start start_at_point(const PointFunction& function, const Terms& point) {
    Start own{start(middle_pixel()), std::vector<Terms>(function.types.size())};
    own.inliner->do_without_neighbours();
    take_settings_of_image(function, own.inliner->flow().variables, own.arguments);
    place(point, function, own.arguments);
    return own;
  }

  Terms middle_pixel() {
    const Terms size = inputs.value_of("iResolution", code.graph);
    return {size[0] * 0.5F, size[1] * 0.5F};
  }

  /// The globals, and then the arguments.
  static std::vector<Id> settings_at_call(const PointFunction& function, Inliner& inliner,
                                          std::size_t globals) {
    std::vector<Id> settings(inliner.flow().variables.data(), inliner.flow().variables.data() + globals);
    for (const SpirvId parameter : function.parameters)
      settings.append_range(ids_of(inliner.argument(parameter)));
    return settings;
  }

  /// What they are when `mainImage` first calls the function, for the middle pixel. With no call, only the
  /// globals.
  std::vector<Id> settings_of_image(SpirvId image, const PointFunction& function, std::size_t globals) {
    struct Reached {
      std::vector<Id> settings;
    };
    const auto rehearsal = start(middle_pixel());
    rehearsal->on_call = [&](SpirvId called) {
      if (called == function.id) throw Reached{settings_at_call(function, *rehearsal, globals)};
    };
    std::vector<Terms> arguments{{}, middle_pixel()};
    try {
      rehearsal->call(image, arguments);
    } catch (Reached& reached) {
      return std::move(reached.settings);
    }
    return {rehearsal->flow().variables.data(), rehearsal->flow().variables.data() + globals};
  }

  /// `mainImage` often sets globals and arguments, such as a time or a rotation, that the function reads.
  /// Those that come out of its loops and branches have no formula, and only a rehearsal can tell them.
  void take_settings_of_image(const PointFunction& function, std::vector<Id>& globals,
                              std::vector<Terms>& arguments) {
    const SpirvId image = function_called(module, image_signature);
    if (image == 0) return;
    Graph& graph = code.graph;
    const std::vector<Id> settings = settings_of_image(image, function, globals.size());
    std::uint32_t number = 0;
    const auto next_or = [&](Id otherwise) {
      const Id value = settings[number++];
      if (graph[value].rate != Rate::per_call) return value;
      if (!entry_.is_rehearsed) return otherwise;
      const Id bits = graph.make(Op::uniform, {}, first_setting + number - 1);
      return graph[value].is_flag ? graph.opposite(graph.make(Op::int_equal, {bits, graph.word(0)})) : bits;
    };
    for (Id& global : globals) global = next_or(global);
    for (std::size_t i = 0; number < settings.size(); ++i) {
      for (const bool is_flag : module.flags_of(function.types[i]))
        arguments[i].push_back({&graph, next_or(is_flag ? graph.flag(false) : graph.word(0))});
    }
  }

  const Entry& entry_;
};

}  // namespace

Code point_code(const Entry& entry, Builder builder) {
  PointBuilder own(std::move(builder), entry);
  switch (entry.kind) {
    case Entry::Kind::color: return own.color();
    case Entry::Kind::pattern: return own.pattern();
    case Entry::Kind::calls: return own.calls();
    default: return own.of_distance();
  }
}

}  // namespace octaray::glsl
