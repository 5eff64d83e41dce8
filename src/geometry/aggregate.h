#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "geometry/bvh.h"
#include "geometry/geometry.h"
#include "geometry/layers.h"
#include "math/affine.h"

namespace octaray {

/// A box that goes straight on while the shutter is open, and always holds something that moves.
struct Drift {
  Bounds<float> bounds;  ///< At the frame's own moment.
  Vec3<float> velocity;  ///< In units a frame.
};

/// A geometry in an aggregate.
struct Member {
  std::shared_ptr<const Geometry> geometry;
  Vector anchor{};  ///< The point of the scene that it was built about.
  Layers layers = layers::all;
  std::uint32_t first_surface = 0;
  /// If it is marched to limits of its own, the least `sheet_lift` of those.
  float sheet_lift = infinity;
  std::optional<Drift> drift{};  ///< About the anchor. The geometry's own bounds hold its whole way.

  /// The aggregate sets the rest.
  Vec3<float> eye{};  ///< In the geometry's space.
  std::uint32_t first_instance = 0;

  /// Relative to the eye.
  [[nodiscard]] Bounds<float> bounds() const {
    return {geometry->bounds.low - eye, geometry->bounds.high - eye};
  }
  /// With room for a ray to start clear of the surface.
  [[nodiscard]] Bounds<float> padded_bounds() const;
  /// The same for its drift, or with no velocity if it has none.
  [[nodiscard]] Drift padded_drift() const;
};

/// One placement of a member, in one cache line.
struct alignas(64) Instance {
  Vec3<float> position;
  Vec3<float> to_x, to_y, to_z;  ///< The rows of the map from `p - position` to the member's space.
  Vec3<float> tint;
  std::uint32_t member;

  [[nodiscard]] Affine<float> to_member() const { return {to_x, to_y, to_z}; }
};

/// Geometry that is made of other geometry: the whole scene, or the copies of an object. Loose members get
/// every ray as it comes: they are all, if they are few, or else the endless ones. The others are instances
/// in a tree, and get those rays that enter their boxes.
///
/// Each member has a run of instance numbers, with which a hit tells the way down to it.
struct Aggregate {
  struct Copy {
    Transform to_aggregate;
    Vec3<float> tint;
    Vec3<float> velocity;  ///< In units a frame.
  };

  /// About the eye, with each member where its anchor puts it.
  static Aggregate of(std::vector<Member> members, const Vector& eye, const MarchLimits& limits, int lanes);
  /// `shutter` is 0 if none moves. `copy_at` is called from many threads. Throws `Error` if the hits could
  /// not all be numbered.
  static Aggregate of_copies(Member original, std::size_t copies,
                             const std::function<Copy(std::size_t)>& copy_at, const MarchLimits& limits,
                             float shutter, int lanes);

  MarchLimits limits;
  std::vector<Member> members{};
  std::size_t loose_members = 0;
  bool holds_copies = false;  ///< Then it has one member, which has all the instances.
  std::vector<Instance> instances{};
  std::vector<Vec3<float>> velocities{};  ///< For each instance, or none.
  /// An entry has the numbers of a member and an instance, and a ball around that instance's box.
  Bvh tree{};
  /// For each leaf, the three rows of the map from the middle of each ball to where its box spans -1 to 1.
  std::vector<float> to_unit_boxes{};
  std::vector<float> box_velocities{};  ///< For each leaf, or none.

  Bounds<float> extent{};
  GeometryTraits members_traits{};
  std::uint32_t instance_numbers = 0;

  [[nodiscard]] Vec3<float> position_of(std::uint32_t instance, float time) const {
    return velocities.empty() ? instances[instance].position
                              : instances[instance].position + velocities[instance] * time;
  }
  [[nodiscard]] Bounds<float> bounds() const { return extent; }
  [[nodiscard]] GeometryTraits traits() const {
    // In a tree, each ray meets other instances than its neighbours do.
    GeometryTraits all = members_traits;
    if (holds_copies) {
      all.follows_cones = all.wants_sorting = false;
      all.mixes_surfaces = true;
    }
    all.regroups_rays = all.regroups_rays || !tree.empty();
    return all;
  }
};

}  // namespace octaray
