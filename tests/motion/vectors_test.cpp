#include <cmath>

#include "motion/stage.h"

namespace octaray::test {
namespace {

/// Gives where a point in the picture's plane is at frame 1 or 3, or nothing if it is not to be checked.
using Flow = std::function<std::optional<Vector>(const Vector& point, int step)>;

/// Every covered pixel of a square stage has the vectors of the flow.
void expect_flow(const std::string& objects, const Flow& flow, double tolerance = 0.02) {
  SCOPED_TRACE(objects);
  const Picture picture =
      draw(on_stage("objects: " + objects), {{"image.size", "[64, 64]"},
                                             {"camera.height", "64"},
                                             {"camera.shutter", "0"},
                                             {"image.samples", "1"},
                                             {"image.passes", "[motion, position, depth]"}});
  int checked = 0;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const Vector point = color_at(picture, x, y, channel_number(picture, "P.x"));
    for (const auto& [layer, step] : {std::pair("forward.u", 1), std::pair("backward.u", -1)}) {
      const std::optional<Vector> moved = picture.at(x, y, 3) > 0 ? flow(point, step) : std::nullopt;
      if (!moved) continue;
      const int u = channel_number(picture, layer);
      ASSERT_NEAR(picture.at(x, y, u), moved->x - point.x, tolerance) << layer << " at " << x << " " << y;
      ASSERT_NEAR(picture.at(x, y, u + 1), moved->y - point.y, tolerance) << layer << " at " << x << " " << y;
      ++checked;
    }
  });
  EXPECT_GT(checked, 100);
}

constexpr auto turning = "rotate: {keys: {1: [0, 0, -30], 3: [0, 0, 30]}}";

Vector turned(const Vector& point, int step) { return rotation({0, 0, 30.0 * step}).point(point); }

TEST(MotionVectors, FollowObjectsOfEveryKind) {
  const Scratch folder;
  for (const std::string& form :
       {std::string("type: box, size: 20"), std::string("type: sdf, shape: {type: box, size: 20}"),
        std::string("type: group, of: {type: sphere, radius: 9, center: [9, 0, 0]}"),
        "type: copies, of: {type: sphere, radius: 9}, file: " + moving_points(folder, {"9 0 0 0 0 0"})})
    expect_flow(fmt::format("{{{}, {}}}", form, turning), turned);
}

TEST(MotionVectors, TellTheNextFrameFromTheLast) {
  expect_flow(
      "{type: box, size: 20, translate: {keys: {1: [-3, 1, 0], 2: [0, 0, 0], 3: [5, 2, 0]}}}",
      [](const Vector& point, int step) { return point + (step > 0 ? Vector{5, 2, 0} : Vector{-3, 1, 0}); });
}

TEST(MotionVectors, FollowEachParticleAndCopy) {
  const Scratch folder;
  const std::string points = moving_points(folder, {"-15 0 0 48 24 0", "15 0 0 0 -72 0"});
  for (const char* form : {"type: spheres, radius: 9", "type: copies, of: {type: box, size: 15}"}) {
    expect_flow(fmt::format("{{{}, file: {}}}", form, points), [](const Vector& point, int step) {
      return point + (point.x < 0 ? Vector{2, 1, 0} : Vector{0, -3, 0}) * (1.0 * step);
    });
  }
}

TEST(MotionVectors, FollowTheMovingPartOfAFieldAndNotTheRest) {
  const auto only_near_part = [](const Vector& point, int step) {
    return point.z > -5 ? turned(point, step) : point;
  };
  const std::string part = fmt::format("{{type: box, size: [20, 10, 4], center: [15, 0, 0], {}}}", turning);
  expect_flow("{type: sdf, shape: {type: union, of: [{type: box, size: [60, 60, 2], center: [0, 0, -9]}, " +
                  part + "]}}",
              only_near_part);
  expect_flow("{type: sdf, shape: {type: mirror, of: " + part + "}}",
              [](const Vector& point, int step) { return turned(point, point.x > 0 ? step : -step); });
}

