#include "support/scenes.h"

namespace octaray::test {
namespace {

TEST(TheDefaultLight, ShowsARoomFromInside) {
  for (const std::string room : {"{type: box, size: 4}", "{type: sdf, shape: {type: box, size: 4}}",
                                 "{type: sdf, shape: {type: difference, of: [{type: shell, of: {type: box, "
                                 "size: 4}}, {type: sphere, radius: 0.3, center: [0, 0, -2]}]}}"}) {
    for (const char* type : {"path", "phong"}) {
      const Picture picture = draw(
          "image: {size: [8, 8], samples: 4}\ncamera: {position: [0, 0, 0.5], look_at: [0, 0, -1], fov: 90}\n"
          "objects: [" +
              room + "]",
          {{"integrator.type", type}});
      EXPECT_THAT(mean_color(picture).y, testing::AllOf(testing::Gt(0.25), testing::Lt(1))) << room << type;
    }
  }
}

TEST(ALampOfNoStatedIntensity, MakesWhiteWhite) {
  for (const std::string lamp : {"type: spot, angle: 15, radius: 1",
                                 "type: spot, angle: 60, softness: 1, radius: 3", "type: point, radius: 7"}) {
    const Picture picture = draw(
        "image: {size: [4, 4], samples: 256}\ncamera: {type: orthographic, height: 0.001, position: [0, "
        "0.01, 0]}\n"
        "materials: {white: {color: 1}}\nobjects: [{type: plane, material: white}]\n"
        "lights: [{position: [0, 5, 0], " +
        lamp + "}]");
    EXPECT_NEAR(mean_color(picture).x, 1, 0.005) << lamp;
  }
}

TEST(Phong, ShowsTheDirectLightOfGlowingObjects) {
  std::string lamps = "{type: sphere, center: [0, 9, 0], material: lamp}";
  for (int i = 0; i < 30; ++i)
    lamps += fmt::format(", {{type: sphere, radius: 0.2, center: [{}, 5, 3], material: lamp}}", i - 15);
  for (const std::string& glowing :
       {std::string(
            "{type: rectangle, size: [2, 2], normal: [1, -1, -0.5], translate: [-3, 4, 2], material: lamp}"),
        std::string("{type: sdf, translate: [-3, 4, 2], material: lamp, shape: {type: torus}}"),
        std::string("{type: sphere, radius: 20, material: lamp}"),
        std::string("{type: plane, point: [0, 9, 0], material: lamp}"), lamps}) {
    const std::string yaml =
        "image: {size: [16, 12], samples: 64}\ncamera: {position: [0, 4, 5], look_at: [0, 0.5, 0], fov: 30}\n"
        "integrator: {max_bounces: 1, ambient: 0}\nmaterials: {lamp: {color: 0, emission_luminance: 15}}\n"
        "objects: [{type: plane}, {type: sphere, center: [0, 1, 0]}, " +
        glowing + "]";
    const double traced = mean_color(draw(yaml)).x;
    EXPECT_NEAR(mean_color(draw(yaml, {{"integrator.type", "phong"}})).x, traced, 0.02 * traced)
        << glowing.substr(0, 60);
  }
}

TEST(Phong, LetsLightThroughGlass) {
  for (const std::string lamp : {"type: sphere, radius: 0.3", "type: box, size: 0.3"}) {
    const auto floor_beside = [&](const std::string& globe) {
      const std::string yaml = fmt::format(R"(
image: {{size: [4, 4], samples: 16}}
camera: {{position: [0, 0.1, 0], fov: 1}}
integrator: {{type: phong, ambient: 0}}
materials: {{lamp: {{color: 0, emission_luminance: 15}}, glass: {{type: principled, transmission_weight: 1}}}}
objects: [{{type: plane}}, {{center: [0, 2, 0], material: lamp, {}}}{}])",
                                           lamp, globe);
      return mean_color(draw(yaml)).x;
    };
    EXPECT_GT(floor_beside(""), 0.05);
    EXPECT_NEAR(floor_beside(", {type: sphere, center: [0, 2, 0], material: glass}"), floor_beside(""), 1e-4);
  }
}

}  // namespace
}  // namespace octaray::test
