#include "glsl/source.h"

#include <OpenImageIO/strutil.h>
#include <fmt/format.h>

#include <algorithm>

#include "glsl/limits.h"
#include "glsl/rewrites.h"
#include "octaray/error.h"
#include "scene/plain_text.h"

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

}  // namespace

Source::Source(const GlslSource& pieces) : text_(declarations) {
  if (pieces.common_text) add(*pieces.common_text);
  if (pieces.file_text) add(*pieces.file_text);
  if (!pieces.code.text.empty()) add(pieces.code);
  // Code golfers make it a macro.
  if (text_.find("#define mainImage(") != std::string::npos) {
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
  if (piece.text.find('\0') != std::string::npos)
    throw SceneError(location, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  using OIIO::Strutil::replace;
  const std::string text =
      replace(replace(as_plain_text(piece.text), "\xEF\xBB\xBF", " ", true), "#version", "//");
  pieces_.push_back(
      {line_at(text_, text_.size()), line_at(text, text.find_last_not_of(" \n")) - 1, location});
  // The empty line ends a comment that a backslash continues.
  text_ += text + "\n\n";
}

void Source::fail(const Refusal& refusal) const {
  const auto is_before = [&](const Piece& piece) { return piece.first_line <= refusal.line; };
  const auto piece = std::find_if(pieces_.rbegin(), pieces_.rend(), is_before);
  if (piece == pieces_.rend()) throw SceneError(pieces_.back().location, refusal.cause);
  // What is missing at the end is noticed only in the lines that follow it.
  const int line = piece->location.line + std::min(refusal.line - piece->first_line, piece->line_breaks);
  throw SceneError({piece->location.source, line, 1}, refusal.cause);
}

}  // namespace octaray::glsl
