#include "geometry/sdf/freeform/heightmap.h"

#include <fmt/format.h>

#include "import/image_source.h"
#include "octaray/error.h"

namespace octaray::sdf {
namespace {

/// Noise is sampled this many times for each hill of its finest octave, and along its longer side between the
/// next two.
constexpr double samples_per_hill = 8;
constexpr double fewest_noise_samples = 256;
constexpr double most_noise_samples = 4096;
constexpr double pixels_per_patch = 3;

std::vector<float> image_heights(const Bitmap& bitmap) {
  if (1LL * bitmap.width * bitmap.height > limits::heightmap_pixels)
    throw Error(fmt::format("the image has more than the {} pixels that a heightmap may have",
                            limits::heightmap_pixels));
  const std::shared_ptr<const Mipmap> pixels = pixels_of(bitmap);
  std::vector<float> heights(std::size_t{1} * bitmap.width * bitmap.height);
  parallel_for(bitmap.height, [&](std::size_t y) {
    std::vector<Rgba<float>> row(static_cast<std::size_t>(bitmap.width));
    pixels->read_texels(0, static_cast<int>(y), row);
    std::ranges::transform(row, &heights[y * row.size()],
                           [](const Rgba<float>& own) { return (own[0] + own[1] + own[2]) / 3; });
  });
  return heights;
}

/// From 0 to 1 exactly.
std::vector<float> noise_heights(const shape::Heightmap& heightmap, const Vec2<int>& cells,
                                 const FieldKernels& kernels) {
  const Noise noise(heightmap.frequency / std::max(cells.x, cells.y), heightmap.octaves, heightmap.seed,
                    {-cells.x / 2.0, 0, -cells.y / 2.0});
  std::vector<float> heights(std::size_t{1} * cells.x * cells.y);
  parallel_for(cells.y, [&](std::size_t z) {
    kernels.noise_row(noise, heightmap.ridged, static_cast<float>(z),
                      std::span(heights).subspan(z * cells.x, cells.x));
  });
  const auto [lowest, highest] = std::ranges::minmax(heights);
  for (float& height : heights) height = (height - lowest) / max(highest - lowest, tiny);
  return heights;
}

}  // namespace

Primitive tabulate(const shape::Heightmap& heightmap, const FieldKernels& kernels) {
  const Bitmap* const bitmap = heightmap.bitmap.get();
  const Vec2<double> size =
      heightmap.size.value_or(Vec2{2.0, bitmap != nullptr ? 2.0 * bitmap->height / bitmap->width : 2.0});
  const double samples = clamp(std::ldexp(heightmap.frequency * samples_per_hill, heightmap.octaves - 1),
                               fewest_noise_samples, most_noise_samples);
  const auto cells_along = [&](double side) {
    return static_cast<int>(std::ceil(samples * side / max(size.x, size.y)));
  };
  const Vec2<int> cells = bitmap != nullptr ? Vec2{bitmap->width, bitmap->height}
                                            : Vec2{cells_along(size.x), cells_along(size.y)};

  std::vector<float> heights =
      bitmap != nullptr ? image_heights(*bitmap) : noise_heights(heightmap, cells, kernels);
  for (float& height : heights) height *= static_cast<float>(heightmap.height);
  const auto [lowest, highest] = std::ranges::minmax(heights);
  const Bounds<double> bounds{{-size.x / 2, min(double{lowest}, 0.0) - heightmap.base, -size.y / 2},
                              {size.x / 2, highest, size.y / 2}};
  if (!(largest(bounds.reach()) < any_number.highest)) throw Error("its heights reach beyond 1e12");
  const Vec3<float> half = cast<float>(bounds.high);
  const auto table = std::make_shared<const HeightTable>(heights, cells, Vec2{2 * half.x, 2 * half.z});
  return {.kernel = Terrain{table, {half.x, half.z}, static_cast<float>(bounds.low.y), highest},
          .bounds = bounds,
          .lipschitz = HeightTable::lipschitz,
          .extra_cost = 2 * static_cast<int>(table->envelopes()),
          .finest_detail = pixels_per_patch * min(size.x / cells.x, size.y / cells.y)};
}

}  // namespace octaray::sdf
