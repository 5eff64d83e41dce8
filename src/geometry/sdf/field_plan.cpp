#include "geometry/sdf/field_plan.h"

#include <algorithm>
#include <cmath>

#include "math/digest.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

/// A tree serves any eye within this many of its shapes' typical size. A wider margin would prune less.
constexpr double usual_viewing_distance = 64;
/// Beyond that, it is built again each time that the tolerance has grown by this factor.
constexpr double tolerance_step = 4;
/// A field that reaches this many times as far as the subject is would make the others' tolerance coarse.
constexpr double farthest_united = 1000;

class FieldPlan final : public GeometryPlan {
 public:
  FieldPlan(std::span<const PlacedObject> objects, const PlanContext& context, const FieldKernels& kernels)
      : context_(context), kernels_(kernels) {
    Compilation compilation{context.scene, context.kernels.lanes};
    for (const PlacedObject& placed : objects) {
      if (std::holds_alternative<object::Sdf>(placed.object->form)) add(placed, compilation);
    }
  }

  [[nodiscard]] std::vector<Member> build(const Vantage& vantage) const override {
    std::vector<Group> groups;
    for (const Layer layer : all_layers) add_groups(layer, vantage, groups);
    std::vector<Member> members(groups.size());
    parallel_for(groups.size(), [&](std::size_t i) { members[i] = build(groups[i], vantage); });
    return members;
  }

 private:
  struct Field {
    FieldObject object;
    std::uint64_t digest;
    Layer layer;
    bool transmits;

    [[nodiscard]] const Bounds<double>& bounds() const { return object.compiled->bounds; }
  };
  using Group = std::vector<const Field*>;

  void add(const PlacedObject& placed, Compilation& compilation) {
    const std::uint64_t inputs = Digest()
                                     .add(context_.digests.of_form(*placed.object), placed.to_scene,
                                          placed.least_scale, placed.greatest_scale, digest(placed.material))
                                     .value();
    const auto compiled = context_.cache.get<CompiledField>(
        inputs, [&] { return std::make_shared<CompiledField>(compile(placed, compilation)); });
    compilation.count(*compiled, placed.object->location);
    Field& field = fields_.emplace_back(Field{
        {compiled, static_cast<std::uint32_t>(surfaces.size())}, inputs, layer_of(placed.visibility), false});
    for (const FieldSurface& own : compiled->surfaces) {
      surfaces.push_back({.material = own.material,
                          .name = own.name.empty() ? placed.name : own.name,
                          .visibility = placed.visibility,
                          .outline = {compiled->bounds.finite() && !own.bounds.empty() && !own.bounds.finite()
                                          ? compiled->bounds
                                          : own.bounds},
                          .is_tinted = own.is_tinted});
      field.transmits = field.transmits || (!own.bounds.empty() && transmits(context_.scene, own.material));
    }
    subject.include(field.bounds().finite() ? field.bounds() : compiled->core);
    const bool is_endless_all_round =
        largest(field.bounds().low) == -infinity && smallest(field.bounds().high) == infinity;
    fills_space = fills_space || (is_endless_all_round && !compiled->whole.convex);
  }

  [[nodiscard]] bool can_be_seen_into(const Field& field, const Vantage& vantage) const {
    if (field.transmits) return true;
    const Bounds<double>& room = field.bounds();
    if (!vantage.is_for_any_eye)
      return room.contains(vantage.eye) && kernels_.value_at_anchor({{&field.object, 1}, vantage.eye}) <= 0;
    return std::ranges::any_of(fields_, [&](const Field& other) {
      return &other != &field && room.contains(other.bounds().low) && room.contains(other.bounds().high);
    });
  }

  /// One field is far faster than many, but a union hides whatever is inside its parts. So a field that can
  /// be seen into, being glass or around the eye, or that is too large to be precise, is united only with
  /// others that it stays clear of.
  void add_groups(Layer layer, const Vantage& vantage, std::vector<Group>& all) const {
    const Bounds<double> near =
        Bounds<double>::around(vantage.eye, splat(farthest_united * vantage.limits.scene_scale));
    Group opaque;
    std::vector<Group> groups;
    for (const Field& field : fields_) {
      if (field.layer != layer) continue;
      const bool is_near = near.contains(field.bounds().low) && near.contains(field.bounds().high);
      if (is_near && (fields_.size() == 1 || !can_be_seen_into(field, vantage))) {
        opaque.push_back(&field);
        continue;
      }
      const Bounds<double> room =
          field.bounds().grown(2 * tree_tolerance(field.object.compiled->spread, vantage).base);
      const auto is_clear = [&](const Field* other) {
        return other->bounds().finite() && other->bounds().overlap(room).empty();
      };
      const auto group = std::ranges::find_if(groups, [&](const Group& members) {
        return field.bounds().finite() && std::ranges::all_of(members, is_clear);
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&field);
    }
    if (!opaque.empty()) groups.push_back(std::move(opaque));
    all.insert(all.end(), groups.begin(), groups.end());
  }

  static Vector anchor_of(const Spread& spread, const Vantage& vantage) {
    return anchor_for(spread, vantage.eye,
                      vantage.limits.tolerance.at(vantage.limits.scene_scale) / rounding_error);
  }

  /// At least the eye's tolerance everywhere, and the same for all eyes at about the same distance.
  static Footprint tree_tolerance(const Spread& spread, const Vantage& vantage) {
    const MarchLimits& limits = vantage.limits;
    const double needed = limits.tolerance.at(length(vantage.eye - anchor_of(spread, vantage)));
    const double usual =
        2 * limits.stated.base + limits.stated.rate * usual_viewing_distance * spread.typical_size;
    const double unit = usual > 0 ? usual : 1;
    const double base =
        unit * std::pow(tolerance_step, std::ceil(std::log(needed / unit) / std::log(tolerance_step)));
    return {static_cast<float>(max(base, usual)), limits.stated.rate};
  }

  [[nodiscard]] Member build(const Group& group, const Vantage& vantage) const {
    std::vector<FieldObject> objects;
    std::vector<Spread> spreads;
    Digest inputs;
    for (const Field* field : group) {
      objects.push_back(field->object);
      spreads.push_back(field->object.compiled->spread);
      inputs.add(field->digest, field->object.first_surface);
    }
    const Spread spread = Spread::joined(spreads);
    const Vector anchor = anchor_of(spread, vantage);
    const TreeSettings settings{tree_tolerance(spread, vantage), vantage.limits.prune,
                                vantage.limits.has_scattered_rays};
    inputs.add(anchor, settings.tolerance, settings.prune, settings.has_scattered_rays);
    const auto build_tree = [&] { return kernels_.to_geometry({objects, anchor}, settings); };
    return {context_.cache.get<Geometry>(inputs.value(), build_tree), anchor, group.front()->layer};
  }

  PlanContext context_;
  FieldKernels kernels_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       const FieldKernels& kernels) {
  return std::make_unique<FieldPlan>(objects, context, kernels);
}

}  // namespace octaray::sdf
