#pragma once

#include <memory>
#include <span>

#include "geometry/mesh/embree.h"
#include "math/affine.h"
#include "octaray/model.h"

namespace octaray::mesh {

/// One of Embree's scenes: of triangles, or of instances of such trees. It copies all that it needs. Embree
/// is held to the instruction set of the kernels with so many `lanes`, so hits are the same on any CPU.
/// Building throws `Error`.
class TriangleTree {
 public:
  struct Instance {
    std::shared_ptr<const TriangleTree> tree;
    Affine<float> place;
  };

  /// A hit's `geomID` is the number of its part.
  TriangleTree(std::span<const Triangles* const> parts, int lanes);
  /// A hit's `instID` is the number of its instance.
  TriangleTree(std::vector<Instance> instances, int lanes);

  [[nodiscard]] RTCScene scene() const { return scene_.get(); }
  [[nodiscard]] Bounds<float> bounds() const;

  struct Crossing {
    std::uint32_t instance;
    int turn;  ///< 1 if the ray leaves by the front of the triangle, and otherwise -1.
  };
  /// Adds all that a ray goes through, in no order.
  void list_crossings(const Vec3<float>& origin, const Vec3<float>& direction,
                      std::vector<Crossing>& crossings) const;

 private:
  void add(RTCGeometry geometry) const;

  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
  std::vector<Instance> instances_;  ///< Held so that the cache keeps their trees.
};

}  // namespace octaray::mesh
