#include "support/files.h"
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

Vector caught_at(const Picture& picture, int x, int y) {
  return color_at(picture, x, y, channel_number(picture, "shadow_catcher.R"));
}

TEST(Plates, AGlowingThingOfAnyShapeCastsShadowsOnACatcher) {
  for (const char* lamp :
       {"type: sphere, radius: 0.3", "type: box, size: 0.5", "type: sdf, shape: {type: torus}, scale: 0.3"}) {
    for (const char* camera : {"visible", "hidden"}) {
      const std::string yaml = fmt::format(R"(
image: {{size: [48, 48], samples: 64, transparent: true}}
camera: {{type: orthographic, position: [0, 9, 0], up: [0, 0, -1], height: 6}}
materials: {{lamp: {{color: 0, emission_luminance: 50}}, black: {{color: 0}}}}
objects: [{{type: plane, camera: shadow_catcher}}, {{type: sphere, center: [1.5, 3, 0], material: black}},
          {{{}, translate: [7.5, 9, 0], material: lamp, camera: {}}}])",
                                           lamp, camera);
      const Picture picture = draw(yaml);
      EXPECT_NEAR(picture.at(12, 24, 3), 1, 0.02) << yaml;
      EXPECT_NEAR(picture.at(24, 2, 3), 0, 0.02) << yaml;
      const Picture with_pass = draw(yaml, {{"image.passes", "shadow_catcher"}});
      EXPECT_NEAR(caught_at(with_pass, 12, 24).x, 0, 0.02) << yaml;
      EXPECT_NEAR(caught_at(with_pass, 24, 2).x, 1, 0.02) << yaml;
      EXPECT_EQ(with_pass.at(12, 24, 3), 0);
    }
  }
}

TEST(Plates, ThePassHasTheLightOfAGlowingObject) {
  const std::string yaml = R"(
image: {size: [48, 48], samples: 256, transparent: true, passes: shadow_catcher, filter: box}
camera: {type: orthographic, position: [0, 9, 0], up: [0, 0, -1], height: 6}
lights: [{type: directional, direction: [0, -1, 0], intensity: 2}]
materials: {lamp: {color: 0, emission_color: [0, 1, 0], emission_luminance: 8}}
objects: [{type: plane, camera: shadow_catcher}, {type: sphere, radius: 0.5, center: [0, 1, 0], material: lamp}])";
  const Picture picture = draw(yaml);
  const Picture without_pass = draw(yaml, {{"image.passes", "[]"}});
  for (const int x : {30, 36, 42}) {
    const double distance = length((x - 23.5) / 8, 1.0);
    const double irradiance = pi * 8 * square(0.5 / distance) / distance;
    EXPECT_NEAR(caught_at(picture, x, 24).y, 1 + irradiance / 2, 0.05);
    EXPECT_NEAR(caught_at(picture, x, 24).x, 1, 0.03);
    EXPECT_NEAR(without_pass.at(x, 24, 1), 0.7 * irradiance / pi, 0.02);
  }
}

TEST(Plates, APhotographTimesThePassIsTheSceneWithTheObjects) {
  const std::string yaml = R"(
image: {size: [48, 32], samples: 512}
camera: {position: [0, 3, 6], fov: 30}
background: 0.4
lights: [{type: sun, direction: [-1, -2, 0], intensity: 2, angle: 10}]
materials: {wet: {type: principled, base_color: 0.2, specular_roughness: 0.1}, red: {color: [0.9, 0.1, 0.1]}}
objects: [{name: floor, type: plane, material: wet}, {name: ball, type: sphere, radius: 0.6, center: [0, 0.6, 0], material: red}])";
  const Picture whole = draw(yaml);
  const Picture photograph = draw(yaml, {{"objects.ball.center", "[0, -9, 0]"}});
  Picture layers = draw(yaml, {{"objects.floor.camera", "shadow_catcher"},
                               {"image.transparent", "true"},
                               {"image.passes", "shadow_catcher"}});
  for_each_pixel(whole.frame.window, [&](int x, int y) {
    const Vector over = color_at(layers, x, y) +
                        color_at(photograph, x, y) * caught_at(layers, x, y) * (1.0 - layers.at(x, y, 3));
    ASSERT_LT(length(over - color_at(whole, x, y)), 0.05) << x << " " << y;
  });
  EXPECT_GT(caught_at(layers, 26, 21).x, 1.05 * caught_at(layers, 26, 21).y);
}

constexpr auto pane_scene = R"(
image: {size: [32, 32], samples: 256}
camera: {position: [0, 0, 50], fov: 4}
background: 0.5
materials:
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0, specular_ior: 1.5}
  mirror: {type: principled, base_metalness: 1, base_color: 1, specular_roughness: 0}
objects: [{name: pane, type: box, size: [2, 2, 0.1], material: glass}])";
/// Of two faces, with all the reflections between them.
constexpr double pane_reflectance = 2 * 0.04 / 1.04;

