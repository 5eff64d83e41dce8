#include "import/drawing/typesetting.h"

#include <fmt/format.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

#include <map>
#include <ranges>
#include <span>

#include "import/drawing/canvas.h"
#include "import/drawing/tracing.h"
#include "import/input_file.h"
#include "math/bounds.h"
#include "text/plain_text.h"
#include "text/suggest.h"

namespace octaray {
namespace {

/// Pango counts in 1,024ths of a pixel, in 32 bits, so the longest text must be laid out small.
constexpr double layout_em = 64;
constexpr double units_per_em = layout_em * PANGO_SCALE;
constexpr double longest_line_ems = 30'000;
constexpr double traced_em = 1536;

using FontDescription = std::unique_ptr<PangoFontDescription, void (*)(PangoFontDescription*)>;

FontDescription parse_font(const std::string& words) {
  return {pango_font_description_from_string(words.c_str()), pango_font_description_free};
}

void use_only(const std::filesystem::path& file, PangoFontMap* fonts) {
  open_input(file);
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcConfigCreate(), FcConfigDestroy);
  if (FcConfigAppFontAddFile(config.get(), reinterpret_cast<const FcChar8*>(file.c_str())) == FcFalse)
    throw Error(fmt::format("'{}' is damaged, or not a font file", file.string()));
  pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(fonts), config.get());
}

/// Pango itself would take another family for one that is missing, and say nothing.
FontDescription installed_font(const std::string& wanted, PangoFontMap* fonts) {
  PangoFontFamily** families = nullptr;
  int count = 0;
  pango_font_map_list_families(fonts, &families, &count);
  std::vector<std::string_view> names;
  for (PangoFontFamily* family : std::span(families, count))
    names.emplace_back(pango_font_family_get_name(family));
  g_free(static_cast<void*>(families));
  std::ranges::sort(names, std::greater());

  const std::string words = lower_case(wanted) + " ";
  for (const std::string_view name : names) {
    if (!words.starts_with(lower_case(name) + " ")) continue;
    FontDescription font = parse_font(words.substr(name.size()));
    if (pango_font_description_get_family(font.get()) != nullptr) continue;
    pango_font_description_set_family(font.get(), std::string(name).c_str());
    return font;
  }
  constexpr std::size_t most_listed = 12;
  const auto near = std::ranges::find_if(names, [&](std::string_view name) { return is_near(wanted, name); });
  if (near != names.end()) names = {*near};
  if (names.size() <= most_listed) throw Error(unknown("font", wanted, names));
  throw Error(fmt::format("the font {} is not installed; 'fc-list : family' lists those that are",
                          in_quotes(wanted)));
}

/// In ems from its origin.
std::vector<Drawing::Figure> trace_glyph(PangoFont* font, PangoGlyph glyph) {
  cairo_scaled_font_t* const scaled =
      pango_cairo_font_get_scaled_font(reinterpret_cast<PangoCairoFont*>(font));
  const cairo_glyph_t at_origin{glyph, 0, 0};
  cairo_text_extents_t ink{};
  cairo_scaled_font_glyph_extents(scaled, &at_origin, 1, &ink);
  if (ink.width == 0) return {};

  // The extents were rounded at the smaller size.
  constexpr double zoom = traced_em / layout_em;
  const Vec2 corner{std::floor((ink.x_bearing - 1) * zoom), std::floor((ink.y_bearing - 1) * zoom)};
  const Vec2 size{static_cast<int>((ink.width + 2) * zoom), static_cast<int>((ink.height + 2) * zoom)};
  const Canvas canvas(CAIRO_FORMAT_A8, size);
  cairo_t* const pen = canvas.pen.get();
  cairo_rectangle(pen, 1, 1, size.x - 2, size.y - 2);
  cairo_clip(pen);
  cairo_translate(pen, -corner.x, -corner.y);
  cairo_scale(pen, zoom, zoom);
  cairo_set_scaled_font(pen, scaled);
  cairo_glyph_path(pen, &at_origin, 1);
  cairo_fill(pen);
  std::vector<Drawing::Figure> figures = trace_figures({canvas.pixels(), size, canvas.row_bytes()});
  transform_figures(figures, 1 / traced_em, {corner.x / traced_em, -corner.y / traced_em});
  return figures;
}

class Typesetter {
 public:
  Typesetter(const Lettering& lettering, PangoLayout* layout) : lettering_(lettering), layout_(layout) {}

  Drawing run() {
    const int lines = pango_layout_get_line_count(layout_);
    GSList* link = pango_layout_get_lines_readonly(layout_);
    for (int above = lines - 1; link != nullptr; link = link->next, --above)
      add_line(static_cast<PangoLayoutLine*>(link->data), above * lettering_.line_spacing);
    if (drawing_.places.empty()) throw Error("the text has no letters that can be drawn");
    if (lettering_.vertical_align == VerticalAlignment::middle) {
      for (Drawing::Place& place : drawing_.places) place.offset.y -= (lowest_ + highest_) / 2;
    }
    return std::move(drawing_);
  }

