#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "octaray/glsl.h"

namespace octaray {

/// What Shadertoy's JSON holds, from its API or its export.
struct Toy {
  struct Input {
    ShaderChannel channel;  ///< With no file yet.
    std::string media{};    ///< The name of its file, with no folder.
    bool is_video = false;
  };
  struct Pass {
    SourceText code;
    std::array<Input, 4> inputs{};
  };

  std::optional<SourceText> common;
  Pass image;
  std::map<BufferName, Pass> buffers;
};

bool is_shadertoy(std::string_view text);

/// Throws `SceneError`.
Toy read_toy(const SourceText& json);

}  // namespace octaray
