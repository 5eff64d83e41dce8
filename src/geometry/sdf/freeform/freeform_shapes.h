#pragma once

#include "geometry/plan.h"
#include "geometry/sdf/lower.h"

namespace octaray::sdf {

/// Turns a shape whose form comes from data into primitives, of which it is the union. A letter or a bend is
/// a primitive of its own, so that it is pruned. What is slow to make comes from the cache, and so outlasts a
/// change in the shapes around it.
class FreeformShapes {
 public:
  using Pieces = std::vector<Primitive>;

  explicit FreeformShapes(const PlanContext& context) : context_(context) {}

  /// Null for any other shape. Throws `SceneError`.
  std::shared_ptr<const Pieces> pieces_of(const Shape& shape);

 private:
  const PlanContext& context_;
  std::map<std::uint64_t, std::shared_ptr<const Pieces>> made_;
};

}  // namespace octaray::sdf
