#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octaray/values.h"

namespace octaray {

/// Flat shapes of any outline, such as letters.
struct Drawing {
  using Contour = std::vector<Vec2<double>>;
  /// Closed contours that do not cross. It is solid where an odd number of them are around a point.
  using Figure = std::vector<Contour>;
  struct Place {
    std::size_t figure;
    Vec2<double> offset{};
  };

  std::vector<Figure> figures{};
  std::vector<Place> places{};
};

enum class Alignment { left, center, right };
constexpr auto names_of(Alignment /*unused*/) { return std::array{"left", "center", "right"}; }

enum class VerticalAlignment { middle, baseline };
constexpr auto names_of(VerticalAlignment /*unused*/) { return std::array{"middle", "baseline"}; }

/// How words become a drawing, whose unit is the font's em.
struct Lettering {
  static constexpr Range spacing_range{-10, 10};
  static constexpr Range width_range{0.1, 1e4};

  std::string text{};
  std::string font = "Sans";
  Alignment align = Alignment::center;
  VerticalAlignment vertical_align = VerticalAlignment::middle;
  double line_spacing = 1.2;
  double letter_spacing = 0;
  std::optional<double> wrap_width{};

  static void declare(auto& self, auto& key) {
    key("text", self.text, "One or more lines, in any script.");
    key("font", self.font, "An installed family, and any style after it, such as `DejaVu Serif Bold`.");
    key("align", self.align, "Which part of each line is at the origin's X.");
    key("vertical_align", self.vertical_align,
        "Whether the middle of the letters is at the origin's Y, or the line that the last of them stand "
        "on.");
    key("line_spacing", self.line_spacing, "From one line to the next, in units of `size`.", spacing_range);
    key("letter_spacing", self.letter_spacing, "Extra room between letters, in the same units.",
        spacing_range);
    key("wrap_width", self.wrap_width, "Lines are broken to fit this width, in the same units.", width_range);
  }
};

}  // namespace octaray
