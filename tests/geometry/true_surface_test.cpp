#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(TheSurface);

constexpr auto normals_image =
    "image: {size: [64, 64], samples: 1, transparent: true, passes: depth}\nintegrator: {type: normals}\n";

double covered_pixels(const Picture& picture) {
  double total = 0;
  for_each_pixel(picture.frame.window, [&](int x, int y) { total += picture.at(x, y, 3); });
  return total;
}

TEST_P(TheSurface, DoesNotSwellFromAfar) {
  for (const std::string ball : {"{type: sphere}", "{type: sdf, shape: {type: sphere}}"}) {
    const auto from = [&](const std::string& camera, const std::string& more = "") {
      return draw(fmt::format("{}camera: {{{}}}\nobjects: [{}{}]", normals_image, camera, ball, more));
    };
    const Vector direction = normalize(Vector{1, 2, 3});
    const Picture near = from("type: orthographic, height: 2.5, position: " + text(direction * 3.0));
    for (const double distance : {1e4, 1e9}) {
      const Picture far = from("type: orthographic, height: 2.5, position: " + text(direction * distance));
      EXPECT_LT(share_differing(far, near, 0.1), 0.006) << ball << distance;
      EXPECT_NEAR(far.at(32, 32, channel_number(far, "Z")), distance - 1, 2e-7 * distance + 1e-3);
    }
    const std::string lens = fmt::format("fov: {}, position: {}", 2.5e-5 / radians(1), text(direction * 1e5));
    EXPECT_LT(share_differing(from(lens), near, 0.1), 0.006) << ball;
    EXPECT_LT(share_differing(from(lens + ", look_at: " + text(direction * 99999.0)), near, 0.1), 0.006)
        << ball;
    // Something that is too small to be noticed in advance is still seen.
    const Picture hidden =
        from(lens, ", {type: sphere, radius: 0.02, center: " + text(direction * 5e4) + "}");
    EXPECT_NEAR(hidden.at(32, 32, channel_number(hidden, "Z")), 5e4, 1) << ball;
  }
}

TEST_P(TheSurface, IsTheSameFarFromItsOperatorsOrigin) {
  const auto view_at = [](const Vector& place, const std::string& shape) {
    return draw(
        fmt::format("{}camera: {{position: {}, look_at: {}}}\nmarch: {{max_distance: 9}}\nobjects: [{{type: "
                    "sdf, shape: {{{}}}}}]",
                    normals_image, text(place + Vector{1, 1.5, 2}), text(place), shape));
  };
  const auto brick_at = [](const Vector& place) {
    return "of: {type: box, rounding: 0.1, translate: " + text(place) + "}";
  };
  const Vector far{3e6, 0, 0};
  const Picture brick = view_at({}, "type: union, " + brick_at({}));
  for (const auto& [place, shape] :
       {std::pair(far, "type: round, radius: 0, " + brick_at(far)),
        {-far, "type: mirror, " + brick_at(far)},
        {far + Vector{1, 0, 0}, "type: elongate, by: [2, 0, 0], " + brick_at(far)},
        {far + Vector{0, 0, 1e7}, "type: repeat, spacing: [0, 0, 20], " + brick_at(far)},
        {far, "type: repeat, spacing: [30, 0, 0], count: [999999, 1, 1], " + brick_at({})}})
    EXPECT_LT(share_differing(view_at(place, shape), brick, 0.01), 0.003) << shape;
  const Vector high{0, 4e6, 0};
  EXPECT_LT(share_differing(view_at(high, "type: twist, " + brick_at(high)),
                            view_at({}, "type: twist, " + brick_at({})), 0.01),
            0.003);
  EXPECT_LT(
      share_differing(view_at(far, "type: gyroid, period: 1"), view_at({}, "type: gyroid, period: 1"), 0.01),
      0.01);

  // Noise differs from place to place, so this compares two anchors.
  const auto hills = [&](double height) {
    return draw(
        fmt::format("{}camera: {{type: orthographic, height: 1, position: {}, look_at: {}}}\n"
                    "objects: [{{type: sdf, shape: {{type: displace, octaves: 3, of: {{type: plane}}}}}}]",
                    normals_image, text(far + Vector{0, height, 0}), text(far)));
  };
  EXPECT_EQ(share_differing(hills(0.2), hills(5), 0.02), 0);
}

TEST_P(TheSurface, OfATinyPartIgnoresALargeOne) {
  const Picture picture = draw(std::string(normals_image) + R"(
camera: {position: [1, 1, 1.00005], look_at: [1, 1, 1]}
objects: [{type: sdf, shape: {type: union, of: [{type: sphere, radius: 0.00001, center: [1, 1, 1]}, {type: sphere, center: [-3, 0, 0]}]}}])");
  EXPECT_NEAR(covered_pixels(picture), pi * square(32 / std::tan(radians(22.5))) / 24, 12);
}

TEST_P(TheSurface, OfEndlessTerrainHasItsTrueSkyline) {
  const auto with_steps = [](const std::string& steps) {
    return draw(R"(
image: {size: [8, 24], samples: 1, transparent: true}
camera: {position: [0, 22, 60], look_at: [0, 22, -60], fov: 2}
integrator: {type: flat}
objects: [{type: sdf, shape: {type: displace, amplitude: 35, frequency: 0.012, octaves: 8, seed: 3, of: {type: plane}}}])",
                {{"march", steps}});
  };
  const Picture truth = with_steps("{max_steps: 1000000}");
  const Picture usual = with_steps("{}");
  EXPECT_EQ(usual.stats.out_of_steps, 0);
  EXPECT_LT(share_differing(usual, truth, 0.1), 0.011);
  const Picture hurried = with_steps("{max_steps: 200}");
  for_each_pixel(truth.frame.window,
                 [&](int x, int y) { ASSERT_LE(hurried.at(x, y, 3), truth.at(x, y, 3)); });
  EXPECT_GT(covered_pixels(hurried), 0.8 * covered_pixels(truth));
}

