#include "shading/environment.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "import/image_source.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

/// Finer tables would fall out of the cache, and aim no better.
constexpr int most_columns = 1024;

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

LinearImage as_stated(const std::shared_ptr<const Mipmap>& pixels) { return {pixels, pixels->encoding}; }

}  // namespace

Environment::Environment(const light::Environment& light, const Vec3<float>& tint)
    : image(as_stated(sky_of(*light.bitmap))),
      factor(tint),
      to_map(cast<float>(inverse(rotation(light.rotate)))),
      columns(static_cast<std::uint32_t>(std::clamp(image.pixels->size().x, 64, most_columns))),
      rows(static_cast<std::uint32_t>(std::clamp(image.pixels->size().y, 32, most_columns / 2))),
      row_sums(rows + 1),
      column_sums(std::size_t{rows} * (columns + 1)) {
  // Filtering spreads a pixel over its neighbours, so a cell counts every pixel that it can see.
  const auto pixels_seen = [](std::size_t cell, std::uint32_t cells, int pixels) {
    const double size = static_cast<double>(pixels) / cells;
    return std::pair(static_cast<int>(std::floor(static_cast<double>(cell) * size - 0.5)),
                     static_cast<int>(std::ceil(static_cast<double>(cell + 1) * size - 0.5)));
  };
  const Vec2<int> size = image.pixels->size();
  std::vector<double> row_weights(rows);
  parallel_for(rows, [&](std::size_t row) {
    const auto [top, bottom] = pixels_seen(row, rows, size.y);
    std::vector<double> weights(columns, tiny);
    for (std::size_t column = 0; column < columns; ++column) {
      const auto [left, right] = pixels_seen(column, columns, size.x);
      for (int y = top; y <= bottom; ++y) {
        for (int x = left; x <= right; ++x) {
          const Vec3<float> color = image.color((x + size.x) % size.x, std::clamp(y, 0, size.y - 1));
          weights[column] += mean(max(color, splat(0.0F)) * factor);
        }
      }
      weights[column] /= (bottom - top + 1) * (right - left + 1);
    }
    const double sine = std::sin(pi * (static_cast<double>(row) + 0.5) / rows);
    row_weights[row] = accumulate(weights, &column_sums[row * (columns + 1)]) * sine;
  });
  mean_radiance = static_cast<float>(accumulate(row_weights, row_sums.data()) * pi / 2 / rows / columns);
}

}  // namespace octaray
