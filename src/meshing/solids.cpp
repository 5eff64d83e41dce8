#include "meshing/solids.h"

#include <fmt/format.h>

#include <ranges>

#include "geometry/sdf/field_plan.h"

namespace octaray::meshing {
namespace {

/// These are in cells. Dust that is finer than a cell is in no sample, unless a fractal has a skin.
constexpr double fractal_skin = 0.5;
constexpr double least_level = 0.002;
/// Bounds that follow from the shapes cut nothing.
constexpr double room_in_bounds = 2;

}  // namespace

Solids::Solids(const Scene& scene, const MeshOptions& options, const Kernels& kernels)
    : kernels_(kernels),
      digests_(scene),
      context_{scene, kernels.world.geometry, cache_, digests_},
      objects_(chosen_objects(options, context_)) {
  if (objects_.fields.empty()) throw Error("the scene has no solids to mesh");
  compile(0);
  find_bounds(options);
  const Lattice& lattice = lattice_.emplace(bounds_, options.cell);
  if (std::ranges::any_of(compiled_,
                          [](const sdf::FieldObject& own) { return own.compiled->whole.has_estimates; }))
    compile(fractal_skin * lattice.cell);

  Bounds<double> box = bounds_.grown(room_in_bounds * lattice.cell);
  if (options.bounds) {
    const auto& [one, other] = *options.bounds;
    box = box.overlap({min(one, other), max(one, other)});
  }
  united_.emplace(compiled_, lattice.anchor, /*has_rays_inside=*/true);
  materials_.emplace(scene, surfaces_, context_.kernels.lanes);
  solid_.emplace(*united_, *materials_, tints_,
                 cast<float>(Bounds<double>{box.low - lattice.anchor, box.high - lattice.anchor}),
                 lattice.anchor.y, static_cast<float>(max(least_level, 8 * lattice.noise) * lattice.cell));
}

void Solids::compile(double least_skin) {
  compiled_ = objects_.compile({context_, least_skin});
  surfaces_.clear();
  tints_.clear();
  for (const auto& [object, compiled] : std::views::zip(objects_.fields, compiled_)) {
    const auto& [placed, tint] = object;
    for (const sdf::FieldSurface& own : compiled.compiled->surfaces.all()) {
      surfaces_.emplace_back(sdf::surface_of(placed, *compiled.compiled, own)).is_tinted |=
          tint != splat(1.0F);
      tints_.push_back(tint);
    }
  }
}

void Solids::find_bounds(const MeshOptions& options) {
  for (std::size_t i = 0; i < compiled_.size(); ++i) {
    Bounds<double> own = compiled_[i].compiled->bounds;
    if (options.bounds) {
      const auto& [one, other] = *options.bounds;
      own = own.overlap({min(one, other), max(one, other)});
    }
    if (own.empty()) continue;
    if (const PlacedObject& placed = objects_.fields[i].placed; !own.finite()) {
      throw SceneError(placed.object->location,
                       fmt::format("'{}' is endless, so it needs bounds: give --bounds{}", placed.name,
                                   compiled_.size() > 1 ? ", or pick other objects with --object" : ""));
    }
    bounds_.include(own);
  }
  if (bounds_.empty() || smallest(bounds_.size()) == 0)
    throw Error("there is nothing solid within the bounds");
}

}  // namespace octaray::meshing
