#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "glsl/graph.h"
#include "glsl/source.h"

namespace octaray::glsl {

/// Preprocessed GLSL with each word on a line of its own. glslang and SPIR-V give a fault's line and no
/// column, so this is the text that they get, and a line then tells the very word.
class WordLines {
 public:
  /// `expanded` has the same lines as the source.
  explicit WordLines(std::string expanded);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Throws a `SceneError` where the user wrote the word, or the macro that gave it.
  [[noreturn]] void fail(const Source& source, const Refusal& refusal) const;

 private:
  [[nodiscard]] std::size_t culprit(const Refusal& refusal) const;

  std::string expanded_;
  std::vector<std::size_t> starts_;  ///< Of each word in `expanded_`.
  std::string text_;
};

/// Where in the source the token came from that is at `position` once macros are expanded.
std::size_t origin_of(std::string_view source, std::string_view expanded, std::size_t position);

/// The name that a message of glslang's starts with, in quotes; empty if there is none.
std::string_view subject_of(std::string_view message);

}  // namespace octaray::glsl
