#include "render/stage.h"

#include <algorithm>
#include <utility>

#include "sdf/compile.h"

namespace octaray {
namespace {

bool fills_space(const sdf::FieldCode& field) {
  return !field.whole.convex && largest(field.bounds.low) == -infinity &&
         smallest(field.bounds.high) == infinity;
}

LightTable light_table(const Stage& stage) {
  std::map<std::uint32_t, Bounds<double>> field_surfaces;
  if (stage.materials.any_emits()) {
    for (const sdf::FieldCode& field : stage.fields)
      field_surfaces.insert(field.surface_bounds.begin(), field.surface_bounds.end());
  }
  const Viewpoint& view = stage.view;
  const Vector over_left_shoulder = view.up * 0.8 - view.right * 0.6 - view.forward * 0.8;
  return {stage.scene,
          stage.materials,
          {view.position, view.subject, over_left_shoulder, field_surfaces,
           std::any_of(stage.fields.begin(), stage.fields.end(), fills_space)}};
}

/// One field is far faster than many, but a union hides whatever is inside its parts. So a field that can
/// be seen into, being glass or around the camera, or that is too large to be precise, is united only with
/// others that it stays clear of.
void add_grouped(std::vector<sdf::FieldCode> fields, const MaterialTable& materials,
                 std::vector<sdf::FieldCode>& united) {
  std::vector<sdf::FieldCode> opaque;
  std::vector<std::vector<sdf::FieldCode>> groups;
  for (sdf::FieldCode& field : fields) {
    const bool transmits =
        std::any_of(field.surface_bounds.begin(), field.surface_bounds.end(),
                    [&](const auto& entry) { return materials[entry.first].material->transmits(); });
    if (!transmits && field.bounds.finite() && !field.bounds.contains({}) &&
        field.whole.error < field.reach) {
      opaque.push_back(std::move(field));
      continue;
    }
    const auto is_clear = [&](const sdf::FieldCode& other) {
      return other.bounds.grown(other.reach).overlap(field.bounds).empty();
    };
    auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& members) {
      return field.bounds.finite() && members.front().bounds.finite() &&
             std::all_of(members.begin(), members.end(), is_clear);
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(field));
  }
  if (!opaque.empty()) groups.push_back(std::move(opaque));
  for (auto& group : groups) united.push_back(sdf::unite(std::move(group)));
}

}  // namespace

std::vector<sdf::FieldCode> compile_fields(const Scene& scene, const Viewpoint& view, SurfaceTable& surfaces,
                                           int lanes) {
  const sdf::MarchLimits march = view.march_limits(scene);
  return sdf::compile_fields(scene, view.position, 2 * march.tolerance.at(10 * march.scene_scale), surfaces,
                             lanes);
}

std::optional<glsl::Routine> compile_shader(const Scene& scene, int lanes) {
  return scene.shader ? std::optional(glsl::compile(scene, *scene.shader, {}, lanes)) : std::nullopt;
}

Stage::Stage(const Scene& source, int width)
    : scene(source),
      view(scene),
      march(view.march_limits(scene)),
      surfaces(scene.objects),
      fields(compile_fields(scene, view, surfaces, width)),
      shader(compile_shader(scene, width)),
      materials(scene, surfaces, view.position),
      lights(light_table(*this)),
      passes(scene) {
  if (scene.image.has(Pass::cryptomatte)) {
    for (const MatteNames& names : matte_names(scene, surfaces))
      matte_ids.push_back({cryptomatte_id(names[0]), cryptomatte_id(names[1])});
  }
  for (const Layer layer : all_layers) {
    quadric::QuadricSet set(scene.objects, layer, view.position, width);
    if (!set.empty()) quadrics.emplace_back(layer, std::move(set));
  }
  for (const sdf::FieldCode& field : fields) has_paint = has_paint || field.whole.needs_paint;
  std::vector<sdf::FieldCode> separate = std::exchange(fields, {});
  for (const Layer layer : all_layers) {
    std::vector<sdf::FieldCode> members;
    for (sdf::FieldCode& field : separate) {
      if (layer_of(scene.objects[field.object]) == layer) members.push_back(std::move(field));
    }
    add_grouped(std::move(members), materials, fields);
  }
}

}  // namespace octaray
