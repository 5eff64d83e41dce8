#include "geometry/copies/layout.h"

#include "geometry/copies/scatter.h"
#include "math/digest.h"
#include "octaray/error.h"

namespace octaray::copies {

std::optional<Layout> Layout::of(const PlacedObject& placed, std::span<const PlacedObject> siblings,
                                 const PlanContext& context) {
  const auto* listed = std::get_if<object::Copies>(&placed.object->form);
  const auto* scatter = std::get_if<object::Scatter>(&placed.object->form);
  if (listed == nullptr && scatter == nullptr) return std::nullopt;
  Digest inputs;
  inputs.add(context.digests.of_form(*placed.object), placed.to_scene);
  std::vector<PlacedObject> original =
      place_objects(listed != nullptr ? listed->of : scatter->of, {.material = placed.material,
                                                                   .name = placed.name,
                                                                   .visibility = placed.visibility,
                                                                   .lights_plate = placed.lights_plate});
  if (listed != nullptr)
    return Layout{std::move(original), listed->points, placed.to_scene, {}, inputs.value()};

  const Transform own = to_transform(placed.object->placement);
  const Transform to_scene = placed.to_scene * inverse(own);
  try {
    std::vector<PlacedObject> ground = objects_named(siblings, scatter->on);
    inputs.add(own);
    for (PlacedObject& part : ground) {
      part.trajectory = nullptr;
      if (std::holds_alternative<object::Scatter>(part.object->form))
        throw Error("'on' cannot be a scatter, or a group that holds one");
      inputs.add(context.digests.of_form(*part.object), part.to_scene);
    }
    const auto points = context.cache.get<object::Particles>(inputs.value(), [&] {
      return std::make_shared<object::Particles>(
          scatter_points(*scatter, ground, inverse(to_scene), context));
    });
    return Layout{std::move(original), points, to_scene, own, inputs.value()};
  } catch (const SceneError&) {
    throw;
  } catch (const Error& error) {
    throw SceneError(placed.object->location, error.what());
  }
}

Transform Layout::to_scene(std::size_t copy) const {
  Transform own;
  if (!points->rotations.empty()) {
    const auto [x, y, z, w] = points->rotations[copy];
    own = rotation({x, y, z}, w);
  }
  if (!points->scales.empty()) own = own * scaling(cast<double>(points->scales[copy]));
  own.offset = points->center(copy);
  return points_to_scene * own * to_point;
}

}  // namespace octaray::copies
