#include "geometry/sdf/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "geometry/limits.h"
#include "geometry/sdf/extent.h"
#include "geometry/sdf/lower.h"
#include "octaray/error.h"

namespace octaray::sdf {
namespace {

/// A tolerance may take this much of the room between the copies of a repeat.
constexpr double share_of_gap = 0.8;
/// In a smooth join of many, the effect of an operand has died out after this many widths.
constexpr std::size_t widths_of_effect = 6;
/// Within these, floats hold a shape's own numbers and their squares.
constexpr Range total_scales{1e-15, 1e15};

void refuse_past_limit(std::size_t instructions, const Location& location) {
  if (instructions > limits::field_instructions)
    throw SceneError(
        location, fmt::format("the shapes expand to more than {} instructions", limits::field_instructions));
}

/// What the nodes above ask of a shape. A frame is the scene, or the inside of a warp.
struct Context {
  Transform to_frame{};
  double gain = 1;        ///< On the shape's distances: the least scale so far, negative if subtracted.
  double anisotropy = 1;  ///< The greatest scale over the least.
  double reach = 0;       ///< The joins and offsets above need exact values within this of 0.
  std::uint32_t surface = 0;
  bool warped = false;
  int depth = 0;
  const Shape* shape = nullptr;
  double copies = 1;  ///< How many times the repeats above place this shape.

  [[nodiscard]] double scale() const { return abs(gain); }
  [[noreturn]] void fail(const std::string& cause) const { throw SceneError(shape->location, cause); }

  [[nodiscard]] Context moved(const Transform& map, double least_scale, double greatest_scale) const {
    Context inner = *this;
    inner.to_frame = to_frame * map;
    inner.gain *= least_scale;
    inner.anisotropy *= greatest_scale / least_scale;
    return inner;
  }
  [[nodiscard]] Context placed(const Placement& placement) const {
    return moved(to_transform(placement), smallest(abs(placement.scale)), largest(abs(placement.scale)));
  }
  [[nodiscard]] Extent lift(const Extent& local) const {
    return {transformed(to_frame, local.bounds), local.slack * anisotropy, local.lipschitz};
  }
};

/// Appends each shape's instructions in postfix order, and returns its extent in the frame. Placement and
/// negation are pushed down through the booleans, so they cost nothing when the field runs.
class Compiler {
 public:
  explicit Compiler(Compilation& compilation) : compilation_(compilation) {}

  CompiledField compile(const PlacedObject& placed) {
    field_.to_scene = placed.to_scene;
    field_.surfaces.push_back({placed.material, {}});
    const Extent extent = add(std::get<object::Sdf>(placed.object->form).shape,
                              Context().moved(placed.to_scene, placed.least_scale, placed.greatest_scale));
    field_.bounds = extent.bounds;
    field_.slack = extent.slack;
    field_.spread = Spread::of(pieces_.size(), [this](std::size_t piece) { return pieces_[piece]; });
    field_.spread.bounds = extent.bounds;
    field_.whole.summarize(field_.nodes);
    return std::move(field_);
  }

 private:
  /// The surface `above`, with the material and the name replaced by those that are not empty.
  std::uint32_t refine(std::uint32_t above, const std::string& material, const std::string& name,
                       bool is_tinted = false) {
    const FieldSurface& parent = field_.surfaces[above];
    if ((material.empty() || material == parent.material) && name.empty() && is_tinted == parent.is_tinted)
      return above;
    FieldSurface surface{material.empty() ? parent.material : material, name.empty() ? parent.name : name,
                         is_tinted};
    const auto [entry, is_new] = surface_numbers_.try_emplace(
        {surface.material, surface.name, is_tinted}, static_cast<std::uint32_t>(field_.surfaces.size()));
    if (is_new) field_.surfaces.push_back(std::move(surface));
    return entry->second;
  }

  Extent add(const Shape& shape, const Context& above) {
    if (const std::optional<Shape> even = without_uneven_scale(shape)) return add(*even, above);
    Context context = above.placed(shape.placement);
    context.shape = &shape;
    context.surface = refine(above.surface, shape.material, shape.name);
    if (++context.depth > limits::shape_nesting) {
      context.fail(fmt::format("shapes are nested more than {} deep", limits::shape_nesting));
    }
    if (!(context.scale() > total_scales.lowest &&
          context.scale() * context.anisotropy < total_scales.highest)) {
      context.fail("the scales above this shape multiply to less than 1e-15 or more than 1e15");
    }
    field_.depth = std::max(field_.depth, static_cast<std::size_t>(2 * context.depth + 2));
    return std::visit([&](const auto& form) { return add_form(form, context); }, shape.form);
  }

