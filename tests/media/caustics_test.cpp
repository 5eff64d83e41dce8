#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(LightThroughGlass);

constexpr auto glass_materials = R"(
materials:
  floor: {color: 0.01}
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0}
  frosted: {type: principled, transmission_weight: 1}
  water: {type: principled, transmission_weight: 1, specular_roughness: 0, specular_ior: 1.33, transmission_color: 0.5, transmission_depth: 1}
  glow: {color: 0, emission_luminance: 1000}
)";

/// The irradiance about the origin of a dark floor, over `height` of it.
Picture floor_under(const std::string& lights, const std::string& objects, int samples = 64,
                    double height = 0.01) {
  Picture picture =
      draw(fmt::format("image: {{size: [16, 16], samples: {}, filter: box}}\nbackground: 0\n"
                       "camera: {{type: orthographic, position: [0, 0.001, 0], height: {}}}{}lights: [{}]\n"
                       "objects: [{{type: plane, material: floor}}, {}]",
                       samples, height, glass_materials, lights, objects));
  for (float& value : picture.values) value *= 100 * pi;
  return picture;
}

double fresnel(double cosine, double eta) {
  const double refracted = sqrt(1 - (1 - square(cosine)) / square(eta));
  return (square((cosine - eta * refracted) / (cosine + eta * refracted)) +
          square((eta * cosine - refracted) / (eta * cosine + refracted))) /
         2;
}

void expect_even(const Picture& picture, double expected, const std::string& what) {
  EXPECT_NEAR(mean_color(picture).y, expected, 0.015 * expected) << what;
  double squares = 0;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    squares += square(picture.at(x, y, 1) / expected - 1);
    ASSERT_LT(picture.at(x, y, 1), 1.3 * expected) << what;
  });
  EXPECT_LT(sqrt(squares / 256), 0.06) << what;
}

TEST(ALagoon, HasTheSunOnItsBed) {
  for (const double degrees : {0, 30, 60, 80}) {
    const double cosine = std::cos(radians(degrees));
    const double in_water = sqrt(1 - (1 - square(cosine)) / square(1.33));
    const std::string sun = fmt::format("{{type: sun, intensity: 1, direction: [{}, {}, 0]}}",
                                        std::sin(radians(degrees)), -cosine);
    for (const std::string water :
         {"type: plane, point: [0, 2, 0]", "type: sdf, shape: {type: plane, point: [0, 2, 0]}"}) {
      expect_even(floor_under(sun, "{material: water, " + water + "}"),
                  cosine * (1 - fresnel(cosine, 1.33)) * std::exp2(-2 / in_water), sun + water);
    }
  }
}

TEST(ALagoon, ShowsALampFromCloserThanItIs) {
  // Through a flat face, a lamp that is h above it and d away lights as from h + d / n.
  expect_even(floor_under("{type: point, position: [0, 3, 0], intensity: 1}",
                          "{type: plane, point: [0, 2, 0], material: water}"),
              (1 - fresnel(1, 1.33)) * 0.25 / square(1 + 2 / 1.33), "");
}

TEST(APane, PassesEveryKindOfLight) {
  const double passed = (1 - fresnel(1, 1.5)) / (1 + fresnel(1, 1.5));
  const std::vector<std::tuple<std::string, std::string, double>> sources{
      {"{type: point, position: [0, 3, 0], intensity: 9}", "", 1},
      {"{type: spot, position: [0, 3, 0], intensity: 9}", "", 1},
      {"{type: directional, direction: [0, -1, 0], intensity: 1}", "", 1},
      {"", ", {type: sphere, radius: 0.1, center: [0, 3, 0], material: glow}", 10 * pi / 9},
      {"", ", {type: disk, radius: 0.1, center: [0, 3, 0], material: glow}", 10 * pi / 9},
      {"", ", {type: box, size: [0.2, 0.01, 0.2], center: [0, 3, 0], material: glow}", 40.0 / 9}};
  for (const auto& [lights, objects, bare] : sources) {
    for (const std::string pane : {"type: box, size: [6, 0.004, 6]", "type: rectangle, size: [6, 6]",
                                   "type: sdf, shape: {type: box, size: [6, 0.004, 6]}"}) {
      const std::string all = fmt::format("{{translate: [0, 1, 0], material: glass, {}}}{}", pane, objects);
      expect_even(floor_under(lights, all, 128), passed * bare, lights + all);
    }
  }
  expect_even(floor_under("{type: sun, direction: [0, -1, 0], intensity: 1}",
                          "{type: box, size: [60, 0.1, 60], center: [0, 1, 0], material: frosted}"),
              passed, "frosted");
}

