#include <sys/mman.h>

#include "glsl/evaluate.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(GlslShapes);

std::string glsl_shape(const std::string& code, const std::string& more_keys = "") {
  return fmt::format("{{type: glsl, code: {}, {}}}", yaml_string(code), more_keys);
}

std::string scene_with(const std::string& shape, const std::string& integrator = "normals") {
  return fmt::format(
      "image: {{size: [96, 64], samples: 1}}\ncamera: {{position: [0, 1, 4]}}\nintegrator: {{type: {}}}\n"
      "materials: {{red: {{color: [1, 0, 0]}}, green: {{color: [0, 1, 0]}}, white: {{color: 1}}}}\n"
      "objects: [{{type: sdf, shape: {}}}]",
      integrator, shape);
}

TEST_P(GlslShapes, BlendsAndScattersLikeTheBuiltInShape) {
  const auto blend = [](const std::string& ball) {
    return "{type: union, smooth: 0.4, of: [{type: box, center: [1, 0, 0]}, " + ball + "]}";
  };
  const std::string own = blend(
      glsl_shape("float map(vec3 p) { return length(p) - 1.; }", "scale: 0.8, translate: [-0.3, 0, 0]"));
  const std::string built_in = blend("{type: sphere, radius: 0.8, center: [-0.3, 0, 0]}");
  EXPECT_LT(share_differing(draw(scene_with(own)), draw(scene_with(built_in)), 0.02), 0.002);
  const auto brightness = [](const std::string& shape) {
    return mean(mean_color(draw(scene_with(shape, "path"), {{"image.samples", "8"}})));
  };
  EXPECT_NEAR(brightness(own) / brightness(built_in), 1, 0.003);
}

TEST(GlslFields, HasNoHolesWhereTheFunctionOverstatesTheDistance) {
  for (const auto& [distance, built_in] :
       {std::pair{"5. * (length(vec2(length(p.xz) - 1., p.y)) - 0.05)", "{type: torus, minor_radius: 0.05}"},
        {"dot(p, p) - 1.", "{type: sphere}"},
        {"min(length(p - vec3(40, 0, -200)) - 30., length(p) - 1.)",
         "{type: union, of: [{type: sphere}, {type: sphere, center: [40, 0, -200], radius: 30}]}"},
        {"3. * (abs(p.y + 1.) - 0.01)", "{type: plane, point: [0, -0.99, 0]}"},
        {"length(vec3(mod(p.xz + 1., 2.) - 1., p.y)) - 0.3",
         "{type: repeat, of: {type: sphere, radius: 0.3}}"}}) {
    const std::string own = glsl_shape(fmt::format("float map(vec3 p) {{ return {}; }}", distance));
    EXPECT_LT(share_differing(draw(scene_with(own)), draw(scene_with(built_in)), 0.1), 0.01) << distance;
  }
}

TEST(GlslFields, HasNoHolesWhereTheFunctionSeesOnlyItsOwnCell) {
  const std::string city = glsl_shape(
      "float map(vec3 p) { float height = 0.4 + mod(round(p.x), 2.); p.xz -= round(p.xz);\n"
      "return length(max(abs(p) - vec3(0.3, height / 2., 0.3), 0.)) - 0.05; }",
      "bounds: [[-2.5, -1, -1.5], [2.5, 1, 1.5]]");
  const auto towers = [](int count, double height) {
    return fmt::format(
        "{{type: repeat, spacing: [2, 0, 1], count: [{}, 1, 3], of: {{type: box, size: [0.7, {}, 0.7], "
        "rounding: 0.05}}}}",
        count, height);
  };
  const std::string built_in = fmt::format("{{type: union, of: [{}, {}]}}", towers(3, 0.5), towers(2, 1.5));
  const std::vector<Override> from_aside{{"camera.position", "[4, 3, 1]"}};
  EXPECT_LT(share_differing(draw(scene_with(city), from_aside), draw(scene_with(built_in), from_aside), 0.1),
            0.01);
}

TEST(GlslFields, IsFramedAndCutByItsBounds) {
  const std::string ball =
      "float map(vec3 p) { return (length((p - vec3(30, 0, 0)) / vec3(5, 5, 0.5)) - 1.) * 0.5; }";
  const Picture framed =
      draw("image: {size: [64, 64], samples: 1, transparent: true}\nobjects: [{type: sdf, shape: " +
           glsl_shape(ball) + "}]");
  EXPECT_EQ(framed.at(32, 32, 3), 1);
  EXPECT_EQ(framed.at(32, 1, 3), 0);
  const std::string floor =
      glsl_shape("float map(vec3 p) { return p.y; }", "bounds: [[-1, -1, -1], [1, 1, 1]]");
  const std::string slab = "{type: box, size: [2, 1, 2], center: [0, -0.5, 0]}";
  EXPECT_LT(share_differing(draw(scene_with(floor)), draw(scene_with(slab)), 0.02), 0.003);
}

TEST_P(GlslShapes, PicksMaterialsAndColours) {
  const std::string code =
      "float left; vec2 map(vec3 p) { left = 0.25; return vec2(length(p) - 1., p.x < -0.3 ? 1. : p.x < 0.3 ? "
      "7. : 2.); }\n"
      "vec3 paint(vec3 p) { return vec3(0.5, left, step(0., p.y)); }";
  const Picture picture = draw(
      scene_with(glsl_shape(code, "materials: {1: red, 2: green}, material: white, color: paint"), "flat"));
  EXPECT_EQ(color_at(picture, 34, 32), (Vector{0.5, 0, 0}));
  EXPECT_EQ(color_at(picture, 62, 32), (Vector{0, 0.25, 0}));
  EXPECT_EQ(color_at(picture, 48, 20), (Vector{0.5, 0.25, 1}));
}

TEST(GlslFields, GetsTheGlobalsThatMainImageSets) {
  const std::string code =
      "float radius; float map(vec3 p) { return length(p) - radius; }\n"
      "void mainImage(out vec4 c, vec2 p) { radius = iTime / 2.; c = vec4(map(vec3(p, 0))); radius = 9.; }";
  EXPECT_LT(share_differing(draw(scene_with(glsl_shape(code)), {{"image.time", "1.5"}}),
                            draw(scene_with("{type: sphere, radius: 0.75}")), 0.02),
            0.002);
}

TEST(CompiledGlsl, RunsWhereverLargeImagesLieInMemory) {
  // Gaps of a page between far larger mappings, where a loader that maps each section apart would put them.
  constexpr std::size_t page = 4096;
  constexpr std::size_t apart = std::size_t{3} << 30;
  constexpr std::size_t gaps = 256;
  auto* const reserved = static_cast<char*>(
      mmap(nullptr, gaps * apart, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ASSERT_NE(reserved, MAP_FAILED);
  for (std::size_t gap = 0; gap < gaps; ++gap) munmap(reserved + gap * apart + page, page);
  for (int shape = 0; shape < 40; ++shape) {
    const std::string code = fmt::format("float f(vec3 p) {{ return p.x * 1.5 + {}.25; }}", shape);
    EXPECT_EQ(evaluate(code, {{2, 0, 0}}, fewest_lanes)[0], shape + 3.25);
  }
  // The gaps may be in use by now.
  for (std::size_t gap = 0; gap < gaps; ++gap) munmap(reserved + gap * apart + 2 * page, apart - 2 * page);
}

}  // namespace
}  // namespace octaray::test