  std::uint32_t define(Kernel kernel, const Context& context, double lipschitz) {
    Node node{.gain = static_cast<float>(context.gain),
              .slope = context.warped ? 0 : static_cast<float>(lipschitz),
              .surface = context.surface,
              .kernel = std::move(kernel)};
    std::visit(
        [&]<class K>(const K& /*kernel*/) {
          node.cost = K::cost;
          node.role = role_of<K>;
          node.varies_surface = Fractal<K>;
        },
        node.kernel);
    if (node.role != Role::combiner) node.to_local = cast<float>(inverse(context.to_frame));
    const bool reads_scene = !context.warped && node.role != Role::combiner;
    field_.origins.push_back(reads_scene ? std::optional(context.to_frame.offset) : std::nullopt);
    field_.nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(field_.nodes.size() - 1);
  }

  Node& emit(std::uint32_t node, const Context& context) {
    refuse_past_limit(compilation_.instructions + ++instructions_, context.shape->location);
    field_.whole.code.push_back(node);
    return field_.nodes[node];
  }

  void note_in_core(Node& node, const Extent& extent, const Context& context) {
    if (context.warped || !extent.bounds.finite()) return;
    field_.core.include(extent.below(context.reach));
    field_.core_slack = max(field_.core_slack, extent.slack);
    node.beyond_core = static_cast<float>(context.reach);
  }

  template <class Form>
  requires requires(Form form) { lower(form); }
  Extent add_form(const Form& form, const Context& above) {
    return add_primitive(lower(form), std::is_same_v<Form, shape::Sphere>, above);
  }

  Extent add_form(const shape::Glsl& form, Context context) {
    const GlslShape& shape =
        compilation_.glsl.try_emplace(&form, compilation_.scene, form, compilation_.lanes).first->second;
    const auto surface_for = [&](const std::string& material) {
      return refine(context.surface, material, {}, !form.color.empty());
    };
    auto materials = std::make_shared<std::vector<GlslField::Material>>();
    const std::uint32_t own = surface_for({});
    for (const auto& [number, name] : form.materials) {
      const std::uint32_t surface = surface_for(name);
      materials->push_back({static_cast<float>(number), surface - own});
      field_.surfaces[surface].bounds.include(context.lift({shape.bounds}).bounds);
    }
    context.surface = own;
    const Extent extent = add_primitive({.kernel = GlslField{shape.functions, Fence(shape.bounds), materials},
                                         .bounds = shape.bounds,
                                         .lipschitz = shape.lipschitz},
                                        false, context);
    field_.nodes.back().varies_surface = !form.color.empty() || !materials->empty();
    return extent;
  }

  Extent add_primitive(const Primitive& primitive, bool is_ball, const Context& above) {
    const double scale = length(primitive.frame.x);
    const Context context = above.moved(primitive.frame, scale, scale);
    Extent extent = context.lift({primitive.bounds, 1, primitive.lipschitz});
    // A turned ball needs no larger a box.
    if (is_ball && context.anisotropy == 1) {
      extent.bounds =
          Bounds<double>::around(context.to_frame.offset, primitive.bounds.high * context.scale());
    }
    Node& node = emit(define(primitive.kernel, context, primitive.lipschitz), context);
    node.local_slope = static_cast<float>(primitive.lipschitz);
    node.cost = static_cast<std::uint16_t>(node.cost + primitive.extra_cost);
    node.convex = primitive.convex && context.gain > 0;
    note_in_core(node, extent, context);
    if (context.warped) return extent;
    field_.surfaces[context.surface].bounds.include(extent.bounds);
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
    const std::uint32_t join = define(Join{{static_cast<float>(width), chamfer > 0 ? 0.5F : 0.0F,
                                            smooth > 0 ? static_cast<float>(0.25 / width) : 0.0F},
                                           intersects},
                                      context, 0);
    field_.nodes[join].convex = intersects;
    // Each join lets operands one width farther matter, until their effect dies out: see the pruner.
    context.reach += width * static_cast<double>(std::min<std::size_t>(count - 1, widths_of_effect));
    Extent extent = add_operand(0, context);
    if (operation == Boolean::subtract) context.gain = -context.gain;
    for (std::size_t index = 1; index < count; ++index) {
      const Extent operand = add_operand(index, context);
      emit(join, context);
      if (operation == Boolean::unite) extent = united(extent, operand);
      if (operation == Boolean::intersect) extent = intersected(extent, operand);
      extent.lipschitz = max(extent.lipschitz, operand.lipschitz);
    }
    // However many operands there are, the union is at most one width below the least of them.
    const double one_join = smooth > 0 ? width / 4 : width / 2;
    return operation == Boolean::unite
               ? extent.lowered_by(min(width, one_join * static_cast<double>(count - 1)))
               : extent;
  }

  Extent fold(Boolean operation, const shape::Boolean& boolean, const Context& context) {
    return fold(operation, boolean.smooth, boolean.chamfer, boolean.of.size(), context,
                [&](std::size_t index, const Context& inner) { return add(boolean.of[index], inner); });
  }

