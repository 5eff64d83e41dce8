#pragma once

#include <optional>
#include <vector>

#include "geometry/kernels/ray.h"
#include "geometry/sdf/program.h"

namespace octaray::sdf {

/// Parts of a field that are hard joins of boxes, planes, balls and cylinders, as rooms mostly are. Where a
/// ray enters those can be solved outright, a whole packet at a time.
class Carving {
 public:
  /// With more, patches would be faster.
  static constexpr std::size_t most_primitives = 48;

  /// Unites a part with the others, if it is of that form and there is room.
  bool add(std::span<const Node> nodes, std::span<const std::uint32_t> code);

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  [[nodiscard]] bool has(std::uint32_t node) const;
  [[nodiscard]] Crossing cross(const RayPacket& rays) const;

 private:
  /// A box, cut to a ball or to a cylinder about Y if it has a radius.
  struct Convex {
    Affine<float> to_local;
    Bounds<float> box;
    float radius;
    float y_weight;  ///< 1 for a ball, 0 for a cylinder.
    float sign;      ///< -1 if it is cut away.
    std::uint32_t node;

    static std::optional<Convex> of(const Node& node, std::uint32_t number);
    [[nodiscard]] Span<Float> cross(const RayPacket& rays) const;
  };
  enum class Step : std::uint8_t { primitive, unite, intersect };

  std::vector<Convex> primitives_;
  std::vector<Step> steps_;  ///< In postfix order.
};

}  // namespace octaray::sdf
