#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "geometry/bvh.h"
#include "geometry/surface.h"

/// Every analytic object is one of three forms.
namespace octaray::quadric {

/// The solid `p.Ap + 2 b.p + constant <= 0`, cut to a box. Its own space is scaled to about a unit, so
/// that the equation is well conditioned however long or thin the object is.
struct Clipped {
  Vec3<float> center;
  Affine<float> to_local;  ///< Applies to `p - center`.
  Vec3<float> half_size;
  Affine<float> half_gradient;  ///< `Ap + b`.
  float constant;
  bool capped;
  bool curved;  ///< False for a box, which is all caps.

  template <class F>
  [[nodiscard]] F value_at(const Vec3<F>& p) const {
    return dot(p, half_gradient.point(p) + half_gradient.offset) + constant;
  }
};

struct Flat {
  enum class Outline { endless, round, square };
  Vec3<float> center;
  Vec3<float> normal;
  Vec3<float> u, v;  ///< Give coordinates in the plane that reach 1 at the outline.
  Outline outline;
};

struct Analytic {
  std::variant<Ball, Clipped, Flat> form;
  Bounds<float> bounds;
};

/// The object's shape in a space of its own: a round one lies within a unit of the origin, about Y, and a
/// flat one spans -1 to 1 in X and Z. Gives the map from there to the object's space.
Transform unit_frame(const object::Form& form);

/// Whether it is one of ours, which particles are too.
bool is_analytic(const object::Form& form);

/// Nothing for particles. `is_about_eye` says that rays set out near the origin of the space.
std::optional<Analytic> to_analytic(const object::Form& form, const Transform& to_space,
                                    bool is_about_eye = false);

/// Not for particles.
Outline outline_of(const object::Form& form, const Transform& to_scene);

/// Up to about `most`, relative to the middle of its bounds. Not for particles or flat objects.
std::vector<SurfaceSample> sample_form(const object::Form& form, const Transform& to_scene, std::size_t most);

/// The side of a cube of its volume, or nothing if it has no inside. Not for particles.
std::optional<double> solid_size(const object::Form& form, const Transform& to_scene);

/// How uv follows from a point of `unit_frame`'s space.
enum class UvLayout { none, sphere, cylinder, flat, endless };
UvLayout uv_layout(const object::Form& form);

}  // namespace octaray::quadric
