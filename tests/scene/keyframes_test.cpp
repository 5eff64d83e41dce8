#include <chrono>

#include "camera/viewpoint.h"
#include "import/image_source.h"
#include "math/affine.h"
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

/// A keyed vector, at any moment.
class KeyedVector {
 public:
  explicit KeyedVector(const std::string& keyframes)
      : scene_(parse_scene("camera: {position: [0, 0, 5]}\nobjects: [{type: sphere, translate: {" +
                           keyframes + "}}]")) {}

  Vector operator()(int frame, double subframe = 0) {
    scene_.image.frame = frame;
    scene_.subframe = subframe;
    scene_.animate(scene_);
    return scene_.objects[0].placement.translate;
  }

 private:
  Scene scene_;
};

/// Keys on a circle of radius 6, which is travelled at a degree in each frame.
std::string spline_round_circle(const std::vector<int>& degrees) {
  std::string keys;
  for (const int angle : degrees)
    keys += fmt::format("{}: {}, ", angle, text(rotation({0, 1.0 * angle, 0}).vector(Vector{0, 2, 6})));
  return "keys: {" + keys + "}, interpolation: spline";
}

TEST(Keyframes, ASplineThroughKeysOnACircleFollowsItAtAnEvenSpeed) {
  for (const std::vector<int>& degrees : {std::vector{0, 90, 180, 270, 360},
                                          {0, 72, 144, 216, 288},
                                          {0, 120, 240, 360},
                                          {0, 40, 150, 200, 300, 360}}) {
    KeyedVector path(spline_round_circle(degrees));
    for (int frame = 0; frame < degrees.back(); ++frame) {
      ASSERT_LT(length(path(frame) - rotation({0, 1.0 * frame, 0}).vector(Vector{0, 2, 6})), 0.01) << frame;
      ASSERT_NEAR(length(path(frame + 1) - path(frame)) / radians(6), 1, 0.002) << frame;
    }
  }
}

TEST(Keyframes, ASplineHasNoKinkAtItsKeysOrWhereItLoops) {
  const std::string start = "interpolation: spline, keys: {0: [0, 0, 0], 10: [4, 1, 0], 15: [5, 3, 2], 30: ";
  for (const char* end :
       {"[-1, 4, 0], 40: [0, 0, 0]}, loop: repeat", "[9, 4, 0], 40: [12, 0, 0]}, loop: offset",
        "[9, 4, 0], 40: [12, 0, 0]}, loop: ping_pong"}) {
    KeyedVector path(start + end);
    EXPECT_EQ(path(15), (Vector{5, 3, 2}));
    constexpr double instant = 1e-4;
    for (const int frame : {0, 10, 15, 30, 40, 80})
      EXPECT_LT(length(path(frame, instant) + path(frame, -instant) - path(frame) * 2.0) / instant, 1e-3)
          << end << frame;
  }
}

TEST(Keyframes, ASplineRestsBetweenEqualKeysAndTurnsBackAtItsKey) {
  KeyedVector path(
      "interpolation: spline, keys: {0: [0, 0, 0], 10: [1, 0, 0], 20: [1, 0, 0], 30: [9, 0, 0], 40: [7, 0, "
      "0]}");
  for (int frame = 10; frame < 20; ++frame) EXPECT_EQ(path(frame, 0.5), (Vector{1, 0, 0}));
  for (int frame = 0; frame < 40; ++frame) EXPECT_EQ(path(frame + 1).x >= path(frame).x, frame < 30) << frame;
  EXPECT_NEAR(path(20, 0.01).x, 1, 1e-4);
  EXPECT_NEAR(KeyedVector("interpolation: spline, keys: {0: [0, 0, 0], 10: [5, 0, 0]}")(3).x, 1.5, 1e-9);
}

TEST(Keyframes, ASplineDoesNotOvershootWhatItsKeyAllows) {
  const std::string yaml =
      "background: {keys: {0: [1, 0, 0], 10: [0, 1, 0], 20: [0, 0, 1]}, interpolation: spline}";
  EXPECT_EQ(at_frame(yaml, 5).background->b, 0);
  EXPECT_THAT(error_from([] { at_frame("background: {keys: {1: -1}}", 1); }),
              HasSubstr("must not be negative"));
}

TEST(Keyframes, StepsHoldAndNeverBlur) {
  KeyedVector path("interpolation: step, keys: {1: [1, 0, 0], 5: [2, 0, 0], 9: [3, 0, 0]}");
  EXPECT_EQ(path(4, 1.5).x, 1);
  EXPECT_EQ(path(5, -0.5).x, 2);
  EXPECT_EQ(path(99).x, 3);
  // 0.56 times 25 is a little over 14.
  EXPECT_EQ(at_frame("image: {fps: 25}\ncamera: {fov: {interpolation: step, keys: {1: 10, 0.56s: 20}}}", 15)
                .camera.fov,
            20);
}

TEST(Keyframes, LoopsRepeatGoBackOrCarryOnInBothDirections) {
  const auto x_at = [](const std::string& loop, int frame, double subframe = 0) {
    return KeyedVector("keys: {1: [0, 0, 0], 9: [8, 0, 0]}, loop: " + loop)(frame, subframe).x;
  };
  EXPECT_EQ(x_at("repeat", 12), 3);
  EXPECT_EQ(x_at("repeat", -2), 5);
  EXPECT_EQ(x_at("ping_pong", 12), 5);
  EXPECT_EQ(x_at("ping_pong", -2), 3);
  EXPECT_EQ(x_at("offset", 20), 19);
  EXPECT_EQ(x_at("offset", -2), -3);
  // The jump back is not within any shutter.
  EXPECT_EQ(x_at("repeat", 9, -0.25), -0.25);
  EXPECT_EQ(x_at("repeat", 8, 1.25), 8.25);
  EXPECT_EQ(KeyedVector("keys: {1: [2, 0, 0]}, loop: repeat, interpolation: spline")(7).x, 2);
}

TEST(Keyframes, ALongListIsReadOnce) {
  constexpr int count = 5000;
  std::string keys;
  for (int frame = 0; frame <= count; ++frame) keys += fmt::format("{0}: [{0}, 0, 0], ", frame);
  const auto start = std::chrono::steady_clock::now();
  KeyedVector path("interpolation: spline, keys: {" + keys + "}");
  const auto read = std::chrono::steady_clock::now();
  for (int frame = 0; frame < count; ++frame) ASSERT_NEAR(path(frame, 0.5).x, frame + 0.5, 1e-9);
  // Reading them for each frame would take hundreds of times as long.
  EXPECT_LT(std::chrono::steady_clock::now() - read, 50 * (read - start));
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
