#include "geometry/sdf/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/limits.h"
#include "geometry/sdf/compile_context.h"
#include "geometry/sdf/flush_cuts.h"
#include "geometry/sdf/lower_fractals.h"
#include "geometry/sdf/remeasure.h"
#include "geometry/sdf/zoom.h"
#include "scene/material_traits.h"

namespace octaray::sdf {
namespace {

/// A tolerance may take this much of the room between the copies of a repeat.
constexpr double share_of_gap = 0.8;
/// In a smooth join of many, the effect of an operand has died out after this many widths.
constexpr std::size_t widths_of_effect = 6;
/// Rays step as if noise were at most this many times as steep as usual. Its true bound is up to 15 times
/// that, and they could only miss a tip that was steeper on both sides.
constexpr double steepest_likely_noise = 3;
/// Within these, floats hold a shape's own numbers and their squares.
constexpr Range total_scales{1e-15, 1e15};

void refuse_past_limit(std::size_t instructions, const Location& location) {
  if (instructions > limits::field_instructions)
    throw SceneError(
        location, fmt::format("the shapes expand to more than {} instructions", limits::field_instructions));
}

/// For a shape that light gets into. A fractal's skin is about a pixel thick where it fills an HD picture.
void give_inside(Primitive& primitive, double least_skin) {
  constexpr double skin_share = 1e-3;
  std::visit(
      [&]<class K>(K& kernel) {
        if constexpr (Fractal<K>)
          kernel.skin =
              static_cast<float>(least_skin > 0 ? least_skin : skin_share * largest(primitive.bounds.size()));
      },
      primitive.kernel);
}

Recenter<Kernel> about_nearest_period(const Primitive& primitive) {
  return [kernel = primitive.kernel, period = primitive.period](const Vector& anchor) {
    const Vector periods = anchor * each(period, [](double x) { return x > 0 ? 1 / x : 0; });
    return Recentered<Kernel>{kernel, each(periods, [](double x) { return std::round(x); }) * period};
  };
}

/// Appends each shape's instructions in postfix order, and returns its extent in the frame. Placement and
/// negation are pushed down through the booleans, so they cost nothing when the field runs.
class Compiler {
 public:
  explicit Compiler(Compilation& compilation) : compilation_(compilation) {}

  CompiledField compile(const PlacedObject& placed, const Substances::Part* part) {
    Context context = Context().moved(placed.to_scene, placed.least_scale, placed.greatest_scale);
    context.part = part;
    context.surface = field_.surfaces.number_of({placed.material, {}});
    finish(add(std::get<object::Sdf>(placed.object->form).shape, context));
    field_.texture_frame = placed.to_scene;
    field_.texture_frame.offset = field_.spread.middle;
    return std::move(field_);
  }

 private:
  void finish(const Extent& extent) {
    field_.bounds = extent.bounds;
    field_.slack = extent.slack;
    field_.volume = extent.volume;
    field_.spread = Spread::of(pieces_.size(), [this](std::size_t piece) { return pieces_[piece]; });
    field_.spread.bounds = extent.bounds;
    field_.whole.summarize(field_.nodes);
    if (!extent.bounds.finite()) return;
    // Other shapes have cut any endless GLSL to size.
    field_.subject = {{}, field_.subject.view};
    field_.light_reach = unlimited;
  }

  /// The context's surface, with the material and the name replaced by those that are not empty.
  std::uint32_t refine(const Context& context, const std::string& material, const std::string& name,
                       bool is_tinted = false) {
    const FieldSurface& parent = field_.surfaces[context.surface];
    const bool is_worn = context.wears_material || !material.empty();
    if (!is_worn && name.empty() && is_tinted == parent.is_tinted) return context.surface;
    FieldSurface surface{material.empty() ? parent.material : material, name.empty() ? parent.name : name,
                         is_tinted, is_worn ? PatternSpace::scene : parent.pattern_space};
    if (is_worn && has_pattern(compilation_.scene, surface.material))
      surface.pattern_space = field_.surfaces.add_space({context.frame, context.to_frame});
    return field_.surfaces.number_of(surface);
  }