TEST(Plates, GlassHasTheAlphaOfWhatItReflects) {
  for (const char* behind :
       {"", "{type: plane, normal: [0, 0, 1], center: [0, 0, -40], camera: shadow_catcher}",
        "{type: sphere, radius: 3, center: [0, 0, -40], camera: holdout}"}) {
    const Picture picture =
        draw(pane_scene,
             {{"image.transparent", "true"},
              {"objects", fmt::format("[{{type: box, size: [2, 2, 0.1], material: glass}}, {}]", behind)}});
    EXPECT_NEAR(picture.at(16, 16, 3), pane_reflectance, 0.03) << behind;
    EXPECT_NEAR(picture.at(16, 16, 0), 0.5 * pane_reflectance, 0.015) << behind;
  }
  EXPECT_GT(draw(pane_scene, {{"image.transparent", "true"}, {"materials.glass.specular_roughness", "0.9"}})
                .at(16, 16, 3),
            0.8);
}

TEST(Plates, AClearPaneCastsAFaintShadow) {
  const Picture picture =
      draw(plate_scene,
           {{"objects.floor.camera", "shadow_catcher"},
            {"lights", "[{type: directional, direction: [-1, -1, 0]}]"},
            {"materials.glass", "{type: principled, transmission_weight: 1, specular_roughness: 0}"},
            {"objects.ball", "{type: box, size: [2, 0.05, 2], center: [1.5, 3, 0], material: glass}"}});
  // Each face reflects 5% at 45 degrees.
  EXPECT_NEAR(picture.at(12, 24, 3), 0.096, 0.04);
}

/// Red rises to the right, and green to the bottom.
Override ramp_plate(const Scratch& folder, int side) {
  std::vector<float> rgb;
  for_each_pixel({0, 0, side, side}, [&](int x, int y) {
    rgb.insert(rgb.end(),
               {(static_cast<float>(x) + 0.5F) / static_cast<float>(side),
                (static_cast<float>(y) + 0.5F) / static_cast<float>(side), static_cast<float>((x + y) % 2)});
  });
  write_image(folder / "plate.exr", side, rgb);
  return {"plate.file", yaml_string((folder / "plate.exr").string())};
}

TEST(Plates, APlateStandsBehindPixelForPixelAndShowsThroughGlass) {
  const Scratch folder;
  const Picture picture = draw(pane_scene, {ramp_plate(folder, 32), {"camera.aperture", "0.1"}});
  EXPECT_LT(length(color_at(picture, 2, 29) - Vector{2.5 / 32, 29.5 / 32, 1}), 1e-3);
  EXPECT_NEAR(picture.at(20, 12, 0), 20.5 / 32 * (1 - pane_reflectance) + 0.5 * pane_reflectance, 0.02);
  EXPECT_NEAR(picture.at(20, 12, 1), 12.5 / 32 * (1 - pane_reflectance) + 0.5 * pane_reflectance, 0.02);
  EXPECT_NEAR(draw(pane_scene, {ramp_plate(folder, 160)}).at(2, 29, 2), 0.5, 1e-3);
  EXPECT_EQ(parse_scene("{}", "scene.yaml", {ramp_plate(folder, 20)}).image.size, (Vec2{20, 20}));
}

TEST(Plates, APlateKeepsItsBrightnessWhereNoLightReachesTheCatcher) {
  const Scratch folder;
  const std::vector<Override> changes{
      {"objects.floor.camera", "shadow_catcher"},
      {"image.transparent", "false"},
      ramp_plate(folder, 48),
      {"objects.ball", "{type: sphere, radius: 0.5, center: [0, 1, 0]}"},
      {"lights", "[{type: spot, position: [5, 4, 0], look_at: [0, 1, 0], angle: 12}]"}};
  const Picture picture = draw(plate_scene, changes);
  for (int x = 0; x < 48; ++x) ASSERT_NEAR(picture.at(x, 44, 1), 44.5 / 48, 0.05) << x;
}

TEST(Plates, AMirrorShowsThePlateThatLiesOnACatcher) {
  const Scratch folder;
  // The mirror turns the view onto the floor, three units to the right of it.
  const Picture picture =
      draw(pane_scene, {ramp_plate(folder, 32),
                        {"image.transparent", "true"},
                        {"background", "0"},
                        {"lights", "[{type: directional, direction: [0, -1, -1]}]"},
                        {"camera", "{type: orthographic, position: [0, 0, 50], height: 16}"},
                        {"objects",
                         "[{type: plane, normal: [0, 0, 1], center: [0, 0, -3], camera: shadow_catcher},"
                         " {type: disk, normal: [0.92388, 0, 0.38268], radius: 2, material: mirror}]"}});
  const double x = 0.25;
  const double on_floor = x + 3 - x * std::tan(radians(67.5));
  EXPECT_NEAR(picture.at(16, 16, 0) / picture.at(16, 16, 3), 0.5 + on_floor / 16, 0.03);
  EXPECT_EQ(picture.at(28, 16, 3), 0);
}

}  // namespace
}  // namespace octaray::test
