#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

TEST(Cameras, EquirectangularSeesEveryDirectionAndRendersItsOwnEnvironment) {
  const std::string yaml =
      "image: {size: [64, 32], samples: 1}\ncamera: {type: equirectangular, position: [0, 0, 0], look_at: "
      "[0, 0, -1]}\nintegrator: {type: normals}\n";
  const Picture picture = draw(yaml + "objects: [{type: sphere}]");
  std::vector<float> sky;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const Vector expected =
        rotation({90 - (y + 0.5) * 180 / 32, 180 - (x + 0.5) * 360 / 64, 0}).vector(Vector{0, 0, -1});
    ASSERT_LT(length(color_at(picture, x, y) - expected), 1e-5);
    sky.insert(sky.end(), {static_cast<float>(x), static_cast<float>(y), 1});
  });
  const Scratch folder;
  write_image(folder / "sky.exr", 64, sky);
  const Picture turned =
      draw(yaml + "lights: [{type: environment, rotate: [0, 90, 0], file: " + (folder / "sky.exr").string() +
           "}]");
  for_each_pixel(turned.frame.window, [&](int x, int y) {
    ASSERT_LT(length(color_at(turned, x, y) - Vector{(x + 16) % 64 * 1.0, y * 1.0, 1}), 0.01);
  });
}

TEST(Cameras, DepthOfFieldBlursByTheThinLensFormula) {
  // An edge at half the focus distance spreads over a disk as wide as the lens, as seen at that distance.
  const Picture picture = draw(R"(
image: {size: [81, 1], samples: 1024, filter: box, transparent: true}
camera: {position: [0, 0, 10], fov: 0.0572958, aperture: 0.6}
integrator: {type: flat}
objects: [{type: rectangle, size: [10, 10], normal: [0, 0, 1], center: [5, 0, 5]}])");
  for (int x = 0; x < 81; ++x) {
    const double across = clamp((x - 40) * 0.01 / 0.3, -1.0, 1.0);
    EXPECT_NEAR(picture.at(x, 0, 3),
                0.5 + (std::asin(across) + across * std::sqrt(1 - across * across)) / std::numbers::pi, 0.02);
  }
}

}  // namespace
}  // namespace octaray::test
