#include <atomic>
#include <thread>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Volumes);

/// Its `density` rises with X from 1/16 to 1, over 16 voxels of 0.125 on each side, numbered from -8. Its
/// `heat` is 2 in voxels 0 to 7, and its `skin` is an empty level set.
constexpr auto ramp_file = OCTARAY_SOURCE_DIR "/tests/media/ramp.vdb";

/// A narrow view along -Z from 9 away.
std::string needle(int samples = 256, double x = 0, double y = 0) {
  return fmt::format(
      "image: {{size: [4, 4], samples: {0}}}\ncamera: {{position: [{1}, {2}, 9], look_at: [{1}, {2}, 0], "
      "fov: 0.02}}\n",
      samples, x, y);
}

std::string with_smoke(const std::string& keys, const std::string& objects) {
  return fmt::format(
      "materials: {{smoke: {{type: volume, {}}}, glass: {{type: principled, transmission_weight: 1, "
      "specular_roughness: 0}}}}\nobjects: [{}]\n",
      keys, objects);
}

constexpr auto smoke_cube = "{type: box, size: 2, material: smoke}";

double midpoint_integral(double from, double to, const std::function<double(double)>& function) {
  constexpr int steps = 2000;
  double total = 0;
  for (int i = 0; i < steps; ++i) total += function(mix(from, to, (i + 0.5) / steps));
  return total * (to - from) / steps;
}