TEST(APane, CastsTheShadowOfWhatLiesOnIt) {
  const std::string pane = "{type: box, size: [6, 0.5, 6], center: [0, 1.25, 0], material: glass}, ";
  for (const std::string blocker : {"{type: disk, center: [0, 1, 0]}", "{type: disk, center: [0, 1.5, 0]}",
                                    "{type: sphere, radius: 0.2, center: [0, 1.25, 0]}",
                                    "{type: plane, point: [0, 1.5, 0], normal: [0, -1, 0]}"})
    EXPECT_LT(mean_color(floor_under("{type: sun, direction: [0, -1, 0], intensity: 1}", pane + blocker)).y,
              0.02)
        << blocker;
}

TEST(ABall, FocusesAsALensDoes) {
  // Near the axis, a ball of index 1.5 has its focus 1.5 radii from its middle, and a ray's height falls
  // evenly from the middle to there.
  for (const std::string ball : {"type: sphere", "type: sdf, shape: {type: sphere}"}) {
    for (const double height : {2.0, 4.0}) {
      const Picture picture =
          floor_under("{type: directional, direction: [0, -1, 0], intensity: 1}",
                      fmt::format("{{{}, material: glass, translate: [0, {}, 0]}}", ball, height));
      const double expected = square(0.96) / square(1 - height / 1.5);
      EXPECT_NEAR(mean_color(picture).y, expected, 0.04 * expected) << ball << height;
    }
  }
}

TEST(Caustics, KeepTheLightThatFallsOnTheGlass) {
  // A prism throws its light far from its own shadow, and a ring has many ways through it.
  for (const std::string shape : {"type: prism, sides: 3, radius: 0.5, height: 1.5, rotate: [90, 0, 20]",
                                  "type: torus, major_radius: 0.6"}) {
    const auto flux = [&](const std::string& lights, const std::string& lamp, int samples) {
      const std::string objects =
          fmt::format("{{type: sdf, translate: [0, 0.6, 0], material: glass, shape: {{{}}}}}{}", shape, lamp);
      return mean_color(floor_under(lights, objects, samples, 2.5)).y;
    };
    // A glowing disk this large is met by scattered rays, with no widening.
    const double by_disk = flux("", ", {type: disk, radius: 70, center: [0, 100, 0], material: glow}", 256) /
                           (1000 * pi * 0.49 / 1.49);
    EXPECT_NEAR(flux("{type: sun, angle: 70, direction: [0, -1, 0], intensity: 1}", "", 256), by_disk, 0.02)
        << shape;
    EXPECT_NEAR(flux("{type: sun, direction: [0, -1, 0], intensity: 1}", "", 256), by_disk, 0.05) << shape;
  }
}

TEST_P(LightThroughGlass, ALampInAGlobeLosesNoLight) {
  const Picture picture = draw(fmt::format(
      "image: {{size: [8, 8], samples: 256}}\ncamera: {{position: [0, 0.1, 0], fov: 1}}{}"
      "lights: [{{type: point, position: [0, 2, 0], intensity: 4}}]\nobjects: [{{type: plane, material: "
      "floor}}, "
      "{{type: sdf, material: glass, translate: [0, 2, 0], shape: {{type: shell, of: {{type: sphere}}}}}}]",
      glass_materials));
  EXPECT_NEAR(mean_color(picture).y * 100 * pi, 1, 0.03);
}

