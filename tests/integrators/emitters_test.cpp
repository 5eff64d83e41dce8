#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Emitters);

/// A small patch about the origin of a floor, at 64 samples.
std::string floor_lit_by(const std::string& objects, const std::string& floor = "color: 1") {
  return "image: {size: [16, 16], samples: 64}\ncamera: {position: [0, 0.01, 0.01], fov: 0.1}\nintegrator: "
         "{max_bounces: 1}\n"
         "materials: {floor: {" +
         floor +
         "}, glow: {color: 0, emission_luminance: 1},\n"
         "  patchy: {color: 0, emission_luminance: 1, emission_color: {type: noise, colors: [1, 1]}}}\n"
         "objects: [{type: plane, material: floor}, " +
         objects + "]";
}

/// Over the mean.
double deviation_of(const Picture& picture) {
  const double level = mean_color(picture).x;
  double squares = 0;
  for_each_pixel(picture.frame.window,
                 [&](int x, int y) { squares += square(picture.at(x, y, 0) / level - 1); });
  return sqrt(squares / picture.frame.window.width / picture.frame.window.height);
}

TEST_P(Emitters, OfAnyShapeAreSampledWellAndGiveTheirClosedForms) {
  // A ring that is seen at an angle a from its axis, and b wide, gives sin(2 a) sin(b).
  const double ring = std::sin(2 * std::atan(2.0)) * std::sin(2 * std::asin(0.02 / sqrt(5.0)));
  // A long tube gives its radius over its distance, times the cosine.
  const double tube = 0.01 / 0.5 * 2 / pi * (std::atan(10.0) + 10.0 / 101);
  const double panel = 4 / pi / sqrt(5.0) * std::atan(1 / sqrt(5.0));
  const std::string torus =
      "{type: torus, major_radius: 2, minor_radius: 0.02, center: [0, 1, 0], material: glow}";
  const std::string lying =
      "radius: 0.01, height: 10, rotate: [90, 30, 0], translate: [0, 0.5, 0], material: glow";
  for (const auto& [objects, expected] : std::vector<std::pair<std::string, double>>{
           {"{type: sdf, shape: " + torus + "}", ring},
           {"{type: sdf, shape: {type: union, of: [{type: sphere, center: [0, -3, 0]}, " + torus + "]}}",
            ring},
           {"{type: cylinder, " + lying + "}", tube},
           {"{type: cylinder, capped: false, " + lying + "}", tube},
           {"{type: sdf, shape: {type: cylinder, " + lying + "}}", tube},
           {"{type: box, size: [2, 0.1, 2], center: [0, 2.05, 0], material: glow}", panel},
           {"{type: rectangle, size: [2, 2], center: [0, 2, 0], material: patchy}", panel},
           {"{type: sdf, material: glow, shape: {type: round, radius: 0.1, of: {type: sphere, radius: 0.1, "
            "center: [0, 4, 0]}}}",
            0.04 / 16},
           {"{type: ellipsoid, radii: 5, material: patchy}", 1}}) {
    const Picture picture = draw(floor_lit_by(objects));
    EXPECT_NEAR(mean_color(picture).x, expected, 0.02 * expected) << objects;
    EXPECT_LT(deviation_of(picture), 0.17) << objects;
  }
}

TEST_P(Emitters, WithATextureAreSampledWhereTheyGlow) {
  const Scratch folder;
  std::vector<float> screen;
  const auto is_lit = [](int i) { return abs(i - 127.5) < 8; };
  for_each_pixel({0, 0, 256, 256},
                 [&](int x, int y) { screen.insert(screen.end(), 3, is_lit(x) && is_lit(y) ? 1.0F : 0.0F); });
  write_image(folder / "screen.exr", 256, screen);
  const std::string texture = fmt::format("{{type: image, file: {}}}", (folder / "screen.exr").string());
  // Each has a small square alight, straight overhead.
  for (const auto& [shape, expected] : std::vector<std::pair<std::string, double>>{
           {"type: rectangle, size: [4, 4], center: [0, 2, 0]", square(0.125) / pi},
           {"type: disk, radius: 2, center: [0, 2, 0]", square(0.125) / pi},
           {"type: sphere, radius: 9, rotate: [-90, 0, 0]",
            2 * std::sin(pi / 16) * (pi / 32 + std::sin(pi / 16) / 2) / pi}}) {
    const Picture picture = draw(floor_lit_by("{material: patchy, " + shape + "}"),
                                 {{"materials.patchy.emission_color", texture}});
    EXPECT_NEAR(mean_color(picture).x, expected, 0.02 * expected) << shape;
    EXPECT_LT(deviation_of(picture), 0.17) << shape;
  }
}

TEST_P(Emitters, AsParticlesAreAsManyLights) {
  const Scratch folder;
  Random random(52);
  for (const int count : {200, 20'000}) {
    std::string ply = fmt::format(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
        "property float z\nproperty float red\nproperty float green\nproperty float blue\nend_header\n",
        count);
    double expected = 0;
    for (int i = 0; i < count; ++i) {
      const Vector center = random.in_cube(1) * Vector{20, 2, 20} + Vector{0, 2.1, 0};
      const double red = random.between(0, 1);
      ply += fmt::format("{} {} {} {} 1 1\n", center.x, center.y, center.z, red);
      expected += red * 1e-4 * center.y / std::pow(length(center), 3);
    }
    const Picture picture = draw(floor_lit_by("{type: spheres, radius: 0.01, material: glow, file: " +
                                              folder.write("lamps.ply", ply).string() + "}"));
    EXPECT_NEAR(mean_color(picture).x, expected, 0.015 * expected) << count;
    EXPECT_LT(deviation_of(picture), 0.12) << count;
  }
}

TEST(ManyLamps, LightAGlossyFloorAsTheSumOfEach) {
  Random random(53);
  const std::string glossy = "type: principled, base_color: 0.1, specular_roughness: 0.2";
  std::string all;
  double expected = 0;
  for (int i = 0; i < 40; ++i) {
    const std::string lamp = fmt::format("{{type: sphere, radius: 0.02, material: glow, center: {}}}, ",
                                         text(random.in_cube(2) + Vector{0, 2.5, -2.5}));
    expected += mean_color(draw(floor_lit_by(lamp, glossy), {{"image.size", "[2, 2]"}})).x;
    all += lamp;
  }
  const Picture picture = draw(floor_lit_by(all, glossy));
  EXPECT_NEAR(mean_color(picture).x, expected, 0.01 * expected);
  EXPECT_LT(deviation_of(picture), 0.06);
}

}  // namespace
}  // namespace octaray::test
