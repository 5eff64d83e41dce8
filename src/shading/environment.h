#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "image/linear_image.h"
#include "math/affine.h"
#include "octaray/lights.h"

namespace octaray {

/// An image of the whole sky, with tables for choosing directions by its brightness.
struct Environment {
  Environment(const light::Environment& light, const Vec3<float>& tint);

  LinearImage image;
  Vec3<float> factor;
  Affine<float> to_map;
  float mean_radiance = 0;
  float light_group = 0;

  /// The tables cover the image with cells, each of one or more pixels.
  std::uint32_t columns;
  std::uint32_t rows;
  std::vector<float> row_sums;     ///< The chance of the rows above each row, then 1.
  std::vector<float> column_sums;  ///< The same for the columns within each row.
};

}  // namespace octaray
