#pragma once

#include <cstddef>

#include "math/vector.h"

namespace octaray {

/// Every material at one point, as the integrators see it.
template <class T>
struct MaterialValues {
  Vec3<T> color;
  Vec3<T> emission;
  T light_group;

  T specular;  ///< 0 for a material that is only diffuse.
  T metalness;
  T roughness;
  T ior;
  T ior_table;  ///< The number of its albedo table.
  T transmission;
  Vec3<T> transmission_color;
  T transmission_depth;
  T substance;  ///< Tells one see-through material from another, and is 0 for any other.
  T coat;
  Vec3<T> coat_color;
  T coat_roughness;
  T coat_ior;
  T coat_table;

  /// For the `phong` integrator.
  T highlight;
  T shininess;
  Vec3<T> mirror;
};

/// How many of the members a diffuse material has.
inline constexpr std::size_t diffuse_members = offsetof(MaterialValues<float>, specular) / sizeof(float);

}  // namespace octaray
