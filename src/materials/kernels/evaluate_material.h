#pragma once

#include "geometry/kernels/surface_point.h"
#include "materials/material_table.h"

namespace octaray {

/// Fills the chosen lanes of `material` with the materials of `surfaces`. Only the members that the
/// scene uses are set.
void evaluate_material(const MaterialTable& table, Word surfaces, Mask chosen, const SurfacePoint& point,
                       MaterialValues<Float>& material);

/// The same for the point's own surface, averaged with those that it is smoothly joined to.
void evaluate_blended_material(const MaterialTable& table, Mask chosen, const SurfacePoint& point,
                               MaterialValues<Float>& material);

/// For a path. Lobes do not average, so it takes those of one of the surfaces, each as often as its share. It
/// takes the colour from all that are alike, and the emission from all, which leaves no grain.
void pick_blended_material(const MaterialTable& table, Mask chosen, const SurfacePoint& point, Float u,
                           MaterialValues<Float>& material);

/// 1 where a ray has missed.
Float evaluate_opacity(const MaterialTable& table, const SurfacePoint& point);

}  // namespace octaray
