#include "world/world.h"

#include "geometry/limits.h"
#include "lights/light_groups.h"
#include "parallel/parallel.h"
#include "world/fog_layer.h"
#include "world/instants.h"
#include "world/motion_vectors.h"

namespace octaray {
namespace {

/// In the camera's right, up and forward: over its left shoulder.
constexpr Vector towards_default_sun{-0.6, 0.8, -0.8};

LightTable light_table(PreparedScene& prepared, const Lookout& lookout, Layers layers) {
  const Viewpoint& view = lookout.view;
  const MarchLimits& limits = lookout.limits;
  const ObjectSet& objects = prepared.objects;
  const double farthest = objects.subject.empty() ? 0
                                                  : length(objects.subject.center() - view.position) +
                                                        length(objects.subject.size()) / 2;
  const double farthest_anchor = min(farthest, Vantage{view.position, limits}.precise_reach());
  // A shadow ray would land on a field that its lamp lies on.
  Footprint error = lookout.geometry->traits.is_marched ? limits.sheet_lift() : Footprint{};
  error.base += static_cast<float>(rounding_error * farthest_anchor);
  const auto environment_of = [&](const Light& light) {
    return prepared.cache.get<Environment>(
        prepared.digests.of(light), [&] { return std::make_shared<Environment>(Environment::of(light)); });
  };
  const Transform camera = translation(view.camera_position()) *
                           from_columns(view.right, view.up, -view.forward) *
                           scaling(splat(view.subject_distance));
  const auto [right, up, forward] = towards_default_sun;
  return {prepared.scene,
          objects.surfaces,
          prepared.materials,
          {view.position, camera, view.subject, view.right * right + view.up * up + view.forward * forward,
           [&] { return objects.fills_space ? 0 : lookout.open_share(); },
           [&](std::span<Sightline> lines) { lookout.look(layers::surfaces, lines); }, error, environment_of,
           prepared.cache, layers}};
}

}  // namespace

World::World(PreparedScene& prepared) : World(prepared, nullptr, layers::all, find_eye(prepared)) {
  if (prepared.camera_path) camera_motion = prepared.camera_path->from_rest(view.position);
  if (!prepared.neighbours.empty()) motion_vectors = std::make_unique<MotionVectors>(prepared, view.position);
  if (scene.plate) plate.emplace(*scene.plate, view);
  instants.resize(prepared.instants.size());
  parallel_for(instants.size(), [&](std::size_t i) {
    instants[i] = std::make_unique<World>(prepared.instants[i]->prepared, *this, layers::all);
  });
}

World::World(PreparedScene& prepared, const World& own_frame, Layers own_layers)
    : World(prepared, &own_frame, own_layers, {{prepared, own_frame.view}}) {}

World::~World() = default;

World::World(PreparedScene& prepared, const World* own_frame, Layers own_layers,
             std::vector<Lookout> own_lookouts)
    : frame(own_frame != nullptr ? *own_frame : *this),
      layers(own_layers),
      scene(prepared.scene),
      surfaces(prepared.objects.surfaces),
      materials(prepared.materials),
      layout(prepared.layout),
      shader(prepared.shader),
      buffers(own_frame != nullptr ? own_frame->buffers : prepared.buffers.get()),
      integrator(scene),
      lookouts(std::move(own_lookouts)),
      view(lookouts.back().view),
      limits(lookouts.back().limits),
      geometry(lookouts.back().geometry),
      lights(light_table(prepared, lookouts.back(), layers)),
      albedos(prepared.kernels.albedo_tables(
          integrator.is_physical ? materials.index_steps() : std::vector<int>(), prepared.cache)),
      fog(integrator.scatters_rays ? fog_layer(prepared) : std::nullopt) {
  const LightGroups groups(scene);
  for (const Surface& surface : surfaces) {
    if (!surface.halo || !integrator.scatters_rays || (surface.layer() & layers) == 0) continue;
    halos.push_back(
        {&surface, groups.number(surface.halo->settings.light_group),
         surface.trajectory ? std::optional(surface.trajectory->to_rest(view.position)) : std::nullopt});
  }
  if (layers == layers::all && integrator.is_physical &&
      std::ranges::contains(surfaces, Visibility::shadow_catcher, &Surface::visibility))
    before_additions = std::make_unique<World>(prepared, frame, layers::plate);
}

}  // namespace octaray
