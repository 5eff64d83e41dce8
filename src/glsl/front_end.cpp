#include "glsl/front_end.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdio>

#include "glsl/graph.h"
#include "glsl/limits.h"
#include "glsl/rewrites.h"
#include "text/plain_text.h"

namespace octaray::glsl {
namespace {

constexpr int version = 450;
constexpr auto messages =
    static_cast<EShMessages>(EShMsgSpvRules | EShMsgKeepUncalled | EShMsgSuppressWarnings);

/// A log starts like "ERROR: 0:12: 'name' : cause", with no place if the fault is found while linking.
Refusal first_error(std::string log) {
  log.erase(0, log.find("ERROR: "));
  int line = 0;
  int start = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): with no number, the line stays 0
  std::sscanf(log.c_str(), "ERROR: %n%*d:%d: %n", &start, &line, &start);
  std::string cause = log.substr(0, log.find('\n')).substr(static_cast<std::size_t>(start));
  if (cause.starts_with("'' : ")) cause.erase(0, cause.find_first_not_of("': "));
  cause.erase(cause.find_last_not_of(' ') + 1);
  if (cause.starts_with("Linking"))
    cause = log.substr(log.find("stage: ") + 7, log.find("\n\n") - log.find("stage: ") - 7);
  if (cause.starts_with("'texture2D")) {
    cause += "; Shadertoy now calls it 'texture'";
  } else if (cause.starts_with("'tex") && cause.contains("no matching")) {
    cause += "; a cube map or a volume needs its channel's 'type'";
  }
  return {line, cause};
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

void refuse_long_expressions(const Source& source, const std::string& expanded) {
  int operators = 0;
  for (std::size_t at = 0; at < expanded.size(); ++at) {
    const char letter = expanded[at];
    operators += std::string_view("+-*/%<>=&|^?!~.[").contains(letter) ? 1 : 0;
    if (letter == ',' || letter == ';') operators = 0;
    if (operators > limits::glsl_operators) {
      source.fail(origin_of(source.text(), expanded, at),
                  fmt::format("an expression has more than {} operators", limits::glsl_operators));
    }
  }
}

/// The preprocessor's faults have a line of the source, and often name a word on it.
[[noreturn]] void fail_on_line(const Source& source, const Refusal& refusal) {
  const std::size_t start = start_of_line(source.text(), refusal.line);
  const std::string_view line =
      std::string_view(source.text()).substr(start, source.text().find('\n', start) - start);
  const std::string_view subject = subject_of(refusal.cause);
  const bool names_word = !subject.empty() && line.contains(subject);
  source.fail(
      start + (names_word ? line.find(subject) : std::min(line.find_first_not_of(" \t"), line.size())),
      refusal.cause);
}

}  // namespace

WordLines preprocess(const Source& source) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  const std::string checked = with_macros_checked(source);
  Unit unit(checked);
  glslang::TShader::ForbidIncluder no_includes;
  std::string expanded;
  if (!unit.preprocess(GetDefaultResources(), version, ECoreProfile, false, false, messages, &expanded,
                       no_includes))
    fail_on_line(source, first_error(unit.getInfoLog()));
  if (const std::size_t at = expanded.find("<bad token>"); at != std::string::npos) {
    // Its brackets would be taken for the user's own.
    source.fail(origin_of(source.text(), replace_all(expanded, "<bad token>", "`"), at),
                "a character that GLSL does not have, such as a typographic minus");
  }
  refuse_long_expressions(source, expanded);
  return WordLines(expanded);
}

std::vector<std::uint32_t> to_spirv(const Source& source, const WordLines& words) {
  const std::string text =
      with_webgl_initial_values(with_webgl_constants(without_desktop_names(words.text())));
  Unit unit(text);
  if (!unit.parse(GetDefaultResources(), version, false, messages))
    words.fail(source, first_error(unit.getInfoLog()));
  glslang::TProgram program;
  program.addShader(&unit);
  if (!program.link(messages)) words.fail(source, first_error(program.getInfoLog()));
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  std::vector<std::uint32_t> spirv;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv, &options);
  return spirv;
}

}  // namespace octaray::glsl
