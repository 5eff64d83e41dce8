#include "geometry/sdf/freeform/freeform_shapes.h"

#include "geometry/sdf/freeform/heightmap.h"
#include "geometry/sdf/freeform/sampled_solids.h"
#include "geometry/sdf/freeform/tube.h"
#include "geometry/sdf/polygon.h"
#include "math/overloaded.h"
#include "octaray/error.h"

namespace octaray::sdf {
namespace {

using Pieces = FreeformShapes::Pieces;

Pieces extruded(const Drawing& drawing, double scale, const Vec2<double>& center, double depth,
                double rounding) {
  Pieces figures;
  for (const Drawing::Figure& figure : drawing.figures)
    figures.push_back(extruded(Outlines{figure, scale, {}, true}, depth, rounding));
  Pieces pieces;
  for (const auto& [figure, offset] : drawing.places)
    pieces.emplace_back(figures[figure]).frame =
        translation({center.x + offset.x * scale, center.y + offset.y * scale, 0});
  return pieces;
}

Pieces revolved(const Drawing& drawing, double scale, const Vec2<double>& center) {
  Pieces pieces;
  for (const auto& [figure, offset] : drawing.places)
    pieces.push_back(revolved(Outlines{
        drawing.figures[figure], scale, {center.x + offset.x * scale, center.y + offset.y * scale}, true}));
  return pieces;
}

/// Empty for a shape that is no freeform one.
std::function<Pieces()> maker_of(const shape::Form& form, const FieldKernels& kernels) {
  using Maker = std::function<Pieces()>;
  return std::visit(
      Overloaded{[&](const shape::Mesh& mesh) -> Maker {
                   return [&] { return Pieces{sample_mesh(mesh, kernels)}; };
                 },
                 [&](const shape::Grid& grid) -> Maker {
                   return [&] { return Pieces{sample_level_set(*grid.level_set, kernels)}; };
                 },
                 [&](const shape::Heightmap& map) -> Maker {
                   return [&] { return Pieces{tabulate(map, kernels)}; };
                 },
                 [](const shape::Tube& tube) -> Maker { return [&] { return tube_pieces(tube); }; },
                 [](const shape::Text& text) -> Maker {
                   return [&] { return extruded(*text.drawing, text.size, {}, text.depth, text.rounding); };
                 },
                 [](const shape::Extrude& own) -> Maker {
                   const auto* svg = std::get_if<shape::Svg>(&own.profile.form);
                   if (svg == nullptr) return {};
                   return [&own, svg] {
                     return extruded(*svg->drawing, svg->width, own.profile.center, own.depth, own.rounding);
                   };
                 },
                 [](const shape::Revolve& own) -> Maker {
                   const auto* svg = std::get_if<shape::Svg>(&own.profile.form);
                   if (svg == nullptr) return {};
                   return [&own, svg] { return revolved(*svg->drawing, svg->width, own.profile.center); };
                 },
                 [](const auto& /*other*/) { return Maker(); }},
      form);
}

}  // namespace

std::shared_ptr<const Pieces> FreeformShapes::pieces_of(const Shape& shape) {
  const std::function<Pieces()> make = maker_of(shape.form, context_.kernels.fields);
  if (!make) return nullptr;
  const std::uint64_t digest = context_.digests.of_form(shape);
  try {
    return made_[digest] =
               context_.cache.get<Pieces>(digest, [&] { return std::make_shared<Pieces>(make()); });
  } catch (const SceneError&) {
    throw;
  } catch (const Error& error) {
    throw SceneError(shape.location, error.what());
  }
}

}  // namespace octaray::sdf
