#include "geometry/quadric/quadric_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "geometry/anchor.h"
#include "import/ply.h"
#include "math/digest.h"
#include "octaray/error.h"
#include "scene/material_traits.h"

namespace octaray::quadric {
namespace {

/// Testing this many objects outright is as fast as a tree.
constexpr std::size_t most_loose = 12;
/// An object this much larger than most is a ground or a planet. It stays out of the tree, where it would be
/// less precise near the eye.
constexpr double giant_size = 1024;

Mapping mapping_of(UvLayout layout) {
  if (layout == UvLayout::none) return Mapping::triplanar;
  if (layout == UvLayout::flat) return Mapping::once;
  return layout == UvLayout::endless ? Mapping::endless : Mapping::around;
}

void divide_into_particles(const Cloud& cloud, Surface& surface) {
  surface.parts = cloud.size();
  surface.outline_of_part = [cloud](std::uint32_t particle) {
    const auto& colors = cloud.spheres.particles->colors;
    Outline outline{Bounds<double>::around(cloud.center(particle), splat(cloud.radius(particle))),
                    Outline::Shape::sphere};
    if (!colors.empty()) outline.tint = colors[particle];
    return outline;
  };
}

/// The objects of one layer.
struct Batch {
  /// These are set up about the eye itself, afresh for each.
  std::vector<Item> loose;
  std::vector<Item> in_tree;
  Spread spread;
  Digest digest;
};

class QuadricPlan final : public GeometryPlan {
 public:
  QuadricPlan(std::span<const PlacedObject> objects, const PlanContext& context, ToGeometry to_geometry)
      : context_(context), to_geometry_(to_geometry) {
    std::array<std::vector<Measured>, layers::each.size()> by_layer;
    for (const PlacedObject& placed : objects) {
      if (!is_analytic(placed.object->form)) continue;
      const Measured measured = add(placed);
      by_layer[std::countr_zero(surfaces.back().layer())].push_back(measured);
    }
    for (std::size_t layer = 0; layer < batches_.size(); ++layer)
      batches_[layer] = divide(std::move(by_layer[layer]));
  }

  [[nodiscard]] std::vector<Member> build(const Vantage& vantage) const override {
    const int lanes = context_.kernels.lanes;
    std::vector<Member> members;
    for (const Layers layer : layers::each) {
      const Batch& batch = batches_[std::countr_zero(layer)];
      if (!batch.loose.empty())
        members.push_back(
            {to_geometry_({batch.loose, vantage.eye, /*has_tree=*/false, lanes}), vantage.eye, layer});
      if (batch.in_tree.empty()) continue;
      const Vector anchor = anchor_for(batch.spread, vantage.eye, vantage.precise_reach());
      const auto build_tree = [&] { return to_geometry_({batch.in_tree, anchor, /*has_tree=*/true, lanes}); };
      members.push_back({context_.cache.get<Geometry>(Digest(batch.digest).add(anchor).value(), build_tree),
                         anchor, layer});
    }
    return members;
  }

 private:
  struct Measured {
    Item item;
    Spread spread;
    std::uint64_t digest;

    [[nodiscard]] bool is_cloud() const { return std::holds_alternative<object::Spheres>(*item.form); }
  };

