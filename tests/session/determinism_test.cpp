#include <atomic>

#include "session/scheduler.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Determinism);

Scene busy_scene(const std::string& integrator, int samples) {
  Scene scene =
      load_scene(OCTARAY_SOURCE_DIR "/scenes/mixed.yaml", {{"image.size", "[102, 67]"},
                                                           {"image.samples", std::to_string(samples)},
                                                           {"integrator.type", integrator},
                                                           {"integrator.soft_samples", "4"}});
  Random random(20);
  for (int i = 0; i < 100; ++i) {
    scene.objects.push_back({shape::Sphere{0.1}, {.center = random.in_cube(2)}});
    scene.objects.push_back({object::Sdf{{shape::Torus{0.1, 0.04}}}, {.center = random.in_cube(2)}});
  }
  return scene;
}

TEST_P(Determinism, PixelsHaveTheSameBitsOnAnyThreadsAndInAnyCrop) {
  for (const auto& [integrator, samples] :
       {std::pair("normals", 1), std::pair("phong", 2), std::pair("path", 40)}) {
    Scene scene = busy_scene(integrator, samples);
    scene.image.noise_threshold = 0.05;
    scene.image.passes = {Pass::depth, Pass::light, Pass::cryptomatte, Pass::albedo};
    const Picture whole = render_to_memory(scene, {.threads = 1, .isa = GetParam()});
    EXPECT_TRUE(render_to_memory(scene, {.threads = 7, .isa = GetParam()}).values == whole.values)
        << integrator;
    for (const Rect& crop : {Rect{51, 30, 21, 35}, Rect{101, 66, 1, 1}}) {
      const Picture part = render_to_memory(scene, {.isa = GetParam(), .crop = crop});
      for_each_pixel(crop, [&](int x, int y) {
        for (int channel = 0; channel < std::ssize(whole.frame.channels); ++channel)
          ASSERT_EQ(part.at(x, y, channel), whole.at(x, y, channel));
      });
    }
  }
}

TEST_P(Determinism, SoDoThoseOfVolumesSubsurfaceAndCutOuts) {
  for (const std::string name : {"perfume", "wax-figure", "street"}) {
    const Scene scene = load_scene(OCTARAY_SOURCE_DIR "/scenes/" + name + ".yaml",
                                   {{"image.size", "[75, 43]"}, {"image.samples", "2"}});
    const Picture whole = render_to_memory(scene, {.threads = 1, .isa = GetParam()});
    const Rect crop{30, 9, 41, 30};
    const Picture part = render_to_memory(scene, {.threads = 3, .isa = GetParam(), .crop = crop});
    for_each_pixel(crop,
                   [&](int x, int y) { ASSERT_EQ(color_at(part, x, y), color_at(whole, x, y)) << name; });
  }
}

TEST_P(Determinism, EveryInstructionSetDrawsTheSamePicture) {
  for (const char* integrator : {"normals", "flat", "phong", "path"}) {
    const Scene scene = busy_scene(integrator, 4);
    const Picture picture = render_to_memory(scene, {.isa = GetParam()});
    const Picture other = render_to_memory(
        scene,
        {.isa = GetParam() == supported_isas().front() ? supported_isas().back() : supported_isas().front()});
    EXPECT_LT(share_differing(picture, other, 0.02), 0.03) << integrator;
    EXPECT_LT(length(mean_color(picture) - mean_color(other)), 0.002) << integrator;
  }
}

TEST(Rendering, ASmallImageIsCutIntoSlicesThatAddUpToTheSamePixels) {
  Scene scene = busy_scene("path", 300);
  scene.image.size = {20, 12};
  // Later bounces draw numbers that depend on how the samples are cut up.
  scene.integrator.max_bounces = 1;
  scene.image.passes = {Pass::depth, Pass::light, Pass::cryptomatte, Pass::samples};
  scene.objects[0].camera = Visibility::shadow_catcher;
  EXPECT_EQ(slices_per_tile(scene), 4);
  const Picture sliced = render_to_memory(scene, {.threads = 256});
  EXPECT_TRUE(render_to_memory(scene, {.threads = 1}).values == sliced.values);
  // A threshold that is never met takes all the samples in one task.
  scene.image.noise_threshold = 1e-6;
  const Picture whole = render_to_memory(scene);
  for_each_pixel({8, 0, 8, 8}, [&](int x, int y) {
    for (int channel = 0; channel <= channel_number(whole, "CryptoObject00.g"); ++channel)
      ASSERT_NEAR(sliced.at(x, y, channel), whole.at(x, y, channel), 0.01);
  });
}

TEST(Rendering, TheSeedChangesTheNoiseAndPassesDoNot) {
  Scene scene = busy_scene("path", 2);
  const Picture first = render_to_memory(scene);
  scene.image.passes = {Pass::light, Pass::ao, Pass::cryptomatte, Pass::depth};
  EXPECT_EQ(share_differing(first, render_to_memory(scene), 0), 0);
  scene.image.seed = 1;
  EXPECT_GT(share_differing(first, render_to_memory(scene), 0.01), 0.3);
}

TEST(Rendering, ReportsProgressAndStopsWhenCancelled) {
  const Scene scene = busy_scene("path", 64);
  std::vector<double> reports;
  std::atomic<bool> cancel = false;
  const auto stop_halfway = [&](double fraction) {
    reports.push_back(fraction);
    cancel = fraction > 0.5;
  };
  EXPECT_THROW(render_to_memory(scene, {.on_progress = stop_halfway, .cancel = &cancel}), Cancelled);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_LT(reports.back(), 0.7);
}

TEST(Rendering, RefusesACropOutsideTheImage) {
  EXPECT_THAT(error_from([] { render_to_memory(busy_scene("flat", 1), {.crop = Rect{100, 0, 51, 10}}); }),
              HasSubstr("not inside the 102x67 image"));
}

}  // namespace
}  // namespace octaray::test
