#include "geometry/anchor.h"

#include <algorithm>
#include <cmath>

namespace octaray {
namespace {

/// This many sizes from its anchor, a piece is still placed to a few ten-thousandths of its size.
constexpr double reach_in_sizes = 8192;
constexpr std::size_t most_measured = 255;

double median(std::vector<double>& values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

class Medians {
 public:
  void add(const Vector& middle, double size) {
    if (!(size > 0 && std::isfinite(size))) return;
    for (int axis = 0; axis < 3; ++axis) component(middles_, axis).push_back(component(middle, axis));
    sizes_.push_back(size);
  }
  Spread within(const Bounds<double>& bounds) {
    return {bounds, {median(middles_.x), median(middles_.y), median(middles_.z)}, median(sizes_)};
  }

 private:
  Vec3<std::vector<double>> middles_;
  std::vector<double> sizes_;
};

}  // namespace

Spread Spread::of(std::size_t pieces, const std::function<Bounds<double>(std::size_t)>& bounds_of) {
  Bounds<double> all;
  Medians medians;
  const std::size_t stride = pieces / most_measured + 1;
  for (std::size_t piece = 0, next_sampled = 0; piece < pieces; ++piece) {
    const Bounds<double> bounds = bounds_of(piece);
    all.include(bounds);
    if (piece != next_sampled) continue;
    medians.add(bounds.center(), largest(bounds.size()));
    next_sampled += stride;
  }
  return medians.within(all);
}

Spread Spread::joined(const std::vector<Spread>& spreads) {
  Bounds<double> all;
  Medians medians;
  for (const Spread& spread : spreads) {
    all.include(spread.bounds);
    medians.add(spread.middle, spread.typical_size);
  }
  return medians.within(all);
}

Vector anchor_for(const Spread& spread, const Vector& eye, double reach) {
  if (spread.bounds.empty()) return spread.middle;
  if (spread.typical_size > 0) reach = min(reach, reach_in_sizes * spread.typical_size);
  const double spacing = std::exp2(std::floor(std::log2(reach)));
  const Vector nearest = clamp(eye, spread.bounds.low, spread.bounds.high);
  return spread.middle +
         each((nearest - spread.middle) / spacing, [](double x) { return std::round(x); }) * spacing;
}

}  // namespace octaray