double henyey_greenstein(double g, double cosine) {
  return (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
}

TEST_P(Volumes, FollowBeersLawInAnySolid) {
  const Scratch folder;
  const std::string points = yaml_string(
      folder
          .write(
              "p.ply",
              "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
              "z\nend_header\n0 0 0\n0 0 -0.5\n")
          .string());
  for (const auto& [objects, way] : std::vector<std::pair<std::string, double>>{
           {smoke_cube, 2},
           {"{type: sphere, radius: 0.5, scale: [1, 1, 3], material: smoke}", 3},
           {"{type: sdf, material: smoke, shape: {type: torus, major_radius: 1, minor_radius: 0.25}}", 1},
           {"{type: sdf, material: smoke, shape: {type: union, of: [{type: sphere}, {type: sphere, center: "
            "[0, 0, 1]}]}}",
            3},
           {"{type: sphere, material: smoke}, {type: sdf, material: smoke, shape: {type: sphere, center: [0, "
            "0, 1]}}",
            4},
           {"{type: box, size: 2, material: smoke}, {type: box, size: 2, center: [0, 0, 2], material: smoke}",
            4},
           {"{type: box, size: 20, material: smoke}", 19},
           {"{type: spheres, radius: 0.5, material: smoke, file: " + points + "}", 2},
           {"{type: copies, of: {type: sdf, material: smoke, shape: {type: box, size: 1}}, file: " + points +
                "}",
            2},
           {"{type: box, size: 2, material: smoke, camera: hidden}", 0}}) {
    const Picture picture =
        draw(needle(1) + "background: 1\n" + with_smoke("density: 0.2, albedo: 0", objects));
    EXPECT_NEAR(mean_color(picture).x, std::exp(-0.2 * way), 1e-3) << objects;
  }
}

TEST_P(Volumes, TakeTheirDensityFromAnyTexture) {
  const std::string grid = std::string("{type: grid, file: ") + yaml_string(ramp_file);
  // The grid's sixteen voxels fade out over one more at each end.
  for (const auto& [density, depth] : std::vector<std::pair<std::string, double>>{
           {"{type: gradient, from: [0, 0, -2], to: [0, 0, 2], colors: [0, 0.5]}", 1},
           {"{type: glsl, code: 'float pattern(vec3 p) { return 0.25 * p.z * p.z; }'}", 4.0 / 3},
           {grid + "}", 2 * 11.0 / 16},
           {grid + ", colors: [0, 0.5]}", 11.0 / 16},
           {grid + ", name: heat, factor: 0.25}", 0.5},
           {grid + ", rotate: [0, 90, 0]}", 2 * 8.5 / 16}}) {
    const Picture picture =
        draw(needle(512, 0.25, 0.25) + "background: 1\n" +
             with_smoke("albedo: 0, density: " + density, "{type: box, size: 4, material: smoke}"));
    EXPECT_NEAR(mean_color(picture).x, std::exp(-depth), 0.012) << density;
  }
}

TEST_P(Volumes, GiveAlphaAndGlow) {
  const Picture picture = draw(
      needle(4) + with_smoke("density: 0.5, albedo: 0, emission_color: [1, 0.5, 0], emission_luminance: 3",
                             smoke_cube),
      {{"image.transparent", "true"}});
  EXPECT_NEAR(picture.at(1, 1, 3), 1 - std::exp(-1), 1e-3);
  EXPECT_NEAR(picture.at(1, 1, 1), 1.5 / 0.5 * (1 - std::exp(-1)), 2e-3);

  const std::string flame = with_smoke(
      "density: 0, emission_luminance: {type: gradient, from: [0, 0, -1], to: [0, 0, 1], colors: [0, 3]}",
      smoke_cube);
  EXPECT_NEAR(mean_color(draw(needle(64) + flame)).x, 3, 0.03);
  // Through glass, the rays that gather it are scattered ones.
  EXPECT_NEAR(
      mean_color(draw(needle(256) + flame,
                      {{"objects.0",
                        "{type: group, of: [" + std::string(smoke_cube) +
                            ", {type: rectangle, normal: [0, 0, 1], center: [0, 0, 3], material: glass}]}"}}))
          .x,
      3 * 0.96 / 1.04, 0.04);
}

TEST_P(Volumes, VanishInAWhiteFurnace) {
  for (const auto& [keys, objects] : std::vector<std::pair<std::string, std::string>>{
           {"density: 3", smoke_cube},
           {"density: 2000, anisotropy: 0.5", smoke_cube},
           {"density: {type: noise, colors: [0, 8]}, anisotropy: -0.6",
            "{type: sdf, material: smoke, shape: {type: sphere}}"},
           {"density: 4", "{type: sphere, radius: 0.7, material: smoke}, {type: sphere, material: glass}"},
           {"density: 2", "{type: sphere, material: smoke}, {type: sphere, material: glass}"}}) {
    const Picture picture = draw(needle(32) + "background: 1\nfog: {density: 0.1, albedo: 1, ground: -1}\n" +
                                 with_smoke("albedo: 1, " + keys, objects));
    EXPECT_NEAR(mean_color(picture).x, 1, 0.02) << keys;
  }
}

TEST_P(Volumes, ScatterOnceAsTheClosedFormSays) {
  // The sun comes from +X, through 1 of the cube, and from behind.
  const std::string once = "integrator: {max_bounces: 1}\n";
  for (const std::string density : {"0.7", "{type: checker, colors: [0.7, 0.7]}"}) {
    const std::string cube = with_smoke("albedo: 0.8, anisotropy: 0.5, density: " + density, smoke_cube);
    const auto lit_by = [&](const char* direction) {
      return mean_color(
                 draw(fmt::format("{}{}{}lights: [{{type: directional, direction: {}, intensity: 10}}]",
                                  needle(512), once, cube, direction)))
          .x;
    };
    EXPECT_NEAR(
        lit_by("[-1, 0, 0]") / (8 * henyey_greenstein(0.5, 0) * std::exp(-0.7) * (1 - std::exp(-1.4))), 1,
        0.02);
    EXPECT_NEAR(lit_by("[0, 0, 1]") / (8 * henyey_greenstein(0.5, 1) * 1.4 * std::exp(-1.4)), 1, 0.02);
  }
}

TEST_P(Volumes, AreSampledTowardsLamps) {
  const auto glow_of = [](const std::function<double(double)>& beam) {
    return midpoint_integral(-20, 9, [&](double z) {
      const double distance = length(0.1, z);
      return 0.05 * std::exp(-0.05 * (9 - z + distance)) * henyey_greenstein(-0.3, z / distance) * beam(z) /
             square(distance);
    });
  };
  const std::string scene =
      needle(64) +
      "integrator: {max_bounces: 1}\nfog: {density: 0.05, albedo: 1, anisotropy: -0.3, ground: 99}\n";
  const double all_round = glow_of([](double /*z*/) { return 1.0; });
  for (const auto& [lights, expected] : std::vector<std::pair<std::string, double>>{
           {"lights: [{type: point, position: [0, 0.1, 0], intensity: 1}]", all_round},
           {"lights: [{type: point, position: [0, 0.1, 0], intensity: 0.75}, {type: point, position: [0.1, "
            "0, 0], intensity: 0.25}]",
            all_round},
           {"lights: [{type: spot, position: [0, 0.1, 0], angle: 90, softness: 0, intensity: 1}]",
            glow_of([](double z) { return clamp((0.1 - abs(z)) / 0.0145 + 0.5, 0.0, 1.0); })},
           {"materials: {m: {color: 0, emission_luminance: 3183}}\nobjects: [{type: sphere, radius: 0.01, "
            "center: [0, 0.1, 0], material: m}]",
            all_round}}) {
    const Picture picture = draw(scene + lights);
    EXPECT_NEAR(mean_color(picture).x / expected, 1, 0.02) << lights;
    // Free flights alone would be within 0.1 of the lamp once in 150 tries.
    for_each_pixel(picture.frame.window,
                   [&, mean = expected](int x, int y) { EXPECT_NEAR(picture.at(x, y, 0) / mean, 1, 0.12); });
  }
}

TEST(Fog, ThinsWithHeightAndLetsTheSunThrough) {
  const std::string fog = "fog: {density: 0.1, albedo: 0, ground: 1, height: 4}\n";
  const auto sky_seen = [&](const Vector& towards) {
    return mean_color(draw(fmt::format("image: {{size: [2, 2], samples: 1}}\ncamera: {{position: [0, -2, 0], "
                                       "look_at: {}, fov: 0.01}}\n"
                                       "background: 1\n{}",
                                       text(towards + Vector{0, -2, 0}), fog)))
        .x;
  };
  EXPECT_NEAR(sky_seen({0, 1, 0}), std::exp(-0.7), 1e-3);
  EXPECT_NEAR(sky_seen({0, 0.6, 0.8}), std::exp(-0.7 / 0.6), 1e-3);
  EXPECT_NEAR(sky_seen({0, -0.1, 1}), 0, 1e-6);

  const std::string floor =
      "image: {size: [2, 2], samples: 4}\ncamera: {position: [0, 5, 0], fov: 1}\nmaterials: {m: {color: 1}}\n"
      "objects: [{type: plane, material: m}]\nlights: [{type: directional, direction: [0, -1, 0]}]\n";
  const double to_camera = 0.1 + 0.4 * (1 - std::exp(-1));
  for (const char* type : {"path", "phong"})
    EXPECT_NEAR(
        mean_color(draw(floor + fog, {{"integrator", fmt::format("{{type: {}, ambient: 0}}", type)}})).x,
        std::exp(-0.5 - to_camera), 2e-3)
        << type;
  EXPECT_NEAR(mean_color(draw(floor + "fog: {density: 0.0001, albedo: 0}")).x, std::exp(-0.5), 2e-3);
}

TEST(Fog, AThinOneLeavesTheSkyClearWhateverMoves) {
  const std::string scene = R"(
image: {size: [1, 1], samples: 1}
camera: {position: [0, 0.001, 9], look_at: [0, 9, 9], fov: 0.01}
background: 1
fog: {albedo: 0}
objects:
  - {type: plane}
  - {type: box, size: [1, 2, 2], center: [0, 1, 0]}
  - {type: sphere, translate: {keys: {1: [50, 0, 0], 2: [99, 0, 0]}}})";
  for (const double density : {1e-6, 0.01, 0.1}) {
    EXPECT_NEAR(draw(scene, {{"fog.density", fmt::format("{}", density)}}).at(0, 0, 0),
                std::exp(-min(density * 4 * 3, 0.5)), 2e-3);
  }
}

