#pragma once

#include <string>
#include <vector>

#include "glsl/graph.h"
#include "octaray/glsl.h"

namespace octaray::glsl {

/// The user's pieces of GLSL, joined after Shadertoy's declarations.
class Source {
 public:
  /// Throws `SceneError` if they are too long.
  explicit Source(const GlslSource& pieces);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Throws a `SceneError` at the user's own file and line.
  [[noreturn]] void fail(const Refusal& refusal) const;

 private:
  struct Piece {
    int first_line;
    int line_breaks;
    Location location;
  };

  void add(const SourceText& piece);

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace octaray::glsl
