#include "camera/viewpoint.h"
#include "import/image_source.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

Scene at_frame(const std::string& yaml, int frame) { return SceneFile(yaml, "s.yaml", {}).at_frame(frame); }

TEST(Keyframes, InterpolateNumbersVectorsAndColoursAndHoldAtTheEnds) {
  const std::string yaml = R"(
camera: {position: [0, 0, 5]}
image: {fps: 10, samples: {keys: {1: 1, 11: 4}}}
background: {keys: {1: "#ff0000", 1s: 0.5}}
objects:
  - type: sphere
    translate: {keys: {11: [10, 20, 0], 1: [0, 0, 0]}}
    rotate: [0, {keys: {1: 0, 2s: 360}}, 0])";
  const Scene middle = at_frame(yaml, 6);
  EXPECT_EQ(middle.image.samples, 3);
  EXPECT_EQ(middle.background, (Color{0.75, 0.25, 0.25}));
  EXPECT_EQ(middle.objects[0].placement.translate, (Vector{5, 10, 0}));
  EXPECT_EQ(middle.objects[0].placement.rotate, (Vector{0, 90, 0}));
  EXPECT_EQ(at_frame(yaml, -5).objects[0].placement.translate, Vector{});
  EXPECT_EQ(at_frame(yaml, 99).objects[0].placement.translate, (Vector{10, 20, 0}));
}

TEST(Keyframes, SmoothOnesEaseAndNeverOvershoot) {
  const auto fov = [](int frame) {
    return at_frame("camera: {fov: {keys: {0: 10, 100: 50, 200: 51, 300: 10}, interpolation: smooth}}", frame)
        .camera.fov;
  };
  EXPECT_EQ(fov(100), 50);
  EXPECT_LT(fov(1) - fov(0), 0.02);
  EXPECT_NEAR(fov(100) - fov(99), fov(101) - fov(100), 0.015);
  for (int frame = 1; frame <= 200; ++frame) EXPECT_GE(fov(frame), fov(frame - 1));
  EXPECT_DOUBLE_EQ(fov(225), mix(51, 10, 0.15625));
}

TEST(Keyframes, MistakesAreLocated) {
  const auto complaint_about = [](const std::string& value) {
    return error_from([&] { at_frame("camera: {position: " + value + "}", 1); });
  };
  EXPECT_THAT(complaint_about("{keys: {1: [1, 2, 3], 2: [1, 2]}}"),
              HasSubstr("s.yaml:1:45: expected as many numbers"));
  EXPECT_THAT(complaint_about("{keys: {1: [1, 2, 3], 0s: [1, 2, 3]}}"),
              HasSubstr("s.yaml:1:42: a second key at frame 1"));
  EXPECT_THAT(complaint_about("{keys: {}}"), HasSubstr("s.yaml:1:27: expected a map from frames"));
  EXPECT_THAT(complaint_about("{keys: {1: [1, 2, 3]}, interpolation: smoth}"),
              HasSubstr("did you mean 'smooth'?"));
}

TEST(Keyframes, DefaultsThatWouldFollowTheMovementAreRefused) {
  const auto complaint_about = [](const std::string& yaml) { return error_from([&] { at_frame(yaml, 1); }); };
  EXPECT_THAT(complaint_about("objects: [{type: sphere, radius: {keys: {1: 1}}}]"),
              HasSubstr("needs a camera 'position'"));
  EXPECT_THAT(complaint_about("lights: [{type: point, position: {keys: {1: [0, 1, 0]}}}]"),
              HasSubstr("s.yaml:1:10: a moving light needs"));
}

TEST(Keyframes, ATurntableCirclesTheSubject) {
  const Scene scene = at_frame("camera: {position: [1, 2, 5], look_at: [1, 0, 0], turntable: 120}", 31);
  EXPECT_LT(length(Viewpoint(scene, {}).position - Vector{6, 2, 0}), 1e-12);
  EXPECT_LT(length(Viewpoint(scene, {}).right - Vector{0, 0, -1}), 1e-12);
}

TEST(Keyframes, FilesCanBeNumberedByFrameAndAreOtherwiseReadOnce) {
  const Scratch folder;
  for (const char* name : {"sky.007.exr", "sky.008.exr", "fixed.exr"})
    write_image(folder / name, 1, {static_cast<float>(name[6]), 0, 0});
  SceneFile file(folder.write(
      "s.yaml", "lights: [{type: environment, file: 'sky.###.exr'}, {type: environment, file: fixed.exr}]"));
  const auto bitmap = [](const Scene& scene, int light) {
    return std::get<light::Environment>(scene.lights[light].form).bitmap;
  };
  const Scene seventh = file.at_frame(7);
  const Scene eighth = file.at_frame(8);
  EXPECT_EQ(pixels_of(*bitmap(seventh, 0))->texel(0, 0)[0], '7');
  EXPECT_EQ(pixels_of(*bitmap(eighth, 0))->texel(0, 0)[0], '8');
  EXPECT_EQ(bitmap(seventh, 1), bitmap(eighth, 1));
}

}  // namespace
}  // namespace octaray::test