TEST(Fog, ScattersByItsHeightAndStaysOutOfGlass) {
  // A ray goes down through fog and an even volume, under a sun from above.
  const double expected = midpoint_integral(-1, 6, [](double y) {
    const auto above = [](double at) {
      return 0.6 * std::exp(-max(at, 0.0) / 2) + 0.3 * max(-at, 0.0) + 0.2 * clamp(3 - at, 0.0, 4.0);
    };
    return (0.3 * std::exp(-max(y, 0.0) / 2) + (y < 3 ? 0.2 * 0.5 : 0)) * std::exp(above(6) - 2 * above(y)) /
           4;
  });
  EXPECT_NEAR(
      mean_color(draw("image: {size: [4, 4], samples: 256}\ncamera: {position: [0, 6, 0], fov: "
                      "0.1}\nintegrator: {max_bounces: 1}\n"
                      "fog: {density: 0.3, albedo: 1, height: 2}\nlights: [{type: directional, direction: "
                      "[0, -1, 0]}]\n"
                      "materials: {smoke: {type: volume, density: 0.2, albedo: 0.5}, black: {color: 0}}\n"
                      "objects: [{type: plane, center: [0, -1, 0], material: black}, {type: plane, center: "
                      "[0, 3, 0], material: smoke}]"))
              .x /
          expected,
      1, 0.01);

  EXPECT_NEAR(
      mean_color(draw(needle(16) + "fog: {density: 0.1, albedo: 0, ground: 9}\nmaterials: {lamp: {color: 0, "
                                   "emission_luminance: 1}, "
                                   "gap: {type: principled, transmission_weight: 1, specular_ior: 1}}\n"
                                   "objects: [{type: box, size: 4, material: gap}, {type: sphere, center: "
                                   "[0, 0, -4], material: lamp}]"))
          .x,
      std::exp(-0.8), 0.01);
}

