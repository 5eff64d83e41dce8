#include "glsl/front_end.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdio>

#include "glsl/graph.h"
#include "glsl/limits.h"
#include "glsl/rewrites.h"

namespace octaray::glsl {
namespace {

constexpr int version = 450;
constexpr auto messages =
    static_cast<EShMessages>(EShMsgSpvRules | EShMsgKeepUncalled | EShMsgSuppressWarnings);

/// A log starts like "ERROR: 0:12: 'name' : cause", with no place if the fault is found while linking.
[[noreturn]] void fail_with_first_error(std::string log) {
  log.erase(0, log.find("ERROR: "));
  int line = 0;
  int start = 0;
  std::sscanf(log.c_str(), "ERROR: %n%*d:%d: %n", &start, &line, &start);
  std::string cause = log.substr(0, log.find('\n')).substr(static_cast<std::size_t>(start));
  if (cause.starts_with("'' : ")) cause.erase(0, cause.find_first_not_of("': "));
  cause.erase(cause.find_last_not_of(' ') + 1);
  if (cause.starts_with("Linking"))
    cause = log.substr(log.find("stage: ") + 7, log.find("\n\n") - log.find("stage: ") - 7);
  if (cause.starts_with("'texture2D")) {
    cause += "; Shadertoy now calls it 'texture'";
  } else if (cause.starts_with("'tex") && cause.find("no matching") != std::string::npos) {
    cause += "; channels are flat images, and cube maps and volumes are not supported";
  }
  throw Refusal{line, cause};
}

class Unit : public glslang::TShader {
 public:
  explicit Unit(const std::string& text) : TShader(EShLangFragment), text_(text.c_str()) {
    setStrings(&text_, 1);
    setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
    setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    setAutoMapBindings(true);
    setAutoMapLocations(true);
  }

 private:
  const char* text_;
};

std::string preprocessed(const std::string& text) {
  Unit unit(text);
  glslang::TShader::ForbidIncluder no_includes;
  std::string expanded;
  if (!unit.preprocess(GetDefaultResources(), version, ECoreProfile, false, false, messages, &expanded,
                       no_includes))
    fail_with_first_error(unit.getInfoLog());
  if (const std::size_t at = expanded.find("<bad token>"); at != std::string::npos) {
    throw Refusal{line_at(expanded, at), "a character that GLSL does not have, such as a typographic minus"};
  }
  return expanded;
}

void refuse_long_expressions(const std::string& text) {
  int operators = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    operators += std::string_view("+-*/%<>=&|^?!~.[").find(letter) != std::string_view::npos ? 1 : 0;
    if (letter == ',' || letter == ';') operators = 0;
    if (operators > limits::glsl_operators)
      throw Refusal{line_at(text, at),
                    fmt::format("an expression has more than {} operators", limits::glsl_operators)};
  }
}

}  // namespace

std::vector<std::uint32_t> to_spirv(const std::string& text) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const std::string expanded = with_locals_zeroed(preprocessed(with_macros_checked(text)));
  refuse_long_expressions(expanded);
  Unit unit(expanded);
  if (!unit.parse(GetDefaultResources(), version, false, messages)) fail_with_first_error(unit.getInfoLog());
  glslang::TProgram program;
  program.addShader(&unit);
  if (!program.link(messages)) fail_with_first_error(program.getInfoLog());
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words, &options);
  return words;
}

}  // namespace octaray::glsl