  const Substances::Contents& contents_of(const Shape& shape, const Context& above) {
    return compilation_.substances.of(shape, field_.surfaces[above.surface].material);
  }

  Extent add(const Shape& shape, Context above) {
    if (above.part != nullptr && contents_of(shape, above).names.size() == 1) above.part = nullptr;
    if (const std::optional<Shape> even = without_uneven_scale(shape)) return add(*even, above);
    const bool understates = understatement(shape, above.measure) > 1;
    if (understates && above.part == nullptr && std::holds_alternative<shape::Repeat>(shape.form))
      return add(compilation_.scaled_repeats.try_emplace(&shape, scaled_within(shape)).first->second, above);
    Context context = above.placed(shape.placement);
    context.shape = &shape;
    context.wears_material = above.wears_material || !shape.material.empty() || (shape.moves && !above.trims);
    context.surface = refine(context, shape.material, shape.name);
    if (++context.depth > limits::shape_nesting) {
      context.fail(fmt::format("shapes are nested more than {} deep", limits::shape_nesting));
    }
    if (!(context.scale() > total_scales.lowest &&
          context.scale() * context.anisotropy < total_scales.highest)) {
      context.fail("the scales above this shape multiply to less than 1e-15 or more than 1e15");
    }
    field_.depth = std::max(field_.depth, static_cast<std::size_t>(2 * context.depth + 2));
    return understates ? add_remeasured(above, context) : add_form_of(context);
  }

  Extent add_form_of(const Context& context) {
    if (const auto pieces = compilation_.freeform.pieces_of(*context.shape)) {
      field_.cached.push_back(pieces);
      return fold(Boolean::unite, 0, 0, pieces->size(), context,
                  [&](std::size_t index, const Context& inner) {
                    return add_primitive((*pieces)[index], false, inner);
                  });
    }
    const auto add_any = [&](const auto& form) -> Extent {
      if constexpr (requires { this->add_form(form, context); }) return this->add_form(form, context);
      std::unreachable();
    };
    return std::visit(add_any, context.shape->form);
  }

  Extent add_remeasured(const Context& above, Context context) {
    const Shape& shape = *context.shape;
    context.measure = {};
    Compiler alone(compilation_);
    alone.field_.depth = field_.depth;
    Context unplaced{.part = context.part, .depth = context.depth, .shape = &shape};
    unplaced.surface = alone.field_.surfaces.number_of({field_.surfaces[context.surface].material, {}});
    alone.in_use_ = in_use_;
    alone.finish(alone.add_form_of(unplaced));
    const Bounds<double> bounds = alone.field_.bounds;
    const Vector scale = abs(shape.placement.scale);
    const Measure measure = above.measure.over(above.scale());
    const double cell =
        bounds.finite() ? grid_cell(bounds.size() * scale, understatement(shape, measure), measure) : 0;
    Extent extent = add_form_of(context);
    if (cell == 0) return extent;

    auto& grid = compilation_.grids[{&shape, cell, measure.farthest}];
    if (!grid || context.part != nullptr)
      grid = measure_distances(std::move(alone.field_), scale, measure, cell,
                               compilation_.context.kernels.fields.sample);
    Context in_grid = above.moved(
        to_transform(shape.placement) * translation(bounds.center()) * scaling(splat(1.0) / scale), 1, 1);
    in_grid.shape = &shape;
    // Near the surface the old values stand, and beyond the grid the new ones may fall short by a root of 2.
    extent = {extent.bounds.grown(2 * cell * above.scale() * above.anisotropy),
              min(extent.slack, std::numbers::sqrt2 * above.anisotropy),
              max(extent.lipschitz, double{DistanceGrid::lipschitz}), extent.volume};
    Node& node =
        emit(define(Remeasure{grid, static_cast<float>(above.scale())}, in_grid, extent.lipschitz), in_grid);
    node.gain = 1;
    node.local_slope = DistanceGrid::lipschitz;
    return extent;
  }

