#include "world/world.h"

#include "geometry/limits.h"

namespace octaray {
namespace {

/// In the camera's right, up and forward: over its left shoulder.
constexpr Vector towards_default_sun{-0.6, 0.8, -0.8};

LightTable light_table(PreparedScene& prepared, const Viewpoint& view, const MarchLimits& limits) {
  const ObjectSet& objects = prepared.objects;
  const double farthest = objects.subject.empty() ? 0
                                                  : length(objects.subject.center() - view.position) +
                                                        length(objects.subject.size()) / 2;
  const double farthest_anchor = min(farthest, Vantage{view.position, limits}.precise_reach());
  const auto environment_of = [&](const Light& light) {
    return prepared.cache.get<Environment>(prepared.digests.of(light),
                                           [&] { return std::make_shared<Environment>(light); });
  };
  const auto [right, up, forward] = towards_default_sun;
  return {prepared.scene,
          objects.surfaces,
          prepared.materials,
          {view.position, view.subject, view.right * right + view.up * up + view.forward * forward,
           objects.fills_space, static_cast<float>(rounding_error * farthest_anchor), environment_of}};
}

}  // namespace

World::World(PreparedScene& prepared)
    : scene(prepared.scene),
      surfaces(prepared.objects.surfaces),
      materials(prepared.materials),
      layout(prepared.layout),
      shader(prepared.shader),
      integrator(scene),
      view(scene, prepared.objects.subject),
      limits(view.march_limits(scene)),
      geometry(prepared.objects.build({view.position, limits})),
      lights(light_table(prepared, view, limits)),
      albedos(prepared.kernels.albedo_tables(integrator.is_physical ? materials.iors() : std::vector<float>(),
                                             prepared.cache)) {}

}  // namespace octaray
