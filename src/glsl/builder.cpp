#include "glsl/builder.h"

namespace octaray::glsl {

SpirvId function_called(const Module& module, const std::string& signature) {
  for (const auto& [id, name] : module.names()) {
    if (name == signature && module.definition(id).op == spv::OpFunction) return id;
  }
  return 0;
}

std::vector<std::string> functions_with(const Module& module, const std::string& part) {
  std::vector<std::string> found;
  for (const auto& [id, name] : module.names()) {
    if ((name + ")").contains(part)) found.push_back(name.substr(0, name.find('(')));
  }
  return found;
}

Terms Builder::call_inputs(std::uint32_t count) {
  Terms terms(code.input_count = count);
  for (std::uint32_t i = 0; i < count; ++i) terms[i] = {&code.graph, code.graph.make(Op::input, {}, i)};
  return terms;
}

std::unique_ptr<Inliner> Builder::start(const Terms& pixel) {
  auto inliner = std::make_unique<Inliner>(module, code.graph, inputs.channels, [&](const std::string& name) {
    if (name == "gl_FragCoord") return Terms{pixel[0], pixel[1], pixel[0].lift(0.5F), pixel[0].lift(1.0F)};
    return inputs.value_of(name, code.graph);
  });
  std::vector<Terms> none;
  inliner->call(function_called(module, "main"), none);
  return inliner;
}

Code Builder::finish(Inliner& inliner, const Terms& outputs) {
  code.statements = inliner.flow().statements();
  code.memory_size = inliner.memory_size();
  code.outputs = ids_of(outputs);
  return std::move(code);
}

}  // namespace octaray::glsl
