#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(PathTracing);

constexpr auto furnace =
    "image: {size: [24, 24], samples: 128}\ncamera: {position: [0, 0, 20], fov: 4}\nintegrator: "
    "{max_bounces: 200}\nbackground: 1\n";

TEST_P(PathTracing, WhiteObjectsVanishInAWhiteFurnace) {
  const std::string white = "type: principled, base_color: 1, ";
  const std::vector<std::pair<std::string, double>> materials{
      {"color: 1", 0.005},
      {white + "specular_roughness: 0", 0.005},
      {white + "specular_roughness: 0.5", 0.01},
      {white + "base_metalness: 1, specular_roughness: 0.3", 0.01},
      {white + "base_metalness: 1, specular_roughness: 1", 0.02},
      {white + "transmission_weight: 1, specular_roughness: 0", 0.005},
      {white + "transmission_weight: 1, specular_roughness: 0.3", 0.02},
      {white + "transmission_weight: 1, specular_roughness: 0.9, specular_ior: 1.8", 0.02},
      {white + "base_metalness: 0.5, coat_weight: 1, coat_roughness: 0.2", 0.01}};
  for (const auto& [material, tolerance] : materials) {
    for (const std::string object :
         {"type: sphere",
          "type: sdf, rotate: [60, 0, 0], shape: {type: torus, major_radius: 0.6, minor_radius: 0.45}"}) {
      const Picture picture = draw(fmt::format("{}materials: {{m: {{{}}}}}\nobjects: [{{material: m, {}}}]",
                                               furnace, material, object));
      EXPECT_NEAR(mean_color(picture).y, 1, tolerance) << material << object;
    }
  }
}

TEST_P(PathTracing, EachBounceInAGlowingRoomAddsATermOfTheSeries) {
  for (const int bounces : {0, 1, 2, 6}) {
    const Picture picture = draw(fmt::format(
        "image: {{size: [16, 16], samples: 64}}\ncamera: {{position: [0, 0, 0.5]}}\nintegrator: "
        "{{max_bounces: {}}}\n"
        "materials: {{m: {{color: 0.5, emission_luminance: 1}}}}\nobjects: [{{type: sphere, material: m}}]",
        bounces));
    EXPECT_NEAR(mean_color(picture).x, 2 - std::pow(0.5, bounces), 0.005);
  }
}

/// The irradiance at the origin of a white floor.
double irradiance(const std::string& lights, const std::string& objects) {
  return std::numbers::pi *
         mean_color(draw("image: {size: [8, 8], samples: 2048}\ncamera: {position: [0, 0.01, 0.01], fov: "
                         "0.1}\nintegrator: {max_bounces: 1}\n"
                         "materials: {white: {color: 1}, glow: {color: 0, emission_luminance: 5},\n"
                         "  patchy: {color: 0, emission_luminance: 5, emission_color: {type: noise, colors: "
                         "[1, 1]}}}\n"
                         "lights: [" +
                         lights + "]\nobjects: [{type: plane, material: white}, " + objects + "]"))
             .x;
}

TEST(Lights, GiveTheirClosedFormIrradiance) {
  const Scratch folder;
  std::vector<float> half_sky;
  for_each_pixel({0, 0, 64, 32},
                 [&](int x, int /*y*/) { half_sky.insert(half_sky.end(), 3, x < 32 ? 2.0F : 0.0F); });
  write_image(folder / "sky.exr", 64, half_sky);
  const double corner = 4 / std::sqrt(5.0) * std::atan(1 / std::sqrt(5.0));
  std::string many;
  double from_many = 0;
  for (int i = 0; i < 300; ++i) {
    many +=
        fmt::format("{{type: point, position: [{}, 2, {}], intensity: {}}},", i % 20 - 9, i / 20, 1 + i % 7);
    from_many += (1 + i % 7) * 2 / std::pow(square(i % 20 - 9) + 4 + square(i / 20), 1.5);
  }
  const std::vector<std::tuple<std::string, std::string, double>> cases{
      {"{type: point, position: [3, 4, 0], intensity: 50}", "", 50 * 0.8 / 25},
      {"{type: spot, position: [0, 2, 0], look_at: [0.1, 0, 0], intensity: 8}", "", 2},
      {"{type: spot, position: [0, 2, 0], look_at: [2, 0, 0], intensity: 8}", "", 0},
      {"{type: directional, direction: [3, -4, 0], intensity: 2}", "", 1.6},
      {"{type: sun, direction: [3, -4, 0], intensity: 2}", "", 1.6},
      {"{type: sun, direction: [0, -1, 0], angle: 90, intensity: 2}", "", 2},
      {"{type: environment, intensity: 3, file: " + (folder / "sky.exr").string() + "}", "", 3 * pi},
      {many, "", from_many},
      {"", "{type: sphere, center: [3, 4, 0], material: glow}", 5 * pi * 0.8 / 25},
      {"", "{type: sphere, center: [3, 4, 0], material: patchy}", 5 * pi * 0.8 / 25},
      {"", "{type: sdf, shape: {type: sphere, center: [3, 4, 0], material: glow}}", 5 * pi * 0.8 / 25},
      {"", "{type: disk, center: [0, 2, 0], material: glow}", 5 * pi / 5},
      {"", "{type: cylinder, radius: 1, center: [0, 2.5, 0], material: glow}", 5 * pi / 5},
      {"", "{type: rectangle, size: [2, 2], center: [0, 2, 0], material: glow}", 5 * corner},
      {"{type: point, position: [3, 4, 0], intensity: 50}",
       "{type: rectangle, size: [2, 2], center: [0, 2, 0], material: glow}", 1.6 + 5 * corner}};
  for (const auto& [lights, objects, expected] : cases) {
    EXPECT_NEAR(irradiance(lights, objects), expected, 0.006 * expected) << lights.substr(0, 80) << objects;
  }
}

