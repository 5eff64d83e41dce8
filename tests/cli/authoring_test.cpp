#include "cli/program.h"

namespace octaray::test {
namespace {

TEST_F(Program, WatchesASceneAndItsFilesThroughErrors) {
  folder.write("toy.yaml",
               "image: {size: [4000, 1000], samples: 99}\nshader: {file: toy.glsl, mouse: [4000, 0, 0, 0]}");
  folder.write("toy.png", "a finished render");
  ASSERT_EQ(run(R"sh(
    "$0" render toy.yaml --watch 2>log &
    await() { for i in {1..1200}; do grep -q "$1" log && return; sleep 0.05; done; cat log >&2; kill $!; exit 1; }
    shader() { echo "void mainImage(out vec4 c, vec2 p) { c = vec4($1); }"; }
    await "cannot read 'toy.glsl'"
    shader 'iMouse.x == iResolution.x, 0, 0, 1' >toy.glsl;  await '1440x360, 4 spp';  cp toy.preview.png red.png
    shader oops >toy.glsl;          await "toy.glsl:1:47: 'oops'"
    echo 'shader: [' >toy.yaml;     await 'invalid YAML'
    shader '0, 0, 1, 1' >toy.glsl
    echo '{image: {size: [8, 8]}, shader: {file: toy.glsl}}' >new; mv new toy.yaml; await '8x8, 1 spp'
    kill -INT $!; wait $!)sh"),
            130)
      << messages;
  EXPECT_EQ(mean_color(StoredImage(folder / "red.png")), (Vector{1, 0, 0}));
  EXPECT_EQ(mean_color(StoredImage(folder / "toy.preview.png")), (Vector{0, 0, 1}));
  EXPECT_EQ(read_bytes(folder / "toy.png"), "a finished render");
}

TEST_F(Program, RendersAShaderWithItsCommonFileChannelAndTime) {
  folder.write("common.glsl", "#define GREEN iTime / 10.");
  folder.write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p); c.g = GREEN; }");
  write_image(folder / "a: b.png", 1, {1, 0, 0.2F});
  ASSERT_EQ(octaray("render toy.glsl --common common.glsl --channel2 'a: b.png' --time 4 --size 4x4"), 0)
      << messages;
  EXPECT_LT(length(mean_color(StoredImage(folder / "toy.png")) - Vector{1, 0.4, 0.2}), 1e-6);
}

TEST_F(Program, PrintsASchemaThatAgreesWithTheLoader) {
  const auto verdicts = [&](const std::string& scenes) {
    EXPECT_EQ(run("\"$0\" schema >schema.json && " OCTARAY_PYTHON " " OCTARAY_SOURCE_DIR
                  "/tests/scene/schema_check.py schema.json " +
                  scenes),
              0)
        << messages;
    return printed;
  };
  folder.write("moving.yaml",
               "camera: {position: [0, {keys: {1: 0, 2s: 1}, interpolation: smooth}, 5]}\nlights:");
  EXPECT_THAT(verdicts("moving.yaml " OCTARAY_SOURCE_DIR "/scenes/*.yaml"),
              testing::AllOf(HasSubstr("figure.yaml passes"), testing::Not(HasSubstr("fails"))));
  int number = 0;
  for (const char* yaml :
       {"imag: {}", "image: {samples: 0}", "image: {size: [1, 2, 3]}", "image: {passes: depht}",
        "background: '#12'", "objects: [{radius: 1}]", "objects: [{type: box, radius: 1}]",
        "objects: [{type: sdf}]", "shapes: {a: {type: union}}",
        "shapes: {a: {type: twist, of: {type: sphere, radius: -1}}}", "materials: {m: {base_color: 1}}",
        "lights: [{type: environment}]"}) {
    EXPECT_NE(error_from([&] { parse_scene(yaml); }), "no error") << yaml;
    folder.write(fmt::format("bad{}.yaml", ++number), yaml);
  }
  EXPECT_THAT(verdicts("bad*.yaml"), testing::AllOf(HasSubstr("fails"), testing::Not(HasSubstr("passes"))));
}

}  // namespace
}  // namespace octaray::test
