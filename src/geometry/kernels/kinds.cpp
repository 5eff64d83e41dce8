#include "geometry/kernels/kinds.h"

#include <array>

#include "geometry/copies/copies_plan.h"
#include "geometry/kernels/aggregate_tracer.h"
#include "geometry/kernels/crossings.h"
#include "geometry/kernels/moving_tracer.h"
#include "geometry/mesh/kernels/mesh_tracer.h"
#include "geometry/quadric/kernels/tracer.h"
#include "geometry/sdf/kernels/field_tracer.h"

namespace octaray {
namespace {

/// The only list of the kinds of geometry. The cheapest come first, since a hit shortens the search of the
/// rest, and fields come after all that may lie flat on them.
constexpr std::array<Planner, 4> kinds{quadric::plan, mesh::plan, copies::plan, sdf::plan};

std::shared_ptr<const Geometry> to_geometry(Aggregate aggregate) {
  const std::uint32_t instances = aggregate.instance_numbers;
  const auto geometry = traced_by<AggregateTracer>(std::move(aggregate));
  geometry->instances = instances;
  return geometry;
}

}  // namespace

constinit const GeometryKernels geometry_kernels{lanes,      kinds,          to_geometry,
                                                 set_moving, find_crossings, sdf::field_kernels};

}  // namespace octaray