TEST_P(PathTracing, SamplingLightsAndSamplingMaterialsConvergeToOnePicture) {
  // The same white sky: an environment is also sampled as a light, and a background is not.
  const Scratch folder;
  write_image(folder / "white.exr", 1, {1, 1, 1});
  for (const std::string material :
       {"base_metalness: 1, specular_roughness: 0.4", "coat_weight: 1, coat_roughness: 0.3",
        "transmission_weight: 1, specular_roughness: 0.5"}) {
    const std::string yaml =
        "image: {size: [12, 12], samples: 1024}\ncamera: {position: [0, 2, 4], fov: 30}\n"
        "materials: {m: {type: principled, base_color: [0.9, 0.5, 0.2], " +
        material +
        "}}\n"
        "objects: [{type: sphere, material: m}, {type: plane, point: [0, -1, 0]}]\n";
    const Picture by_material = draw(yaml + "background: 1");
    const Picture by_both =
        draw(yaml + "lights: [{type: environment, file: " + (folder / "white.exr").string() + "}]");
    EXPECT_LT(length(mean_color(by_material) - mean_color(by_both)), 0.005) << material;
    EXPECT_EQ(share_differing(by_material, by_both, 0.1), 0) << material;
  }
}

TEST_P(PathTracing, GlassFollowsFresnelAndBeer) {
  // Straight through a slab, the light is (1 - R)^2 T / (1 - R^2 T^2), and the room behind the camera is
  // dark.
  for (const std::string slab :
       {"type: box, size: [9, 9, 2]", "type: sdf, shape: {type: box, size: [9, 9, 2]}"}) {
    const Picture picture = draw(
        "image: {size: [8, 8], samples: 256}\ncamera: {position: [0, 0, 5], fov: 1}\nmaterials:\n"
        "  glow: {color: 0, emission_luminance: 1}\n  glass: {type: principled, transmission_weight: 1, "
        "specular_roughness: 0, "
        "transmission_color: [1, 0.8, 0.5], transmission_depth: 1}\n"
        "objects: [{type: disk, center: [0, 0, -3], normal: [0, 0, 1], material: glow}, {material: glass, " +
        slab + "}]");
    const Vector expected =
        each(Vector{1, 0.64, 0.25}, [](double t) { return 0.96 * 0.96 * t / (1 - square(0.04 * t)); });
    EXPECT_LT(length(mean_color(picture) - expected), 0.004) << slab;
  }
}

TEST_P(PathTracing, MarchedAndAnalyticGlassSpheresMatch) {
  const auto glass = [](const std::string& object) {
    return draw(
        "image: {size: [40, 40], samples: 256}\ncamera: {position: [0, 1, 5], fov: 30}\nbackground: 1\n"
        "materials: {glass: {type: principled, transmission_weight: 1, specular_roughness: 0}, floor: "
        "{color: {type: checker}}}\n"
        "objects: [{type: plane, point: [0, -1.2, 0], material: floor}, {material: glass, " +
        object + "}]");
  };
  EXPECT_LT(share_differing(glass("type: sphere"), glass("type: sdf, shape: {type: sphere}"), 0.04), 0.005);
}

TEST_P(PathTracing, NoAcneAndNoLeaksAtAnyScaleOrPlace) {
  for (const auto& [scale, offset] :
       {std::pair(0.001, 0.0), std::pair(1.0, 0.0), std::pair(1000.0, 0.0), std::pair(1.0, 10000.0)}) {
    const auto view_of = [&, scale = scale, offset = offset](const std::string& object,
                                                             const std::string& bounces) {
      return draw(
          fmt::format("image: {{size: [24, 24], samples: 16}}\ncamera: {{position: {}, look_at: {}, fov: "
                      "15}}\nbackground: 1\nintegrator: {{max_bounces: {}}}\n"
                      "materials: {{m: {{color: 0.9}}}}\nobjects: [{{{}, material: m, scale: {}, rotate: "
                      "[20, 30, 0], translate: {}}}]",
                      text(Vector{0, 0, 4} * scale + splat(offset)), text(splat(offset)), bounces, object,
                      scale, text(splat(offset))));
    };
    for (const std::string convex : {"type: sphere", "type: box, size: 2", "type: sdf, shape: {type: sphere}",
                                     "type: sdf, shape: {type: box, size: 2, rounding: 0.2}"}) {
      EXPECT_NEAR(mean_color(view_of(convex, "1")).x, 0.9, 2e-4) << convex << scale;
    }
    for (const std::string room :
         {"type: sphere, radius: 5", "type: box, size: 10", "type: cylinder, radius: 5, height: 9",
          "type: sdf, shape: {type: box, size: 10}",
          "type: sdf, shape: {type: shell, thickness: 0.01, of: {type: box, size: 10}}"}) {
      EXPECT_EQ(mean_color(view_of(room, "8")).x, 0) << room << scale;
    }
  }
}

