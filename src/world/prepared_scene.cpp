#include "world/prepared_scene.h"
#include "glsl/source.h"
#include "motion/crowd.h"
#include "scene/material_traits.h"
#include "world/instants.h"
#include "world/shader_buffers.h"

#include <fmt/format.h>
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

void refuse_unused_uniforms(const Scene& scene) {
  const GlslSource& shader = *scene.shader;
  for (const std::string& name : shader.uniforms | std::views::keys) {
    const auto declares = [&](const GlslSource& pass) { return glsl::mentions(pass, name); };
    if (!declares(shader) && std::ranges::none_of(shader.buffers | std::views::values, declares))
      throw SceneError({scene.file},
                       fmt::format("'uniforms' sets '{}', which the shader does not declare", name));
  }
}

}  // namespace

PreparedScene::PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache)
    : PreparedScene(valid_scene, own_kernels, own_cache, nullptr, false) {
  if (shader) {
    refuse_unused_uniforms(scene);
    buffers = ShaderBuffers::of(scene, *shader, kernels, cache);
  }
  camera_path = camera_trajectory(scene, objects.subject);
  instants = instants_of_shutter(*this);
  if (scene.image.has(Pass::motion)) neighbours = neighbouring_frames(*this);
}

PreparedScene::PreparedScene(const Scene& moved, const PreparedScene& frame, bool is_in_shutter)
    : PreparedScene(moved, frame.kernels, frame.cache, &frame, is_in_shutter) {}

PreparedScene::PreparedScene(const Scene& valid_scene, const WorldKernels& own_kernels, BuildCache& own_cache,
                             const PreparedScene* frame, bool is_in_shutter)
    : scene(valid_scene),
      kernels(own_kernels),
      cache(own_cache),
      digests(scene),
      placed(place_objects(scene.objects)),
      objects(frame != nullptr ? plan_objects_like(*frame, is_in_shutter) : plan_objects()),
      shader(scene.shader ? std::optional(glsl::compile(
                                scene, *scene.shader,
                                {.has_alpha = scene.image.transparent, .is_clamped = !scene.image.unclamped},
                                kernels.geometry.lanes))
                          : std::nullopt),
      materials(scene, objects.surfaces, kernels.geometry.lanes),
      layout(scene, has_plates(scene, objects.surfaces)) {}

PreparedScene::~PreparedScene() = default;

ObjectSet PreparedScene::plan_objects() {
  const PlanContext context{scene, kernels.geometry, cache, digests};
  shutter.emplace(scene, placed);
  ObjectSet planned(placed, context);
  // Only the surfaces tell what glows and how far things move, and either may change the plans.
  const bool has_lamps =
      std::ranges::any_of(planned.surfaces, is_catcher) && find_plate_lamps(scene, planned.surfaces, placed);
  if (scene.camera.shutter > 0)
    instants_of_crowd =
        step_crowd(placed, planned.surfaces, Viewpoint(scene, planned.subject), scene.image.samples);
  if (has_lamps || instants_of_crowd > 0) return {placed, context};
  return planned;
}

ObjectSet PreparedScene::plan_objects_like(const PreparedScene& frame, bool is_in_shutter) {
  if (placed.size() != frame.placed.size()) throw Error("an animation cannot add or remove objects");
  for (auto [own, same] : std::views::zip(placed, frame.placed)) {
    std::tie(own.lights_plate, own.trajectory, own.deforms) =
        std::tie(same.lights_plate, same.trajectory, same.deforms);
    if (is_in_shutter && same.stepped_path)
      own.to_scene = same.stepped_path->pose_at(scene.subframe - frame.scene.subframe) * own.to_scene;
  }
  return {placed, {scene, kernels.geometry, cache, digests}};
}

}  // namespace octaray
