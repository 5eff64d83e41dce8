#pragma once

#include "geometry/sdf/compile.h"
#include "geometry/sdf/compile_context.h"

/// Shapes whose values fall far short of the distance, so that an offset above them would reach too far.
namespace octaray::sdf {

/// By how many times a shape's own scale or form may understate, or 1 if that is too little to matter.
double understatement(const Shape& shape, const Measure& measure);

/// A repeat with its scale handed down to its shapes, so that one small grid serves all the copies.
Shape scaled_within(const Shape& repeat);

/// The cell of a grid for a shape of this size, or 0 if one that is cheap enough would be too coarse to
/// help. The grid lies in the shape's space, scaled by its own scale.
double grid_cell(const Vector& size, double understatement, const Measure& measure);

/// `field` is the shape's, with no placement.
std::shared_ptr<const DistanceGrid> measure_distances(CompiledField field, const Vector& scale,
                                                      const Measure& measure, double cell,
                                                      SampleField sample);

}  // namespace octaray::sdf