  Extent add_operands(const shape::Operator& parent, const Context& context) {
    return fold(Boolean::unite, 0, 0, parent.of.size(), context,
                [&](std::size_t index, const Context& inner) { return add(parent.of[index], inner); });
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

  Extent add_form(const shape::Morph& morph, const Context& context) {
    if (morph.amount == 0 || morph.amount == 1) return add(morph.of[morph.amount == 0 ? 0 : 1], context);
    const Extent first = add(morph.of[0], context);
    const Extent second = add(morph.of[1], context);
    emit(define(Morph{static_cast<float>(morph.amount)}, context, 0), context).convex = true;
    return united(first, second);
  }

  Extent add_form(const shape::Use& use, const Context& context) {
    if (std::find(in_use_.begin(), in_use_.end(), use.shape) != in_use_.end()) {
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
  Extent modify(const shape::Operator& parent, const Modifier& modifier, double offset_slope,
                const Context& context) {
    Context inner = context;
    inner.gain = context.scale();
    inner.reach += modifier.amplitude;
    Extent extent = add_operands(parent, inner).lowered_by(modifier.amplitude);
    extent.lipschitz += offset_slope;
    Node& node = emit(define(modifier, context, extent.lipschitz), context);
    node.gain = std::copysign(1.0F, node.gain);
    node.local_slope = static_cast<float>(offset_slope);
    node.convex = !modifier.hollow && offset_slope == 0 && context.gain > 0;
    return extent;
  }

  Extent add_form(const shape::Round& round, const Context& context) {
    return modify(round, Inflate{static_cast<float>(round.radius * context.scale()), false}, 0, context);
  }
  Extent add_form(const shape::Shell& shell, const Context& context) {
    return modify(shell, Inflate{static_cast<float>(shell.thickness / 2 * context.scale()), true}, 0,
                  context);
  }
  Extent add_form(const shape::Displace& displace, const Context& context) {
    const Noise noise{static_cast<float>(displace.frequency), displace.octaves,
                      static_cast<std::uint32_t>(displace.seed)};
    return modify(displace, Displace{static_cast<float>(displace.amplitude * context.scale()), noise},
                  displace.amplitude * noise.lipschitz(), context);
  }

  /// The shapes under a warp, compiled in a frame of their own and held back until the warp is known.
  struct Inside {
    std::vector<std::uint32_t> code;
    Extent extent;
    double reach;
  };

  Inside compile_inside(const shape::Operator& parent, const Context& context) {
    const Context inner{
        {}, 1, 1, context.reach / context.scale(), context.surface, true, context.depth, context.shape};
    std::vector<std::uint32_t> outside = std::exchange(field_.whole.code, {});
    const std::size_t first_node = field_.nodes.size();
    const Extent extent = add_operands(parent, inner);
    for (Node& node : std::span(field_.nodes).subspan(first_node)) {
      if (node.coarsest_tolerance < vast) node.coarsest_tolerance *= static_cast<float>(context.scale());
    }
    if (!context.warped) pieces_.push_back(context.lift(extent).bounds);
    instructions_ -= field_.whole.code.size();
    return {std::exchange(field_.whole.code, std::move(outside)), extent, inner.reach};
  }

  template <class Warp>
  Extent warp(const Inside& inside, const Warped<Warp>& warped, const Context& context) {
    const Extent extent = context.lift(warped.extent);
    emit(define(Enter<Warp>{warped.warp}, context, 0), context).local_slope =
        static_cast<float>(warped.stretch);
    for (const std::uint32_t number : inside.code) {
      const Node& node = emit(number, context);
      if (!context.warped && node.role == Role::primitive)
        field_.surfaces[node.surface].bounds.include(extent.bounds);
    }
    Node& leave = emit(define(Leave<Warp>{warped.warp}, context, extent.lipschitz), context);
    if (warped.least_room < vast)
      leave.coarsest_tolerance =
          static_cast<float>(share_of_gap * (warped.least_room - inside.reach) * context.scale());
    note_in_core(leave, extent, context);
    return extent;
  }

  Extent add_form(const shape::Mirror& mirror, const Context& context) {
    const Inside inside = compile_inside(mirror, context);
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
    if (total > 0 && total * context.copies <= most_placed_copies && !context.warped) {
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
  std::map<std::tuple<std::string, std::string, bool>, std::uint32_t> surface_numbers_;
  std::vector<Bounds<double>> pieces_;
  std::size_t instructions_ = 0;
  std::vector<std::string_view> in_use_;
};

}  // namespace

void Compilation::count(const CompiledField& field, const Location& location) {
  refuse_past_limit(instructions += field.whole.code.size(), location);
}

CompiledField compile(const PlacedObject& placed, Compilation& compilation) {
  return Compiler(compilation).compile(placed);
}

}  // namespace octaray::sdf
