#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "image/mipmap.h"

namespace octaray {

/// An image with all that it takes to read it as linear Rec.709.
struct LinearImage {
  LinearImage(std::shared_ptr<const Mipmap> stored, const ColorEncoding& encoding);

  /// Colours may be negative.
  [[nodiscard]] std::vector<Vec3<float>> row(int y) const;

  std::shared_ptr<const Mipmap> pixels;
  std::vector<float> decoded;  ///< For each whole number, unless they are linear.
  std::optional<Affine<float>> to_rec709;
};

}  // namespace octaray
