#include "geometry/sdf/freeform/height_table.h"

#include <algorithm>
#include <span>
#include <utility>

#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

/// About 17, 40, 63 and 80 degrees. Between them, a distance falls short by less than a tenth.
constexpr std::array envelope_slopes{0.3F, 0.85F, 2.0F, 6.0F};
/// An envelope must be this many times less steep than the ground at its steepest, to be worth reading.
constexpr float least_gentleness = 1.3F;
/// Sand that slides only to eight neighbours lies this many times as steep between them.
constexpr float octagon_excess = 1.0824F;

float cosine_of_slope(float slope) { return 1 / length(1.0F, slope); }

void slide_to_row(const float* from, float* to, std::ptrdiff_t width, float straight_drop,
                  float slanted_drop) {
  for (std::ptrdiff_t x = 0; x < width; ++x) to[x] = max(to[x], from[x] - straight_drop);
  for (std::ptrdiff_t x = 1; x < width; ++x) to[x] = max(to[x], from[x - 1] - slanted_drop);
  for (std::ptrdiff_t x = 1; x < width; ++x) to[x - 1] = max(to[x - 1], from[x] - slanted_drop);
}

}  // namespace

HeightTable::HeightTable(const std::vector<float>& heights, const Vec2<int>& cells, const Vec2<float>& size)
    : nodes_{static_cast<std::uint32_t>(cells.x + 4), static_cast<std::uint32_t>(cells.y + 4)},
      cell_{size.x / static_cast<float>(cells.x), size.y / static_cast<float>(cells.y)} {
  const std::size_t count = std::size_t{nodes_.x} * nodes_.y;
  values_.reserve(count);
  for (int z = -2; z < cells.y + 2; ++z) {
    for (int x = -2; x < cells.x + 2; ++x)
      values_.push_back(
          heights[std::size_t{1} * std::clamp(z, 0, cells.y - 1) * cells.x + std::clamp(x, 0, cells.x - 1)]);
  }
  const float steepest = steepest_slope();
  for (const float slope : envelope_slopes) {
    if (least_gentleness * slope < steepest) cosines_.push_back(cosine_of_slope(octagon_excess * slope));
  }
  values_.resize(count * (1 + 2 * cosines_.size()));
  parallel_for(2 * cosines_.size(), [&](std::size_t i) {
    float* const layer = &values_[(i + 1) * count];
    std::copy_n(values_.data(), count, layer);
    heap(layer, envelope_slopes[i / 2], i % 2 == 0 ? 1 : -1);
  });
  cosines_.push_back(cosine_of_slope(steepest));
}

float HeightTable::steepest_slope() const {
  float squared = 0;
  for (std::size_t z = 0; z + 1 < nodes_.y; ++z) {
    const float* const row = &values_[z * nodes_.x];
    const float* const next = row + nodes_.x;
    for (std::size_t x = 0; x + 1 < nodes_.x; ++x) {
      const float along = max(abs(row[x + 1] - row[x]), abs(next[x + 1] - next[x])) / cell_.x;
      const float across = max(abs(next[x] - row[x]), abs(next[x + 1] - row[x + 1])) / cell_.y;
      squared = max(squared, square(along) + square(across));
    }
  }
  return sqrt(squared);
}

/// One sweep there and one back (Rosenfeld and Pfaltz, 1966).
void HeightTable::heap(float* layer, float slope, float side) const {
  const auto width = static_cast<std::ptrdiff_t>(nodes_.x);
  const std::ptrdiff_t count = width * nodes_.y;
  const Vec3<float> drops = Vec3{cell_.x, cell_.y, length(cell_.x, cell_.y)} * slope;
  // Digging is heaping upside down.
  const auto turn_over = [&] {
    for (float& height : std::span(layer, static_cast<std::size_t>(count))) height = -height;
  };
  if (side < 0) turn_over();
  for (const std::ptrdiff_t step : {1, -1}) {
    float* row = step > 0 ? layer : layer + count - width;
    for (std::uint32_t done = 0; done < nodes_.y; ++done) {
      if (done > 0) {
        const float* const last = std::exchange(row, row + step * width);
        slide_to_row(last, row, width, drops.y, drops.z);
      }
      float* const first = step > 0 ? row : row + width - 1;
      float sand = *first;
      for (std::ptrdiff_t x = 1; x < width; ++x)
        first[x * step] = sand = max(first[x * step], sand - drops.x);
    }
  }
  if (side < 0) turn_over();
}

}  // namespace octaray::sdf