 private:
  void add_line(PangoLayoutLine* line, double y) {
    PangoRectangle extent{};
    pango_layout_line_get_extents(line, nullptr, &extent);
    double x = -0.5 * static_cast<int>(lettering_.align) * extent.width;
    for (GSList* link = line->runs; link != nullptr; link = link->next) {
      const auto& run = *static_cast<PangoGlyphItem*>(link->data);
      for (const PangoGlyphInfo& info : std::span(run.glyphs->glyphs, run.glyphs->num_glyphs)) {
        add_glyph(run.item->analysis.font, info.glyph,
                  {(x + info.geometry.x_offset) / units_per_em, y - info.geometry.y_offset / units_per_em});
        x += info.geometry.width;
      }
    }
  }

  void add_glyph(PangoFont* font, PangoGlyph glyph, const Vec2<double>& origin) {
    if (glyph == PANGO_GLYPH_EMPTY) return;
    if (font == nullptr) throw Error("no font is installed; name one with 'file'");
    if ((glyph & PANGO_GLYPH_UNKNOWN_FLAG) != 0) {
      const gunichar code = glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
      if (g_unichar_isspace(code) == FALSE)
        throw Error(fmt::format(
            "the font lacks the letter U+{:04X}; install one that has it, or name it in 'font' or 'file'",
            code));
      return;
    }
    const auto [known, is_new] = figures_.try_emplace({font, glyph});
    auto& [first, end] = known->second;
    if (is_new) {
      first = drawing_.figures.size();
      drawing_.figures.append_range(trace_glyph(font, glyph));
      end = drawing_.figures.size();
    }
    for (std::size_t figure = first; figure < end; ++figure) {
      drawing_.places.push_back({figure, origin});
      for (const Vec2<double>& point : drawing_.figures[figure].front()) {
        lowest_ = min(lowest_, origin.y + point.y);
        highest_ = max(highest_, origin.y + point.y);
      }
    }
  }

  const Lettering& lettering_;
  PangoLayout* layout_;
  Drawing drawing_;
  std::map<std::pair<PangoFont*, PangoGlyph>, std::pair<std::size_t, std::size_t>> figures_;
  double lowest_ = infinity;
  double highest_ = -infinity;
};

int in_units(double ems, Range range) {
  return static_cast<int>(clamp(ems, range.lowest, range.highest) * units_per_em);
}

}  // namespace

Drawing typeset(const Lettering& lettering, const std::filesystem::path& font_file) {
  std::string text = lettering.text;
  // A block of YAML ends in a line break.
  if (text.ends_with('\n')) text.pop_back();
  if (text.size() > limits::text_bytes ||
      static_cast<double>(text.size()) * (1 + abs(lettering.letter_spacing)) > longest_line_ems)
    throw Error(fmt::format("the text is too long; the limit is {} bytes, or fewer if letters are far apart",
                            limits::text_bytes));
  if (g_utf8_validate(text.data(), static_cast<gssize>(text.size()), nullptr) == FALSE)
    throw Error("the text is not UTF-8");

  const auto fonts = owned_object(pango_cairo_font_map_new_for_font_type(CAIRO_FONT_TYPE_FT));
  if (!font_file.empty()) use_only(font_file, fonts.get());
  const FontDescription font =
      font_file.empty() ? installed_font(lettering.font, fonts.get()) : parse_font("");
  pango_font_description_set_absolute_size(font.get(), units_per_em);

  // Nothing may depend on the user's language, or be fitted to pixels.
  const auto context = owned_object(pango_font_map_create_context(fonts.get()));
  pango_context_set_language(context.get(), pango_language_from_string("en"));
  pango_context_set_round_glyph_positions(context.get(), FALSE);
  const std::unique_ptr<cairo_font_options_t, void (*)(cairo_font_options_t*)> options(
      cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(context.get(), options.get());

  const auto layout = owned_object(pango_layout_new(context.get()));
  const std::unique_ptr<PangoAttrList, void (*)(PangoAttrList*)> attributes(pango_attr_list_new(),
                                                                            pango_attr_list_unref);
  if (lettering.letter_spacing != 0)
    pango_attr_list_insert(attributes.get(), pango_attr_letter_spacing_new(in_units(
                                                 lettering.letter_spacing, Lettering::spacing_range)));
  pango_layout_set_attributes(layout.get(), attributes.get());
  pango_layout_set_font_description(layout.get(), font.get());
  if (lettering.wrap_width)
    pango_layout_set_width(layout.get(), in_units(*lettering.wrap_width, Lettering::width_range));
  pango_layout_set_text(layout.get(), text.c_str(), -1);
  return Typesetter(lettering, layout.get()).run();
}

}  // namespace octaray
