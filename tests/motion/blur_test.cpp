#include <cmath>

#include "motion/stage.h"
#include "octaray/session.h"
#include "octaray/video.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Blur);

/// The mean of a channel down the middle rows of a column.
double column_mean(const Picture& picture, int x, int channel = 3) {
  double total = 0;
  for (int y = 4; y < 12; ++y) total += picture.at(x, y, channel);
  return total / 8;
}

/// Of a column, by a bar that goes evenly along X.
double swept_coverage(int column, double width, double way) {
  constexpr int steps = 32;
  double total = 0;
  for (int step = 0; step < steps; ++step) {
    const double x = column - 64 + (step + 0.5) / steps;
    total += max(min(x + width / 2, way / 2) - max(x - width / 2, -way / 2), 0.0) / way;
  }
  return total / steps;
}

void expect_swept_bar(const Picture& picture, double width, double way, double tolerance) {
  for (int x = 0; x < 128; ++x)
    ASSERT_NEAR(column_mean(picture, x), swept_coverage(x, width, way), tolerance) << x;
}

Picture at_subframe_of(const std::string& yaml, double subframe, int seed) {
  Scene scene = parse_scene(yaml);
  scene.subframe = subframe;
  scene.animate(scene);
  scene.camera.shutter = 0;
  scene.image.seed = seed;
  return render_to_memory(scene);
}

TEST_P(Blur, ABarOfAnyKindLeavesATrapezoid) {
  const Scratch folder;
  const std::string cube = yaml_string(
      folder.write("bar.obj", "v -5 -20 0\nv 5 -20 0\nv 5 20 0\nv -5 20 0\nf 1 2 3 4\n").string());
  const std::string origin = moving_points(folder, {"0 0 0 0 0 0"});
  const std::string keys = sliding(60);
  const std::string box = "type: box, size: [10, 40, 2]";
  for (const std::string& object :
       {fmt::format("{{{}, translate: {}}}", box, keys),
        fmt::format("{{type: group, translate: {}, of: {{{}}}}}", keys, box),
        fmt::format("{{type: mesh, file: {}, translate: {}}}", cube, keys),
        fmt::format("{{type: copies, file: {}, translate: {}, of: {{{}}}}}", origin, keys, box),
        fmt::format("{{type: sdf, translate: {}, shape: {{{}}}}}", keys, box),
        fmt::format("{{type: sdf, shape: {{{}, center: {}}}}}", box, keys),
        fmt::format("{{type: sdf, shape: {{type: union, of: [{{type: sphere, center: [0, 30, 0]}}, {{{}, "
                    "center: {}}}]}}}}",
                    box, keys),
        std::string("{type: sdf, shape: {type: glsl, bounds: [[-70, -21, -2], [70, 21, 2]], code: 'float "
                    "map(vec3 p) {"
                    " vec3 q = abs(p - vec3(60. * (24. * iTime - 1.), 0, 0)) - vec3(5, 20, 1); return "
                    "max(q.x, max(q.y, q.z)); }'}}")}) {
    SCOPED_TRACE(object);
    expect_swept_bar(draw(on_stage("integrator: {type: flat}\nobjects: " + object)), 10, 60, 0.02);
  }
}

TEST_P(Blur, AMovingCameraBlursWhatStandsStill) {
  expect_swept_bar(draw(on_stage("objects: {type: box, size: [10, 40, 2]}"),
                        {{"camera.position", "{keys: {1: [-60, 0, 50], 3: [60, 0, 50]}}"},
                         {"camera.look_at", sliding(60)}}),
                   10, 60, 0.02);
}

TEST_P(Blur, WhatMovesWithTheCameraIsSharp) {
  const Picture picture = draw(
      on_stage("objects: {type: box, size: [10, 40, 2], translate: " + sliding(60) + "}"),
      {{"camera.position", "{keys: {1: [-60, 0, 50], 3: [60, 0, 50]}}"}, {"camera.look_at", sliding(60)}});
  expect_swept_bar(picture, 10, 1e-6, 0.005);
}

TEST_P(Blur, AThinFastThingShowsNoSteps) {
  // Sixty-four copies would be two pixels apart, and twice as dense as this.
  const Picture picture =
      draw(on_stage("objects: {type: box, size: [0.5, 400, 2], translate: " + sliding(128) + "}"),
           {{"image.size", "[128, 256]"}, {"camera.height", "256"}, {"integrator.type", "flat"}});
  for (int x = 1; x < 127; ++x) {
    double total = 0;
    for (int y = 0; y < 256; ++y) total += picture.at(x, y, 3);
    ASSERT_NEAR(total / 256 / (0.5 / 128), 1, 0.4) << x;
  }
}

