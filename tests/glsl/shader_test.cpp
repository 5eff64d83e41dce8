#include "glsl/shown.h"
#include "support/files.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Shader);

TEST_P(Shader, RunsAtPixelCentresFromTheBottomLeft) {
  expect_shown(draw(shader_scene(showing("p / iResolution.xy, gl_FragCoord.x / 8. - 1.")),
                    {{"image.size", "[70, 9]"}}),
               [](double x, double y) { return Vector{x / 70, y / 9, x / 8 - 1}; });
}

TEST_P(Shader, TimeFollowsTheFrame) {
  const std::string scene = shader_scene(showing("iTime / 10., float(iFrame) * iTimeDelta, iMouse.y"));
  expect_shown(draw(scene), [](double, double) { return Vector{}; });
  expect_shown(draw(scene, {{"image.time", "2"}, {"image.frame", "13"}, {"shader.mouse", "[0, 0.7, 0, 0]"}}),
               [](double, double) { return Vector{0.25, 0.5, 0.7}; });
}

TEST_P(Shader, DerivativesAreDifferencesWithinSquaresOfFour) {
  const std::string scene =
      shader_scene(showing("dFdx(p.x * p.x) / 64., dFdy(p.y * p.y) / 32., fwidth(p.x - p.y) / 4."));
  for (const char* size : {"[32, 16]", "[31, 15]"}) {
    const Picture picture = draw(scene, {{"image.size", size}});
    expect_shown(picture, [&](double x, double y) {
      const auto middle = [](double at) { return 2 * std::floor(at / 2) + 1; };
      const double height = picture.frame.size.y;
      return Vector{2 * middle(x) / 64, 2 * (height - middle(height - y)) / 32, 0.5};
    });
  }
}

TEST_P(Shader, SamplesAreAveragedAsLight) {
  const Picture picture =
      draw(shader_scene(showing("step(10.25, p.x)")), {{"image.samples", "64"}, {"image.filter", "box"}});
  EXPECT_NEAR(picture.at(9, 3, 0), 0, 1e-6);
  EXPECT_NEAR(picture.at(10, 3, 0), 0.75, 1e-5);
}

TEST(Shaders, APngHoldsEveryLevelUnchanged) {
  const StoredImage png =
      render_and_read(shader_scene(showing("floor(p.x) / 255.")), ".png", {{"image.size", "[256, 4]"}});
  for_each_pixel(png.frame.window, [&](int x, int y) { ASSERT_NEAR(png.at(x, y, 0) * 255, x, 1e-3); });
}

TEST(Shaders, MainImageMayBeAMacro) {
  expect_shown(draw(shader_scene("#define mainImage(O, U) O += U.y / 16.")),
               [](double, double y) { return splat(y / 16); });
}

TEST(Shaders, CropsAndShardsHaveTheSameBits) {
  for (const char* samples : {"1", "3"}) {
    expect_same_bits_from_crops_and_shards(
        parse_scene(shader_scene(showing("fwidth(sin(p.x * p.y))")), "s.yaml",
                    {{"image.size", "[150, 70]"}, {"image.samples", samples}}));
  }
}

TEST_P(Shader, MinAndMaxPassOverNan) {
  // Each is NaN on one side of the picture, and 0.5 elsewhere.
  const std::string left = "(sqrt(p.x - 8.) * 1e-9 + .5)";
  const std::string right = "(log(8. - p.x) * 1e-9 + .5)";
  for (const char* pattern :
       {"min({0}, {1}), max({0}, {1}), max({1} * 1.00001, {0})",
        "min({0}, .5 + p.y * 1e-9), max(.5 + p.y * 1e-9, {1}), min({0} + {1}, max({0}, {1}))",
        "min(sqrt(max({0}, -p.y) - .25), .5 + p.x * 1e-9), min(p.x < 8. ? {0} : .5, .5 + p.y * 1e-9), .5"}) {
    expect_flat(draw(shader_scene(showing(fmt::format(fmt::runtime(pattern), left, right)))), splat(0.5));
  }
}

TEST_P(Shader, ChannelsFilterWrapAndShrink) {
  const Scratch folder;
  // Red counts the columns, green the rows from the top, and blue is a checkerboard.
  std::vector<float> texels;
  for (int i = 0; i < 16; ++i) {
    const auto [row, column] = std::div(i, 4);
    for (const int quarters : {column, row, (row + column) % 2 * 4})
      texels.push_back(static_cast<float>(quarters) / 4);
  }
  write_image(folder / "t.exr", 4, texels);
  const auto expect = [&](const std::string& settings, const std::string& color, const Vector& wanted) {
    SCOPED_TRACE(settings + color);
    const std::string channels =
        fmt::format("channels: [{{}}, {{file: {}, {}}}]", (folder / "t.exr").string(), settings);
    expect_shown(draw(shader_scene("#define C iChannel1\n" + showing(color), channels)),
                 [&](double, double) { return wanted; });
  };
  expect("filter: nearest", "texture(C, vec2(1.3, -0.9))", {0.25, 0.75, 0});
  expect("filter: nearest, flip: false", "texture(C, vec2(0.3, 0.1))", {0.25, 0, 1});
  expect("filter: linear", "texture(C, vec2(0, 0.25))", {0.375, 0.625, 0.5});
  expect("filter: linear, wrap: clamp", "texture(C, vec2(7, -1))", {0.75, 0.75, 0});
  expect("", "texture(C, p)", {0.375, 0.375, 0.5});
  expect("", "texture(C, p / 2.).bbb", splat(0.5));
  expect("", "textureLod(C, vec2(0.375), 0.5)", {0.25, 0.5, 0.75});
  expect("", "textureGrad(C, vec2(0.25), vec2(0.5, 0), vec2(0))", {0.125, 0.625, 0.5});
  expect("", "texelFetch(C, ivec2(2, 3), 0) + texelFetch(C, ivec2(p) + 99999, 0)", {0.5, 0, 0});
  expect("", "vec2(textureSize(C, 1)) / 8., iChannelResolution[1].x / 8.", {0.25, 0.25, 0.5});
  expect("wrap: clamp", "texture(C, sqrt(-p)).aaa * 0.", {});
}

}  // namespace
}  // namespace octaray::test
