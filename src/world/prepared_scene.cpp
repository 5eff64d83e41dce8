#include "world/prepared_scene.h"

#include <algorithm>

namespace octaray {
namespace {

bool is_plate(const Surface& surface) {
  return surface.visibility == Visibility::holdout || surface.visibility == Visibility::shadow_catcher;
}

}  // namespace

PreparedScene::PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache)
    : scene(valid_scene),
      kernels(own_kernels),
      cache(own_cache),
      digests(scene),
      objects(place_objects(scene.objects), {scene, kernels.geometry, cache, digests}),
      shader(scene.shader ? std::optional(glsl::compile(scene, *scene.shader, {}, kernels.geometry.lanes))
                          : std::nullopt),
      materials(scene, objects.surfaces, kernels.geometry.lanes),
      layout(scene, std::ranges::any_of(objects.surfaces, is_plate)) {}

}  // namespace octaray
