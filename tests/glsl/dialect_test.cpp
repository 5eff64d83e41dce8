#include "glsl/shown.h"

namespace octaray::test {
namespace {

TEST(WebGl, DefinesItsMacros) {
  expect_flat(draw(shader_scene(R"(
#if defined(GL_ES) && GL_FRAGMENT_PRECISION_HIGH == 1 && __VERSION__ == 300
#define LEVEL .5
#endif
)" + showing("LEVEL"))),
              splat(0.5));
}

TEST(WebGl, TakesEveryBuiltInFunctionOfConstantsAsAConstant) {
  expect_flat(
      draw(shader_scene(
          "const mat3 m = mat3(2.); const mat3 i = inverse(m); const float t = tanh(0.), u = t + i[0][0];" +
          showing("i * vec3(u)"))),
      splat(0.25));
}

TEST(WebGl, LeavesTheNamesOfDesktopGlslFree) {
  expect_flat(draw(shader_scene("uint bitCount(uint x) { return x & 1u; } float fma(float x) { return x / "
                                "4.; } float shared = .5, buffer = 1.;" +
                                showing("bitCount(6u), fma(buffer), shared"))),
              {0, 0.25, 0.5});
}

TEST(WebGl, HasWhatShadertoyDeclares) {
  expect_flat(draw(shader_scene("void mainImage(out vec4 c, vec2 p) { st_assert(p.x > 0.); c = .5 + "
                                "texture(iCh1.sampler, p) + iCh0.time; }")),
              splat(0.5));
}

TEST(WebGl, AMacroMayWrapTheCallOfMainImage) {
  expect_flat(draw(shader_scene(showing("1") + "\n#define mainImage(c, p) mainImage(c, p); c *= .5")),
              splat(0.5));
}

TEST(Uniforms, AreZeroUnlessSetAndCanBeKeyframed) {
  const std::string code = "uniform float k, unset; uniform vec2 v; uniform int n; uniform bool on;" +
                           showing("k + unset, v.y, on ? float(n) / 10. : 0.");
  expect_flat(draw(shader_scene(code)), {});
  const std::string scene = shader_scene(
      code, "uniforms: {k: {keys: {1: 0, 5: 1}}, v: {keys: {1: [0, 1], 3: [0, 0.5]}}, n: 3, on: true}");
  expect_flat(draw(scene, {{"image.frame", "2"}}), {0.25, 0.75, 0.3});
  EXPECT_THAT(error_from([&] { draw(shader_scene(code, "uniforms: {speed: 1}")); }), HasSubstr("'speed'"));
  EXPECT_THAT(error_from([&] { draw(shader_scene(code, "uniforms: {v: [1, 2, 3]}")); }), HasSubstr("'v'"));
}

TEST(Shaders, CanKeepBrightValuesAndAlpha) {
  const std::string scene = shader_scene("void mainImage(out vec4 c, vec2 p) { c = vec4(2, .5, -1, .25); }");
  expect_flat(draw(scene), {1, 0.5, 0});
  const Picture kept = draw(scene, {{"image.unclamped", "true"}, {"image.transparent", "true"}});
  EXPECT_LT(length(color_at(kept, 3, 3) - Vector{srgb_to_linear(2.0), srgb_to_linear(0.5), 0} * 0.25), 1e-4);
  EXPECT_EQ(kept.at(3, 3, 3), 0.25F);
}

}  // namespace
}  // namespace octaray::test
