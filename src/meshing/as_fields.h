#pragma once

#include <map>

#include "geometry/plan.h"
#include "geometry/sdf/united_field.h"
#include "octaray/meshing.h"

namespace octaray {

namespace limits {
/// Copies and particles count one by one.
inline constexpr std::size_t meshed_solids = 250'000;
}  // namespace limits

namespace meshing {

/// Objects of any kind, each as an `sdf` object with the same solid.
class ObjectsAsFields {
 public:
  struct Field {
    PlacedObject placed;
    Vec3<float> tint;
  };

  /// `notify` hears of each that is left out, since it has no inside or no surface. Throws `SceneError`.
  ObjectsAsFields(std::span<const PlacedObject> chosen, std::span<const PlacedObject> siblings,
                  const PlanContext& context, std::function<void(const std::string&)> notify);

  /// Their surfaces are numbered in order.
  [[nodiscard]] std::vector<sdf::FieldObject> compile(sdf::Compilation compilation) const;

  std::vector<Field> fields;

 private:
  /// Where the objects that are being added stand.
  struct Frame {
    Transform to_scene{};
    double least_scale = 1;
    double greatest_scale = 1;
    Vec3<float> tint{1, 1, 1};

    [[nodiscard]] Frame then(const Transform& inner, const Vec3<float>& inner_tint) const;
  };

  void add(const PlacedObject& placed, std::span<const PlacedObject> siblings, const Frame& frame);
  void add_field(PlacedObject placed, const Frame& frame);
  void add_particles(PlacedObject placed, const object::Spheres& spheres, const Frame& frame);
  /// Null if it is no solid.
  const Object* field_for(const PlacedObject& placed);

  const PlanContext& context_;
  std::function<void(const std::string&)> notify_;
  std::map<const Object*, std::optional<Object>> converted_;
};

/// Those that the options name.
ObjectsAsFields chosen_objects(const MeshOptions& options, const PlanContext& context);

}  // namespace meshing
}  // namespace octaray