TEST_P(Blur, ParticlesAndCopiesGoByTheirVelocities) {
  const Scratch folder;
  const std::string points = moving_points(folder, {"0 0 0 1440 0 0", "0 500 0 0 -24 0"});
  expect_swept_bar(draw(on_stage(fmt::format(
                       "objects: {{type: copies, file: {}, of: {{type: box, size: [10, 40, 2]}}}}", points))),
                   10, 60, 0.02);
  const Picture ball = draw(on_stage("objects: {type: sphere, radius: 6, translate: " + sliding(60) + "}"));
  const Picture particle =
      draw(on_stage(fmt::format("objects: {{type: spheres, file: {}, radius: 6}}", points)));
  EXPECT_GT(column_mean(particle, 84), 0.17);
  for (int x = 0; x < 128; ++x) ASSERT_NEAR(column_mean(particle, x), column_mean(ball, x), 0.005) << x;
}

TEST_P(Blur, ACrowdBlursAsEachOfItsMembersWould) {
  std::string crowd;
  for (int row = -8; row < 8; ++row)
    crowd += fmt::format("{{type: box, size: [10, 1, 2], center: [0, {}, 0], translate: {}}}, ", row + 0.5,
                         sliding(60));
  expect_swept_bar(draw(on_stage("integrator: {type: flat}\nobjects: [" + crowd + "]")), 10, 60, 0.02);
}

TEST_P(Blur, SoDoesACrowdThatIsTooFastForSteps) {
  std::string crowd;
  for (int row = -16; row < 16; ++row) {
    const std::string bar = fmt::format("type: box, size: [6, 0.5, 2], center: [0, {}, 0]", (row + 0.5) / 2);
    crowd += fmt::format("{{{}, translate: {}}}, ", row % 4 != 0 ? bar : "type: sdf, shape: {" + bar + "}",
                         sliding(110));
  }
  expect_swept_bar(draw(on_stage("integrator: {type: flat}\nobjects: [" + crowd + "]")), 6, 110, 0.01);
}

TEST_P(Blur, ASpokeCoversItsShareOfEachCircle) {
  // A whole turn, in which straight lines between a few poses would shrink it.
  const Picture picture =
      draw(on_stage(R"(
objects: {type: box, size: [30, 4, 1], center: [15, 0, 0], rotate: {keys: {1: [0, 0, -360], 3: [0, 0, 360]}}})"),
           {{"image.size", "[64, 64]"}, {"camera.height", "64"}, {"image.samples", "256"}});
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const double radius = length(x - 31.5, y - 31.5);
    if (radius < 5 || abs(radius - 30) < 0.8) return;
    ASSERT_NEAR(picture.at(x, y, 3), radius < 30 ? std::asin(2 / radius) / pi : 0, 0.015) << x << " " << y;
  });
}

TEST_P(Blur, AGrowingShapeCoversAPointForTheTimeThatItIsLargeEnough) {
  for (const char* object :
       {"{type: box, size: {keys: {1: [0.001, 40, 2], 3: [80, 40, 2]}}}",
        "{type: box, size: [1, 40, 2], scale: {keys: {1: [0.001, 1, 1], 3: [80, 1, 1]}}}",
        "{type: sdf, shape: {type: box, size: {keys: {1: [0.001, 40, 2], 3: [80, 40, 2]}}}}"}) {
    const Picture picture = draw(on_stage(std::string("integrator: {type: flat}\nobjects: ") + object));
    for (int x = 0; x < 128; ++x)
      ASSERT_NEAR(column_mean(picture, x), clamp((30 - abs(x - 63.5)) / 20, 0.0, 1.0), 0.03) << object << x;
  }
}

