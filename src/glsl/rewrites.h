#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/source.h"

/// What is done to the text where glslang differs from a browser, or has no limit.
namespace octaray::glsl {

inline bool is_in_word(char letter) {
  return (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z') || letter == '_';
}

/// A word, or one other character.
inline std::string_view first_token(std::string_view text) {
  const auto length = std::ranges::find_if_not(text, is_in_word) - text.begin();
  return text.substr(0, std::max<std::size_t>(static_cast<std::size_t>(length), 1));
}

inline std::vector<std::string_view> tokens_and_spaces(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (; !text.empty(); text.remove_prefix(tokens.back().size())) tokens.push_back(first_token(text));
  return tokens;
}

inline int line_at(std::string_view text, std::size_t position) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, position), '\n'));
}

/// The end of the text if it has fewer lines.
inline std::size_t start_of_line(std::string_view text, int line) {
  std::size_t start = 0;
  for (; line > 1 && start < text.size(); --line)
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return start;
}

/// Throws `SceneError` if macros would grow the text past its limit. And as glslang takes `NAME()` for a call
/// with no arguments even if the macro has one, such a call is given the empty macro `NOTHING_`.
std::string with_macros_checked(const Source& source);

/// Renames what the text declares with a name that only desktop GLSL has taken. The text is preprocessed.
std::string without_desktop_names(const std::string& text);

/// Drops `const` from the variables whose values glslang cannot work out, though a browser can. The text is
/// preprocessed.
std::string with_webgl_constants(const std::string& text);

/// Gives a zero to each local number, vector or matrix that is declared without a value. WebGL does, each
/// time the declaration is reached, and SPIR-V does not say where that was. An `out` parameter becomes
/// `inout`, as shaders count on it to keep what they do not write. The text is preprocessed.
std::string with_webgl_initial_values(const std::string& text);

}  // namespace octaray::glsl
