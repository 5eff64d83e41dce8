#include <numbers>

#include "glsl/shown.h"
#include "octaray/session.h"
#include "support/files.h"
#include "world/shader_buffers.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Buffers);

/// `channels` is YAML for the inside of a list.
std::string pass(const std::string& body, const std::string& channels = "") {
  const std::string code =
      "#define AT(channel) texelFetch(channel, ivec2(p), 0)\nuniform float k; void mainImage(out vec4 c, "
      "vec2 p) { " +
      body + "; }";
  return fmt::format("code: {}, channels: [{}]", yaml_string(code), channels);
}

std::string with_buffers(const std::string& image, const std::string& buffers) {
  return fmt::format("image: {{size: [37, 19]}}\nshader: {{{}, buffers: {{{}}}}}", image, buffers);
}

/// Each frame moves the last one a pixel to the right, and adds `k`.
std::string drifting() {
  return with_buffers(
      pass("c = AT(iChannel0)", "{buffer: a}"),
      "a: {" +
          pass("c = texelFetch(iChannel0, ivec2(p) - ivec2(1, 0), 0) + vec4(.01, k, p.y / 200., 0)",
               "{buffer: a}") +
          "}");
}

TEST_P(Buffers, FeedBackFromFrameToFrame) {
  expect_shown(draw(drifting(), {{"image.frame", "9"}}),
               [](double x, double y) { return Vector{0.01, 0, y / 200} * std::min(x + 0.5, 9.0); });
}

TEST_P(Buffers, ReadThisFrameOfEarlierPassesAndTheLastOfLaterOnes) {
  const std::string count = "c = vec4(iFrame + 1, AT(iChannel0).x, -1e6, 0)";
  expect_flat(
      draw(with_buffers(pass("c.rgb = vec3(AT(iChannel0).y, AT(iChannel1).y, AT(iChannel1).z / -1e6) / 10.",
                             "{buffer: a}, {buffer: c}"),
                        "a: {" + pass(count, "{buffer: c}") + "}, c: {" + pass(count, "{buffer: a}") + "}"),
           {{"image.frame", "5"}}),
      {0.4, 0.5, 0.1});
}

TEST_P(Buffers, AreFilteredAndShrunk) {
  const std::string stripes = "a: {" + pass("c = vec4(int(p.x) % 2, p.x / 64., 0, 0)") + "}";
  const Picture picture = draw(with_buffers(pass("c.rgb = vec3(textureLod(iChannel0, p / 64., 3.).x, "
                                                 "texture(iChannel1, vec2(20.25 / 64., .5)).xy)",
                                                 "{buffer: a, filter: mipmap}, {buffer: a}"),
                                            stripes),
                               {{"image.size", "[64, 64]"}});
  expect_flat(picture, {0.5, 0.25, 20.25 / 64});
}

TEST_P(Buffers, KeepWhatAPassDiscards) {
  expect_shown(draw(with_buffers(pass("c = AT(iChannel0)", "{buffer: b}"),
                                 "b: {" + pass("if (int(p.x) != iFrame) discard; c = vec4(.5)") + "}"),
                    {{"image.frame", "4"}}),
               [](double x, double) { return splat(x < 4 ? 0.5 : 0); });
}

TEST_P(Buffers, ACubePassIsReadInTheDirectionsThatItDrew) {
  const std::string cube =
      "cube: {code: 'void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c.rgb = d * .5 + .5; }'}";
  const std::string image = pass(
      "vec2 a = p / iResolution.xy * vec2(6.2831853, 3.1415927); c = texture(iChannel0, 3. * vec3(cos(a.x) * "
      "sin(a.y), cos(a.y), sin(a.x) * sin(a.y)))",
      "{buffer: cube}");
  expect_shown(
      draw(with_buffers(image, cube)),
      [](double x, double y) {
        const double around = x / 37 * 2 * std::numbers::pi;
        const double down = y / 19 * std::numbers::pi;
        return Vector{std::cos(around) * std::sin(down), std::cos(down), std::sin(around) * std::sin(down)} *
                   0.5 +
               splat(0.5);
      },
      2e-3);
}

TEST(ShaderBuffers, SeeEachFramesUniformsInAnyOrderOfFrames) {
  const Scratch folder;
  SceneFile file(folder.write("s.yaml", drifting()),
                 {{"shader.uniforms", "{k: {keys: {1: 0.01, 11: 0.11}}}"}});
  Session session(file.at_frame(1));
  for (const int frame : {3, 4, 8, 2, 2, 9}) {
    session.update(file.at_frame(frame));
    session.add_samples(1);
    EXPECT_NEAR(session.picture().at(30, 3, 1), srgb_to_linear(0.01 * frame * (frame + 1) / 2), 1e-5)
        << frame;
  }
  session.update(
      load_scene(folder / "s.yaml",
                 {{"shader.uniforms", "{k: {keys: {1: 0.02, 9: 0.02, 10: 0.1}}}"}, {"image.frame", "10"}}));
  session.add_samples(1);
  EXPECT_NEAR(session.picture().at(30, 3, 1), srgb_to_linear(0.28), 1e-5);
}

TEST_P(Buffers, RunOnlyTheFramesThatAreNewAndLeaveATrace) {
  BuildCache cache;
  std::shared_ptr<const ShaderBuffers> buffers;
  const auto frames_for = [&](const std::string& yaml, const char* frame) {
    const Scene scene = parse_scene(yaml, "s.yaml", {{"image.frame", frame}});
    buffers = PreparedScene(scene, probe().kernels, cache).buffers;
    return buffers->advance(scene, nullptr);
  };
  EXPECT_EQ(frames_for(drifting(), "5"), 5);
  EXPECT_EQ(frames_for(drifting(), "6"), 1);
  EXPECT_EQ(frames_for(drifting(), "6"), 0);
  EXPECT_EQ(frames_for(drifting(), "9"), 3);
  EXPECT_EQ(
      frames_for(with_buffers(pass("c = AT(iChannel0)", "{buffer: a}"), "a: {" + pass("c.x = iTime") + "}"),
                 "900"),
      1);
}

TEST(ShaderBuffers, CropsAndShardsHaveTheSameBits) {
  expect_same_bits_from_crops_and_shards(parse_scene(
      drifting(), "s.yaml", {{"image.size", "[150, 70]"}, {"image.frame", "6"}, {"image.samples", "2"}}));
}

TEST(ShaderBuffers, ThatDoNotFitAreRefusedBeforeAnyWork) {
  EXPECT_THAT(
      error_from([] { check(parse_scene(drifting(), "s.yaml", {{"image.size", "[65536, 65536]"}})); }),
      HasSubstr("too large for a shader's buffers"));
  EXPECT_THAT(error_from([] { parse_scene(drifting(), "s.yaml", {{"image.frame", "2000000000"}}); }),
              HasSubstr("at most 1000000 frames"));
}

TEST(ShaderBuffers, ErrorsNameThePassAndItsLimitsHold) {
  const auto refusal = [](const std::string& buffers) {
    return error_from([&] { draw(with_buffers(pass("c = AT(iChannel0)", "{buffer: a}"), buffers)); });
  };
  EXPECT_THAT(refusal("a: {" + pass("c = nil") + "}"), HasSubstr("nil"));
  EXPECT_THAT(refusal("a: {" + pass("float big[9999999]; c.x = big[int(p.x)]") + "}"), HasSubstr("numbers"));
  EXPECT_THAT(refusal("e: {" + pass("c = c") + "}"), HasSubstr("must be called a, b, c, d or cube"));
}

}  // namespace
}  // namespace octaray::test
