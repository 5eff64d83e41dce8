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
  /// For a light of the form `light::Environment`.
  explicit Environment(const Light& light);

  LinearImage image;
  Vec3<float> factor;
  Affine<float> to_map;
  float mean_radiance = 0;

  /// The tables cover the image with cells, each of one or more pixels.
  std::uint32_t columns;
  std::uint32_t rows;
  std::vector<float> row_cdf;      ///< From 0 above the first row to 1 below the last.
  std::vector<float> column_cdfs;  ///< The same for the columns within each row.
};

}  // namespace octaray
