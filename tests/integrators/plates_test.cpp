#include "support/scenes.h"

namespace octaray::test {
namespace {

constexpr auto plate_scene = R"(
image: {size: [48, 48], samples: 64, transparent: true, passes: [cryptomatte, light, light_groups]}
camera: {type: orthographic, position: [0, 9, 0], up: [0, 0, -1], height: 6}
background: 0
lights: [{type: directional, direction: [-1, -1, 0], intensity: 3}, {type: directional, direction: [0, -1, 0], intensity: 0.7071068}]
objects:
  - {name: floor, type: plane}
  - {name: ball, type: sdf, shape: {type: sphere, center: [1.5, 3, 0]}})";

// The ball is seen at pixel (36, 24), and its slanting shadow at (12, 24).

TEST(Plates, AHiddenObjectStillCastsItsShadow) {
  const Picture picture =
      draw(plate_scene, {{"objects.ball.camera", "hidden"}, {"integrator.max_bounces", "1"}});
  const double lit = picture.at(24, 4, 0);
  EXPECT_NEAR(picture.at(12, 24, 0) / lit, 0.25, 0.02);
  EXPECT_NEAR(picture.at(36, 24, 0) / lit, 0.75, 0.02);
}

TEST(Plates, AHoldoutCutsAHoleAndStillCastsItsShadow) {
  const Picture picture = draw(plate_scene, {{"objects.ball.camera", "holdout"}});
  EXPECT_EQ(picture.at(36, 24, 3), 0);
  EXPECT_EQ(color_at(picture, 36, 24), Vector{});
  EXPECT_EQ(color_at(picture, 12, 24), color_at(draw(plate_scene), 12, 24));
}

TEST(Plates, AShadowCatchersAlphaIsTheShareOfLightThatIsBlocked) {
  const Picture picture = draw(plate_scene, {{"objects.floor.camera", "shadow_catcher"}});
  EXPECT_EQ(picture.at(24, 4, 3), 0);
  EXPECT_NEAR(picture.at(12, 24, 3), 0.75, 0.02);
  EXPECT_EQ(color_at(picture, 12, 24), Vector{});
  EXPECT_EQ(picture.at(36, 24, 3), 1);
  EXPECT_FLOAT_EQ(picture.at(12, 24, channel_number(picture, "CryptoObject00.g")), picture.at(12, 24, 3));
}

TEST(Plates, CompositingOverAColourEqualsRenderingOverIt) {
  // In `phong` the colour lights nothing.
  for (const char* floor : {"visible", "holdout", "shadow_catcher"}) {
    std::vector<Override> changes{
        {"objects.floor", fmt::format("{{type: disk, radius: 2.5, camera: {}}}", floor)},
        {"integrator.type", "phong"},
        {"lights", "[{type: point, position: [9, 12, 0], radius: 1}]"},
        {"background", "[0.2, 0.4, 0.9]"}};
    const Picture transparent = draw(plate_scene, changes);
    changes.push_back({"image.transparent", "false"});
    const Picture opaque = draw(plate_scene, changes);
    for_each_pixel(opaque.frame.window, [&](int x, int y) {
      const Vector behind = Vector{0.2, 0.4, 0.9} * (1.0 - transparent.at(x, y, 3));
      ASSERT_LT(length(color_at(transparent, x, y) + behind - color_at(opaque, x, y)), 1e-5) << floor;
      ASSERT_LT(length(color_at(opaque, x, y, channel_number(opaque, "background.R")) - behind), 1e-5)
          << floor;
      ASSERT_EQ(opaque.at(x, y, 3), 1);
    });
  }
}

}  // namespace
}  // namespace octaray::test
