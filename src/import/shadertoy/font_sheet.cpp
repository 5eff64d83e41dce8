#include "import/shadertoy/font_sheet.h"

#include <cmath>

#include "import/drawing/canvas.h"

namespace octaray {
namespace {

/// In pixels.
constexpr double sheet_em = 44;
constexpr double sheet_baseline = 47;
constexpr double outline_tolerance = 0.25;

}  // namespace

FontSheet::FontSheet() {
  const Canvas canvas(CAIRO_FORMAT_A8, {cell, cell});
  cairo_t* const pen = canvas.pen.get();
  cairo_select_font_face(pen, "monospace", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen, sheet_em);
  cairo_set_tolerance(pen, outline_tolerance);
  for (gunichar code = 0; code < outlines_.size(); ++code) {
    if (g_unichar_isgraph(code) == FALSE) continue;
    std::array<char, 8> letter{};
    g_unichar_to_utf8(code, letter.data());
    cairo_text_extents_t extents{};
    cairo_text_extents(pen, letter.data(), &extents);
    cairo_new_path(pen);
    cairo_move_to(pen, (cell - extents.x_advance) / 2, sheet_baseline);
    cairo_text_path(pen, letter.data());
    const std::unique_ptr<cairo_path_t, void (*)(cairo_path_t*)> path(cairo_copy_path_flat(pen),
                                                                      cairo_path_destroy);
    Vec2<float> first{};
    Vec2<float> last{};
    for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
      const cairo_path_data_type_t step = path->data[i].header.type;
      const Vec2<float> next = step == CAIRO_PATH_CLOSE_PATH
                                   ? first
                                   : Vec2{static_cast<float>(path->data[i + 1].point.x),
                                          static_cast<float>(path->data[i + 1].point.y)};
      if (step == CAIRO_PATH_MOVE_TO) first = last = next;
      if (next != last) outlines_[code].push_back({std::exchange(last, next), next});
    }
  }
}

Rgba<float> FontSheet::texel(int x, int y) const {
  const Vec2 p{static_cast<float>(x % cell) + 0.5F, static_cast<float>(y % cell) + 0.5F};
  Vec2<float> nearest{};
  float least = square(cell);
  int winding = 0;
  const int letter = y / cell * 16 + x / cell;
  for (const auto& [from, to] : outlines_[static_cast<std::size_t>(letter)]) {
    const Vec2 along{to.x - from.x, to.y - from.y};
    const Vec2 offset{p.x - from.x, p.y - from.y};
    const float share =
        clamp((offset.x * along.x + offset.y * along.y) / (square(along.x) + square(along.y)), 0.0F, 1.0F);
    const Vec2 away{offset.x - along.x * share, offset.y - along.y * share};
    if (square(away.x) + square(away.y) < least)
      std::tie(least, nearest) = std::pair(square(away.x) + square(away.y), away);
    const bool is_down = to.y > p.y;
    if (is_down != (from.y > p.y) && is_down == (along.x * offset.y > along.y * offset.x))
      winding += is_down ? 1 : -1;
  }
  const float distance = (winding != 0 ? -1 : 1) * std::sqrt(max(least, tiny));
  return {clamp(0.5F - distance, 0.0F, 1.0F), 0.5F + 0.5F * nearest.x / distance,
          0.5F + 0.5F * nearest.y / distance, min(0.5F + distance / cell, 1.0F)};
}

}  // namespace octaray