TEST(VolumePasses, KeepTheSum) {
  const Picture picture = draw(
      "image: {size: [12, 12], samples: 8, passes: [light, light_groups]}\ncamera: {position: [0, 1, "
      "5]}\nbackground: 0.3\n"
      "fog: {density: 0.1}\nlights: [{type: point, light_group: key}, {type: sun}]\n" +
      with_smoke("density: 2, emission_luminance: 0.2, light_group: fire",
                 std::string(smoke_cube) + ", {type: plane, center: [0, -1, 0]}, {type: sphere, center: "
                                           "[1.5, 0, 1], radius: 0.6, material: glass}, "
                                           "{type: sdf, halo: {light_group: halo}, shape: {type: sphere, "
                                           "center: [-1.5, 1, 0], radius: 0.3}}"));
  const auto total_of = [&](std::initializer_list<const char*> layers, int x, int y) {
    double total = 0;
    for (const std::string layer : layers) total += picture.at(x, y, channel_number(picture, layer + ".R"));
    return total;
  };
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    EXPECT_NEAR(total_of({"diffuse_direct", "diffuse_indirect", "specular_direct", "specular_indirect",
                          "transmission_direct", "transmission_indirect", "volume_direct", "volume_indirect",
                          "emission", "background"},
                         x, y),
                picture.at(x, y, 0), 1e-4);
    EXPECT_NEAR(total_of({"light_default", "light_key", "light_fire", "light_halo"}, x, y),
                picture.at(x, y, 0), 1e-4);
  });
  for (const char* layer : {"volume_direct", "volume_indirect", "light_fire"})
    EXPECT_GT(total_of({layer}, 6, 6), 0.01) << layer;
}

