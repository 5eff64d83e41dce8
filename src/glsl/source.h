#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "glsl/channel.h"
#include "octaray/glsl.h"

namespace octaray::glsl {

/// Whether any of its pieces holds this text.
bool mentions(const GlslSource& pieces, std::string_view text);

/// One of a shader's `buffers`, with all that it takes from the shader.
GlslSource pass_of(const GlslSource& shader, const std::string& name);

/// The user's pieces of GLSL, joined after Shadertoy's declarations.
class Source {
 public:
  /// Throws `SceneError` if they are too long.
  Source(const GlslSource& pieces, const Channels& channels);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Throws a `SceneError` at the user's own file, line and column, from a position in the text.
  [[noreturn]] void fail(std::size_t position, const std::string& cause) const;

 private:
  struct Piece {
    std::size_t start;
    std::size_t last;  ///< Its last character that is not blank.
    Location location;
    std::string spelling;
  };

  void add(const SourceText& piece);

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace octaray::glsl
