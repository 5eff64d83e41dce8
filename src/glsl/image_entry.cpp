#include <fmt/format.h>

#include "glsl/builder.h"
#include "glsl/builtins.h"
#include "glsl/entry.h"

namespace octaray::glsl {
namespace {

SpirvId image_function(const Module& module) {
  if (const SpirvId id = function_called(module, image_signature)) return id;
  for (const auto& [function, feature] :
       {std::pair{"mainSound(", "sound"}, {"mainCubemap(", "a cube map pass"}}) {
    if (!functions_with(module, function).empty())
      throw Refusal{0, fmt::format("{} is not supported", feature)};
  }
  throw Refusal{0, "there is no 'void mainImage(out vec4 fragColor, in vec2 fragCoord)'"};
}

/// A browser clamps what it shows, and the screen decodes it.
Term as_shown(Term value) {
  const Term encoded = clamped(value, 0.0F, 1.0F);
  return select(encoded > 0.04045F, power((encoded + 0.055F) / 1.055F, value.lift(2.4F)), encoded / 12.92F);
}

}  // namespace

Code image_code(const Entry& /*entry*/, Builder builder) {
  std::vector<Terms> arguments{{}, builder.call_inputs(2)};
  const auto inliner = builder.start(arguments[1]);
  inliner->call(image_function(builder.module), arguments);
  return builder.finish(*inliner,
                        {as_shown(arguments[0][0]), as_shown(arguments[0][1]), as_shown(arguments[0][2])});
}

}  // namespace octaray::glsl
