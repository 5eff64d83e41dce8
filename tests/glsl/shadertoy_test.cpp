#include <nlohmann/json.hpp>
#include <set>

#include "cli/program.h"
#include "glsl/shown.h"
#include "text/plain_text.h"

namespace octaray::test {
namespace {

using Toy = nlohmann::json;

/// As the site's API gives it.
Toy input(const std::string& type, const std::string& file, int id = 1,
          const std::string& filter = "linear") {
  return {{"id", id},
          {"src", "/media/a/" + file},
          {"ctype", type},
          {"channel", 0},
          {"sampler", {{"filter", filter}, {"wrap", "repeat"}, {"vflip", "false"}, {"srgb", "false"}}}};
}

Toy toy_pass(const std::string& type, const std::string& code, const Toy& only_input = {}) {
  return {{"type", type},
          {"name", type == "buffer" ? "Buffer A" : ""},
          {"code", code},
          {"inputs", only_input.is_null() ? Toy::array() : Toy::array({only_input})},
          {"outputs", Toy::array({{{"id", type == "buffer" ? 257 : 37}, {"channel", 0}}})}};
}

Toy counting_toy() {
  return {{"Shader",
           {{"renderpass",
             {toy_pass("image", showing("texelFetch(iChannel0, ivec2(p), 0)"), input("buffer", "", 257)),
              toy_pass("common", "#define STEP vec3(.1, .05, 0)"),
              toy_pass("sound", "vec2 mainSound(int n, float t) { return vec2(0); }"),
              toy_pass("buffer", showing("texelFetch(iChannel0, ivec2(p), 0).rgb + STEP"),
                       input("buffer", "", 257))}}}}};
}

class Shadertoy : public Program {
 protected:
  [[nodiscard]] Scene opened(const std::string& json, const std::string& frame = "1") const {
    return load_scene(
        folder.write("toy.json", json),
        {{"image.size", "[16, 8]"}, {"image.frame", frame}, {"shader.media", yaml_string(folder / "")}});
  }
  [[nodiscard]] Picture reading(const Toy& only_input, const std::string& color) const {
    return render_to_memory(
        opened(Toy{{"renderpass", {toy_pass("image", showing(color), only_input)}}}.dump()));
  }
};

TEST_F(Shadertoy, OpensWhatTheApiAndTheExportGive) {
  const std::string api = counting_toy().dump();
  std::string exported = counting_toy()["Shader"].dump(1, '\t');
  for (const auto& [own, other] :
       {std::pair{"\"ctype\"", "\"type\""}, {"\"src\"", "\"filepath\""}, {"257", "\"4dXGR8\""}})
    exported = replace_all(exported, own, other);
  for (const std::string& json : {api, exported, "\xEF\xBB\xBF[" + exported + "]\r\n"})
    expect_flat(render_to_memory(opened(json, "4")), {0.4, 0.2, 0});
}

TEST_F(Shadertoy, ErrorsNameTheTabOrTheFault) {
  const auto refusal = [&](const std::string& json) { return error_from([&] { check(opened(json)); }); };
  const std::string json = counting_toy().dump();
  EXPECT_THAT(refusal(replace_all(json, "+ STEP", "\\n+ nil")), HasSubstr("toy.json (Buffer A):2:3: "));
  EXPECT_THAT(refusal(json.substr(0, json.size() / 2)), HasSubstr("invalid JSON"));
  EXPECT_THAT(refusal("[" + json + "," + json + "]"), HasSubstr("holds 2 shaders"));
  EXPECT_THAT(refusal(replace_all(json, "\"image\"", "7")), HasSubstr("no image pass"));
}

TEST_F(Shadertoy, TheKeyboardIsIdleAndAudioSilent) {
  expect_flat(reading(input("keyboard", ""),
                      "texelFetch(iChannel0, ivec2(p), 0).x, iChannelResolution[0].xy / vec2(512, 30)"),
              {0, 0.5, 0.1});
  expect_flat(reading(input("music", "song.mp3"),
                      "texture(iChannel0, vec2(p.x, .25)).x, texture(iChannel0, vec2(p.x, .75)).x, 0"),
              {0, 128.0 / 255, 0});
}

TEST_F(Shadertoy, ReadsTheFacesOfACubeMapInOpenGlsOrder) {
  for (int face = 0; face < 6; ++face) {
    std::vector<float> rgb;
    for (int texel = 0; texel < 4; ++texel)
      rgb.append_range(
          std::array{static_cast<float>(face) / 5, static_cast<float>(texel % 2), texel < 2 ? 0.0F : 1.0F});
    write_image(folder / (face == 0 ? "sky.png" : fmt::format("sky_{}.png", face)), 2, rgb);
  }
  // Table 3.21 of OpenGL ES 3.0 gives the column and the row for each.
  for (const auto& [direction, shown] : {std::pair{"2, 1, -1", Vector{0, 1, 0}},
                                         {"-2, 1, -1", {0.2, 0, 0}},
                                         {"1, 2, -1", {0.4, 1, 0}},
                                         {"1, -2, -1", {0.6, 1, 1}},
                                         {"1, -1, 2", {0.8, 1, 1}},
                                         {"1, -1, -2", {1, 0, 1}}}) {
    expect_flat(reading(input("cubemap", "sky.png"), fmt::format("texture(iChannel0, vec3({}))", direction)),
                shown);
  }
  // On an edge, both faces count alike.
  expect_flat(reading(input("cubemap", "sky.png"), "texture(iChannel0, vec3(1, 0, 1)).xxx"), splat(0.4));
}

TEST_F(Shadertoy, FiltersAVolumeAlongEachAxis) {
  std::string volume("BIN\0\2\0\0\0\2\0\0\0\2\0\0\0\4\0\0\0", 20);
  for (int texel = 0; texel < 8; ++texel) {
    for (int channel = 0; channel < 4; ++channel) volume += (texel >> channel & 1) != 0 ? '\xFF' : '\0';
  }
  folder.write("v.bin", volume);
  expect_flat(reading(input("volume", "v.bin"), "texture(iChannel0, vec3(.3, 1.5, .7))"), {0.1, 0.5, 0.9});
  folder.write("v.bin", volume.substr(0, 40));
  EXPECT_THAT(error_from([&] { static_cast<void>(reading(input("volume", "v.bin"), "0")); }),
              HasSubstr("not a whole volume"));
}

TEST_F(Shadertoy, AGreyTextureIsRedAndAVideoIsItsStill) {
  write_image(folder / "grey.png", OIIO::ImageSpec(1, 1, 1, OIIO::TypeUInt8), {0.2F});
  expect_flat(reading(input("texture", "grey.png"), "texture(iChannel0, p)"), {0.2, 0, 0});
  write_image(folder / "clip.png", 1, {0.2F, 0.4F, 0.6F});
  expect_flat(reading(input("video", "clip.webm"), "texture(iChannel0, p)"), {0.2, 0.4, 0.6});
}

TEST_F(Shadertoy, TheStandInForNoiseHasItsGreenWhereShadersExpectIt) {
  const Picture picture = reading(input("texture", "f735bee5.png", 1, "nearest"),
                                  "texture(iChannel0, p / 256.).x, texture(iChannel0, (p + vec2(37, 17)) / "
                                  "256.).y, iChannelResolution[0].x / 256.");
  std::set<float> values;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    EXPECT_EQ(picture.at(x, y, 0), picture.at(x, y, 1));
    values.insert(picture.at(x, y, 0));
  });
  EXPECT_GT(values.size(), 80U);
  EXPECT_NEAR(picture.at(0, 0, 2), 1, 1e-5);
}

