// Shapes that are made of several: booleans, morphs and rings of copies.

#include <fmt/format.h>
#include <algorithm>

#include "geometry/sdf/compiler.h"
#include "geometry/sdf/remeasure.h"

namespace octaray::sdf {
namespace {

/// In a smooth join of many, the effect of an operand has died out after this many widths.
constexpr std::size_t widths_of_effect = 6;

}  // namespace

Extent Compiler::fold(Boolean operation, double smooth, double chamfer, std::size_t count, Context context,
                      const AddOperand& add_operand) {
  if (count == 1) return add_operand(0, context);
  const double width = (smooth + chamfer) * context.scale();
  const bool intersects = (operation == Boolean::unite) == (context.gain < 0);
  const Bulge<double> bulge{width, chamfer > 0 ? 0.5 : 0, smooth > 0 ? 0.25 / width : 0};
  const Bulge<float> rounded{static_cast<float>(bulge.width), static_cast<float>(bulge.linear),
                             static_cast<float>(bulge.quadratic)};
  const std::uint32_t join = define(Join{rounded, intersects, bulge}, context, 0);
  field_.nodes[join].convex = intersects;
  field_.nodes[join].finest_detail = static_cast<float>(smooth * context.scale());
  if (width == 0) field_.nodes[join].seam = intersects != context.is_flipped ? Seam::outside : Seam::inside;
  // Each join lets operands one width farther matter, until their effect dies out: see the pruner.
  context.reach += width * static_cast<double>(std::min<std::size_t>(count - 1, widths_of_effect));
  context.measure.add(width, /*is_offset=*/false);
  context.wears_material = false;
  if (operation != Boolean::unite || width > 0) context.body = {};
  const std::size_t first_box = boxes_.size();
  Extent extent = add_operand(0, context);
  const std::size_t end_of_first = boxes_.size();
  context.trims = context.trims || operation != Boolean::unite;
  if (operation == Boolean::subtract) context.gain = -context.gain;
  if (operation == Boolean::subtract && width == 0) context.body = {first_box, end_of_first};
  for (std::size_t index = 1; index < count; ++index) {
    const Extent operand = add_operand(index, context);
    emit(join, context);
    if (operation == Boolean::unite) extent = united(extent, operand);
    if (operation == Boolean::intersect) extent = intersected(extent, operand);
    extent.lipschitz = max(extent.lipschitz, operand.lipschitz);
  }
  if (operation != Boolean::unite) {
    boxes_.resize(end_of_first);
    return extent;
  }
  // However many operands there are, the union is at most one width below the least of them.
  const double one_join = smooth > 0 ? width / 4 : width / 2;
  return lowered(extent, min(width, one_join * static_cast<double>(count - 1)), first_box);
}

Extent Compiler::lowered(const Extent& extent, double amount, std::size_t first_box) {
  for (std::size_t box = first_box; amount > 0 && box < boxes_.size(); ++box)
    boxes_[box].margin += amount * extent.slack;
  return extent.lowered_by(amount);
}

Extent Compiler::fold(Boolean operation, const shape::Operator& parent, double smooth, double chamfer,
                      Context context) {
  const Substances::Part* const part = context.part;
  const Shape* body = nullptr;
  if (operation != Boolean::unite && compilation_.has_glass)
    body = &parent.of[*contents_of(*context.shape, context).body];
  std::vector<const Shape*> operands;
  for (const Shape& operand : parent.of) {
    if (part == nullptr || body != nullptr || contents_of(operand, context).holds(*part))
      operands.push_back(&operand);
  }
  Measure joined = context.measure;
  joined.add(smooth + chamfer, /*is_offset=*/false);
  const auto needs_grid = [&](const Shape* operand) { return understatement(*operand, joined) > 1; };
  context.measure.grids *= max(static_cast<double>(std::ranges::count_if(operands, needs_grid)), 1.0);
  return fold(operation, smooth, chamfer, operands.size(), context, [&](std::size_t index, Context inner) {
    if (body != nullptr && operands[index] != body) {
      inner.part = nullptr;
      // A cut in glass is glass, unless the scene says what else.
      if (field_.surfaces[inner.surface].material.empty())
        inner.surface = refine(inner, *contents_of(*body, context).names.rbegin(), {});
    }
    return add(*operands[index], inner);
  });
}

Extent Compiler::fold(Boolean operation, const shape::Boolean& boolean, const Context& context) {
  return fold(operation, boolean, boolean.smooth, boolean.chamfer, context);
}

Extent Compiler::add_operands(const shape::Operator& parent, const Context& context) {
  return fold(Boolean::unite, parent, 0, 0, context);
}

Extent Compiler::add_form(const shape::Union& form, const Context& context) {
  return fold(Boolean::unite, form, context);
}

Extent Compiler::add_form(const shape::Intersection& form, const Context& context) {
  return fold(Boolean::intersect, form, context);
}

Extent Compiler::add_form(const shape::Difference& form, const Context& context) {
  return fold(Boolean::subtract, form, context);
}

Extent Compiler::add_form(const shape::Morph& morph, Context context) {
  context.wears_material = false;
  context.body = {};
  if (morph.amount == 0 || morph.amount == 1) return add(morph.of[morph.amount == 0 ? 0 : 1], context);
  context.needs_all_values = true;
  const Extent first = add(morph.of[0], context);
  const Extent second = add(morph.of[1], context);
  emit(define(Morph{static_cast<float>(morph.amount)}, context, 0), context).convex = true;
  return united(first, second);
}

Extent Compiler::add_form(const shape::Use& use, const Context& context) {
  if (std::ranges::find(in_use_, use.shape) != in_use_.end()) {
    context.fail(fmt::format("the shape '{}' uses itself", use.shape));
  }
  in_use_.push_back(use.shape);
  const Extent extent = add(compilation_.scene.shapes.at(use.shape), context);
  in_use_.pop_back();
  return extent;
}

Extent Compiler::add_form(const shape::PolarRepeat& repeat, const Context& context) {
  return fold(Boolean::unite, 0, 0, static_cast<std::size_t>(repeat.count), context,
              [&](std::size_t index, const Context& inner) {
                const double degrees = 360.0 * static_cast<double>(index) / repeat.count;
                return add_operands(repeat, inner.moved(rotation({0, degrees, 0}), 1, 1));
              });
}

}  // namespace octaray::sdf
