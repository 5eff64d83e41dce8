#include "lights/environment.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "import/image_source.h"
#include "lights/daylight.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

/// Finer tables would fall out of the cache, and aim no better.
constexpr int most_columns = 1024;
/// Coarser cells would differ too much in solid angle from top to bottom.
constexpr int fewest_columns = 64;
/// In `by_excess`, a dim cell keeps this share of its weight, so that a plain sky has a distribution too.
constexpr float dim_share = 0.01F;

/// Writes the running share of the weights, from 0 to 1, and returns their total.
double accumulate(std::span<const double> weights, float* sums) {
  double total = 0;
  for (const double weight : weights) total += weight;
  double running = 0;
  for (const double weight : weights) {
    *sums++ = static_cast<float>(running / total);
    running += weight;
  }
  *sums = 1;
  return total;
}

/// Returns the mean of `weight_of(brightness)` over the sphere.
double distribute(std::span<const float> cells, std::uint32_t rows, CellDistribution& tables,
                  auto weight_of) {
  const std::size_t columns = cells.size() / rows;
  tables = {std::vector<float>(rows + 1), std::vector<float>(rows * (columns + 1))};
  std::vector<double> row_weights(rows);
  std::vector<double> weights(columns);
  for (std::size_t row = 0; row < rows; ++row) {
    std::ranges::transform(cells.subspan(row * columns, columns), weights.begin(), weight_of);
    const double sine = std::sin(pi * (static_cast<double>(row) + 0.5) / rows);
    row_weights[row] = accumulate(weights, &tables.column_cdfs[row * (columns + 1)]) * sine;
  }
  return accumulate(row_weights, tables.row_cdf.data()) * pi / 2 / static_cast<double>(cells.size());
}

}  // namespace

Environment Environment::of(const Light& light) {
  const auto factor = [&](double otherwise) {
    return to_floats(light.color) * static_cast<float>(light.intensity.value_or(otherwise));
  };
  if (const auto* map = std::get_if<light::Environment>(&light.form))
    return {sky_of(*map->bitmap), factor(1), map->rotate};
  const auto& sky = std::get<light::Sky>(light.form);
  const Daylight daylight(sky);
  Environment made(daylight.image, factor(pi / daylight.facing_sun), {0, -sky.azimuth, 0});
  made.sunlight = cast<float>(daylight.sunlight);
  return made;
}

Environment::Environment(const std::shared_ptr<const Mipmap>& pixels, const Vec3<float>& own_factor,
                         const Vector& degrees)
    : image(pixels, pixels->encoding),
      factor(own_factor),
      to_map(cast<float>(inverse(rotation(degrees)))),
      columns(static_cast<std::uint32_t>(std::clamp(image.pixels->size().x, fewest_columns, most_columns))),
      rows(static_cast<std::uint32_t>(
          std::clamp(image.pixels->size().y, fewest_columns / 2, most_columns / 2))) {
  // Filtering spreads a pixel over its neighbours, so a cell counts every pixel that it can see.
  const auto pixels_seen = [](std::size_t cell, std::uint32_t cells, int across) {
    const double size = static_cast<double>(across) / cells;
    return std::pair(static_cast<int>(std::floor(static_cast<double>(cell) * size - 0.5)),
                     static_cast<int>(std::ceil(static_cast<double>(cell + 1) * size - 0.5)));
  };
  const Vec2<int> size = image.pixels->size();
  // With the pixel that wraps around at each end.
  const auto row_brightness = [&](int y) {
    std::vector<float> values(static_cast<std::size_t>(size.x) + 2);
    std::ranges::transform(image.row(y), values.begin() + 1, [own_factor](const Vec3<float>& color) {
      return mean(max(color, splat(0.0F)) * own_factor);
    });
    values.front() = values[size.x];
    values.back() = values[1];
    return values;
  };
  std::vector<float> cells(std::size_t{rows} * columns);
  // Rows are taken in bands, so that few pixels are decoded twice.
  constexpr std::size_t band_rows = 16;
  parallel_for((rows + band_rows - 1) / band_rows, [&](std::size_t band) {
    const std::size_t end_row = std::min<std::size_t>((band + 1) * band_rows, rows);
    const int band_top = pixels_seen(band * band_rows, rows, size.y).first;
    std::vector<std::vector<float>> brightness;
    for (int y = band_top; y <= pixels_seen(end_row - 1, rows, size.y).second; ++y)
      brightness.push_back(row_brightness(std::clamp(y, 0, size.y - 1)));
    for (std::size_t row = band * band_rows; row < end_row; ++row) {
      const auto [top, bottom] = pixels_seen(row, rows, size.y);
      for (std::size_t column = 0; column < columns; ++column) {
        const auto [left, right] = pixels_seen(column, columns, size.x);
        double total = 0;
        for (int y = top; y <= bottom; ++y) {
          const float* values = brightness[static_cast<std::size_t>(y - band_top)].data() + 1;
          total = std::accumulate(values + left, values + right + 1, total);
        }
        cells[row * columns + column] =
            static_cast<float>(total / ((bottom - top + 1) * (right - left + 1))) + tiny;
      }
    }
  });
  mean_radiance = static_cast<float>(distribute(cells, rows, by_brightness, std::identity()));
  distribute(cells, rows, by_excess,
             [this](double cell) { return max(cell - mean_radiance, dim_share * cell); });
}

}  // namespace octaray