TEST(ALampInTintedGlass, TakesItsColour) {
  const Vector color = mean_color(draw(R"(
image: {size: [8, 8], samples: 16}
materials: {shade: {type: principled, transmission_weight: 1, specular_roughness: 0.5, transmission_color: [1, 0.1, 0.1], transmission_depth: 0.2}}
lights: [{type: point, position: [0, 0, 0], intensity: 5}]
objects: [{type: sphere, material: shade}])"));
  EXPECT_LT(color.y, 1.01e-5 * color.x);
  EXPECT_GT(color.y, 0.5e-5 * color.x);
}

TEST(APane, PassesALowSunWithAllItsInnerReflections) {
  const double cosine = std::sin(radians(10));
  expect_even(floor_under(fmt::format("{{type: sun, intensity: 1, direction: [{}, {}, 0]}}",
                                      std::cos(radians(10)), -cosine),
                          "{type: box, size: [60, 0.05, 60], center: [0, 1, 0], material: glass}"),
              cosine * (1 - fresnel(cosine, 1.5)) / (1 + fresnel(cosine, 1.5)), "");
}

TEST(AGlowingBall, GivesAsMuchLightFromWithinGlass) {
  for (const double radius : {0.02, 0.2, 0.35}) {
    for (const std::string ball :
         {"type: sphere, radius: {}", "type: sdf, shape: {{type: sphere, radius: {}}}"}) {
      for (const std::string globe :
           {"type: sphere, radius: 0.6",
            "type: sdf, shape: {type: shell, thickness: 0.02, of: {type: sphere, radius: 0.6}}"}) {
        const std::string objects = fmt::format(
            "{{type: group, translate: [1, 1, 0], of: [{{material: glow, {}}}, {{material: glass, {}}}]}}",
            fmt::format(fmt::runtime(ball), radius), globe);
        // The lamp is black, and takes back what the glass reflects. A tiny one is nearly a point, which does
        // not.
        const double passed = globe.starts_with("type: sphere") ? 0.96 : 0.96 / 1.04;
        const double share =
            mean_color(floor_under("", objects, 256)).y / (1000 * pi * square(radius) / sqrt(8.0));
        EXPECT_GT(share, passed - 0.04) << objects;
        EXPECT_LT(share, (radius < 0.1 ? 1 : passed) + 0.04) << objects;
      }
    }
  }
}

TEST(GlowingGlass, IsAsBrightFromAfarAsFromNear) {
  const auto radiance_from = [](double height) {
    const std::string yaml = fmt::format(
        "image: {{size: [16, 16], samples: 256}}\ncamera: {{position: [0, 0.01, 0], fov: 1}}\nmaterials: "
        "{{floor: {{color: 0.01}}, "
        "m: {{type: principled, transmission_weight: 1, specular_roughness: 0, emission_luminance: 1}}}}\n"
        "objects: [{{type: plane, material: floor}}, {{type: sphere, center: [0, {}, 0], material: m}}]",
        height);
    return mean_color(draw(yaml)).y * 100 * square(height);
  };
  // Its outside gives 1. What its inside gives all gets out, and is thinned by the square of the index.
  for (const double height : {1.2, 5.0})
    EXPECT_NEAR(radiance_from(height), 1 + 1 / square(1.5), 0.04) << height;
}

TEST(HiddenWater, StillColoursTheLightOnItsBed) {
  const Picture picture =
      draw(fmt::format("image: {{size: [4, 4], samples: 16}}\ncamera: {{position: [0, 5, 0], fov: 1}}{}"
                       "lights: [{{type: sun, direction: [0, -1, 0], intensity: 1}}]\n"
                       "objects: [{{type: plane, material: floor}}, {{type: plane, point: [0, 2, 0], "
                       "material: water, camera: hidden}}]",
                       glass_materials));
  EXPECT_NEAR(mean_color(picture).y * 100 * pi, (1 - fresnel(1, 1.33)) * 0.25 / square(1.33), 0.003);
}

}  // namespace
}  // namespace octaray::test