  std::uint32_t define(Kernel kernel, const Context& context, double lipschitz) {
    Node node{.gain = static_cast<float>(context.gain),
              .slope = context.is_warped() ? 0 : static_cast<float>(lipschitz),
              .surface = context.surface,
              .kernel = std::move(kernel)};
    std::visit(
        [&]<class K>(const K& /*kernel*/) {
          node.cost = K::cost;
          node.role = role_of<K>;
          node.varies_surface = Fractal<K>;
        },
        node.kernel);
    field_.exact.push_back(
        {node.role == Role::combiner ? Transform{} : inverse(context.to_frame), context.gain});
    field_.nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(field_.nodes.size() - 1);
  }

  /// For a kernel that depends on the anchor. `as_kernel` makes it of what `about` gives.
  template <class K>
  std::uint32_t define(const Recenter<K>& about, auto as_kernel, const Context& context, double lipschitz) {
    const std::uint32_t number = define(as_kernel(about({}).kernel), context, lipschitz);
    field_.recenters[number] = [about, as_kernel](const Vector& anchor) {
      const auto [kernel, origin, inner_origin, inner_reach] = about(anchor);
      return Recentered<Kernel>{as_kernel(kernel), origin, inner_origin, inner_reach};
    };
    return number;
  }

  Node& emit(std::uint32_t node, const Context& context) {
    refuse_past_limit(compilation_.instructions + ++instructions_, context.shape->location);
    field_.whole.code.push_back(node);
    return field_.nodes[node];
  }

  void note_in_core(Node& node, const Extent& extent, const Context& context) {
    if (context.is_warped() || !extent.bounds.finite()) return;
    field_.core.include(extent.below(context.reach));
    field_.core_slack = max(field_.core_slack, extent.slack);
    node.beyond_core = static_cast<float>(context.reach);
  }

  template <class Form>
    requires requires(Form form) { lower(form); }
  Extent add_form(const Form& form, const Context& above) {
    return add_primitive(lower(form), std::is_same_v<Form, shape::Sphere>, above);
  }

  Extent add_form(const shape::Hybrid& form, const Context& above) {
    const Primitive hybrid = lower(form, compilation_.context.kernels.fields.sample);
    if (hybrid.bounds.empty()) above.fail("this hybrid is empty: its formulas send every point away");
    return add_primitive(hybrid, false, above);
  }

  void remark_on(const GlslShape& shape, const shape::Glsl& form, const Context& context) {
    const auto placed = [&](const std::string& text) {
      return SceneError(context.shape->location, text).what() + std::string();
    };
    if (!shape.least_value || context.is_morphed || *shape.least_value * context.scale() < context.reach) {
      field_.remarks.findings.insert(placed(shape.findings));
      return;
    }
    const std::string cause = fmt::format("no surface was found: '{}' is never below {:.3g}{}", form.function,
                                          *shape.least_value, form.bounds.empty() ? "" : " in its bounds");
    if (context.depth == 1 && compilation_.scene.objects.size() == 1 && !shape.is_animated)
      context.fail(cause);
    field_.remarks.warnings.insert(placed(cause));
  }

  void take_outlook(const GlslShape& shape, const shape::Glsl& form, const Context& context) {
    field_.light_reach = min(field_.light_reach, shape.light_reach < unlimited
                                                     ? shape.light_reach * static_cast<float>(context.scale())
                                                     : unlimited);
    field_.plateau = min(field_.plateau,
                         shape.plateau < vast ? shape.plateau * static_cast<float>(context.scale()) : vast);
    if (context.is_warped()) return;
    Subject subject = shape.subject;
    if (!subject.empty()) subject = {transformed(context.to_frame, subject)};
    if (auto& view = subject.view) {
      const Vector ahead = context.to_frame.vector(view->direction * view->distance);
      *view = {context.to_frame.point(view->position),
               normalize(ahead),
               context.to_frame.vector(view->up),
               length(ahead),
               view->fov,
               view->is_preferred};
    }
    if (subject.view && context.depth > 1 && !form.camera.value_or(false)) subject.view->is_preferred = false;
    field_.subject.join(subject);
  }

