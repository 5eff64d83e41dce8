#include "render/stage.h"

#include <algorithm>

#include "sdf/compile.h"

namespace octaray {
namespace {

LightTable light_table(const Stage& stage) {
  std::map<std::uint32_t, Bounds<double>> field_surfaces;
  if (stage.materials.any_emits()) {
    for (const sdf::FieldCode& field : stage.fields)
      field_surfaces.insert(field.surface_bounds.begin(), field.surface_bounds.end());
  }
  const Viewpoint& view = stage.view;
  const Vector over_left_shoulder = view.up * 0.9 - view.right * 0.7 - view.forward * 0.6;
  return {stage.scene, stage.materials, {view.position, view.subject, over_left_shoulder, field_surfaces}};
}

/// One field is far faster than many, but a union hides whatever is inside its parts. So a field that can
/// be seen into, being glass or around the camera, is united only with others that it stays clear of.
std::vector<sdf::FieldCode> grouped(std::vector<sdf::FieldCode> fields, const MaterialTable& materials) {
  std::vector<sdf::FieldCode> opaque;
  std::vector<std::vector<sdf::FieldCode>> groups;
  for (sdf::FieldCode& field : fields) {
    const bool transmits =
        std::any_of(field.surface_bounds.begin(), field.surface_bounds.end(),
                    [&](const auto& entry) { return materials[entry.first].material->transmits(); });
    if (!transmits && field.bounds.finite() && !field.bounds.contains({})) {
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
  fields.clear();
  for (auto& group : groups) fields.push_back(sdf::unite(std::move(group)));
  return fields;
}

}  // namespace

std::vector<sdf::FieldCode> compile_fields(const Scene& scene, const Viewpoint& view,
                                           SurfaceTable& surfaces) {
  const sdf::MarchLimits march = view.march_limits(scene);
  return sdf::compile_fields(scene, view.position, 2 * march.tolerance.at(10 * march.scene_scale), surfaces);
}

Stage::Stage(const Scene& source, int width)
    : scene(source),
      view(scene),
      march(view.march_limits(scene)),
      surfaces(scene.objects),
      fields(compile_fields(scene, view, surfaces)),
      materials(scene, surfaces, view.position),
      lights(light_table(*this)),
      quadrics(scene.objects, view.position, width) {
  for (const sdf::FieldCode& field : fields) has_paint = has_paint || field.whole.needs_paint;
  fields = grouped(std::move(fields), materials);
}

}  // namespace octaray