TEST_P(PathTracing, AHugeSphereIsLitLikeAFloor) {
  const auto on_ground = [](const std::string& ground) {
    return draw(
        "image: {size: [32, 24], samples: 64}\ncamera: {position: [1, 3, 3], look_at: [0, -1, 0]}\nobjects: "
        "[{type: sphere}, {" +
        ground + "}]");
  };
  const Picture flat = on_ground("type: plane, point: [0, -1, 0]");
  EXPECT_LT(share_differing(on_ground("type: sphere, radius: 6e6, center: [0, -6000001, 0]"), flat, 0.03),
            0.01);
  for (const std::string shape : {"type: sphere, radius: 1e4", "type: box, size: 2e4"}) {
    EXPECT_LT(length(mean_color(on_ground("type: sdf, shape: {center: [0, -10001, 0], " + shape + "}")) -
                     mean_color(flat)),
              0.01)
        << shape;
  }
}

TEST(AdaptiveSampling, SpendsWhereTheNoiseIs) {
  const std::string yaml =
      "image: {size: [64, 64], samples: 1024, passes: samples}\ncamera: {position: [0, 0, 6]}\nbackground: "
      "1\n"
      "objects: [{type: sphere}, {type: disk, radius: 1.5, center: [0, -1, 0]}]";
  const Picture full = draw(yaml);
  const Picture adaptive = draw(yaml, {{"image.noise_threshold", "0.02"}});
  EXPECT_EQ(full.stats.samples, 64 * 64 * 1024);
  EXPECT_EQ(adaptive.at(1, 1, 4), 32);
  EXPECT_GT(adaptive.at(32, 42, 4), 128);
  EXPECT_LT(adaptive.stats.samples, full.stats.samples / 4);
  EXPECT_LT(share_differing(full, adaptive, 0.04), 0.002);
}

TEST(AdaptiveSampling, LosesNoStarAndSkipsTheSkyBetween) {
  Random random(51);
  std::string stars;
  for (int i = 0; i < 12; ++i)
    stars += fmt::format("{{type: sphere, radius: 0.012, material: star, center: {}}}, ",
                         text(random.in_cube(9) * Vector{1, 1, 0}));
  const std::string yaml =
      "image: {size: [96, 96], samples: 2048}\ncamera: {position: [0, 0, 30]}\n"
      "materials: {star: {color: 0, emission_luminance: 200}}\nobjects: [" +
      stars + "]";
  const Picture full = draw(yaml);
  const Picture adaptive = draw(yaml, {{"image.noise_threshold", "0.01"}});
  EXPECT_NEAR(mean_color(adaptive).x, mean_color(full).x, 0.03 * mean_color(full).x);
  EXPECT_LT(adaptive.stats.samples, full.stats.samples / 3);
}

TEST(AdaptiveSampling, HeedsAlphaShadowsAndOcclusion) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"transparent: true, passes: samples",
       "{type: plane, camera: shadow_catcher}, {type: sphere, center: [0, 2, 0], camera: hidden}"},
      {"passes: [samples, ao], ao_distance: 9",
       "{type: plane, material: black}, {type: sphere, center: [0, 2, 0], material: black}"},
      {"transparent: true, passes: samples", "{type: disk, radius: 0.03, material: black}"}};
  for (const auto& [image, objects] : cases) {
    const Picture picture =
        draw(fmt::format("image: {{size: [8, 8], samples: 128, noise_threshold: 0.001, {}}}\ncamera: "
                         "{{position: [0, 1, 6], fov: 1}}\n"
                         "background: 1\nmaterials: {{black: {{color: 0}}}}\nobjects: [{}]",
                         image, objects));
    EXPECT_EQ(picture.stats.samples, 8 * 8 * 128) << objects;
  }
}

TEST(Lights, ClampingDimsOnlyIndirectLightAndNothingOverflows) {
  const std::string yaml =
      "image: {size: [16, 16], samples: 16}\ncamera: {position: [0, 0, 0.5]}\nlights: [{type: point, "
      "position: [0, 0, 0], intensity: 1e12, color: 1e12}]\n"
      "objects: [{type: sphere}]";
  const double direct = 0.7e24 / std::numbers::pi;
  EXPECT_NEAR(mean_color(draw(yaml, {{"integrator.clamp", "1"}})).x / direct, 1, 1e-3);
  EXPECT_GT(mean_color(draw(yaml)).x / direct, 3);
  for (const float value : render_and_read(yaml, ".exr").values) ASSERT_TRUE(std::isfinite(value));
}

}  // namespace
}  // namespace octaray::test
