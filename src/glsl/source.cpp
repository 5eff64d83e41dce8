#include "glsl/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "glsl/limits.h"
#include "octaray/error.h"
#include "text/plain_text.h"

namespace octaray::glsl {
namespace {

/// Desktop GLSL accepts all that WebGL 2's does, once its own keywords are out of the way.
constexpr const char* declarations = R"(#version 450
#define HW_PERFORMANCE 1
#define buffer buffer_
#define shared shared_
#define precise precise_
#define packed packed_
#define main main_
#define NOTHING_
vec3 iResolution, iChannelResolution[4];
float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
int iFrame;
vec4 iMouse, iDate;
struct ChannelState_ { vec3 size; float time; int loaded; } iCh0, iCh1, iCh2, iCh3;
vec4 shadertoy_out_color;
void st_assert(bool condition) {}
void st_assert(bool condition, int color) {}
#define gL_ES 1
#define gL_FRAGMENT_PRECISION_HIGH 1
#define _wVERSION_w 300
)";

/// glslang lets no one define WebGL's macros, and no struct hold a sampler. Each replacement is as long as
/// the original.
std::string with_webgl_names(std::string text) {
  for (const auto& [name, own] : {std::pair{"GL_ES", "gL_ES"},
                                  {"GL_FRAGMENT_PRECISION_HIGH", "gL_FRAGMENT_PRECISION_HIGH"},
                                  {"__VERSION__", "_wVERSION_w"}})
    text = replace_all(text, name, own);
  for (int number = 0; number < 4; ++number)
    text = replace_all(text, fmt::format("iCh{}.sampler", number), fmt::format("iChannel{}   ", number));
  return text;
}

/// Columns count characters, not the further bytes that UTF-8 gives some.
Location advanced(Location place, std::string_view text) {
  for (const char letter : text) {
    place.column += (letter & 0xc0) == 0x80 ? 0 : 1;
    if (letter == '\n') place = {place.source, place.line + 1, 1};
  }
  return place;
}

/// A YAML scalar's spelling, up to where it has the last character of `text`. Whatever its style, it has the
/// same visible characters in the same order, among others.
std::string_view spelling_before(std::string_view spelling, std::string_view text) {
  const bool has_escapes = spelling.starts_with('"');
  const bool has_heading =
      spelling.starts_with('|') || spelling.starts_with('>') || spelling.starts_with('&');
  std::size_t next = has_heading ? spelling.find('\n') : 0;
  std::size_t found = 0;
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) <= ' ') continue;
    while (next < spelling.size() && spelling[next] != letter) {
      const bool is_blank_escape =
          has_escapes && spelling[next] == '\\' && spelling.find_first_of("nrt", next) == next + 1;
      next += is_blank_escape ? 2 : 1;
    }
    if (next < spelling.size()) found = next++;
  }
  return spelling.substr(0, found);
}

}  // namespace

bool mentions(const GlslSource& pieces, std::string_view text) {
  return std::ranges::any_of(
      std::array{pieces.common_text.get(), pieces.file_text.get(), &pieces.code},
      [&](const SourceText* piece) { return piece != nullptr && piece->text.contains(text); });
}

GlslSource pass_of(const GlslSource& shader, const std::string& name) {
  GlslSource pass = shader.buffers.at(name);
  if (!pass.common_text) pass.common_text = shader.common_text;
  if (pass.mouse == decltype(pass.mouse){}) pass.mouse = shader.mouse;
  pass.uniforms.insert(shader.uniforms.begin(), shader.uniforms.end());
  return pass;
}

Source::Source(const GlslSource& pieces, const Channels& channels) : text_(declarations) {
  for (const Channel& channel : channels) {
    constexpr std::array samplers{"sampler2D", "samplerCube", "sampler3D"};
    text_ += fmt::format("uniform {} iChannel{};\n", samplers[static_cast<std::size_t>(channel.layout.shape)],
                         channel.number);
  }
  if (pieces.common_text) add(*pieces.common_text);
  if (pieces.file_text) add(*pieces.file_text);
  if (!pieces.code.text.empty()) add(pieces.code);
  // Code golfers make it a macro, and so do those who wrap its call.
  if (text_.contains("define mainImage("))
    text_ += "#ifdef mainImage\nvoid macroImage_(out vec4 o_, vec2 u_) { mainImage(o_, u_); }\n#endif\n";
  // Globals get their first values in here.
  text_ += "#undef main\nvoid main() {}\n";
}

void Source::add(const SourceText& piece) {
  Location location = piece.location;
  if (location.line == 0) location = {location.source.empty() ? "code" : location.source, 1, 1};
  if (text_.size() + piece.text.size() > limits::glsl_bytes)
    throw SceneError(location, fmt::format("GLSL may be at most {} KiB long", limits::glsl_bytes >> 10));
  if (piece.text.contains('\0'))
    throw SceneError(location, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  const std::string text = with_webgl_names(as_plain_text(piece.text));
  pieces_.push_back({text_.size(), text_.size() + std::min(text.find_last_not_of(" \t\n"), text.size()),
                     location, piece.spelling});
  // The empty line ends a comment that a backslash continues.
  text_ += text + "\n\n";
}

void Source::fail(std::size_t position, const std::string& cause) const {
  const auto is_before = [&](const Piece& piece) { return piece.start <= position; };
  const auto piece = std::ranges::find_last_if(pieces_, is_before).begin();
  if (piece == pieces_.end()) throw SceneError(pieces_.back().location, cause);
  // What is missing at the end is noticed only in the lines that follow it.
  const std::string_view text = std::string_view(text_).substr(piece->start, piece->last + 1 - piece->start);
  const std::size_t offset = std::min(position, piece->last) - piece->start;
  const std::string_view before = piece->spelling.empty()
                                      ? text.substr(0, offset)
                                      : spelling_before(piece->spelling, text.substr(0, offset + 1));
  throw SceneError(advanced(piece->location, before), cause);
}

}  // namespace octaray::glsl
