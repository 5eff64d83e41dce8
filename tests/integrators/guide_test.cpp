#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

Picture draw_crop(const std::string& yaml, const Rect& crop) {
  return render_to_memory(parse_scene(yaml, "scene.yaml"), {.crop = crop});
}

/// The same patch of floor in every pixel: its mean, and the deviation between pixels over that. Only a
/// render with many pixels has a pilot.
struct Floor {
  double mean;
  double noise;

  Floor(const std::string& yaml, int side) {
    const Picture picture = draw_crop(
        fmt::format(
            "image: {{size: [{0}, {0}], samples: 16}}\ncamera: {{position: [0, 0.1, 0], fov: 0.1}}\n{1}",
            side, yaml),
        {0, 0, 64, 64});
    mean = mean_color(picture).y;
    double squares = 0;
    for_each_pixel(picture.frame.window,
                   [&](int x, int y) { squares += square(picture.at(x, y, 1) / mean - 1); });
    noise = sqrt(squares) / 64;
  }
};

/// The share of the light of a sky that a level rectangle takes, from under one of its corners, at a height
/// of 1.
double corner_share(double a, double b) {
  const auto term = [](double x, double y) { return x / length(x, 1.0) * std::atan(y / length(x, 1.0)); };
  return (term(a, b) + term(b, a)) / (2 * pi);
}

TEST(AGuide, FindsTheSkyThroughAWindow) {
  for (const std::string floor : {"color: 1", "type: principled, base_color: 1, specular_ior: 1"}) {
    const std::string yaml = fmt::format(R"(
background: 1
materials: {{black: {{color: 0}}, white: {{{}}}}}
objects:
  - {{type: rectangle, size: [1, 1], material: white}}
  - type: sdf
    material: black
    shape: {{type: difference, of: [{{type: box, size: 2.002}}, {{type: box, size: 2}}, {{type: box, size: [0.6, 1, 0.6], center: [0.3, 1, 0.3]}}]}}
)",
                                         floor);
    const Floor plain(yaml, 64);
    const Floor guided(yaml, 512);
    const double expected = corner_share(0.6 / 1.001, 0.6 / 1.001);
    EXPECT_NEAR(plain.mean, expected, 0.02 * expected) << floor;
    EXPECT_NEAR(guided.mean, expected, 0.01 * expected) << floor;
    EXPECT_LT(guided.noise, 0.65 * plain.noise) << floor;
  }
}

TEST(AGuide, FindsAPatchOfSun) {
  // The sun shines up at a small white disk, past the floor.
  const std::string yaml = R"(
background: 0
integrator: {max_bounces: 2}
lights: [{type: directional, direction: [1, 1, 0], intensity: 100}]
materials: {white: {color: 1}}
objects: [{type: disk, radius: 0.1, material: white}, {type: disk, radius: 0.125, center: [0, 1, 0], material: white}])";
  const Floor plain(yaml, 64);
  const Floor guided(yaml, 512);
  const double expected = 100 / sqrt(2.0) / pi * square(0.125) / (1 + square(0.125));
  EXPECT_NEAR(guided.mean, expected, 0.01 * expected);
  EXPECT_LT(guided.noise, 0.5 * plain.noise);
}

TEST(AGuide, LeavesTheBytesTheSameInAnyCrop) {
  const std::string yaml = R"(
image: {size: [512, 512], samples: 4}
camera: {position: [0, 0, 0.9], fov: 90}
background: 5
objects: [{type: sdf, shape: {type: difference, of: [{type: box, size: 2.2}, {type: box, size: 2}, {type: sphere, radius: 0.4, center: [1, 0, 0]}]}},
          {type: sdf, shape: {type: torus, scale: 0.3}}])";
  const Picture one = draw_crop(yaml, {192, 256, 128, 64});
  const Picture other = draw_crop(yaml, {256, 256, 64, 128});
  for_each_pixel({256, 256, 64, 64},
                 [&](int x, int y) { ASSERT_EQ(color_at(one, x, y), color_at(other, x, y)); });
}

TEST(ASkyWithSoftBoxes, IsSampledWhereItIsBrighterThanItsMean) {
  const Scratch folder;
  std::vector<float> sky;
  const auto is_box = [](int x, int y) { return x < 8 && y >= 8 && y < 12; };
  for_each_pixel({0, 0, 128, 64},
                 [&](int x, int y) { sky.insert(sky.end(), 3, is_box(x, y) ? 201.0F : 1.0F); });
  write_image(folder / "sky.exr", 128, sky);
  const std::string yaml = fmt::format(
      "lights: [{{type: environment, file: {}}}]\nmaterials: {{white: {{color: 1}}}}\nobjects: [{{type: "
      "plane, material: white}}]",
      (folder / "sky.exr").string());
  const double expected = 1 + 200.0 / 16 * (square(std::sin(12 * pi / 64)) - square(std::sin(8 * pi / 64)));
  for (const int side : {64, 512}) {
    const Floor floor(yaml, side);
    EXPECT_NEAR(floor.mean, expected, 0.005 * expected) << side;
    EXPECT_LT(floor.noise, 0.09) << side;
  }
}

}  // namespace
}  // namespace octaray::test
