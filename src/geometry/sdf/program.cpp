#include "geometry/sdf/program.h"

namespace octaray::sdf {

void Program::summarize(std::span<const Node> nodes) {
  float slope = tiny;
  bool has_surface = false;
  cost = 0;
  error = 0;
  coarsest_tolerance = finest_detail = vast;
  convex = true;
  has_glsl = may_be_steeper = has_estimates = has_seams = mixes_surfaces = false;
  in_doubles = !code.empty() && nodes[code.front()].doubles != nullptr;
  for (const std::uint32_t number : code) {
    const Node& node = nodes[number];
    cost += node.cost;
    error = max(error, node.error * node.scene_units);
    has_seams = has_seams || node.seam != Seam::none;
    coarsest_tolerance = min(coarsest_tolerance, node.coarsest_tolerance);
    finest_detail = min(finest_detail, node.finest_detail * node.scene_units);
    slope = max(slope, node.slope);
    may_be_steeper = may_be_steeper || std::holds_alternative<Displace>(node.kernel) ||
                     std::holds_alternative<GlslField>(node.kernel) ||
                     std::holds_alternative<SampledSolid>(node.kernel);
    convex = convex && node.convex;
    if (node.role != Role::primitive) continue;
    mixes_surfaces = mixes_surfaces || node.varies_surface || (has_surface && surface != node.surface);
    has_glsl = has_glsl || std::holds_alternative<GlslField>(node.kernel);
    has_estimates = has_estimates || has_glsl || node.varies_surface;
    surface = node.surface;
    has_surface = true;
  }
  inverse_slope = 1 / slope;
}

}  // namespace octaray::sdf
