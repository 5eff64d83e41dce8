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
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
)";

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

Source::Source(const GlslSource& pieces) : text_(declarations) {
  if (pieces.common_text) add(*pieces.common_text);
  if (pieces.file_text) add(*pieces.file_text);
  if (!pieces.code.text.empty()) add(pieces.code);
  // Code golfers make it a macro.
  if (text_.contains("#define mainImage(")) {
    text_ +=
        "#ifdef mainImage\nvoid golfed_(out vec4 o_, vec2 u_) { mainImage(o_, u_); }\n#undef mainImage\n"
        "void mainImage(out vec4 o_, vec2 u_) { golfed_(o_, u_); }\n#endif\n";
  }
  // Globals get their first values in here.
  text_ += "#undef main\nvoid main() {}\n";
}

void Source::add(const SourceText& piece) {
  Location location = piece.location;
  if (location.line == 0) location = {"code", 1, 1};
  if (text_.size() + piece.text.size() > limits::glsl_bytes)
    throw SceneError(location, fmt::format("GLSL may be at most {} KiB long", limits::glsl_bytes >> 10));
  if (piece.text.contains('\0'))
    throw SceneError(location, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  const std::string text = as_plain_text(piece.text);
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
