#include "support/scenes.h"

namespace octaray::test {
namespace {

/// What a small view from the origin shows.
Vector seen_towards(const Vector& direction, const std::string& rest, int samples = 1) {
  return mean_color(draw(fmt::format(
      "image: {{size: [4, 4], samples: {}}}\ncamera: {{position: [0, 0, 0], look_at: {}, fov: 0.1}}\n{}",
      samples, text(direction), rest)));
}

std::string white_card(const Vector& center) {
  return fmt::format(
      "\nmaterials: {{m: {{color: 1}}}}\nobjects: [{{type: disk, radius: 0.1, center: {0}, normal: {0}, "
      "material: m}}]",
      text(center));
}

TEST(Sky, ShowsItsSunWhereItsAnglesSay) {
  const std::string sky = "lights: [{type: sky, elevation: 30, azimuth: 90, turbidity: 1, intensity: 1}]";
  const Vector sun{std::cos(radians(30)), 0.5, 0};
  // Two air masses of pure air, which has an optical depth of 0.108 in green, and of ozone, which has 0.028.
  EXPECT_NEAR(seen_towards(sun, sky).y * pi * square(radians(0.265)), std::exp(-2 * 0.136), 0.01);
  EXPECT_LT(seen_towards(sun + Vector{0, 0, 0.01}, sky).y, 1);
}

TEST(Sky, HasTheLightOfRealDays) {
  const auto sky = [](double elevation, double turbidity) {
    return fmt::format("lights: [{{type: sky, azimuth: 0, elevation: {}, turbidity: {}, intensity: 128}}]",
                       elevation, turbidity);
  };
  // With 128 kilolux above the air, a clear zenith is measured at 2 to 5 kilocandelas for each square metre.
  const Vector zenith = seen_towards({0, 1, 0.001}, sky(40, 2));
  EXPECT_NEAR(zenith.y, 3.2, 1.5);
  EXPECT_GT(zenith.z, 1.8 * zenith.x);
  EXPECT_GT(seen_towards({1, 0.05, 0}, sky(40, 2)).y, 2 * zenith.y);
  const Vector hazy = seen_towards({0, 1, 0.001}, sky(40, 8));
  EXPECT_GT(hazy.x / hazy.z, 1.3 * zenith.x / zenith.z);
  const Vector setting = seen_towards({0, std::tan(radians(3)), -1}, sky(3, 2));
  EXPECT_GT(setting.x, 5 * setting.z);
  EXPECT_GT(seen_towards({0, 0.1, -1}, sky(-4, 2)).x, 0);
}

TEST(Sky, WithNoIntensityMakesWhiteWhite) {
  for (const double elevation : {2.0, 35.0, 80.0}) {
    const Vector away{0, -std::sin(radians(elevation)), std::cos(radians(elevation))};
    EXPECT_NEAR(
        mean(seen_towards(
            away,
            fmt::format("lights: [{{type: sky, azimuth: 0, elevation: {}}}]", elevation) + white_card(away),
            256)),
        1, 0.03);
  }
}

TEST(AreaLight, LightsOneSideAsARectangleDoes) {
  const Vector card{0, 0, -1};
  const auto lit_by = [&](const std::string& keys, const char* integrator = "path") {
    return seen_towards(card,
                        fmt::format("integrator: {{type: {}, ambient: 0}}\nlights: [{{type: area, position: "
                                    "[0, 0, 1], size: [4, 2], {}}}]",
                                    integrator, keys) +
                            white_card(card),
                        128)
        .x;
  };
  // The form factor of a rectangle with half sides of 1 and 0.5 times its distance.
  const auto side = [](double a, double b) { return a / length(1.0, a) * std::atan(b / length(1.0, a)); };
  const double expected = 2 / pi * (side(1, 0.5) + side(0.5, 1));
  EXPECT_NEAR(lit_by("intensity: 1"), expected, 0.003);
  EXPECT_NEAR(lit_by("intensity: 1", "phong"), expected, 0.003);
  const std::string ceiling =
      "integrator: {type: phong, ambient: 0}\nlights: [{type: area, position: [0, 0, 1], size: [400, 400], "
      "intensity: 1}]";
  EXPECT_NEAR(seen_towards(card, ceiling + white_card(card), 16).x, 1, 0.02);
  EXPECT_EQ(lit_by("intensity: 1, look_at: [0, 0, 2]"), 0);
  for (const char* spread : {"180", "60", "5"})
    EXPECT_NEAR(lit_by(std::string("look_at: [0, 0, -1], spread: ") + spread), 1, 0.02) << spread;
  EXPECT_EQ(lit_by("look_at: [0, 3, -1], spread: 30"), 0);
}

TEST(AreaLight, ShowsInMirrorsAndThroughGlassButNotToTheCamera) {
  const std::string light = "lights: [{type: area, position: [0, 0, 1], look_at: [0, 0, 0], intensity: 3}]\n";
  EXPECT_EQ(seen_towards({0, 0, 1}, light).x, 0);
  EXPECT_NEAR(
      seen_towards(
          {0, 0, -1},
          light +
              "materials: {m: {type: principled, base_color: 1, base_metalness: 1, specular_roughness: 0}}\n"
              "objects: [{type: plane, normal: [0, 0, 1], center: [0, 0, -1], material: m}]")
          .x,
      3, 1e-3);
  const std::string card =
      "materials: {m: {color: 1}, glass: {type: principled, transmission_weight: 1, specular_roughness: 0}}\n"
      "objects: [{type: disk, radius: 0.1, normal: [0, 0, 1], center: [0, 0, -1], material: m}";
  EXPECT_NEAR(
      seen_towards({0, 0, -1},
                   light + card +
                       ", {type: disk, radius: 9, normal: [0, 0, 1], center: [0, 0, 0.5], material: glass}]",
                   256)
              .x /
          seen_towards({0, 0, -1}, light + card + "]", 64).x,
      0.96 / 1.04, 0.02);
}

}  // namespace
}  // namespace octaray::test
