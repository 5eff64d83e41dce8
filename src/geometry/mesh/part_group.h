#pragma once

#include "geometry/mesh/closure.h"
#include "geometry/plan.h"
#include "parallel/parallel.h"

namespace octaray::mesh {

/// Some of the parts of a mesh, and what follows from their triangles wherever they stand. The scene's own
/// parts come and go with it, so nothing that is built points to them.
class PartGroup {
 public:
  PartGroup(const std::shared_ptr<const Model>& model, std::vector<const Triangles*> parts,
            const PlanContext& context);

  [[nodiscard]] const std::vector<const Triangles*>& parts() const { return parts_; }
  [[nodiscard]] const Bounds<double>& bounds() const { return *bounds_; }
  /// These two are built when they are first wanted.
  [[nodiscard]] std::shared_ptr<const TriangleTree> tree() const;
  [[nodiscard]] const Closure& closure() const;

 private:
  std::vector<const Triangles*> parts_;
  PlanContext context_;
  std::uint64_t digest_;
  std::shared_ptr<const Bounds<double>> bounds_;
  Lazy<std::shared_ptr<const TriangleTree>> tree_;
  Lazy<std::shared_ptr<const Closure>> closure_;
};

}  // namespace octaray::mesh
