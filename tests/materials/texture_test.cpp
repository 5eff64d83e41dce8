#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

/// The colour of a pattern on an object, seen from +Z across -1 to 1.
Picture flat_view(const std::string& pattern, const std::string& object) {
  return draw(
      "image: {size: [40, 40], samples: 1}\ncamera: {type: orthographic, position: [0, 0, 5], height: "
      "2}\nintegrator: {type: flat}\n"
      "materials: {m: {color: {" +
      pattern + "}}}\nobjects: [{material: m, " + object + "}]");
}

constexpr auto wall = "type: plane, normal: [0, 0, 1]";

TEST(Textures, CheckerIsCleanOnAPlaneBetweenItsCubesAndMovesWithTheObject) {
  const Picture picture =
      flat_view("type: checker, size: 0.5, colors: [1, 0]", std::string(wall) + ", translate: [0.25, 0, 0]");
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    ASSERT_EQ(picture.at(x, y, 0), ((x + 5) / 10 + y / 10) % 2) << x << " " << y;
  });
}

TEST(Textures, GradientPassesThroughItsColours) {
  const Picture picture =
      flat_view("type: gradient, from: [-0.5, 0, 0], to: [0.5, 0, 0], colors: [0, 1, 0.5]", wall);
  for (int x = 0; x < 40; ++x) {
    const double along = clamp((x + 0.5) / 20 - 0.5, 0.0, 1.0);
    EXPECT_NEAR(picture.at(x, 7, 0), along < 0.5 ? 2 * along : 1.5 - along, 1e-5);
  }
}

TEST(Textures, NoiseSpansItsRampAndFollowsItsSeed) {
  const Picture picture = flat_view("type: noise, frequency: 9, colors: [0, 1]", wall);
  EXPECT_NEAR(mean_color(picture).x, 0.5, 0.06);
  EXPECT_GT(
      share_differing(picture, flat_view("type: noise, frequency: 9, seed: 1, colors: [0, 1]", wall), 0.1),
      0.5);
}

TEST(Textures, OrbitTrapIsTheNearestApproachOfTheOrbit) {
  // With c = 0 the set is the unit ball, and an orbit on its surface stays there.
  const Picture picture =
      flat_view("type: orbit_trap, range: [0, 2], colors: [0, 1]",
                "type: sdf, shape: {type: julia, real: 0, imaginary: [0, 0, 0], iterations: 3}");
  EXPECT_NEAR(picture.at(22, 17, 0), 0.5, 0.005);
}

TEST(Textures, ImagesAreUprightAndInTheRightColourSpace) {
  const Scratch folder;
  std::vector<float> quarters;
  for_each_pixel({0, 0, 16, 16}, [&](int x, int y) {
    quarters.insert(quarters.end(), {x < 8 ? 1.0F : 0.0F, y < 8 ? 1.0F : 0.0F, 0.6F});
  });
  for (const auto& [name, options, blue] :
       {std::tuple("a.png", "", 0.318547), std::tuple("a.png", ", color_space: linear", 0.6),
        std::tuple("a.exr", "", 0.6)}) {
    write_image(folder / name, 16, quarters);
    for (const std::string object :
         {"type: rectangle, size: [2, 2], normal: [0, 0, 1]", "type: sphere",
          "type: cylinder, radius: 1, height: 2", "type: sdf, scale: 2, shape: {type: box}"}) {
      const Picture picture = flat_view("type: image, file: " + (folder / name).string() + options, object);
      EXPECT_LT(length(color_at(picture, 10, 10) - Vector{1, 1, blue}), 1e-4) << name << object;
      EXPECT_LT(length(color_at(picture, 30, 10) - Vector{0, 1, blue}), 1e-4) << name << object;
      EXPECT_LT(length(color_at(picture, 10, 30) - Vector{1, 0, blue}), 1e-4) << name << object;
    }
  }
}

TEST(Textures, AFileThatIsNoImageIsALocatedError) {
  const Scratch folder;
  folder.write("broken.png", "not an image");
  EXPECT_THAT(error_from([&] {
                load_scene(folder.write("s.yaml", "lights: [{type: environment, file: broken.png}]"));
              }),
              HasSubstr("s.yaml:1:36: cannot read the image"));
}

TEST(Patterns, MoveWithThePartThatWearsThem) {
  // The camera follows the ball.
  const auto at_frame = [](const std::string& shape, int frame, double side) {
    return draw(fmt::format(R"(
image: {{size: [16, 16], samples: 1, frame: {0}}}
camera: {{type: orthographic, height: 1, position: [{1}, 0, 5], look_at: [{1}, 0, 0]}}
integrator: {{type: flat}}
materials: {{spots: {{color: {{type: noise}}}}}}
objects: [{{type: sdf, {2}}}])",
                            frame, side * frame * 2, shape));
  };
  const std::string ball = "{type: sphere, translate: {keys: {1: [2, 0, 0], 2: [4, 0, 0]}}";
  const std::string both = "{type: box, center: [0, -3, 0]}, " + ball;
  for (const auto& [shape, side] :
       {std::pair("shape: {type: union, of: [" + both + ", material: spots}]}", 1.0),
        {"material: spots, shape: {type: union, smooth: 0.1, of: [" + both + "}]}", 1},
        {"shape: {type: mirror, of: " + ball + ", material: spots}}", -1}}) {
    const Picture first = at_frame(shape, 1, side);
    EXPECT_EQ(share_differing(first, at_frame(shape, 2, side), 0.005), 0) << shape;
    EXPECT_GT(length(color_at(first, 2, 2) - color_at(first, 9, 12)), 0.01);
  }
}

TEST(ImageTextures, AreNeitherStreakedNorBled) {
  const Scratch folder;
  write_image(folder / "flag.exr", 2, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0});
  const auto picture_of = [&](const std::string& object, const std::string& position) {
    return draw(fmt::format(
        "image: {{size: [32, 32], samples: 1}}\ncamera: {{type: orthographic, height: 1, position: {}}}\n"
        "integrator: {{type: flat}}\nmaterials: {{m: {{color: {{type: image, file: {}}}}}}}\n"
        "objects: [{{material: m, {}}}]",
        position, (folder / "flag.exr").string(), object));
  };
  for (const std::string object :
       {"type: rectangle, normal: [0, 0, 1]", "type: box", "type: sdf, shape: {type: box}"}) {
    const Picture picture = picture_of(object, "[0, 0, 5]");
    EXPECT_EQ(color_at(picture, 0, 0), (Vector{1, 0, 0})) << object;
    EXPECT_EQ(color_at(picture, 31, 31), (Vector{1, 1, 0})) << object;
  }
  EXPECT_LT(length(color_at(picture_of("type: cylinder, radius: 0.5", "[0, 5, 0]"), 9, 22) -
                   color_at(picture_of("type: disk, radius: 0.5", "[0, 5, 0]"), 9, 22)),
            1e-4);
  // Flattening a shape along the line of sight changes nothing that is seen of it.
  const std::string ball = "type: sdf, shape: {type: sphere, radius: 0.8}";
  EXPECT_EQ(share_differing(picture_of(ball + ", scale: [1, 1, 0.1]", "[0, 0, 5]"),
                            picture_of(ball, "[0, 0, 5]"), 0.02),
            0);
}

}  // namespace
}  // namespace octaray::test
