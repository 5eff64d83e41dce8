#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "meshing/contact.h"
#include "meshing/face_boxes.h"
#include "meshing/patch.h"

namespace octaray::meshing {

/// A patch whose edges can be collapsed. It refuses any collapse after which it would be no manifold, or two
/// of its faces would cross.
class CollapsibleMesh {
 public:
  /// The faces around a vertex.
  struct Star {
    struct Spoke {
      std::uint32_t face;
      std::uint32_t vertex;  ///< The corner after the middle one. Each neighbour is that of one face.
      std::uint32_t last;    ///< The corner after that.
    };
    std::uint32_t middle;
    std::vector<Spoke> spokes;

    /// The spoke whose face is on the other side of this one's edge.
    [[nodiscard]] const Spoke& before(const Spoke& spoke) const {
      return *std::ranges::find(spokes, spoke.vertex, &Spoke::last);
    }
  };

  /// How much any face may change.
  struct Leeway {
    float least_cosine;  ///< Between its normals before and after.
    float most_lift;     ///< Of a corner out of its plane.
  };

  /// No vertex may move out of `box`.
  CollapsibleMesh(Patch& patch, const Bounds<double>& box);

  /// For a vertex that is not on the rim.
  void gather(std::uint32_t vertex, Star& star);
  /// Whether the two neighbours could become one, and the mesh stay a manifold.
  [[nodiscard]] static bool can_join(const Star& kept, const Star& lost);
  /// After `can_join`. These two return whether it was done.
  bool collapse(const Star& kept, const Star& lost, const Vector& position, const Leeway& leeway);
  bool move(const Star& star, const Vector& position, const Leeway& leeway) {
    return collapse(star, {star.middle, {}}, position, leeway);
  }
  /// Replaces the edge of a spoke by the other diagonal of its two faces. `far` is the star of the spoke's
  /// last corner.
  bool flip(const Star& star, const Star::Spoke& spoke, const Star& far);
  [[nodiscard]] bool has_room_at(const Vector& position) const { return box_.contains(position); }
  [[nodiscard]] bool is_gone(std::uint32_t vertex) const { return first_corners_[vertex] == none; }

  /// Drops what is gone from the patch.
  void compact();

 private:
  static constexpr std::uint32_t none = 0xffffffffU;

  struct Changed {
    std::uint32_t face;
    PlacedFace placed;
    Vec3<float> normal;
    float thickness;
  };

  [[nodiscard]] PlacedFace placed(std::uint32_t face) const;
  bool plan_faces(const Star& kept, const Star& lost, const Vector& position, const Leeway& leeway);
  bool stays_clear();
  [[nodiscard]] bool touches_any(std::size_t change) const;
  void apply_changes();
  void unlink(std::uint32_t corner);
  [[nodiscard]] bool all_face(const Vec3<float>& direction, std::span<const std::uint32_t> faces) const;

  Patch& patch_;
  Bounds<double> box_;
  /// The corners at each vertex are a list. A corner's number is three times its face's, plus 0, 1 or 2.
  std::vector<std::uint32_t> first_corners_;
  std::vector<std::uint32_t> next_corners_;
  std::vector<Vec3<float>> normals_;
  std::vector<float> thicknesses_;               ///< Of each face: its least height. 0 once it is gone.
  std::optional<Vec3<float>> common_direction_;  ///< If there is one that all faces face.
  FaceBoxes boxes_;                              ///< Made when they are first needed.

  /// Of the change that is being tried.
  std::vector<Changed> changed_;
  std::vector<std::uint32_t> replaced_;
  bool is_within_planes_ = false;  ///< Then the surface stays just where it is.
  std::vector<std::uint32_t> nearby_;
};

}  // namespace octaray::meshing
