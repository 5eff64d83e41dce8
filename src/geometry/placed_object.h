#pragma once

#include <span>
#include <string>
#include <vector>

#include "geometry/surface.h"

namespace octaray {

/// An object with all that the groups around it hand down.
struct PlacedObject {
  const Object* object = nullptr;
  Transform to_scene{};
  double least_scale = 1;  ///< Bounds on how `to_scene` stretches a length.
  double greatest_scale = 1;
  std::string material{};
  std::string name{};
  Visibility visibility = Visibility::visible;
  std::vector<const Object*> groups{};  ///< That it is in, from the outermost.
  std::uint32_t number = 0;             ///< Among the scene's.
  /// Whether it is a lamp that was there when the plate was taken.
  bool lights_plate = false;
  /// While the shutter is open: how it moves as a whole, if it does, and whether it changes in any other way.
  std::shared_ptr<const Trajectory> trajectory{};
  bool deforms = false;
  std::shared_ptr<const Trajectory> stepped_path{};  ///< In place of `trajectory`, in a crowd: see crowd.h.

  /// Whether it has this name, or is in a group that has.
  [[nodiscard]] bool answers_to(const std::string& wanted) const;

  [[nodiscard]] Layers layer(Fill fill) const { return layer_of(visibility, fill, lights_plate); }
  [[nodiscard]] Surface surface() const {
    return {material, name, visibility, lights_plate, number, trajectory};
  }
  /// Throws `SceneError` if one of its surfaces is a volume that could not show as the scene asks.
  void check_volume(const Surface& own) const;
};

/// Opens all groups. What has no name takes that of the nearest object around it. In the scene itself, it is
/// called by its type and its count among the unnamed, such as "sphere#2", which no animation changes.
std::vector<PlacedObject> place_objects(std::span<const Object> objects, const PlacedObject& around = {});

/// The object whose movement it shares: itself or, for a scatter, its ground. Null for a scatter that keeps
/// to `bounds`, whose copies stay where they are in the scene.
const PlacedObject* carrier_of(const PlacedObject& placed, std::span<const PlacedObject> siblings);

/// Those that answer to a name. Throws `Error` if there are none.
std::vector<PlacedObject> objects_named(std::span<const PlacedObject> objects, const std::string& name);

}  // namespace octaray
