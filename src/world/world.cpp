#include "world/world.h"

#include "geometry/limits.h"
#include "lights/light_groups.h"

namespace octaray {
namespace {

/// In the camera's right, up and forward: over its left shoulder.
constexpr Vector towards_default_sun{-0.6, 0.8, -0.8};

LightTable light_table(PreparedScene& prepared, const Lookout& lookout) {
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
  const auto [right, up, forward] = towards_default_sun;
  return {prepared.scene,
          objects.surfaces,
          prepared.materials,
          {view.position, view.camera_position(), view.subject,
           view.right * right + view.up * up + view.forward * forward,
           [&] { return objects.fills_space ? 0 : lookout.open_share(); },
           [&](std::span<Sightline> lines) { lookout.look(layers::surfaces, lines); }, error, environment_of,
           prepared.cache}};
}

}  // namespace

World::World(PreparedScene& prepared)
    : scene(prepared.scene),
      surfaces(prepared.objects.surfaces),
      materials(prepared.materials),
      layout(prepared.layout),
      shader(prepared.shader),
      integrator(scene),
      lookouts(find_eye(prepared)),
      view(lookouts.back().view),
      limits(lookouts.back().limits),
      geometry(lookouts.back().geometry),
      lights(light_table(prepared, lookouts.back())),
      albedos(prepared.kernels.albedo_tables(
          integrator.is_physical ? materials.index_steps() : std::vector<int>(), prepared.cache)),
      has_fog(integrator.scatters_rays && scene.fog && scene.fog->density > 0) {
  const LightGroups groups(scene);
  for (const Surface& surface : surfaces) {
    if (surface.halo && integrator.scatters_rays)
      halos.emplace_back(&surface, groups.number(surface.halo->settings.light_group));
  }
}

}  // namespace octaray
