#include <sys/mman.h>

#include <bit>

#include "geometry/sdf/glsl/gauge.h"
#include "geometry/sdf/glsl/glsl_shape.h"
#include "geometry/sdf/glsl/ranges.h"
#include "glsl/evaluate.h"
#include "session/inspect.h"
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

TEST_P(GlslShapes, SamplesThatShareTheirStepsStillFindWhatIsThinnerThanAPixel) {
  // A pixel is 1/16 wide, and the ring is a quarter of that.
  constexpr double thickness = 1.0 / 64;
  const std::string ring = scene_with(
      glsl_shape("float map(vec3 p) { return length(vec2(length(p.xy) - 1.5, p.z)) - 1. / 128.; }"));
  for (const char* camera :
       {"{position: [0, 0, 4], type: orthographic, height: 4}", "{position: [0, 0, 40], fov: 5.7248}",
        "{position: [0, 0, 40], fov: 5.7248, aperture: 0.2}"}) {
    const Picture picture = draw(ring, {{"camera", camera},
                                        {"image.samples", "32"},
                                        {"image.transparent", "true"},
                                        {"march.epsilon", "1e-5"}});
    double area = 0;
    for_each_pixel(picture.frame.window, [&](int x, int y) { area += picture.at(x, y, 3) / 256; });
    EXPECT_NEAR(area / (2 * pi * 1.5 * thickness), 1, 0.03) << camera;
  }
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

/// With only the function named.
std::string bare_scene(const std::string& code, const std::string& shape_keys = "") {
  return fmt::format("image: {{size: [48, 32], samples: 4}}\nobjects: [{{type: sdf, shape: {}}}]\n",
                     glsl_shape(code, shape_keys));
}

std::string returning(const std::string& distance) {
  return fmt::format("float map(vec3 p) {{ return {}; }}", distance);
}

sdf::GlslShape surveyed(const std::string& code, const std::vector<Override>& overrides = {}) {
  Scene scene = parse_scene(bare_scene(code), {}, overrides);
  const Shape& shape = std::get<object::Sdf>(scene.objects[0].form).shape;
  return {scene, std::get<shape::Glsl>(shape.form), shape.location, fewest_lanes};
}

double unlike(const std::string& shape, const std::string& built_in,
              const std::vector<Override>& overrides = {}) {
  return share_differing(draw(scene_with(shape), overrides), draw(scene_with(built_in), overrides), 0.05);
}

/// A shader that marches `step`, a formula in `p`, from (3, 2, 5) towards the origin, with a focal length
/// of 2.
std::string marching(const std::string& step, const std::string& before = "") {
  return fmt::format(
      "\nvoid mainImage(out vec4 c, vec2 pixel) {{ {}\n"
      "vec3 eye = vec3(3, 2, 5), w = normalize(-eye), u = normalize(cross(w, vec3(0, 1, 0)));\n"
      "vec2 film = (2. * pixel - iResolution.xy) / iResolution.y;\n"
      "vec3 ray = normalize(film.x * u + film.y * cross(u, w) + 2. * w); float t = 0.1;\n"
      "for (int i = 0; i < 64; ++i) {{ vec3 p = eye + t * ray; t += 0.8 * ({}); }} c = vec4(t); }}",
      before, step);
}

TEST(GlslFields, TakesOtherArgumentsAndResults) {
  const std::string ball = "{type: sphere, radius: 0.75}";
  const std::string slow_radius = "float r = 0.; for (int i = 0; i < 75 + iFrame; ++i) r += 0.01;";
  for (const std::string& code :
       {"float map(vec3 p, float r) { return length(p) - r; }" + marching("map(p, 0.75)"),
        "float map(float r, vec3 p) { return length(p) - r; }" + marching("map(r, p)", slow_radius),
        "float size; float map(vec3 p) { return length(p) - size; }" +
            marching("map(p)", slow_radius + "size = r;"),
        "vec4 map(vec3 p) { return vec4(0.5 + 0.5 * sin(p), length(p) - 0.75); }" + marching("map(p).w"),
        std::string("float map(vec3 p, out vec3 paint) { paint = p; return length(p) - 0.75; }"),
        std::string("void map(vec3 p, out float d) { d = length(p) - 0.75; }"),
        std::string("struct Hit { vec3 paint; float id; float d; };\nHit map(vec3 p) { return Hit(p, 2., "
                    "length(p) - 0.75); }")}) {
    EXPECT_LT(unlike(glsl_shape(code), ball), 0.002) << code;
  }
}

TEST(GlslFields, PicksMaterialsByAStructsWholeNumber) {
  const std::string code =
      "struct Hit { int id; float d; }; Hit map(vec3 p) { return Hit(p.x < 0. ? 1 : 2, length(p) - 1.); }";
  const Picture picture = draw(scene_with(glsl_shape(code, "materials: {1: red, 2: green}"), "flat"));
  EXPECT_EQ(color_at(picture, 40, 32), (Vector{1, 0, 0}));
  EXPECT_EQ(color_at(picture, 56, 32), (Vector{0, 1, 0}));
}

TEST(GlslFields, IsSeenFromTheShadersOwnCamera) {
  const std::vector<Override> normals{{"integrator.type", "normals"}, {"image.samples", "1"}};
  const std::string stated = "camera: {position: [3, 2, 5], fov: 53.130102}";
  const std::string focusing = "float s = 0.; for (int i = 0; i < 20; ++i) s += map(vec3(0, 9. - s, 0));";
  const std::string on_floor = returning("min(length(p) - 1., p.y + 1.)");
  const std::string ball = returning("length(p) - 1.") + marching("map(p)");
  for (const std::string& scene : {bare_scene(on_floor + marching("map(p)")),
                                   bare_scene(on_floor + marching("map(p)", focusing)), bare_scene(ball)})
    EXPECT_LT(share_differing(draw(scene, normals), draw(scene + stated, normals), 0.02), 0.003) << scene;
  EXPECT_EQ(share_differing(draw(bare_scene(ball, "camera: false"), normals),
                            draw(bare_scene(returning("length(p) - 1.")), normals), 0.02),
            0);
  EXPECT_THAT(error_from([&] { draw(bare_scene(on_floor, "camera: true")); }),
              HasSubstr("no camera was found"));
}

TEST(GlslFields, SaysWhatIsWrongWithAFunction) {
  for (const auto& [distance, message] : {std::pair{"sqrt(-1. - dot(p, p))", "'map' is NaN"},
                                          {"length(p) + 1.", "no surface was found: 'map' is never below 1"},
                                          {"2.", "no surface was found"},
                                          {"clamp(1. - length(p), 0., 1.)", "'map' is no distance"}}) {
    EXPECT_THAT(error_from([&] { check(parse_scene(bare_scene(returning(distance)))); }), HasSubstr(message));
  }
  // It may yet grow, and an offset gives it a surface.
  EXPECT_THAT(inspect(parse_scene(bare_scene(returning("length(p) + 1. - iTime")))).warnings,
              testing::ElementsAre(HasSubstr("no surface was found")));
  const std::string rounded = "{type: round, radius: 2, of: " + glsl_shape(returning("length(p) + 1.")) + "}";
  EXPECT_LT(unlike(rounded, "{type: sphere}"), 0.002);
}

TEST(GlslFields, TellsTheBoundsAndSlopeThatItFound) {
  const Remarks remarks = inspect(parse_scene(bare_scene(returning("3. * (length(p) - 1.)"))));
  EXPECT_THAT(remarks.findings, testing::ElementsAre(testing::ContainsRegex(
                                    R"('map' has bounds \[\[-1\.[12].*slope \(lipschitz\) of (3|2\.9))")));
}

TEST(GlslFields, BoundsHoldPartsThatNoProbeWouldFind) {
  const std::string speck = "length(p - vec3(20, 150, -70)) - 0.05";
  for (const char* rest : {"length(p) - 1.", "p.y", "1."}) {
    const Bounds<double> bounds =
        surveyed(returning(fmt::format("min(0.2, min({}, {}))", rest, speck))).bounds;
    EXPECT_TRUE(bounds.contains({20.05, 150.05, -70.05})) << rest;
    EXPECT_LT(bounds.high.y, 200) << rest;
  }
}

TEST(GlslFields, HasNoGhostWhereTheFunctionLevelsOff) {
  const std::vector<Override> level{{"camera.position", "[0, 0, 4]"}, {"image.size", "[96, 63]"}};
  EXPECT_LT(unlike(glsl_shape(returning("max(abs(p.y) - .3, min(length(p.xz) - 1., .3))")),
                   "{type: cylinder, height: 0.6, radius: 1}", level),
            0.003);
  EXPECT_LT(largest(surveyed(returning("max(abs(p.y) - .3, min(length(p.xz) - 1., .3))")).bounds.size()), 3);
  const std::string tall = "{type: cylinder, height: 100, radius: 1}";
  EXPECT_LT(unlike(glsl_shape(returning("min(length(p.xz) - 1., .3)")), tall, level), 0.003);
}

TEST_P(GlslShapes, ShowsTheSurfaceOfAFunctionThatIsNoDistance) {
  for (const char* function :
       {"1. - 1. / dot(p, p)", "0.5 - exp2(-dot(p, p))", "200. * (length(p) - 1.)",
        "0.001 * (length(p) - 1.)", "pow(dot(p, p), 8.) - 1.",
        "sqrt(1.1 - dot(p, p)) * 0. + sqrt(dot(p, p)) - 1.", "max(length(p) - 1., 0.)"}) {
    EXPECT_LT(share_differing(draw(scene_with(glsl_shape(returning(function)))),
                              draw(scene_with("{type: sphere}")), 0.05),
              0.003)
        << function;
  }
  // Between two metaballs the surface is where 0.6 / (0.36 + y y) is 1.
  const sdf::GlslShape blobs =
      surveyed(returning("1. - .3 / dot(p - vec3(.6, 0, 0), p - vec3(.6, 0, 0)) - .3 / dot(p + vec3(.6, 0, "
                         "0), p + vec3(.6, 0, 0))"));
  EXPECT_TRUE(blobs.bounds.contains({1.15, std::sqrt(0.24), 0}));
  EXPECT_LT(largest(blobs.bounds.size()), 3);
}

TEST_P(GlslShapes, IsGlassEvenIfItIsZeroInside) {
  const auto seen_through = [](const std::string& shape) {
    return draw(
        fmt::format("image: {{size: [32, 32], samples: 16}}\ncamera: {{position: [1.5, 2, 3]}}\nintegrator: "
                    "{{max_bounces: 8}}\n"
                    "materials: {{glass: {{type: principled, transmission_weight: 1, specular_roughness: "
                    "0}}}}\nbackground: 1\n"
                    "objects: [{{type: sdf, material: glass, shape: {}}}]",
                    shape));
  };
  const Picture own = seen_through(glsl_shape(returning("length(max(abs(p) - .8, 0.))")));
  EXPECT_NEAR(mean(mean_color(own)) / mean(mean_color(seen_through("{type: box, size: 1.6}"))), 1, 0.01);
}

TEST(GlslFields, LightGetsIntoAFieldThatFillsSpace) {
  const std::string lattice = bare_scene(returning("length(mod(p, 4.) - 2.) - 1."));
  EXPECT_THAT(mean(mean_color(draw(lattice))), testing::AllOf(testing::Gt(0.15), testing::Lt(0.6)));
  const std::string sunlit = lattice + "lights: [{type: sun, direction: [-0.3, -0.7, -0.5], intensity: 3}]\n";
  const double brightness = mean(mean_color(draw(sunlit)));
  EXPECT_GT(brightness, 0.1);
  EXPECT_LT(mean(mean_color(draw(sunlit + "march: {max_distance: 500}"))), brightness / 4);
}

TEST(GlslFields, GetsTheDefaultLightOfTheSameBuiltInShapes) {
  const std::string column = glsl_shape(
      "float map(vec3 p) { float d = 1e9; d = min(d, length(p.xz) - .5); return min(d, p.y + 1.); }");
  const std::string built_in =
      "{type: union, of: [{type: cylinder, radius: 0.5, height: 200}, {type: plane, point: [0, -1, 0]}]}";
  EXPECT_NEAR(mean(mean_color(draw(scene_with(column, "path")))) /
                  mean(mean_color(draw(scene_with(built_in, "path")))),
              1, 0.02);
}

TEST(GlslFields, FramesWhatStandsOnAnEndlessFloor) {
  const Subject subject = surveyed(returning("min(length(p - vec3(5, 10, 0)) - 10., p.y)")).subject;
  EXPECT_LT(length(subject.low - Vector{-5, 0, -10}) + length(subject.high - Vector{15, 20, 10}), 1);
  const std::optional<Stance> in_cave = surveyed(returning("3. - length(p)")).subject.view;
  EXPECT_LT(length(in_cave.value_or(Stance{splat(9.0)}).position), 3);
}

/// Forty links, joined in all the usual ways.
constexpr const char* chain_of_links = R"(
float blend(float a, float b) { float h = clamp(.5 + 5. * (b - a), 0., 1.); return mix(b, a, h) - .1 * h * (1. - h); }
vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }
float link(vec3 p, float i) {
  p -= vec3(1.5 * sin(i * .9), i * .06 - 1.2, 1.5 * cos(i * .9));
  p.xy *= mat2(cos(i), sin(i), -sin(i), cos(i));
  if (p.z > .2) return length(vec3(length(p.xy) - .2, p.z - .2, 0)) - .06;
  return length(vec2(length(p.xy) - .2, min(p.z, 0.))) - .06 + .002 * sin(30. * p.x);
}
float map(vec3 p) {
  float d = 1e3;
  for (float i = 0.; i < 40.; i += 4.) {
    d = nearer(vec2(min(blend(d, link(p, i)), link(p, i + 1.)), 1), vec2(link(p, i + 2.), 2)).x;
    d = max(d, -link(p, i + 3.));
  }
  return d;
})";