TEST_P(Blur, SmokeThatGrowsFromNothingKeepsItsDensity) {
  const Picture picture = draw(on_stage(R"(
materials: {smoke: {type: volume, density: 0.1, albedo: 0}}
objects: {type: sdf, material: smoke, shape: {type: box}, scale: {keys: {2: [40, 40, 0.001], 3: [40, 40, 40]}}})"));
  // For half of the shutter, its depth grows evenly to 20.
  EXPECT_NEAR(column_mean(picture, 64), 0.5 * (1 - (1 - std::exp(-2.0)) / 2), 0.04);
}

TEST_P(Blur, AShaderSeesEveryTime) {
  const Picture picture = draw(R"(
image: {size: [128, 16], frame: 2, samples: 64, filter: box}
camera: {shutter: 1}
shader: {code: 'void mainImage(out vec4 c, vec2 p) { c = vec4(abs(p.x - 64. - 60. * (24. * iTime - 1.)) < 5.); }'})");
  for (int x = 0; x < 128; ++x) ASSERT_NEAR(column_mean(picture, x, 0), swept_coverage(x, 10, 60), 0.03) << x;
}

TEST_P(Blur, AMovingLampLightsTheFloorAsALineDoes) {
  // A point, and glowing things that give as much light.
  const Scratch folder;
  const std::string floor = "objects: [{type: plane, normal: [0, 0, 1], material: white}";
  const std::string keys = "{keys: {1: [-60, 0, 10], 3: [60, 0, 10]}}";
  const std::string lamp = ", camera: hidden, material: lamp}]";
  for (const std::string& rest :
       {fmt::format("{}]\nlights: [{{type: point, intensity: 314.159, position: {}}}]", floor, keys),
        fmt::format("{}, {{type: sphere, translate: {}{}", floor, keys, lamp),
        fmt::format("{}, {{type: sdf, shape: {{type: sphere}}, translate: {}{}", floor, keys, lamp),
        fmt::format("{}, {{type: spheres, radius: 1, file: {}{}", floor,
                    moving_points(folder, {"0 0 10 1440 0 0"}), lamp)}) {
    const Picture picture = draw(on_stage(R"(
integrator: {max_bounces: 1}
materials: {white: {color: 1}, lamp: {color: 0, emission_luminance: 100}}
)" + rest),
                                 {{"image.samples", "256"}});
    for (int left = 0; left < 128; left += 16) {
      double ratio = 0;
      for_each_pixel({left, 4, 16, 8}, [&](int x, int y) {
        const double off = length(y - 7.5, 10.0);
        const auto integral = [&](double along) { return 1000 * along / (square(off) * length(along, off)); };
        ratio += picture.at(x, y, 0) / ((integral(x - 63.5 + 30) - integral(x - 63.5 - 30)) / 60) / 128;
      });
      ASSERT_NEAR(ratio, 1, 0.05) << rest << left;
    }
  }
}

TEST(Shutter, APictureIsTheMeanOfStillOnes) {
  const std::string yaml = R"(
image: {size: [32, 24], samples: 16, frame: 2}
camera: {position: {keys: {1: [-1, 2, 6], 3: [1, 2, 6]}}, fov: {keys: {1: 40, 3: 50}}, shutter: 1}
background: 0.5
lights: [{type: area, size: [3, 3], intensity: {keys: {1: 5, 3: 15}}, position: {keys: {1: [-3, 5, 2], 3: [3, 5, 2]}}}]
materials:
  glass: {type: principled, transmission_weight: 1, transmission_color: [1, 0.5, 0.5], transmission_depth: 1}
  smoke: {type: volume, density: 2}
  tiles: {color: {type: checker, colors: [0.1, 0.9]}}
  lamp: {emission_luminance: 2}
objects:
  - {type: plane}
  - {type: sdf, material: glass, shape: {type: box, center: [0, 0.6, 0]}, translate: {keys: {1: [-3, 0, 1], 3: [0, 0, 1]}}}
  - {type: sphere, material: smoke, radius: 0.7, translate: {keys: {1: [2, 0, 0], 3: [2, 3, 0]}}}
  - {type: box, material: tiles, size: [2, 1, 1], rotate: {keys: {1: [0, 0, 0], 3: [0, 0, 120]}}, translate: [0, 1.5, -1]}
  - {type: sdf, material: lamp, shape: {type: torus}, scale: 0.5, rotate: {keys: {1: [0, 0, 0], 3: [170, 0, 0]}}, translate: [1, 0.7, 2]})";
  const Picture blurred = draw(yaml, {{"image.samples", "256"}});
  Picture mean = blurred;
  std::ranges::fill(mean.values, 0.0F);
  constexpr int stills = 16;
  for (int still = 0; still < stills; ++still) {
    const Picture one = at_subframe_of(yaml, (still + 0.5) / stills - 0.5, still);
    for (std::size_t i = 0; i < one.values.size(); ++i) mean.values[i] += one.values[i] / stills;
  }
  EXPECT_LT(length(mean_color(blurred) - mean_color(mean)) / length(mean_color(mean)), 0.01);
  EXPECT_LT(share_differing(blurred, mean, 0.15), 0.01);
  // Under the floor, these only put all that moves into a tree.
  std::string crowded = yaml;
  for (int i = 0; i < 20; ++i)
    crowded += "\n  - {type: sdf, shape: {type: sphere}, translate: {keys: {1: [0, -9, 0], 3: [9, -9, 0]}}}";
  EXPECT_LT(share_differing(draw(crowded, {{"image.samples", "256"}}), mean, 0.15), 0.01);
  EXPECT_GT(share_differing(blurred, draw(yaml, {{"camera.shutter", "0"}, {"image.samples", "256"}}), 0.15),
            0.05);
}

