#include <algorithm>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Marching);

TEST_P(Marching, FindsWhatTheAnalyticShapeDoesFromOutsideAndInside) {
  for (const std::string form :
       {"sphere", "ellipsoid", "box, size: [2, 1, 1.5]", "cylinder", "cone", "plane, normal: [1, 3, 0]"}) {
    const std::string placed = "{type: " + form + ", rotate: [10, 20, 30], scale: [1, 1.5, 1]}";
    std::vector<Ray> rays = Random(14).beams(16, 0.7, 0.02);
    for (std::size_t i = 0; i < 256; ++i) component(rays[i].direction = {}, 1) = 1;
    const std::vector<RayHit> exact = trace("objects: [" + placed + "]", rays);
    for (const bool together : {false, true}) {
      const std::vector<RayHit> marched =
          trace("objects: [{type: sdf, shape: " + placed + "}]", rays, together);
      double alike = 0;
      for (std::size_t i = 0; i < rays.size(); ++i) {
        const bool same_place = abs(marched[i].t - exact[i].t) < 1e-3 * (1 + exact[i].t) &&
                                length(marched[i].normal - exact[i].normal) < 0.02;
        alike += marched[i].found == exact[i].found && (!exact[i].found || same_place) ? 1 : 0;
      }
      EXPECT_GT(alike / static_cast<double>(rays.size()), 0.99) << form;
    }
  }
}

constexpr auto marched_ball =
    "image: {size: [33, 33], samples: 1, passes: depth}\ncamera: {position: [0, 0, 5]}\nintegrator: {type: "
    "flat}\n"
    "objects: [{type: sdf, shape: {type: union, of: [{type: sphere}, {type: torus, center: [0, 9, 0]}]}}]";

TEST_P(Marching, KeepsToItsFourLimits) {
  const auto depth = [](const Override& change, int x) {
    const Picture picture = draw(marched_ball, {change});
    return picture.at(x, 16, channel_number(picture, "Z"));
  };
  EXPECT_NEAR(depth({"march.max_distance", "4.1"}, 16), 4, 1e-4);
  EXPECT_EQ(depth({"march.max_distance", "3.9"}, 16), 1e10F);
  EXPECT_NEAR(depth({"march.min_distance", "4.5"}, 16), 6, 1e-4);
  // The ray of pixel 25 passes 0.1017 from the sphere.
  EXPECT_LT(depth({"march.epsilon", "0.12"}, 25), 6);
  EXPECT_EQ(depth({"march.epsilon", "0.09"}, 25), 1e10F);

  const Picture starved = draw(marched_ball, {{"march.max_steps", "1"}, {"march.prune", "false"}});
  EXPECT_GT(starved.stats.out_of_steps, 0);
  EXPECT_EQ(mean_color(starved).x, 0);
  EXPECT_EQ(draw(marched_ball).stats.out_of_steps, 0);
}

TEST(StepLimit, EndsARayThatCrawlsFromCellToCell) {
  const std::string file = OCTARAY_SOURCE_DIR "/scenes/figure.yaml";
  std::string yaml = read_bytes(file);
  yaml.replace(yaml.find("[1, 1, 0.6]"), 5, "[1, 1e12");
  const Scene scene =
      parse_scene(yaml, file, {{"image", "{size: [8, 8], samples: 1}"}, {"march.max_steps", "99"}});
  const RenderStats stats = render_to_memory(scene).stats;
  EXPECT_LE(stats.march_lanes[0].busy, 99 * stats.samples);
}