/// Only a picture as large as this pays for pruning.
constexpr const char* poster_size = "[5120, 3328]";

TEST(GlslFields, APrunedFunctionHasTheValuesOfTheWhole) {
  const sdf::GlslShape chain = surveyed(chain_of_links, {{"image.size", poster_size}});
  const sdf::Gauge whole{chain.functions->distance, fewest_lanes};
  const sdf::Shortcuts shortcuts = chain.functions->shortcuts.value_or(sdf::Shortcuts());
  ASSERT_TRUE(shortcuts.pruned);
  const glsl::Routine pruned = shortcuts.pruned.value_or(whole.function);
  Random random(1);
  int pruned_cubes = 0;
  for (std::uint32_t index = 0; index < shortcuts.needs.cubes.size(); index += 7) {
    const std::uint32_t needs = shortcuts.needs.cubes[index];
    if (needs == ~0U) continue;
    const Point p = shortcuts.needs.center_of(cast<float>(shortcuts.needs.place_of(index)) +
                                              cast<float>(random.in_cube(0.5)));
    std::array<std::array<float, fewest_lanes>, 4> inputs{};
    for (std::size_t i = 0; const float input : {p.x, p.y, p.z, std::bit_cast<float>(needs)})
      inputs[i++].fill(input);
    std::array<float, fewest_lanes> values{};
    pruned.run(inputs[0].data(), values.data(), 1);
    EXPECT_NEAR(values[0], whole.values(std::array{p})[0], 1e-5);
    pruned_cubes += std::popcount(needs) < 12 ? 1 : 0;
  }
  EXPECT_GT(pruned_cubes, 100);
}

