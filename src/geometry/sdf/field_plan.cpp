#include "geometry/sdf/field_plan.h"

#include <algorithm>
#include <cmath>

#include "geometry/sdf/object_fields.h"
#include "geometry/sdf/zoom.h"
#include "math/digest.h"
#include "parallel/parallel.h"
#include "scene/material_traits.h"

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
  FieldPlan(std::span<const PlacedObject> objects, const PlanContext& context)
      : context_(context), kernels_(context.kernels.fields) {
    Compilation compilation{context};
    for (const PlacedObject& placed : objects) {
      if (std::holds_alternative<object::Sdf>(placed.object->form)) add(placed, compilation);
    }
  }

  [[nodiscard]] std::vector<Member> build(const Vantage& vantage) const override {
    std::vector<Group> groups;
    const std::vector<const Field*> zoomed = fields_in_doubles(vantage);
    for (const Layers layer : layers::each) add_groups(layer, vantage, zoomed, groups);
    std::vector<Member> members(groups.size());
    parallel_for(groups.size(), [&](std::size_t i) { members[i] = build(groups[i], vantage, zoomed); });
    return members;
  }

  [[nodiscard]] double zoomed_distance(const Vector& eye) const override {
    double least = infinity;
    for (const Field& field : fields_) {
      if (field.zoomable()) least = min(least, Zoom(field.object, eye, kernels_.sample).distance_if_close());
    }
    return least;
  }

 private:
  struct Field {
    FieldObject object;
    std::uint64_t digest;
    Layers layer;
    bool deforms;

    [[nodiscard]] const Bounds<double>& bounds() const { return object.compiled->bounds; }
    [[nodiscard]] const std::optional<Location>& zoomable() const { return object.compiled->zoomable; }
  };
  struct Group {
    std::vector<const Field*> fields;
    bool has_rays_inside;
  };

  void add(const PlacedObject& placed, Compilation& compilation) {
    Digest inputs;
    inputs.add(context_.digests.of_form(*placed.object), placed.to_scene, placed.least_scale,
               placed.greatest_scale, digest(placed.material), fill_of(context_.scene, placed.material),
               has_pattern(context_.scene, placed.material));
    const auto all = context_.cache.get<std::vector<CompiledField>>(inputs.value(), [&] {
      return std::make_shared<std::vector<CompiledField>>(fields_of(placed, compilation));
    });
    const std::size_t first_surface = surfaces.size();
    for (const CompiledField& compiled : *all) {
      compilation.count(compiled, placed.object->location);
      fields_.push_back({{{all, &compiled}, static_cast<std::uint32_t>(surfaces.size())},
                         inputs.add(compiled.nodes.size()).value(),
                         placed.layer(compiled.fill),
                         placed.deforms});
      add_surfaces(placed, fields_.back());
      subject.include(compiled.bounds.finite() ? compiled.bounds : compiled.core);
      subject.join(compiled.subject);
      light_reach = min(light_reach, compiled.light_reach);
      remarks.join(compiled.remarks);
      const bool is_endless_all_round =
          largest(compiled.bounds.low) == -infinity && smallest(compiled.bounds.high) == infinity;
      // The bounds of GLSL may be endless only for want of a proof.
      const bool is_looked_at = compiled.subject.view || !compiled.subject.empty();
      fills_space = fills_space || (is_endless_all_round && !compiled.whole.convex && !is_looked_at);
    }
    if (const auto& halo = std::get<object::Sdf>(placed.object->form).halo)
      surfaces[first_surface].halo = halo_of(*halo, std::span(fields_).last(all->size()));
  }

  [[nodiscard]] std::shared_ptr<HaloField> halo_of(const object::Halo& halo,
                                                   std::span<const Field> fields) const {
    std::vector<FieldObject> objects;
    Bounds<double> bounds;
    float slack = 1;
    for (const Field& field : fields) {
      slack = max(slack, static_cast<float>(field.object.compiled->slack));
      objects.push_back(field.object);
      bounds.include(field.bounds());
    }
    const Vector anchor = objects.front().compiled->spread.middle;
    const auto measure = [united = std::make_shared<UnitedField>(objects, anchor), run = kernels_.measure,
                          slack](const float* points, float* distances, std::size_t packets) {
      run(*united, slack, points, distances, packets);
    };
    return std::make_shared<HaloField>(HaloField{halo, bounds, anchor, measure});
  }

  void add_surfaces(const PlacedObject& placed, const Field& field) {
    const CompiledField& compiled = *field.object.compiled;
    for (std::uint32_t number = 0; const FieldSurface& own : compiled.surfaces.all()) {
      const Bounds<double> bounds = own.bounds.overlap(compiled.bounds);
      const auto sample = [object = FieldObject{field.object.compiled, 0}, bounds, number,
                           sample_field = kernels_.sample](std::size_t most) {
        const UnitedField united({&object, 1}, bounds.center());
        ImplicitSurface surface = united.as_surface(sample_field);
        surface.bounds = Bounds<float>::centered(cast<float>(bounds.size() * 0.5));
        std::vector<SurfaceSample> samples = sample_surface(surface, 0, most);
        std::erase_if(samples, [&](const SurfaceSample& one) { return one.surface != number; });
        return samples;
      };
      surfaces.push_back(surface_of(placed, compiled, own));
      surfaces.back().sample = sample;
      surfaces.back().field = field.object.compiled;
      surfaces.back().digest = Digest().add(field.digest, number++).value();
      placed.check_volume(surfaces.back());
    }
  }

  /// The fractals and GLSL that floats are too coarse for and, if there are any, the plain shapes beside
  /// them.
  [[nodiscard]] std::vector<const Field*> fields_in_doubles(const Vantage& vantage) const {
    std::vector<const Field*> zoomed;
    const auto add_those = [&](bool that_zoom) {
      for (const Field& field : fields_) {
        if (field.zoomable().has_value() != that_zoom) continue;
        const Zoom zoom(field.object, vantage.eye, kernels_.sample);
        if (!zoom.needs_doubles(vantage.limits)) continue;
        if (that_zoom) zoom.refuse_past_limit(vantage.limits, *field.zoomable());
        zoomed.push_back(&field);
      }
    };
    if (!vantage.is_for_any_eye) add_those(/*that_zoom=*/true);
    if (!zoomed.empty()) add_those(/*that_zoom=*/false);
    return zoomed;
  }

  [[nodiscard]] bool has_rays_inside(const Field& field, const Vantage& vantage, bool in_doubles) const {
    if ((field.layer & layers::solid) == 0) return true;
    const Bounds<double>& room = field.bounds();
    if (!vantage.is_for_any_eye) {
      // On a seam, the value is 0 but for rounding.
      const float doubt = vantage.limits.finest().tolerance.base;
      return room.contains(vantage.eye) &&
             kernels_.sample(UnitedField({&field.object, 1}, vantage.eye, false, in_doubles),
                             std::array{Vec3<float>{}})[0]
                     .value <= doubt;
    }
    return std::ranges::any_of(fields_, [&](const Field& other) {
      return &other != &field && room.contains(other.bounds().low) && room.contains(other.bounds().high);
    });
  }

  /// One field is far faster than many, but a union hides whatever is inside its parts. So a field that rays
  /// can be in, or that is too large to be precise, is united only with others that it stays clear of.
  void add_groups(Layers layer, const Vantage& vantage, std::span<const Field* const> zoomed,
                  std::vector<Group>& all) const {
    const Bounds<double> near =
        Bounds<double>::around(vantage.eye, splat(farthest_united * vantage.limits.scene_scale));
    Group usual{{}, false};
    std::vector<Group> groups;
    for (const Field& field : fields_) {
      if (field.layer != layer) continue;
      const bool is_entered = has_rays_inside(field, vantage, std::ranges::contains(zoomed, &field));
      if (!is_entered && near.contains(field.bounds().low) && near.contains(field.bounds().high)) {
        usual.fields.push_back(&field);
        continue;
      }
      const Bounds<double> room =
          field.bounds().grown(2 * tree_tolerance(field.object.compiled->spread, vantage).base);
      const auto is_clear = [&](const Field* other) {
        return other->bounds().finite() && other->bounds().overlap(room).empty() &&
               other->object.compiled->whole.has_estimates == field.object.compiled->whole.has_estimates;
      };
      const auto found = std::ranges::find_if(groups, [&](const Group& group) {
        return field.bounds().finite() && std::ranges::all_of(group.fields, is_clear);
      });
      Group& group = found == groups.end() ? groups.emplace_back() : *found;
      group.fields.push_back(&field);
      group.has_rays_inside = group.has_rays_inside || is_entered;
    }
    if (!usual.fields.empty()) groups.push_back(std::move(usual));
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

  static ProxySides proxy_sides_of(const Group& group) {
    const Layers layer = group.fields.front()->layer;
    if ((layer & layers::volumes) != 0) return ProxySides::both;
    return group.has_rays_inside || (layer & layers::hidden_from_camera) != 0 ? ProxySides::none
                                                                              : ProxySides::outside;
  }

  [[nodiscard]] Member build(const Group& group, const Vantage& vantage,
                             std::span<const Field* const> zoomed) const {
    std::vector<FieldObject> objects;
    std::vector<Spread> spreads;
    Digest inputs;
    for (const Field* field : group.fields) {
      objects.push_back(field->object);
      spreads.push_back(field->object.compiled->spread);
      inputs.add(field->digest, field->object.first_surface);
    }
    const Spread spread = Spread::joined(spreads);
    const Vector anchor = anchor_of(spread, vantage);
    const bool in_doubles = std::ranges::find_first_of(group.fields, zoomed) != group.fields.end();
    // Chains and proxies are in floats, and no proxy could be as fine as a zoom asks.
    const TreeSettings settings{tree_tolerance(spread, vantage), vantage.limits.prune,
                                vantage.limits.has_scattered_rays && !in_doubles,
                                zoomed.empty() ? proxy_sides_of(group) : ProxySides::none,
                                group.fields.front()->deforms};
    inputs.add(anchor, settings.tolerance, settings.prune, settings.has_scattered_rays, settings.proxy_sides,
               settings.deforms, group.has_rays_inside, in_doubles);
    const auto build_tree = [&] {
      return kernels_.to_geometry({objects, anchor, group.has_rays_inside, in_doubles}, settings);
    };
    return {context_.cache.get<Geometry>(inputs.value(), build_tree), anchor, group.fields.front()->layer};
  }

  PlanContext context_;
  const FieldKernels& kernels_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context) {
  return std::make_unique<FieldPlan>(objects, context);
}

Surface surface_of(const PlacedObject& placed, const CompiledField& field, const FieldSurface& own) {
  return {.material = own.material,
          .name = own.name.empty() ? placed.name : own.name,
          .visibility = placed.visibility,
          .lights_plate = placed.lights_plate,
          .object = placed.number,
          .trajectory = placed.trajectory,
          .outline = {own.bounds.overlap(field.bounds)},
          .to_pattern = field.surfaces.steps_to(own, field.texture_frame),
          .pattern_reach = largest(own.pattern_bounds.reach()),
          .fill = field.fill,
          .is_tinted = own.is_tinted};
}

}  // namespace octaray::sdf
