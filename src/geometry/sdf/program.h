#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "geometry/sdf/fractals.h"
#include "geometry/sdf/freeform/brick_tree.h"
#include "geometry/sdf/freeform/height_table.h"
#include "geometry/sdf/freeform/tube_piece.h"
#include "geometry/sdf/glsl_field.h"
#include "geometry/sdf/operators.h"
#include "geometry/sdf/primitives.h"
#include "math/affine.h"

namespace octaray::sdf {

using Kernel =
    std::variant<Join, Morph, Inflate, Displace, Remeasure, Enter<Mirror>, Leave<Mirror>, Enter<Elongate>,
                 Leave<Elongate>, Enter<Swirl>, Leave<Swirl>, Enter<Lattice>, Leave<Lattice>, Slab<float>,
                 HalfSpace, BoxFrame, Ellipsoid, RoundCone, CappedTorus, Octahedron, Pyramid, Gyroid, Menger,
                 ExtrudedPolygon, Revolved<RoundedRectangle>, Revolved<Polygon>, Mandelbulb, Julia, Mandelbox,
                 Hybrid, GlslField, SampledSolid, Terrain, TubePiece>;

/// `std::visit`, with plain branches for the two kinds that most instructions are: a table's are
/// mispredicted.
void dispatch(const Kernel& kernel, auto visitor) {
  if (const auto* join = std::get_if<Join>(&kernel)) return visitor(*join);
  if (const auto* slab = std::get_if<Slab<float>>(&kernel)) return visitor(*slab);
  std::visit(visitor, kernel);
}

/// What an instruction does to the stack of distances, and to that of points.
enum class Role : std::uint8_t { primitive, combiner, modifier, enter, leave };

template <class K>
concept Fractal = std::derived_from<K, EscapeTime>;

template <class K>
inline constexpr Role role_of = [] {
  if constexpr (std::is_same_v<K, Join> || std::is_same_v<K, Morph>) {
    return Role::combiner;
  } else if constexpr (std::is_same_v<K, Remeasure> || requires { &K::hollow; }) {
    return Role::modifier;
  } else {
    return Role::primitive;
  }
}();
template <class Warp>
inline constexpr Role role_of<Enter<Warp>> = Role::enter;
template <class Warp>
inline constexpr Role role_of<Leave<Warp>> = Role::leave;

/// The side of a field from which faces that coincide at a hard join or a mirror would look like a wall.
enum class Seam : std::uint8_t { none, outside, inside };

/// What an instruction needs besides, if its field is run in doubles.
struct DoubleNode {
  Transform to_local{};
  double gain = 1;
  Slab<double> slab{};  ///< In place of a kernel that is one.
  /// Of a modifier's offset where that is still worked out in floats, as it is over a region.
  float offset_error = 0;
  bool is_warped = false;
};

/// One instruction. Placements are multiplied through to the nodes that read a position.
struct Node {
  Affine<float> to_local{};
  float gain = 1;  ///< Turns a local distance into that of the node above; negative where it is subtracted.
  /// Of a primitive or a modifier's offset, its Lipschitz bound; on entering a warp, how it scales a ball.
  float local_slope = 1;
  float slope = 0;  ///< The Lipschitz bound of all that the node computes, or 0 under a warp.
  /// Outside the field's core the value is at least this far from 0, on the side of `gain`. Negative if
  /// unknown.
  float beyond_core = -1;
  /// A bound on its rounding error near the anchor, which matters if its own origin is far away.
  float error = 0;
  float scene_units = 1;            ///< In one unit of its value. They differ under a warp.
  float coarsest_tolerance = vast;  ///< With any more, rays would stop in the gaps of a repeat.
  float size = 0;                   ///< Of a primitive: the side of a cube of its volume, in its frame.
  /// Over a disk of this radius in its frame, a few samples would show all that it does to a surface.
  float finest_detail = unlimited;
  std::uint32_t surface = 0;
  std::uint16_t cost = 0;
  Role role = Role::primitive;
  Seam seam = Seam::none;
  bool convex = false;          ///< Whether it keeps a field convex.
  bool varies_surface = false;  ///< Whether it has an orbit, or GLSL that picks its material or colour.
  std::shared_ptr<const DoubleNode> doubles{};
  Kernel kernel{};

  /// With that of the point itself, which is in the node's frame.
  template <class V>
  [[nodiscard]] V error_at(const Vec3<V>& p) const {
    return rounding_error * largest(abs(p)) + 0.5F * error;
  }
};

/// Its `to_local` and its `gain`, in the precision of `F`.
template <class F>
const auto& place_of(const Node& node) {
  if constexpr (InDoubles<F>) {
    return *node.doubles;
  } else {
    return node;
  }
}

/// A field, or a part of one that is the same within some region, as node numbers in postfix order.
struct Program {
  std::vector<std::uint32_t> code{};
  int cost = 0;
  float inverse_slope = 1;
  float error = 0;  ///< That of its least precise node.
  float coarsest_tolerance = vast;
  float finest_detail = vast;
  bool convex = true;
  bool has_glsl = false;
  bool may_be_steeper = false;  ///< Whether its slope is only a likely bound, as that of GLSL or noise is.
  bool has_estimates = false;   ///< Whether it has a fractal or GLSL.
  bool has_seams = false;
  bool in_doubles = false;
  bool is_solid = false;        ///< With no code: whether its region is inside the field.
  bool mixes_surfaces = false;  ///< Whether it has several surfaces, or a node that varies its own.
  std::uint32_t surface = 0;    ///< Otherwise, the only one.

  /// Sets the other fields from `code`.
  void summarize(std::span<const Node> nodes);
};

/// Calls `visit(code)` for each operand of the hard unions at the top of a program, from the last to the
/// first.
void for_each_united_part(std::span<const Node> nodes, std::span<const std::uint32_t> code, auto visit) {
  while (!code.empty()) {
    const auto* join = std::get_if<Join>(&nodes[code.back()].kernel);
    const bool unites = join != nullptr && !join->intersects && join->width == 0;
    std::size_t size = unites ? 1 : 0;
    for (int wanted = unites ? 0 : 1; wanted > 0;) {
      const Role role = nodes[code[code.size() - ++size]].role;
      if (role != Role::modifier) wanted += role == Role::combiner || role == Role::leave ? 1 : -1;
    }
    if (!unites) visit(code.last(size));
    code = code.first(code.size() - size);
  }
}

/// A compiled distance field.
struct FieldCode {
  std::vector<Node> nodes{};
  Program whole{};
  Bounds<double> bounds{};  ///< Holds the surface; may be endless.
  Bounds<double> core{};    ///< Holds all of its parts that end.
  double slack = 1;         ///< Outside `bounds`, the distance to them is at most this times the field.
  double core_slack = 1;    ///< The same for each part in the core.
  /// If it is endless: how far scattered rays go, and a value that it may keep to where it is empty.
  float light_reach = unlimited;
  float plateau = vast;
  std::size_t depth = 0;  ///< Of the stacks that running it needs.
};

}  // namespace octaray::sdf