TEST_P(Marching, LeavesNoHoleInThinOrStretchedShapes) {
  for (const std::string shape :
       {"{type: shell, thickness: 1e-6, of: {type: sphere}}",
        "{type: shell, thickness: 0.001, of: {type: twist, rate: 400, of: {type: box, size: [2, 2, 0.5]}}}",
        ("{type: shell, thickness: 0.001, of: {type: displace, amplitude: 0.4, frequency: 5, octaves: 3, of: "
         "{type: sphere}}}"),
        "{type: bend, rate: 60, of: {type: box, size: [3, 0.5, 1]}}", "{type: box, scale: [0.3, 20, 1]}",
        "{type: mandelbulb}"}) {
    Random random(15);
    std::vector<Ray> rays(2000);
    for (Ray& ray : rays) {
      const Vector origin = random.direction() * 12.0;
      ray = {cast<float>(origin), cast<float>(normalize(random.in_cube(0.05) - origin)), 12};
    }
    const std::vector<RayHit> hits = trace("objects: [{type: sdf, shape: " + shape + "}]", rays);
    EXPECT_TRUE(std::ranges::all_of(hits, [](const RayHit& hit) { return hit.found; })) << shape;
  }
}

TEST_P(Marching, FollowsAFloorToTheHorizon) {
  const Picture picture = draw(R"(
image: {size: [64, 400], samples: 1}
camera: {position: [0, 1, 0], look_at: [0, 1, -5], fov: 20}
integrator: {type: flat}
objects: [{type: sdf, shape: {type: union, smooth: 0.5, of: [{type: plane}, {type: sphere, center: [3, 0, -3]}]}}])");
  for_each_pixel(picture.frame.window,
                 [&](int x, int y) { ASSERT_EQ(picture.at(x, y, 0) > 0, y >= 200) << x << " " << y; });
  EXPECT_EQ(picture.stats.out_of_steps, 0);
}

TEST_P(Marching, SeesObjectsInsideOneThatHoldsTheCameraOrIsGlass) {
  const std::string pebble = "{type: sdf, shape: {type: sphere, radius: 0.5, center: [0, 0, -5]}}";
  EXPECT_NEAR(
      trace("objects: [{type: sdf, shape: {type: box, size: 20}}, " + pebble + "]", {{{}, {0, 0, -1}}})[0].t,
      4.5, 1e-3);
  EXPECT_NEAR(
      trace("materials: {glass: {type: principled, transmission_weight: 1}}\n"
            "objects: [{type: sdf, material: glass, shape: {type: sphere, radius: 2, center: [0, 0, -5]}}, " +
                pebble + "]",
            {{{0, 0, -3.5F}, {0, 0, -1}}})[0]
          .t,
      1, 1e-3);
}

TEST_P(Marching, BlendsMaterialsAcrossASmoothJoin) {
  const Picture picture = draw(R"(
image: {size: [61, 9], samples: 1}
camera: {type: orthographic, position: [0, 0, 5], height: 0.45}
integrator: {type: flat}
materials: {red: {color: [1, 0, 0]}, blue: {color: [0, 0, 1]}}
objects:
  - type: sdf
    material: red
    shape: {type: union, smooth: 0.6, of: [{type: sphere, center: [-0.8, 0, 0]}, {type: sphere, center: [0.8, 0, 0], material: blue}]})");
  EXPECT_EQ(color_at(picture, 2, 4), (Vector{1, 0, 0}));
  EXPECT_LT(length(color_at(picture, 30, 4) - Vector{0.5, 0, 0.5}), 1e-3);
  EXPECT_EQ(color_at(picture, 58, 4), (Vector{0, 0, 1}));
  for (int x = 1; x < 61; ++x)
    EXPECT_THAT(picture.at(x, 4, 2) - picture.at(x - 1, 4, 2),
                testing::AllOf(testing::Ge(0), testing::Lt(0.1)));
}

TEST(SmoothJoins, AreNotGrainyWhenPathTraced) {
  const std::string yaml = R"(
image: {size: [31, 9], samples: 1}
camera: {type: orthographic, position: [0, 0, 5], height: 0.2}
integrator: {max_bounces: 1}
background: 1
materials: {red: {color: [1, 0, 0]}, blue: {color: [0, 0, 1]}}
objects: [{type: sdf, shape: {type: union, smooth: 3, of: [{type: sphere, center: [-0.4, 0, 0], material: red}, {type: sphere, center: [0.4, 0, 0], material: blue}]}}])";
  EXPECT_EQ(share_differing(draw(yaml), draw(yaml, {{"integrator.type", "flat"}}), 1e-4), 0);
}

}  // namespace
}  // namespace octaray::test