TEST_P(Volumes, CastShadowsAlsoFromInsideGlass) {
  const auto floor_under = [&](const std::string& objects) {
    return mean_color(draw("image: {size: [4, 4], samples: 64}\ncamera: {position: [0, 0.3, 9], fov: 0.02}\n"
                           "lights: [{type: sun, direction: [0, -1, 0]}]\nintegrator: {max_bounces: 1}\n" +
                           with_smoke("density: 0.5, albedo: 0", "{type: plane}, " + objects)))
        .x;
  };
  const std::string cloud = "{type: sdf, translate: [0, 3, 0], material: smoke, shape: {type: box, size: 2}}";
  EXPECT_NEAR(floor_under(cloud), 0.7 * std::exp(-1), 0.005);
  EXPECT_NEAR(floor_under(cloud + ", {type: box, size: [99, 3, 99], center: [0, 3, 0], material: glass}"),
              0.7 * std::exp(-1) * square(0.96), 0.008);
}

TEST_P(Volumes, AHaloFadesWithTheDistanceFromItsField) {
  const std::string objects =
      "background: 0\nmaterials: {black: {color: 0}, mirror: {type: principled, base_color: 1, "
      "base_metalness: 1, specular_roughness: 0}}\n"
      "objects: [{type: sdf, material: black, halo: {color: [1, 0.5, 0], intensity: 2, radius: 0.2}, shape: "
      "{type: sphere}}";
  EXPECT_NEAR(mean_color(draw(needle(1) + objects + "]")).y, 1, 0.01);
  const double passing =
      midpoint_integral(-9, 9, [](double z) { return 2 / 0.2 * std::exp((1 - length(1.3, z)) / 0.2); });
  EXPECT_NEAR(mean_color(draw(needle(1, 1.3) + objects + "]")).x / passing, 1, 0.015);
  EXPECT_NEAR(mean_color(draw(needle(1, 1.3) + objects +
                              ", {type: disk, normal: [0, 0, 1], center: [1.3, 0, -6], material: mirror}]"))
                      .x /
                  passing,
              2, 0.03);
}

TEST(Halos, GoByTheTrueDistanceFromAnyCamera) {
  const auto glow = [](const std::string& view, const std::string& keys, const std::string& others = "") {
    return mean_color(draw(view +
                           "background: 0\nmaterials: {black: {color: 0}}\nobjects: [{type: sdf, material: "
                           "black, halo: {intensity: 2, radius: 0.2}, shape: {type: sphere}, " +
                           keys + "}" + others + "]"))
        .x;
  };
  EXPECT_NEAR(glow(needle(1), "scale: [0.2, 0.2, 1]"), 2, 0.05);
  EXPECT_EQ(glow(needle(1), "camera: hidden"), 0);
  // Far before the subject of a long lens.
  const double passing =
      midpoint_integral(-4, 4, [](double z) { return 2 / 0.2 * std::exp((1 - length(1.3, z)) / 0.2); });
  EXPECT_NEAR(glow(needle(1), "translate: [0, 1.3, 5]", ", {type: sphere, material: black}") / passing, 1,
              0.02);
}

TEST(VolumeSolids, KeepTheirDepthFromAfar) {
  const Picture picture = draw(
      "image: {size: [4, 4], samples: 4}\nbackground: 1\n"
      "camera: {type: orthographic, position: [0, 0, 1e5], height: 1}\n" +
      with_smoke("density: 1, albedo: 0", "{type: sdf, shape: {type: box, size: 2}, material: smoke}"));
  EXPECT_NEAR(mean_color(picture).x, std::exp(-2.0), 0.01);
}

TEST(VolumeSolids, MayBeFractals) {
  const auto passed_by = [](const std::string& material) {
    return mean_color(draw("image: {size: [32, 32], samples: 4}\nbackground: 1\nmaterials: {m: {" + material +
                           "}}\nobjects: [{type: sdf, shape: {type: mandelbox, factor: -1.5}, material: m}]"))
        .x;
  };
  EXPECT_NEAR(passed_by("type: volume, density: 100, albedo: 0"), passed_by("color: 0"), 0.02);
}