TEST(MotionVectors, FollowAShapesOwnParameters) {
  const auto facing = [](const Vector& point, const Vector& moved) {
    return point.z > 3 ? std::optional(moved) : std::nullopt;
  };
  expect_flow("{type: sdf, shape: {type: sphere, radius: {keys: {1: 18, 3: 22}}}}",
              [&](const Vector& point, int step) { return facing(point, point * (1 + 0.1 * step)); });
  expect_flow("{type: sphere, radius: {keys: {1: 18, 3: 22}}}",
              [&](const Vector& point, int step) { return facing(point, point * (1 + 0.1 * step)); });
  expect_flow(
      "{type: sdf, shape: {type: capsule, radius: 6, from: {keys: {1: [-4, -9, 0], 3: [4, -9, 0]}}, to: "
      "{keys: {1: [-4, 9, 0], 3: [4, 9, 0]}}}}",
      [](const Vector& point, int step) { return point + Vector{4.0 * step, 0, 0}; });
}

TEST(MotionVectors, FollowABallThatGlslMoves) {
  expect_flow(
      "{type: sdf, shape: {type: glsl, code: 'float map(vec3 p) { return length(p - vec3(3, 1, 0) * (24. * "
      "iTime - 1.)) - 15.; }'}}",
      [](const Vector& point, int step) { return point + Vector{3, 1, 0} * (1.0 * step); }, 0.3);
}

TEST(MotionVectors, FollowTheCameraByParallaxAtAnyShutter) {
  for (const char* shutter : {"0", "0.5"}) {
    const Picture picture = draw(R"(
image: {size: [64, 32], samples: 4, frame: 2, passes: [motion]}
camera: {fov: 90, position: {keys: {1: [-1, 0, 0], 3: [1, 0, 0]}}, look_at: {keys: {1: [-1, 0, -1], 3: [1, 0, -1]}}}
objects: [{type: rectangle, normal: [0, 0, 1], size: [2, 2], center: [-3, 0, -4]}, {type: rectangle, normal: [0, 0, 1], size: [4, 4], center: [6, 0, -8]}])",
                                 {{"camera.shutter", shutter}});
    const int u = channel_number(picture, "forward.u");
    // The focal length is 16 pixels.
    EXPECT_NEAR(picture.at(20, 16, u), -16.0 / 4, 1e-3);
    EXPECT_NEAR(picture.at(44, 16, u), -16.0 / 8, 1e-3);
    EXPECT_NEAR(picture.at(44, 16, u + 2), 16.0 / 8, 1e-3);
    EXPECT_NEAR(picture.at(32, 2, u), 0, 1e-3);
  }
}

TEST(MotionVectors, TheSkyTurnsWithThePanoramaAcrossItsSeam) {
  const Picture picture = draw(R"(
image: {size: [72, 36], samples: 1, frame: 2, passes: [motion]}
camera: {type: equirectangular, position: [0, 0, 5], turntable: 12})");
  for (int x = 0; x < 72; ++x)
    ASSERT_NEAR(picture.at(x, 10, channel_number(picture, "forward.u")), 6, 1e-3) << x;
}

TEST(MotionVectors, AreNoLongerThanThePicture) {
  const Picture picture = draw(R"(
image: {size: [40, 30], samples: 1, passes: [motion]}
camera: {position: {keys: {1: [0, 0.1, 0], 2: [0, 0.1, -1]}}, look_at: [0, 0, -9]}
objects: {type: plane})");
  const int u = channel_number(picture, "forward.u");
  EXPECT_NEAR(length(picture.at(20, 29, u), picture.at(20, 29, u + 1)), 50, 1e-3);
  EXPECT_LT(picture.at(20, 29, u + 1), 0);
}

TEST(MotionVectors, ANeighbourWithARadiusOfZeroIsNoError) {
  expect_flow("{type: sdf, shape: {type: sphere, radius: {keys: {1: 0, 3: 40}}}}",
              [](const Vector& point, int step) {
                return step > 0 && point.z > 3 ? std::optional(point * 2.0) : std::nullopt;
              });
}

}  // namespace
}  // namespace octaray::test