  Extent add_form(const shape::Glsl& form, Context context) {
    const GlslShape& shape = compilation_.glsl
                                 .try_emplace(&form, compilation_.scene, form, context.shape->location,
                                              compilation_.context.kernels.lanes)
                                 .first->second;
    remark_on(shape, form, context);
    take_outlook(shape, form, context);
    const auto surface_for = [&](const std::string& material) {
      return refine(context, material, {}, !form.color.empty());
    };
    auto materials = std::make_shared<std::vector<GlslField::Material>>();
    const std::uint32_t own = surface_for({});
    for (const auto& [number, name] : form.materials) {
      const std::uint32_t surface = surface_for(name);
      materials->push_back({static_cast<float>(number), surface - own});
      field_.surfaces[surface].bounds.include(context.lift({shape.bounds}).bounds);
      field_.surfaces[surface].has_body |= !context.trims;
    }
    context.surface = own;
    const float reach = context.is_morphed ? vast : static_cast<float>(context.reach / context.scale());
    const Extent extent =
        add_primitive({.kernel = GlslField{shape.functions, Fence(shape.bounds), reach, materials},
                       .bounds = shape.bounds,
                       .lipschitz = shape.lipschitz},
                      false, context);
    field_.nodes.back().varies_surface = !form.color.empty() || !materials->empty();
    return extent;
  }

  Extent add_primitive(Primitive primitive, bool is_ball, const Context& above) {
    if ((compilation_.has_glass || compilation_.least_skin > 0) && !above.is_subtracted())
      give_inside(primitive, compilation_.least_skin / above.scale());
    const auto [first_part, end_part] = above.body;
    cut_through(primitive, above.to_frame, above.scale(), above.reach,
                std::span(boxes_).subspan(first_part, end_part - first_part));
    const double scale = length(primitive.frame.x);
    const Context context = above.moved(primitive.frame, scale, scale);
    const Vector size = primitive.bounds.size();
    Extent extent = context.lift(
        {primitive.bounds, 1, primitive.lipschitz, primitive.volume.value_or(size.x * size.y * size.z / 2)});
    // A turned ball needs no larger a box.
    if (is_ball && context.anisotropy == 1) {
      extent.bounds =
          Bounds<double>::around(context.to_frame.offset, primitive.bounds.high * context.scale());
    }
    Node& node = emit(primitive.period == Vector{} ? define(primitive.kernel, context, primitive.lipschitz)
                                                   : define(about_nearest_period(primitive), std::identity(),
                                                            context, primitive.lipschitz),
                      context);
    field_.exact.back().slab = primitive.exact_slab;
    if (!field_.zoomable && is_zoomable(node.kernel)) field_.zoomable = context.shape->location;
    node.local_slope = static_cast<float>(primitive.lipschitz);
    node.cost = static_cast<std::uint16_t>(node.cost + primitive.extra_cost);
    node.convex = primitive.convex && context.gain > 0;
    note_in_core(node, extent, context);
    boxes_.push_back({context.to_frame, primitive.bounds});
    node.size = static_cast<float>(min(std::cbrt(extent.volume), double{unlimited}));
    const bool is_estimate = node.varies_surface || std::holds_alternative<GlslField>(node.kernel);
    node.finest_detail =
        is_estimate ? 0
                    : static_cast<float>(min(primitive.finest_detail * context.scale(), double{node.size}));
    if (!context.trims)
      field_.surfaces.include(context.surface, context.frame, context.to_frame, primitive.bounds);
    if (context.is_warped()) return extent;
    field_.surfaces[context.surface].bounds.include(extent.below(context.measure.farthest));
    pieces_.push_back(extent.bounds);
    return extent;
  }

