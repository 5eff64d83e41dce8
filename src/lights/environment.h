#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "image/linear_image.h"
#include "math/affine.h"
#include "octaray/lights.h"

namespace octaray {

/// For choosing among cells in rows and columns.
struct CellDistribution {
  std::vector<float> row_cdf;      ///< From 0 above the first row to 1 below the last.
  std::vector<float> column_cdfs;  ///< The same for the columns within each row.
};

/// An image of the whole sky, with tables for choosing directions by its brightness.
struct Environment {
  /// For a light of the form `light::Environment` or `light::Sky`.
  static Environment of(const Light& light);
  Environment(const std::shared_ptr<const Mipmap>& pixels, const Vec3<float>& own_factor,
              const Vector& degrees);

  LinearImage image;
  Vec3<float> factor;
  Affine<float> to_map;
  float mean_radiance = 0;
  Vec3<float> sunlight{};  ///< The irradiance of a `sky`'s sun, which is not in the image, before the factor.

  /// The tables cover the image with cells, each of one or more pixels.
  std::uint32_t columns;
  std::uint32_t rows;
  CellDistribution by_brightness;
  /// By what is brighter than the mean. Beside scattered rays, which find the rest, that is the better way
  /// (Karlik et al., 2019).
  CellDistribution by_excess;
};

}  // namespace octaray
