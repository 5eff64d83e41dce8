#include <fmt/format.h>

#include "glsl/builder.h"
#include "glsl/builtins.h"
#include "glsl/entry.h"

namespace octaray::glsl {
namespace {

SpirvId image_function(const Module& module, bool is_cube) {
  if (is_cube) {
    if (const SpirvId id = function_called(module, "mainCubemap(vf4;vf2;vf3;vf3;")) return id;
    throw Refusal{0,
                  "there is no 'void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 rayOri, in "
                  "vec3 rayDir)'"};
  }
  for (const char* signature : {"macroImage_(vf4;vf2;", image_signature}) {
    if (const SpirvId id = function_called(module, signature)) return id;
  }
  if (!functions_with(module, "mainSound(").empty()) throw Refusal{0, "sound is not supported"};
  throw Refusal{0, "there is no 'void mainImage(out vec4 fragColor, in vec2 fragCoord)'"};
}

/// x^2.4 from 0.09 to 1, sooner than `power` gives it: x^2 times a polynomial in the root, fitted within
/// 2e-6.
Term decoding_power(Term x) {
  const Term below_one = sqrt(x) - 1.0F;
  Term total = x.lift(0.07033113F);
  for (const float coefficient : {0.03886936F, 0.05231539F, -0.07709226F, 0.80012640F, 1.0F})
    total = total * below_one + coefficient;
  return x * x * total;
}

/// A browser clamps what it shows, and the screen decodes it.
Term as_shown(Term value, bool is_clamped) {
  // Decoded, it is about the most that a half holds.
  constexpr float brightest = 100;
  const Term encoded = clamped(value, 0.0F, is_clamped ? 1 : brightest);
  const Term base = (encoded - 1.0F) * (1 / 1.055F) + 1.0F;
  return select(encoded > 0.04045F, is_clamped ? decoding_power(base) : power(base, value.lift(2.4F)),
                encoded * (1 / 12.92F));
}

}  // namespace

Code image_code(const Entry& entry, Builder builder) {
  const bool is_cube = entry.target == Entry::Target::cube;
  const Terms inputs = builder.call_inputs(is_cube ? 5 : 2);
  const Term one = inputs[0].lift(1.0F);
  std::vector<Terms> arguments{{}, {inputs[0], inputs[1]}, {}, {inputs.begin() + 2, inputs.end()}};
  const auto inliner = builder.start(arguments[1]);
  // A `discard` clears it along with every other variable.
  std::vector<Id>& variables = inliner->flow().variables;
  const std::size_t is_kept = variables.size();
  variables.push_back(one.id);
  inliner->call(image_function(builder.module, is_cube), arguments);
  Terms color = arguments[0];
  if (entry.target != Entry::Target::screen) {
    color.push_back({one.graph, variables[is_kept]});
    return builder.finish(*inliner, color);
  }
  color[3] = entry.has_alpha ? clamped(color[3], 0.0F, 1.0F) : one;
  for (std::size_t i = 0; i < 3; ++i) color[i] = as_shown(color[i], entry.is_clamped) * color[3];
  color.resize(entry.has_alpha ? 4 : 3);
  return builder.finish(*inliner, color);
}

}  // namespace octaray::glsl