TEST(Shutter, ThreadsAndCropsChangeNoBit) {
  const Scene scene = parse_scene(on_stage("objects: {type: sdf, translate: " + sliding(20) +
                                           ", shape: {type: sphere, radius: {keys: {1: 2, 3: 9}}}}"));
  const Picture whole = render_to_memory(scene, {.threads = 1});
  const Picture part = render_to_memory(scene, {.threads = 3, .crop = Rect{50, 3, 30, 9}});
  for_each_pixel(part.frame.window,
                 [&](int x, int y) { ASSERT_EQ(color_at(part, x, y), color_at(whole, x, y)); });
}

TEST(Shutter, EarlySamplesAndAdaptiveOnesCoverIt) {
  const std::string yaml =
      on_stage("objects: {type: box, size: [10, 40, 2], translate: " + sliding(60) + "}");
  Session session(parse_scene(yaml, "scene.yaml", {{"image.samples", "1024"}}));
  session.add_samples(32);
  expect_swept_bar(session.picture(), 10, 60, 0.06);
  expect_swept_bar(draw(yaml, {{"image.samples", "1024"}, {"image.noise_threshold", "0.2"}}), 10, 60, 0.06);
}

TEST(Shutter, WhatAProgramChangesHoldsThroughout) {
  Scene scene = parse_scene(on_stage("objects: {type: box, translate: " + sliding(60) + "}"));
  std::get<object::Box>(scene.objects[0].form).size = {{10, 40, 2}};
  expect_swept_bar(render_to_memory(scene), 10, 60, 0.02);
  scene.animate = [](Scene& instant) { instant.objects[0].placement.translate.x = 30 * instant.subframe; };
  expect_swept_bar(render_to_memory(scene), 10, 30, 0.02);
}

TEST(Shutter, AFrameIsOutOfDateWhenOnlyItsNeighboursKeysChange) {
  const Scratch folder;
  const auto is_skipped = [&](double speed) {
    FileOptions options;
    options.skip_if_complete = true;
    return render_to_files(parse_scene(on_stage("objects: {type: box, translate: " + sliding(speed) + "}")),
                           {folder / "frame.exr"}, options)
        .skipped;
  };
  EXPECT_FALSE(is_skipped(10));
  EXPECT_TRUE(is_skipped(10));
  EXPECT_FALSE(is_skipped(20));
}

TEST(Shutter, AClipIsOutOfDateWhenOnlyKeysBetweenItsFramesChange) {
  const Scratch folder;
  const auto is_skipped = [&](double speed) {
    bool skipped = false;
    SequenceOptions options;
    options.on_clip = [&](const auto& /*file*/, const auto& stats) { skipped = stats.skipped; };
    const auto animation = [&](int /*frame*/) {
      return parse_scene(on_stage("objects: {type: box, translate: " + sliding(speed) + "}"));
    };
    render_sequence(animation, {2}, {folder / "clip.mp4"}, options);
    return skipped;
  };
  EXPECT_FALSE(is_skipped(10));
  EXPECT_TRUE(is_skipped(10));
  EXPECT_FALSE(is_skipped(20));
}

TEST(Shutter, EachFrameHasItsOwnNoise) {
  const auto frame = [](const char* number, const char* animates) {
    return draw("{image: {size: [16, 16], samples: 4}, objects: [{type: sphere}, {type: plane}]}",
                {{"image.frame", number}, {"image.animate_seed", animates}})
        .values;
  };
  EXPECT_NE(frame("1", "true"), frame("2", "true"));
  EXPECT_EQ(frame("1", "true"), frame("2", "false"));
}

}  // namespace
}  // namespace octaray::test
