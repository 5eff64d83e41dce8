#include "geometry/mesh/part_group.h"

#include "math/digest.h"
#include "scene/models.h"

namespace octaray::mesh {

PartGroup::PartGroup(const std::shared_ptr<const Model>& model, std::vector<const Triangles*> parts,
                     const PlanContext& context)
    : parts_(std::move(parts)), context_(context) {
  Digest all;
  for (const Triangles* part : parts_) all.add(context.digests.of(model, *part));
  digest_ = all.value();
  bounds_ = context.cache.get<Bounds<double>>(digest_, [&] {
    const auto bounds = std::make_shared<Bounds<double>>();
    for (const Triangles* part : parts_) bounds->include(bounds_of(*part));
    return bounds;
  });
}

std::shared_ptr<const TriangleTree> PartGroup::tree() const {
  return tree_.get([&] {
    return context_.cache.get<TriangleTree>(
        digest_, [&] { return std::make_shared<TriangleTree>(parts_, context_.kernels.lanes); });
  });
}

const Closure& PartGroup::closure() const {
  return *closure_.get([&] {
    return context_.cache.get<Closure>(
        digest_, [&] { return std::make_shared<Closure>(Closure::of(*tree(), parts_)); });
  });
}

}  // namespace octaray::mesh
