#include "support/scenes.h"

namespace octaray::test {
namespace {

/// Tall enough for two strips.
constexpr auto noisy_column = R"(
image: {size: [32, 1300], samples: 2, passes: depth}
camera: {type: orthographic, position: [0, 0, 5], height: 13}
background: 1
objects: [{type: plane, normal: [0, 0, 1]}, {type: cylinder, radius: 0.2, height: 100, center: [0.3, 0, 0.2]}])";

#if OCTARAY_HAS_DENOISER

TEST(Denoiser, RemovesNoiseWithNoSeamAndLeavesPassesAlone) {
  const Picture noisy = draw(noisy_column);
  const Picture clean = draw(noisy_column, {{"image.denoise", "true"}});
  const Picture reference = draw(noisy_column, {{"image.samples", "256"}});
  EXPECT_GT(share_differing(noisy, reference, 0.05), 0.2);
  EXPECT_LT(share_differing(clean, reference, 0.05), 0.03);
  EXPECT_EQ(clean.frame.channels, noisy.frame.channels);
  for_each_pixel(clean.frame.window, [&](int x, int y) { ASSERT_EQ(clean.at(x, y, 4), noisy.at(x, y, 4)); });

  // One strip that holds the place where two met gives the same pixels.
  const Picture part = render_to_memory(parse_scene(noisy_column, "s.yaml", {{"image.denoise", "true"}}),
                                        {.crop = Rect{0, 640, 32, 660}});
  for_each_pixel({0, 960, 32, 128},
                 [&](int x, int y) { ASSERT_NEAR(part.at(x, y, 0), clean.at(x, y, 0), 0.01); });
}

TEST(Denoiser, CleansAlphaAndIgnoresTheScenesBrightness) {
  const std::string yaml = R"(
image: {size: [48, 48], samples: 4, transparent: true}
camera: {position: [0, 4, 6]}
objects: [{type: disk, radius: 2, camera: shadow_catcher}, {type: sphere, center: [0, 1, 0]}])";
  const Picture noisy = draw(yaml, {{"background", "1"}});
  const Picture reference = draw(yaml, {{"background", "1"}, {"image.samples", "1024"}});
  const Picture clean = draw(yaml, {{"background", "1"}, {"image.denoise", "true"}});
  const Picture dim = draw(yaml, {{"background", "1e-5"}, {"image.denoise", "true"}});
  double noisy_error = 0;
  double clean_error = 0;
  for_each_pixel(clean.frame.window, [&](int x, int y) {
    noisy_error += square(noisy.at(x, y, 3) - reference.at(x, y, 3));
    clean_error += square(clean.at(x, y, 3) - reference.at(x, y, 3));
    ASSERT_NEAR(dim.at(x, y, 0) * 1e5, clean.at(x, y, 0), 0.005);
  });
  EXPECT_LT(clean_error, noisy_error / 2);
  EXPECT_EQ(clean.at(1, 1, 3), 0);
  EXPECT_EQ(clean.at(24, 17, 3), 1);
}

#else

TEST(Denoiser, SaysHowToGetIt) {
  EXPECT_THAT(error_from([] { draw(noisy_column, {{"image.denoise", "true"}}); }),
              HasSubstr("`tools/render --denoise SCENE`"));
}

#endif

}  // namespace
}  // namespace octaray::test
