#include "world/prepared_scene.h"
#include "scene/material_traits.h"
#include "world/instants.h"

#include <algorithm>
#include <ranges>

namespace octaray {
namespace {

bool is_catcher(const Surface& surface) { return surface.visibility == Visibility::shadow_catcher; }

/// Whether a plate can show anywhere but where camera rays miss.
bool has_plates(const Scene& scene, const std::vector<Surface>& surfaces) {
  return scene.plate || std::ranges::any_of(surfaces, [&](const Surface& surface) {
           return is_catcher(surface) || surface.visibility == Visibility::holdout ||
                  (scene.image.transparent && surface.fill == Fill::glass);
         });
}

/// A glowing object that the camera sees is being added to the plate, and so is its light, unless the plate
/// would then have had none. Returns whether any lights the plate.
bool find_plate_lamps(const Scene& scene, const std::vector<Surface>& surfaces,
                      std::span<PlacedObject> placed) {
  const auto is_lamp = [&](const Surface& surface) {
    return glows(scene, surface.material) && !scene.materials.at(surface.material).only_glimmers;
  };
  const auto is_unseen = [](const Surface& surface) { return surface.visibility != Visibility::visible; };
  auto lamps = surfaces | std::views::filter(is_lamp);
  const bool is_lit = !scene.lights.empty() || scene.background.value_or(Color{}) != Color{} ||
                      std::ranges::any_of(lamps, is_unseen);
  for (const Surface& lamp : lamps) placed[lamp.object].lights_plate = !is_lit || is_unseen(lamp);
  return std::ranges::any_of(placed, &PlacedObject::lights_plate);
}

}  // namespace

PreparedScene::PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache)
    : PreparedScene(valid_scene, own_kernels, own_cache, nullptr) {
  camera_path = camera_trajectory(scene, objects.subject);
  instants = instants_of_shutter(*this);
  if (scene.image.has(Pass::motion)) neighbours = neighbouring_frames(*this);
}

PreparedScene::PreparedScene(const Scene& moved, const PreparedScene& frame)
    : PreparedScene(moved, frame.kernels, frame.cache, &frame) {}

PreparedScene::PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache,
                             const PreparedScene* frame)
    : scene(valid_scene),
      kernels(own_kernels),
      cache(own_cache),
      digests(scene),
      placed(place_objects(scene.objects)),
      objects(plan_objects(frame)),
      shader(scene.shader ? std::optional(glsl::compile(scene, *scene.shader, {}, kernels.geometry.lanes))
                          : std::nullopt),
      materials(scene, objects.surfaces, kernels.geometry.lanes),
      layout(scene, has_plates(scene, objects.surfaces)) {}

PreparedScene::~PreparedScene() = default;

ObjectSet PreparedScene::plan_objects(const PreparedScene* frame) {
  const PlanContext context{scene, kernels.geometry, cache, digests};
  if (frame != nullptr) {
    if (placed.size() != frame->placed.size()) throw Error("an animation cannot add or remove objects");
    for (auto [own, same] : std::views::zip(placed, frame->placed))
      std::tie(own.lights_plate, own.trajectory, own.deforms) =
          std::tie(same.lights_plate, same.trajectory, same.deforms);
    return {placed, context};
  }
  shutter.emplace(scene, placed);
  ObjectSet planned(placed, context);
  // Only the surfaces tell what glows, and those lamps belong in other layers.
  if (std::ranges::any_of(planned.surfaces, is_catcher) && find_plate_lamps(scene, planned.surfaces, placed))
    return {placed, context};
  return planned;
}

}  // namespace octaray
