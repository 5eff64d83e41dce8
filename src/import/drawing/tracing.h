#pragma once

#include <cstdint>

#include "octaray/drawing.h"

namespace octaray {

namespace limits {
inline constexpr std::size_t drawing_contours = 20'000;
}

/// How much of each pixel is painted, from 0 to 255, top row first. Its outermost pixels are blank.
struct Coverage {
  const std::uint8_t* values;
  Vec2<int> size;
  std::ptrdiff_t row_stride;
};

/// The outlines of what is painted, to about a quarter of a pixel, in pixels from the top left with Y up.
/// Each figure is one connected piece. Going by pixels settles overlaps, strokes and clipping in one way for
/// all fonts and files. Throws `Error` past the limit.
std::vector<Drawing::Figure> trace_figures(const Coverage& coverage);

/// Scales each point, and then moves it.
void transform_figures(std::vector<Drawing::Figure>& figures, double scale, const Vec2<double>& offset);

}  // namespace octaray
