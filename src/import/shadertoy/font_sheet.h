#pragma once

#include <array>
#include <vector>

#include "image/mipmap.h"

namespace octaray {

/// The letters of Latin-1 in an installed font, in 16 rows of 16 as on Shadertoy's sheet.
class FontSheet {
 public:
  static constexpr int cell = 64;
  static constexpr int side = 16 * cell;

  FontSheet();

  /// The coverage, the way that the distance grows in, and that distance in cells. The last three are 0.5 at
  /// zero.
  [[nodiscard]] Rgba<float> texel(int x, int y) const;

 private:
  struct Edge {
    Vec2<float> from;
    Vec2<float> to;
  };

  std::array<std::vector<Edge>, 256> outlines_;  ///< In pixels from the top left of each cell.
};

}  // namespace octaray