TEST_F(Shadertoy, SaysWhichFileWouldGiveTheTruePictureAndLooksOnlyInTheMediaFolder) {
  folder.write(
      "toy.json",
      Toy{{"renderpass",
           {toy_pass("image", showing("texture(iChannel0, p)"), input("texture", "../../1f7dca9c.png"))}}}
          .dump());
  write_image(folder / "1f7dca9c.png", 1, {0, 1, 0});
  ASSERT_EQ(run("mkdir -p m/m && \"$0\" render toy.json --size 8x8 --media m/m -o a.png"), 0) << messages;
  EXPECT_THAT(messages, HasSubstr("a stand-in is used for \"1f7dca9c.png\" (Wood)"));
  ASSERT_EQ(octaray("render toy.json --size 8x8 --media . -o b.png"), 0) << messages;
  EXPECT_THAT(messages, testing::Not(HasSubstr("stand-in")));
  EXPECT_EQ(color_at(StoredImage(folder / "b.png"), 1, 1), (Vector{0, 1, 0}));
  EXPECT_NE(octaray("render toy.json --media nowhere"), 0);
  EXPECT_THAT(messages, HasSubstr("there is no folder"));
}

TEST_F(Shadertoy, TheFramesOfASequenceAreThoseOfSingleRuns) {
  folder.write("toy.json", counting_toy().dump());
  ASSERT_EQ(octaray("render toy.json --size 40x24 --frames 1-7 -o 'all.#.png'"), 0) << messages;
  ASSERT_EQ(run("mv all.6.png 6.png && rm all.3.png && \"$0\" render toy.json --size 40x24 --frames 1-7 -o "
                "'all.#.png'"),
            0)
      << messages;
  ASSERT_EQ(octaray("render toy.json --size 40x24 --set image.frame=6 -o one.png"), 0) << messages;
  EXPECT_NEAR(StoredImage(folder / "one.png").at(5, 5, 0), 0.6, 0.003);
  EXPECT_TRUE(read_bytes(folder / "one.png") == read_bytes(folder / "6.png"));
  EXPECT_TRUE(read_bytes(folder / "one.png") == read_bytes(folder / "all.6.png"));
}

}  // namespace
}  // namespace octaray::test