TEST(GlslFields, ShortcutsLeaveThePictureAsItIs) {
  const std::string scene =
      scene_with("{type: union, smooth: 0.2, of: [{type: sphere}, " + glsl_shape(chain_of_links) + "]}");
  RenderOptions options;
  options.crop = Rect{2500, 1900, 512, 64};
  const auto part = [&](const char* prunes) {
    return render_to_memory(parse_scene(scene, {}, {{"image.size", poster_size}, {"march.prune", prunes}}),
                            options);
  };
  EXPECT_LT(share_differing(part("true"), part("false"), 0.05), 0.003);
}

TEST(GlslRanges, HoldEveryValueInABox) {
  Random random(2);
  for (const char* function :
       {"sin(3. * p.x) * cos(p.y) / (p.z + 3.)", "mod(p.x, .7) + fract(p.y) - (p.z - 2. * round(p.z / 2.))",
        "atan(p.y, p.x) + acos(sin(p.z))", "mix(p.x, p.y, p.z) + pow(abs(p.x), 2.5)",
        "p.x < p.y && p.z > 0. ? exp(p.x) : float(int(p.y * 3.) & 3)",
        "float[](1., -4., 2., 7., 3.)[int(abs(p.x))] * p.y / p.z"}) {
    const std::string code = fmt::format("float f(vec3 p) {{ return {}; }}", function);
    const sdf::Gauge gauge{
        glsl::compile({}, {.code = {code}}, {glsl::Entry::Kind::distance, "f"}, fewest_lanes), fewest_lanes};
    const glsl::Formula formula = glsl::formula_of(gauge.function).value_or(glsl::Formula(1));
    sdf::Ranges ranges(formula);
    for (int turn = 0; turn < 200; ++turn) {
      const auto box = cast<float>(
          Bounds<double>::around(random.in_cube(2), abs(random.in_cube(turn % 2 == 0 ? 0.1 : 1))));
      const float value =
          gauge.values(std::array{box.center() + box.size() * cast<float>(random.in_cube(0.5))})[0];
      const sdf::Ranges::Row& range = ranges.record({&box, 1});
      EXPECT_THAT(value,
                  testing::AllOf(testing::Ge(range.low[0] - 1e-4F), testing::Le(range.high[0] + 1e-4F)))
          << function;
    }
  }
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