  enum class Boolean { unite, intersect, subtract };

  /// Folds `count` operands from left to right; `add_operand(index, context)` appends one.
  Extent fold(Boolean operation, double smooth, double chamfer, std::size_t count, Context context,
              auto add_operand) {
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

  Extent lowered(const Extent& extent, double amount, std::size_t first_box) {
    for (std::size_t box = first_box; amount > 0 && box < boxes_.size(); ++box)
      boxes_[box].margin += amount * extent.slack;
    return extent.lowered_by(amount);
  }

  Extent fold(Boolean operation, const shape::Operator& parent, double smooth, double chamfer,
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

  Extent fold(Boolean operation, const shape::Boolean& boolean, const Context& context) {
    return fold(operation, boolean, boolean.smooth, boolean.chamfer, context);
  }

  Extent add_operands(const shape::Operator& parent, const Context& context) {
    return fold(Boolean::unite, parent, 0, 0, context);
  }

  Extent add_form(const shape::Union& form, const Context& context) {
    return fold(Boolean::unite, form, context);
  }
  Extent add_form(const shape::Intersection& form, const Context& context) {
    return fold(Boolean::intersect, form, context);
  }
  Extent add_form(const shape::Difference& form, const Context& context) {
    return fold(Boolean::subtract, form, context);
  }

  Extent add_form(const shape::Morph& morph, Context context) {
    context.wears_material = false;
    context.body = {};
    if (morph.amount == 0 || morph.amount == 1) return add(morph.of[morph.amount == 0 ? 0 : 1], context);
    context.is_morphed = true;
    const Extent first = add(morph.of[0], context);
    const Extent second = add(morph.of[1], context);
    emit(define(Morph{static_cast<float>(morph.amount)}, context, 0), context).convex = true;
    return united(first, second);
  }

  Extent add_form(const shape::Use& use, const Context& context) {
    if (std::ranges::find(in_use_, use.shape) != in_use_.end()) {
      context.fail(fmt::format("the shape '{}' uses itself", use.shape));
    }
    in_use_.push_back(use.shape);
    const Extent extent = add(compilation_.scene.shapes.at(use.shape), context);
    in_use_.pop_back();
    return extent;
  }

  Extent add_form(const shape::PolarRepeat& repeat, const Context& context) {
    return fold(Boolean::unite, 0, 0, static_cast<std::size_t>(repeat.count), context,
                [&](std::size_t index, const Context& inner) {
                  const double degrees = 360.0 * static_cast<double>(index) / repeat.count;
                  return add_operands(repeat, inner.moved(rotation({0, degrees, 0}), 1, 1));
                });
  }

  template <class Modifier>
  Extent modify(const shape::Operator& parent, const Recenter<Modifier>& about, double offset_slope,
                const Context& context) {
    const Modifier modifier = about({}).kernel;
    Context inner = context.unsigned_operands();
    inner.reach += modifier.amplitude;
    inner.is_hollowed = inner.is_hollowed || modifier.hollow;
    inner.measure.add(modifier.amplitude, /*is_offset=*/true);
    const std::size_t first_box = boxes_.size();
    Extent extent = lowered(add_operands(parent, inner), modifier.amplitude, first_box);
    extent.lipschitz += offset_slope;
    Node& node = emit(define(about, std::identity(), context, extent.lipschitz), context);
    node.gain = std::copysign(1.0F, node.gain);
    node.local_slope = static_cast<float>(offset_slope);
    node.convex = !modifier.hollow && offset_slope == 0 && context.gain > 0;
    return extent;
  }

  Extent inflate(const shape::Operator& parent, double by, bool hollow, const Context& context) {
    const Inflate kernel{static_cast<float>(by * context.scale()), hollow, by * context.scale()};
    return modify<Inflate>(
        parent, [kernel](const Vector& anchor) { return Recentered<Inflate>{kernel, anchor}; }, 0, context);
  }
  Extent add_form(const shape::Round& round, const Context& context) {
    return inflate(round, round.radius, false, context);
  }
  Extent add_form(const shape::Shell& shell, const Context& context) {
    return inflate(shell, shell.thickness / 2, true, context);
  }
  Extent add_form(const shape::Displace& displace, const Context& context) {
    const auto about =
        [amplitude = static_cast<float>(displace.amplitude * context.scale()), frequency = displace.frequency,
         octaves = displace.octaves, seed = displace.seed,
         reach = context.is_morphed ? vast : static_cast<float>(context.reach)](const Vector& anchor) {
          return Recentered<Displace>{
              {amplitude, std::make_shared<Noise>(frequency, octaves, seed, anchor), reach}, anchor};
        };
    const std::shared_ptr<const Noise> noise = about({}).kernel.noise;
    const double slope =
        context.is_hollowed ? noise->lipschitz() : steepest_likely_noise * noise->usual_slope();
    const Extent extent = modify<Displace>(displace, about, displace.amplitude * slope, context);
    field_.nodes.back().cost = static_cast<std::uint16_t>(Displace::cost * displace.octaves);
    field_.nodes.back().local_slope = static_cast<float>(displace.amplitude * noise->lipschitz());
    field_.nodes.back().finest_detail = static_cast<float>(
        min(std::ldexp(context.scale() / displace.frequency, -displace.octaves), double{unlimited}));
    return extent;
  }

  /// The shapes under a warp, compiled in a frame of their own and held back until the warp is known.
  struct Inside {
    std::vector<std::uint32_t> code;
    Extent extent;
    double reach;
  };

  Inside compile_inside(const shape::Operator& parent, const Context& context,
                        const Vec3<bool>& mirrors = {}) {
    Context inner = context.unsigned_operands();
    inner.to_frame = {};
    inner.gain = inner.anisotropy = inner.copies = 1;
    inner.reach = context.reach / context.scale();
    inner.measure = context.measure.over(context.scale());
    inner.wears_material = false;
    inner.frame = field_.surfaces.add_space({context.frame, context.to_frame, mirrors});
    const std::size_t first_box = boxes_.size();
    std::vector<std::uint32_t> outside = std::exchange(field_.whole.code, {});
    const std::size_t first_node = field_.nodes.size();
    const Extent extent = add_operands(parent, inner);
    for (Node& node : std::span(field_.nodes).subspan(first_node)) {
      if (node.coarsest_tolerance < vast) node.coarsest_tolerance *= static_cast<float>(context.scale());
    }
    if (!context.is_warped()) pieces_.push_back(context.lift(extent).bounds);
    boxes_.resize(first_box);
    instructions_ -= field_.whole.code.size();
    return {std::exchange(field_.whole.code, std::move(outside)), extent, inner.reach};
  }

  template <class Warp>
  Extent warp(const Inside& inside, const Warped<Warp>& warped, const Context& context) {
    const Extent extent = context.lift(warped.extent);
    boxes_.push_back({context.to_frame, warped.extent.bounds});
    Node& enter =
        emit(define(warped.about, [](const Warp& own) { return Enter<Warp>{own}; }, context, 0), context);
    enter.local_slope = static_cast<float>(warped.stretch);
    if (std::is_same_v<Warp, Mirror>) enter.seam = context.is_subtracted() ? Seam::outside : Seam::inside;
    for (const std::uint32_t number : inside.code) {
      const Node& node = emit(number, context);
      if (!context.is_warped() && node.role == Role::primitive)
        field_.surfaces[node.surface].bounds.include(extent.below(context.measure.farthest));
    }
    Node& leave =
        emit(define(
                 warped.about, [](const Warp& own) { return Leave<Warp>{own}; }, context, extent.lipschitz),
             context);
    if (warped.least_room < vast)
      leave.coarsest_tolerance =
          static_cast<float>(share_of_gap * (warped.least_room - inside.reach) * context.scale());
    note_in_core(leave, extent, context);
    return extent;
  }

  Extent add_form(const shape::Mirror& mirror, const Context& context) {
    const Inside inside = compile_inside(
        mirror, context, each(Vec3{'x', 'y', 'z'}, [&](char axis) { return mirror.axes.contains(axis); }));
    return warp(inside, mirrored(inside.extent, mirror.axes), context);
  }
  Extent add_form(const shape::Elongate& elongate, const Context& context) {
    const Inside inside = compile_inside(elongate, context);
    return warp(inside, elongated(inside.extent, elongate.by), context);
  }

  Extent swirl(const shape::Operator& parent, bool bends, double rate, const Context& context) {
    const Inside inside = compile_inside(parent, context);
    const auto warped = swirled(inside.extent, bends, rate, inside.reach);
    if (!warped)
      context.fail(
          "this shape is endless across the axis that it turns about: intersect it with a box first");
    return warp(inside, *warped, context);
  }
  Extent add_form(const shape::Twist& twist, const Context& context) {
    return swirl(twist, false, twist.rate, context);
  }
  Extent add_form(const shape::Bend& bend, const Context& context) {
    return swirl(bend, true, bend.rate, context);
  }

  Extent unite_grid(const Vec3<int>& size, const Context& context, auto add_at) {
    return fold(Boolean::unite, 0, 0, static_cast<std::size_t>(size.x) * size.y * size.z, context,
                [&](std::size_t index, const Context& inner) {
                  const int n = static_cast<int>(index);
                  return add_at(Vec3{n % size.x, n / size.x % size.y, n / (size.x * size.y)}, inner);
                });
  }

  Extent add_form(const shape::Repeat& repeat, const Context& context) {
    constexpr double most_lattices = 4096;
    constexpr double most_placed_copies = 256;
    const Vec3<int> count = repeat.count.value_or(PerAxis<int>{});
    const Vec3<int> copies = each(Vec3{0, 1, 2}, [&](int axis) {
      return component(repeat.spacing, axis) > 0 ? component(count, axis) : 1;
    });
    const double total = 1.0 * copies.x * copies.y * copies.z;
    // A few copies are faster as shapes of their own, which can be pruned one by one.
    if (total > 0 && total * context.copies <= most_placed_copies && !context.is_warped()) {
      return unite_grid(copies, context, [&](const Vec3<int>& place, Context inner) {
        inner.copies *= total;
        const Vector offset = (cast<double>(place) - cast<double>(copies - splat(1)) * 0.5) * repeat.spacing;
        return add_operands(repeat, inner.moved(translation(offset), 1, 1));
      });
    }

    const Inside inside = compile_inside(repeat, context);
    const Vector needed = lattices_needed(inside.extent, repeat.spacing, count, inside.reach);
    const double lattices = needed.x * needed.y * needed.z;
    if (!(lattices <= most_lattices)) {
      context.fail(
          fmt::format("more than {} copies overlap: widen 'spacing', or set it to 0 along an axis on which "
                      "the shape is endless",
                      most_lattices));
    }
    const Vec3<int> stride = cast<int>(needed);
    return unite_grid(stride, context, [&](const Vec3<int>& phase, const Context& inner) {
      return warp(inside, repeated(inside.extent, repeat.spacing, count, stride, phase), inner);
    });
  }

  Compilation& compilation_;
  CompiledField field_;
  std::vector<PartBox> boxes_;  ///< Of what is solid so far, in the current frame.
  std::vector<Bounds<double>> pieces_;
  std::size_t instructions_ = 0;
  std::vector<std::string_view> in_use_;
};

}  // namespace

void Compilation::count(const CompiledField& field, const Location& location) {
  refuse_past_limit(instructions += field.whole.code.size(), location);
}

CompiledField compile(const PlacedObject& placed, Compilation& compilation, const Substances::Part* part) {
  return Compiler(compilation).compile(placed, part);
}

}  // namespace octaray::sdf