TEST(VolumeSolids, AreRefusedWhereTheyCouldNotShow) {
  const auto error_of = [](const std::string& object) {
    return error_from(
        [&] { draw(needle(1) + with_smoke("density: 1", "{material: smoke, " + object + "}")); });
  };
  EXPECT_THAT(error_of("type: rectangle"), HasSubstr("'smoke' needs a solid"));
  EXPECT_THAT(error_of("type: sphere, camera: holdout"), HasSubstr("no surface to be a holdout"));
  EXPECT_THAT(error_of("type: sdf, shape: {type: sphere}, camera: shadow_catcher"),
              HasSubstr("or a shadow catcher"));
}

TEST_P(Volumes, AreTheSameThroughAProxy) {
  // So many samples pay for patches.
  const std::string scene =
      "image: {size: [1024, 512], samples: 1, transparent: true}\ncamera: {type: orthographic, position: [0, "
      "0, 5], height: 2}\n"
      "integrator: {max_bounces: 0}\n" +
      with_smoke("density: 1",
                 "{type: sdf, material: smoke, shape: {type: difference, of: [{type: sphere}, {type: sphere, "
                 "radius: 0.5}]}}");
  const Picture picture = render_to_memory(parse_scene(scene), {.isa = GetParam()});
  int wrong = 0;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const double squared = square((x - 511.5) / 256) + square((y - 255.5) / 256);
    const double way = 2 * (std::sqrt(max(1 - squared, 0.0)) - std::sqrt(max(0.25 - squared, 0.0)));
    wrong += abs(picture.at(x, y, 3) - 1 + std::exp(-way)) > 0.02 ? 1 : 0;
  });
  // Those that graze a face.
  EXPECT_LT(wrong, 1000);
}

TEST(DenseVolumes, CanBeCancelled) {
  std::atomic<bool> cancel = false;
  const Scene scene = parse_scene("image: {size: [64, 64], samples: 65536}\nbackground: 1\n" +
                                  with_smoke("albedo: 1, density: {type: noise, colors: [0, 0, 1e9]}",
                                             "{type: plane, material: smoke}, " + std::string(smoke_cube)));
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  EXPECT_THROW(render_to_memory(scene, {.cancel = &cancel}), Cancelled);
}

TEST(VolumeErrors, AreLocated) {
  const Scratch folder;
  const std::string whole = read_bytes(ramp_file);
  const auto grid = [&](const std::string& name, const std::string& bytes, const std::string& more = "") {
    return fmt::format("density: {{type: grid, file: {}{}}}", yaml_string(folder.write(name, bytes).string()),
                       more);
  };
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"density: -1", "must not be negative"},
           {"density: {type: noise, colors: [-1, 1]}", "must not be negative"},
           {"albedo: [1, 1.2, 1]", "must be between 0 and 1"},
           {"density: {type: grid, file: nowhere.vdb}", "nowhere.vdb"},
           {grid("a.vdb", whole, ", name: smoke"), "'name' can be: density, heat"},
           {grid("b.vdb", whole, ", name: skin"), "level set"},
           {grid("c.vdb", whole.substr(0, whole.size() / 2)), "damaged"},
           {grid("d.vdb", whole.substr(0, whole.size() - 3)), "damaged"},
           {grid("e.vdb", "smoke"), "not a .vdb file"},
           {"density: {type: glsl, code: 'float cloud(vec3 p) { return 1.; }'}", "cloud"}}) {
    const std::string message =
        error_from([&, own = keys] { check(parse_scene("\n" + with_smoke(own, smoke_cube))); });
    EXPECT_THAT(message, HasSubstr("scene.yaml:2:")) << keys;
    EXPECT_THAT(message, HasSubstr(cause));
  }
  EXPECT_THAT(error_from([] { parse_scene("fog: {density: -1}"); }), HasSubstr("scene.yaml:1:"));
}

}  // namespace
}  // namespace octaray::test
