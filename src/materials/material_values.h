#pragma once

#include <cstddef>

#include "math/vector.h"

namespace octaray {

/// Every material at one point, as the integrators see it. A scene sets only as many of the members as its
/// materials use, and the rest keep these values.
template <class T>
struct MaterialValues {
  Vec3<T> color{};
  Vec3<T> emission{};
  T light_group{};

  T specular{};  ///< 0 for a material that is only diffuse.
  T metalness{};
  T roughness{};
  T ior = 1.0F;
  T transmission{};
  Vec3<T> transmission_color{};
  T transmission_depth{};
  T substance{};  ///< Tells one see-through material from another, and is 0 for any other.
  /// These three are for the `phong` integrator.
  T highlight{};
  T shininess = 1.0F;
  Vec3<T> mirror{};

  T diffuse_roughness{};
  T specular_weight = 1.0F;
  Vec3<T> specular_color = splat<T>(1.0F);
  T anisotropy{};
  Vec3<T> transmission_scatter{};
  T transmission_anisotropy{};
  T dispersion_scale{};
  T abbe_number = 1.0F;
  T subsurface{};
  Vec3<T> subsurface_color{};
  Vec3<T> subsurface_radius{};
  T subsurface_anisotropy{};
  T fuzz{};
  Vec3<T> fuzz_color{};
  T fuzz_roughness{};
  T coat{};
  Vec3<T> coat_color{};
  T coat_roughness{};
  T coat_anisotropy{};
  T coat_ior = 1.0F;
  T coat_darkening{};
  T film{};
  T film_thickness{};
  T film_ior = 1.0F;
  T is_thin{};      ///< 1 for a skin with nothing inside.
  T is_oriented{};  ///< 1 if its lobes need frames of their own, from the three directions that follow.
  Vec3<T> tangent{};
  Vec3<T> coat_normal{};
  Vec3<T> coat_tangent{};
};

/// How many of the members a diffuse material has, how many plain plastic, metal and glass, and all of them.
inline constexpr std::size_t diffuse_members = offsetof(MaterialValues<float>, specular) / sizeof(float);
inline constexpr std::size_t plain_members =
    offsetof(MaterialValues<float>, diffuse_roughness) / sizeof(float);
inline constexpr std::size_t all_members = sizeof(MaterialValues<float>) / sizeof(float);

}  // namespace octaray