TEST_P(TheSurface, LiesAsFarOutAsAnOffsetSays) {
  const std::vector<Ray> inwards{{{5, 0, 0}, {-1, 0, 0}}, {{0, 0, 5}, {0, 0, -1}}, {{1, 5, 0}, {0, -1, 0}}};
  const auto reach = [&](const std::string& shape, std::size_t ray) {
    return 5 - trace("objects: [{type: sdf, shape: {" + shape + "}}]", inwards)[ray].t;
  };
  const std::string ring = "{type: torus, minor_radius: 0.05, scale: [1, 0.1, 0.5]}";
  for (const std::string offset : {"type: round, radius: 0.2, of: ", "type: shell, thickness: 0.4, of: "}) {
    EXPECT_NEAR(reach(offset + ring, 0), 1.25, 0.01);
    EXPECT_NEAR(reach(offset + ring, 1), 0.725, 0.01);
    EXPECT_NEAR(reach(offset + ring, 2), 0.205, 0.01);
  }
  EXPECT_NEAR(reach("type: round, radius: 0.1, of: {type: repeat, scale: [1, 0.2, 1], spacing: [1, 0, 1], "
                    "count: [51, 1, 3], of: {type: sphere, radius: 0.15}}",
                    1),
              1.25, 0.01);
  // A smooth join leaves alone what is farther apart than its width.
  EXPECT_NEAR(
      reach("type: union, smooth: 0.3, of: [" + ring + ", {type: sphere, radius: 0.2, center: [1.8, 0, 0]}]",
            0),
      2, 0.002);
  EXPECT_NEAR(reach("type: union, smooth: 0.1, of: [" + ring + ", {type: sphere, center: [0, -3, 0]}]", 0),
              1.05, 0.002);

  // The farthest point of a rounded fractal is that of the fractal, and the radius.
  for (const std::string fractal : {"{type: mandelbulb}", "{type: julia}"}) {
    const auto top = [](const std::string& shape) {
      const Picture picture = draw(fmt::format("{}camera: {{type: orthographic, height: 2.4, position: [0, "
                                               "5, 0]}}\nobjects: [{{type: sdf, shape: {}}}]",
                                               normals_image, shape),
                                   {{"image.size", "[128, 128]"}});
      double nearest = 9;
      for_each_pixel(picture.frame.window,
                     [&](int x, int y) { nearest = min(nearest, double{picture.at(x, y, 4)}); });
      return 5 - nearest;
    };
    EXPECT_NEAR(top("{type: round, radius: 0.3, of: " + fractal + "}") - top(fractal), 0.3, 0.06) << fractal;
  }
}

TEST(AnOrthographicCamera, StepsBackOnlyIfItsPlaneCutsSomething) {
  const auto from = [](const std::string& camera, const std::string& objects) {
    return draw(
        fmt::format("{}camera: {{type: orthographic, {}}}\nobjects: [{}]", normals_image, camera, objects));
  };
  const std::string boxes =
      "{type: box, center: [0, 0.5, 0]}, {type: box, center: [2, 0.5, 1]}, {type: box, center: [3, 2.5, 3]}";
  for (const std::string& objects :
       {boxes, boxes + ", {type: plane}", boxes + ", {type: sdf, shape: {type: plane}}"}) {
    const Picture whole = from("height: 5, position: [20, 20, 20]", objects);
    const Picture usual = from("height: 5, position: [1, 1, 1]", objects);
    EXPECT_LT(share_differing(usual, whole, 0.01), 0.01) << objects;
    EXPECT_NEAR(whole.at(32, 40, 4) - usual.at(32, 40, 4), 19 * sqrt(3.0), 1e-3);
    EXPECT_GT(share_differing(from("height: 5, position: [1, 1, 1], section: true", objects), whole, 0.01),
              0.03);
  }
  // In a room it stays, though the walls are cut.
  EXPECT_NEAR(from("height: 5, position: [2, 2, 2]", "{type: box, size: 6}, {type: sphere}").at(32, 32, 4),
              sqrt(12.0) - 1, 0.01);
  // It stays under a roof, and before a wall, also if a floor is seen edge-on.
  EXPECT_NEAR(
      from("height: 1, position: [0, 1, 0]", "{type: plane}, {type: box, center: [0, 3, 0]}").at(9, 9, 4), 1,
      1e-5);
  EXPECT_NEAR(
      from("height: 1, position: [0, 0, 3]", "{type: plane}, {type: box}, {type: box, center: [0, 0, 5]}")
          .at(9, 9, 4),
      2.5, 1e-5);
}

TEST(AnOffset, OverAnUnevenScaleHasSmoothNormals) {
  // An offset surface has the normal of the nearest point below it: here of an ellipse, at each angle.
  const Picture picture = draw(fmt::format(
      "{}camera: {{type: orthographic, height: 0.3, position: [0.5, 0, 5], look_at: [0.5, 0, 0]}}\n"
      "objects: [{{type: sdf, shape: {{type: round, radius: 0.1, of: {{type: cylinder, radius: 0.5, scale: "
      "[2, 0.5, 1]}}}}}}]",
      normals_image));
  for (int x = 0; x < 64; ++x) {
    const Vector normal = color_at(picture, x, 32);
    const double place = normal.x / length(normal.x, 0.5 * normal.z) + 0.1 * normal.x;
    EXPECT_NEAR(place, 0.5 + 0.3 * (x - 31.5) / 64, 0.006) << x;
  }
}

}  // namespace
}  // namespace octaray::test
