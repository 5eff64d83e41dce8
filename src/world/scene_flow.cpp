#include "world/scene_flow.h"

#include <ranges>

#include "geometry/quadric/forms.h"

namespace octaray {

SceneFlow::SceneFlow(PreparedScene& now, PreparedScene& then, const Vector& origin)
    : surfaces_(now.objects.surfaces), frames_(then.scene.subframe - now.scene.subframe) {
  const auto stand = [](const PlacedObject& placed) {
    const auto* field = std::get_if<object::Sdf>(&placed.object->form);
    return placed.to_scene * (field != nullptr ? to_transform(field->shape.placement)
                                               : quadric::unit_frame(placed.object->form));
  };
  of_objects_.reserve(now.placed.size());
  for (const PlacedObject& placed : now.placed) {
    const PlacedObject* const carrier = carrier_of(placed, now.placed);
    const Transform move =
        carrier != nullptr ? stand(then.placed[carrier->number]) * inverse(stand(*carrier)) : Transform{};
    of_objects_.push_back(cast<float>(translation(-origin) * move * translation(origin)));
  }
  const sdf::CompiledField* last = nullptr;
  for (const auto& [surface, later] : std::views::zip(surfaces_, then.objects.surfaces)) {
    if (!surface.field || !later.field || std::exchange(last, surface.field.get()) == surface.field.get())
      continue;
    if (now.digests.of_form(*now.placed[surface.object].object) !=
            then.digests.of_form(*then.placed[surface.object].object) &&
        sdf::FieldFlow::can_follow(*surface.field, *later.field))
      of_fields_.try_emplace(last, surface.field, later.field, origin, now.kernels.geometry.fields);
  }
}

void SceneFlow::advance(std::uint32_t surface, std::span<const std::uint32_t> parts,
                        std::span<Vec3<float>> points) const {
  const Surface& own = surfaces_[surface];
  const Affine<float>& whole = of_objects_[own.object];
  if (const auto field = of_fields_.find(own.field.get()); field != of_fields_.end())
    return field->second.advance(points, whole);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vector way = own.velocity_of_part ? own.velocity_of_part(parts[i]) * frames_ : Vector{};
    points[i] = whole.point(points[i] + cast<float>(way));
  }
}

}  // namespace octaray
