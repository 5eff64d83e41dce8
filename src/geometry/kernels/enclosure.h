#pragma once

#include <span>
#include <vector>

#include "geometry/kernels/ray.h"
#include "geometry/surface.h"
#include "simd/queue.h"

namespace octaray {

/// The see-through solid that a point is in.
struct Occupant {
  Word surface;  ///< Whose material fills it, or `no_surface` for air.
  Float priority;
  Float order;
  Float size;  ///< The side of a cube of its volume.
  Float3 tint;

  static Occupant air() { return {no_surface, -infinity, 0.0F, 0.0F, splat<Float>(1.0F)}; }

  [[nodiscard]] Mask outranks(const Occupant& other) const {
    const Mask wins_tie = (size < other.size) | (equal(size, other.size) & (order < other.order));
    return (priority > other.priority) | (equal(priority, other.priority) & wins_tie);
  }
};

/// Some points of a packet, and one of the solids that they are in.
struct Containment {
  std::size_t packet;
  Mask chosen;
  std::uint32_t surface;  ///< Whose material fills it.
  Vec3<float> tint;
  Affine<float> to_texture;  ///< From the space of the points to that of a `TexturePoint`.
};

/// Points to find the solids of. Asking this, rather than counting a path's crossings, gives the right medium
/// however faces coincide, and lets no error last beyond the next surface.
struct Enclosure {
  std::span<const Float3> points;  ///< Relative to the eye. An idle lane is NaN.
  std::span<const Float> times;
  std::span<Occupant> occupants;
  std::span<const Precedence> precedences;  ///< For each of the world's surfaces.
  std::uint32_t first_surface = 0;
  Layers meets = layers::see_through;
  /// If set, every solid is listed here, and none is ranked.
  std::vector<Containment>* all = nullptr;

  /// For a solid that the chosen points are in. `eye` leads from their space to the one that `to_texture`
  /// starts from.
  void offer(std::size_t packet, Mask chosen, std::uint32_t surface, Float size, Affine<float> to_texture,
             const Vec3<float>& eye, const Vec3<float>& tint = splat(1.0F)) const {
    if (none(chosen)) return;
    if (all != nullptr) {
      to_texture.offset = to_texture.point(eye);
      return all->push_back({packet, chosen, first_surface + surface, tint, to_texture});
    }
    const auto [priority, order] = precedences[first_surface + surface];
    if (order == Precedence::hollow) return;
    const Occupant solid{first_surface + surface, priority, order, size, cast<Float>(tint)};
    copy_lanes(chosen & solid.outranks(occupants[packet]), solid, occupants[packet]);
  }
};

inline constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();

inline Mask is_within(const Float3& p, const Bounds<float>& box) {
  const auto within = [](Float x, float low, float high) { return (x >= low) & (x <= high); };
  return within(p.x, box.low.x, box.high.x) & within(p.y, box.low.y, box.high.y) &
         within(p.z, box.low.z, box.high.z);
}

}  // namespace octaray
