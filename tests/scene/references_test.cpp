#include <cstdlib>
#include <set>

#include "support/files.h"
#include "support/scenes.h"

/// Each example has a small picture of the mean and the standard deviation of many renders with other seeds.
/// When a picture is meant to change, delete its reference, run this test with OCTARAY_UPDATE_REFERENCES=1,
/// and look at the result.
namespace octaray::test {
namespace {

namespace fs = std::filesystem;

constexpr int width = 40;
constexpr int height = 30;
constexpr int seeds = 96;

Picture render_example(const fs::path& file, int seed) {
  return render_to_memory(load_scene(file, {{"image.size", fmt::format("[{}, {}]", width, height)},
                                            {"image.samples", "32"},
                                            {"image.seed", std::to_string(seed)}}));
}

void write_reference(const fs::path& example, const fs::path& reference) {
  std::vector<float> values(std::size_t{6} * width * height);
  for (int seed = 1; seed <= seeds; ++seed) {
    const Picture picture = render_example(example, seed);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const float value = picture.values[i / 6 * picture.frame.channels.size() + i % 3];
      values[i] += (i % 6 < 3 ? value : square(value)) / seeds;
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 6 >= 3) values[i] = std::sqrt(max(values[i] - square(values[i - 3]), 0.0F));
  }
  OIIO::ImageSpec spec(width, height, 6, OIIO::TypeHalf);
  spec.channelnames = {"R", "G", "B", "deviation.R", "deviation.G", "deviation.B"};
  spec.alpha_channel = -1;
  write_image(reference, spec, values);
}

/// Few pixels may be far out for their noise, and the whole may lean neither way.
bool agrees(const Picture& picture, const Picture& reference, double outlier_share) {
  // What halves, other instruction sets and the tolerance of marching may add.
  constexpr double rounding = 0.003;
  const int deviations = channel_number(reference, "deviation.R");
  int outliers = 0;
  double bias = 0;
  double variance = 0;
  double total = 0;
  for_each_pixel(reference.frame.window, [&](int x, int y) {
    const Vector wanted = color_at(reference, x, y);
    const Vector error = color_at(picture, x, y) - wanted;
    const Vector deviation = color_at(reference, x, y, deviations);
    outliers += largest(abs(error) - deviation * 4.0 - abs(wanted) * rounding) <= rounding ? 0 : 1;
    // Bright lamps would otherwise decide alone.
    const double weight = 1 / (0.2 + sum(abs(wanted)));
    bias += weight * sum(error);
    variance += square(weight * sum(deviation));
    total += weight * sum(abs(wanted));
  });
  return outliers < outlier_share * width * height && abs(bias) < 4 * std::sqrt(variance) + rounding * total;
}

TEST(Examples, EachAgreesWithItsReferencePicture) {
  int compared = 0;
  for (const fs::path& example : fs::directory_iterator(OCTARAY_SOURCE_DIR "/scenes")) {
    if (example.extension() != ".yaml" && example.filename() != "lanterns.glsl") continue;
    const fs::path file = OCTARAY_SOURCE_DIR "/tests/references/" + example.stem().string() + ".exr";
    if (std::getenv("OCTARAY_UPDATE_REFERENCES") != nullptr &&  // NOLINT(concurrency-mt-unsafe)
        !fs::exists(file))
      write_reference(example, file);
    const StoredImage reference(file);
    Picture picture = render_example(example, 0);
    // Fog, wax and gems have rare bright samples, so more of their pixels are far out.
    const bool has_long_tail =
        std::set<fs::path>{"perfume", "wax-figure", "street", "landscape"}.contains(example.stem());
    const double outlier_share = has_long_tail ? 0.04 : 0.015;
    EXPECT_TRUE(agrees(picture, reference, outlier_share)) << example;
    EXPECT_EQ(picture.stats.out_of_steps, 0) << example;
    for (float& value : picture.values) value *= has_long_tail ? 1.15F : 1.07F;
    EXPECT_FALSE(agrees(picture, reference, outlier_share))
        << "a picture that is a little too bright would pass for " << example;
    ++compared;
  }
  EXPECT_GT(compared, 12);
}

}  // namespace
}  // namespace octaray::test
