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

  /// Whether it has this name, or is in a group that has.
  [[nodiscard]] bool answers_to(const std::string& wanted) const;

  [[nodiscard]] Surface surface() const { return {material, name, visibility}; }
  /// Throws `SceneError` if one of its surfaces is a volume that could not show as the scene asks.
  void check_volume(const Surface& own) const;
};

/// Opens all groups. What has no name takes that of the nearest object around it. In the scene itself, it is
/// called by its type and its count among the unnamed, such as "sphere#2", which no animation changes.
std::vector<PlacedObject> place_objects(std::span<const Object> objects, const PlacedObject& around = {});

/// Those that answer to a name. Throws `Error` if there are none.
std::vector<PlacedObject> objects_named(std::span<const PlacedObject> objects, const std::string& name);

}  // namespace octaray
