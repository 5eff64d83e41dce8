#include "import/drawing/svg.h"

#include <fmt/format.h>
#include <librsvg/rsvg.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "import/drawing/canvas.h"
#include "import/drawing/tracing.h"
#include "import/input_file.h"
#include "math/bounds.h"

namespace octaray {
namespace {

constexpr std::uint64_t most_svg_bytes = 64 << 20;
/// The page is first drawn this wide, to find where its ink is. That is then drawn with about the square of
/// the second in pixels, and at most the third along a side.
constexpr double survey_pixels = 1024;
constexpr double usual_pixels = 3072;
constexpr double most_pixels = 16384;
/// Out of 255. A paler colour counts as white.
constexpr int faintest_ink = 12;

void throw_if(GError* error) {
  if (error == nullptr) return;
  const std::string message = error->message;
  g_error_free(error);
  throw Error(message.substr(0, message.find('\n')));
}

/// How strongly each pixel is painted.
struct Ink {
  /// `window` is a part of a page whose longer side is 1, with Y down.
  Ink(RsvgHandle* svg, const Bounds<double>& window, double scale, bool is_white_blank)
      : size{static_cast<int>(window.size().x * scale) + 2 * Canvas::margin,
             static_cast<int>(window.size().y * scale) + 2 * Canvas::margin},
        values(std::size_t{1} * size.x * size.y) {
    const Canvas canvas(CAIRO_FORMAT_ARGB32, size);
    cairo_rectangle(canvas.pen.get(), 2, 2, size.x - 4, size.y - 4);
    cairo_clip(canvas.pen.get());
    const RsvgRectangle page{Canvas::margin - window.low.x * scale, Canvas::margin - window.low.y * scale,
                             scale, scale};
    GError* error = nullptr;
    rsvg_handle_render_document(svg, canvas.pen.get(), &page, &error);
    throw_if(error);
    const unsigned char* const pixels = canvas.pixels();
    for (std::size_t i = 0; i < values.size(); ++i) {
      // Its colours are premultiplied.
      const unsigned char* const bgra = pixels + 4 * i;
      values[i] = static_cast<std::uint8_t>(
          bgra[3] - (is_white_blank ? std::min({bgra[0], bgra[1], bgra[2], bgra[3]}) : 0));
    }
  }

  [[nodiscard]] int at(int x, int y) const { return values[std::size_t{1} * y * size.x + x]; }

  /// In pixels from the window's corner.
  [[nodiscard]] Bounds<double> bounds() const {
    Bounds<double> all;
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        if (at(x, y) >= faintest_ink / 4)
          all.include(Vector{x + 0.5 - Canvas::margin, y + 0.5 - Canvas::margin, 0});
      }
    }
    return all;
  }

  /// An edge is where the ink is half as strong as it is just inside, whatever its colour.
  [[nodiscard]] std::vector<std::uint8_t> coverage() const {
    constexpr int reach = 1;
    std::vector<std::uint8_t> shares(values.size());
    for (int y = reach; y < size.y - reach; ++y) {
      for (int x = reach; x < size.x - reach; ++x) {
        if (at(x, y) == 0) continue;
        int weakest = at(x, y);
        int strongest = weakest;
        for (int i = 0; i < square(2 * reach + 1) && at(x, y) < 255; ++i) {
          const int other = at(x - reach + i % (2 * reach + 1), y - reach + i / (2 * reach + 1));
          weakest = std::min(weakest, other);
          strongest = std::max(strongest, other);
        }
        const int share = weakest >= faintest_ink ? 255 : 255 * at(x, y) / strongest;
        shares[std::size_t{1} * y * size.x + x] =
            static_cast<std::uint8_t>(strongest < faintest_ink ? 0 : share);
      }
    }
    return shares;
  }

  Vec2<int> size;
  std::vector<std::uint8_t> values;
};

std::vector<Drawing::Figure> trace_svg(RsvgHandle* svg) {
  for (const bool is_white_blank : {true, false}) {
    const Bounds<double> found =
        Ink(svg, {{0, 0, 0}, {1, 1, 0}}, survey_pixels, is_white_blank).bounds().grown(2);
    if (found.empty()) continue;
    const Bounds<double> window{found.low / survey_pixels, found.high / survey_pixels};
    const auto [width, height, depth] = window.size();
    const Ink ink(svg, window,
                  min(usual_pixels / std::sqrt(width * height), most_pixels / max(width, height)),
                  is_white_blank);
    const std::vector<std::uint8_t> coverage = ink.coverage();
    if (auto figures = trace_figures({coverage.data(), ink.size, ink.size.x}); !figures.empty())
      return figures;
  }
  throw Error("it paints nothing on its page");
}

}  // namespace

Drawing read_svg(const std::filesystem::path& file) {
  const std::string bytes = read_whole(file, most_svg_bytes);
  Drawing drawing;
  try {
    // The library would pass over it in silence.
    if (bytes.contains("<textPath")) throw Error("text along a path cannot be drawn; convert it to outlines");
    GError* error = nullptr;
    const auto svg = owned_object(
        rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(bytes.data()), bytes.size(), &error));
    throw_if(error);
    if (!svg) throw Error("it is empty");
    drawing.figures = trace_svg(svg.get());
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the drawing '{}': {}", file.string(), error.what()));
  }
  Bounds<double> bounds;
  for (const auto& [x, y] : drawing.figures | std::views::join | std::views::join)
    bounds.include(Vector{x, y, 0});
  const double scale = 1 / bounds.size().x;
  transform_figures(drawing.figures, scale, {-bounds.center().x * scale, -bounds.center().y * scale});
  for (std::size_t figure = 0; figure < drawing.figures.size(); ++figure) drawing.places.push_back({figure});
  return drawing;
}

}  // namespace octaray