  Measured add(const PlacedObject& placed) {
    const object::Form& form = placed.object->form;
    Surface& surface = surfaces.emplace_back(placed.surface());
    surface.fill = fill_of(context_.scene, placed.material);
    Measured measured{
        {&form, placed.to_scene, static_cast<std::uint32_t>(surfaces.size() - 1),
         surface.fill != Fill::opaque, glows(context_.scene, placed.material), digest(placed.material)},
        {},
        Digest().add(context_.digests.of_form(*placed.object), placed.to_scene).value()};
    if (const auto* spheres = std::get_if<object::Spheres>(&form)) {
      measured.spread = measure_cloud({*spheres, placed.to_scene}, measured.digest, placed.object->location);
      surface.outline = {measured.spread.bounds};
      if (measured.item.glows) divide_into_particles({*spheres, placed.to_scene}, surface);
      surface.is_tinted = !spheres->particles->colors.empty();
      if (!spheres->particles->velocities.empty()) {
        const double seconds = measured.item.frame_seconds = 1 / context_.scene.image.fps;
        measured.item.shutter = context_.scene.camera.shutter;
        surface.velocity_of_part = [cloud = Cloud{*spheres, placed.to_scene}, seconds](
                                       std::uint32_t particle) { return cloud.velocity(particle) * seconds; };
      }
    } else {
      surface.outline = outline_of(form, placed.to_scene);
      surface.is_open =
          (surface.fill != Fill::opaque || measured.item.glows) && !solid_size(form, placed.to_scene);
      if (measured.item.glows) {
        surface.sample = [&form, to_scene = placed.to_scene](std::size_t most) {
          return sample_form(form, to_scene, most);
        };
        surface.digest = measured.digest;
      }
      surface.pattern_reach =
          largest(transformed(unit_frame(form), Bounds<double>::centered(splat(1.0))).reach());
      const Bounds<double>& bounds = surface.outline.bounds;
      measured.spread = {bounds, bounds.center(), largest(bounds.size())};
    }
    placed.check_volume(surface);
    surface.mapping = mapping_of(uv_layout(form));
    if (measured.spread.bounds.finite()) subject.include(measured.spread.bounds);
    return measured;
  }

  const Spread& measure_cloud(const Cloud& cloud, std::uint64_t digest, const Location& location) {
    if (cloud.scale == 0)
      throw SceneError(location,
                       "'spheres' must be scaled the same on every axis, also by the groups around them");
    particles_ += cloud.size();
    if (particles_ > limits::particles)
      throw SceneError(location, fmt::format("the scene has more than {} particles", limits::particles));
    return *cloud_spreads_.emplace_back(context_.cache.get<Spread>(digest, [&] {
      return std::make_shared<Spread>(Spread::of(cloud.size(), [&](std::size_t i) {
        return Bounds<double>::around(cloud.center(i), splat(cloud.radius(i)));
      }));
    }));
  }

  static Batch divide(std::vector<Measured> all) {
    const auto spread_of = [](const std::vector<Measured>& some) {
      std::vector<Spread> spreads(some.size());
      std::ranges::transform(some, spreads.begin(), &Measured::spread);
      return Spread::joined(spreads);
    };
    const double giant = giant_size * spread_of(all).typical_size;
    const auto is_single = [](const Measured& one) { return !one.is_cloud() && one.spread.bounds.finite(); };
    const bool are_few = std::cmp_less_equal(std::ranges::count_if(all, is_single), most_loose);
    Batch batch;
    std::erase_if(all, [&](const Measured& one) {
      const bool is_giant = one.spread.typical_size > giant && batch.loose.size() < most_loose;
      const bool is_loose = !one.is_cloud() && (are_few || is_giant || !is_single(one));
      (is_loose ? batch.loose : batch.in_tree).push_back(one.item);
      if (!is_loose)
        batch.digest.add(one.digest, one.item.surface, one.item.is_see_through, one.item.glows,
                         one.item.material, one.item.frame_seconds, one.item.shutter);
      return is_loose;
    });
    batch.spread = spread_of(all);
    return batch;
  }

  PlanContext context_;
  ToGeometry to_geometry_;
  std::array<Batch, layers::each.size()> batches_;
  std::vector<std::shared_ptr<const Spread>> cloud_spreads_;  ///< Held so that the cache keeps them.
  std::size_t particles_ = 0;
};

}  // namespace

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       ToGeometry to_geometry) {
  return std::make_unique<QuadricPlan>(objects, context, to_geometry);
}

}  // namespace octaray::quadric
