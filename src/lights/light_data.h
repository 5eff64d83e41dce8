#pragma once

#include "geometry/limits.h"
#include "math/vector.h"

namespace octaray {

enum class LightKind {
  lamp,         ///< A point or a spot, which no ray can hit.
  distant,      ///< `axis` points at it, and `one_minus_cos` is its size.
  environment,  ///< `number` is its place in `environments`.
  ball,
  disk,
  rectangle,
  area,  ///< A rectangle that is no surface. `fade` is the tangent of half its spread.
  /// A box around a piece of any other emitter. Rays are aimed at the box, and count if they hit the piece.
  piece,
};

constexpr float code_of(LightKind kind) { return static_cast<float>(kind); }

/// Any light, in a form that can be held one to a lane.
template <class T>
struct LightData {
  T kind;
  T number;          ///< An emitter's own, among the lights.
  Vec3<T> strength;  ///< A lamp's intensity, a distant light's irradiance, or a radiance.
  Vec3<T> position;
  T radius;
  Vec3<T> axis;     ///< Of a spot's beam; the normal of a flat light; the mean of a piece's normals.
  T one_minus_cos;  ///< 1 - cos of half a beam's width.
  T fade;           ///< How fast a spot brightens from its rim, for each unit of one_minus_cos.
  T unfaded;        ///< 1 for a lamp that is as bright at any distance.
  Vec3<T> u, v, w;  ///< From the centre of a flat light or a box to its sides.
  T light_group;
  T power;           ///< About its intensity, averaged over the directions that it shines in.
  T cluster;         ///< Of the `LightTree`.
  T trail;           ///< Its bits are the way down from there, lowest first.
  T motion;          ///< Of an emitter that has a trajectory: its place in the table's `motions`, from 1.
  Vec3<T> velocity;  ///< Of a particle or a copy, in units a frame.
};

/// Whether it is a surface that glows.
template <class T>
auto is_emitter(const LightData<T>& light) {
  return light.kind >= code_of(LightKind::ball);
}

/// The share of a lamp's light that goes out at `1 - cos` from its axis.
template <class T>
T beam_share(const LightData<T>& lamp, const T& one_minus_cos) {
  const T inside = clamp((lamp.one_minus_cos - one_minus_cos) * lamp.fade, 0.0F, 1.0F);
  return square(inside) * (3.0F - 2.0F * inside);
}

/// The share of an area light's radiance that goes out at this cosine, as through a grid of slats.
template <class T>
T spread_share(const LightData<T>& area, const T& cosine) {
  const T tangent = sqrt(max(1.0F - square(cosine), square(rounding_error))) / max(cosine, 1 / unlimited);
  return max(1.0F - tangent / area.fade, 0.0F);
}

}  // namespace octaray
