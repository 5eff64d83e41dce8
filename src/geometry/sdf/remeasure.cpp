#include "geometry/sdf/remeasure.h"

#include <cmath>

#include "geometry/sdf/united_field.h"

namespace octaray::sdf {
namespace {

/// An offset moves the surface by all of the error. A smooth join moves it by a quarter, and only in a
/// crease.
constexpr double least_mended_under_offset = 1.2;
constexpr double least_mended_under_join = 1.8;
constexpr double most_cells_under_offset = 500'000;
constexpr double most_cells_under_join = 40'000;
/// A fractal's estimate falls short by about this at worst.
constexpr double fractal_understatement = 8;
/// A grid is true from four cells out.
constexpr double cells_per_width = 5;

}  // namespace

double understatement(const Shape& shape, const Measure& measure) {
  if (measure.farthest == 0) return 1;
  const bool is_fractal = std::holds_alternative<shape::Mandelbulb>(shape.form) ||
                          std::holds_alternative<shape::Julia>(shape.form) ||
                          std::holds_alternative<shape::Mandelbox>(shape.form);
  const Vector scale = abs(shape.placement.scale);
  const double factor = largest(scale) / smallest(scale) * (is_fractal ? fractal_understatement : 1);
  return factor < (measure.is_for_offset ? least_mended_under_offset : least_mended_under_join) ? 1 : factor;
}

double grid_cell(const Vector& size, double understatement, const Measure& measure) {
  const Vector box = size + splat(2 * measure.farthest);
  const double most_cells = measure.is_for_offset ? most_cells_under_offset : most_cells_under_join;
  const auto cells_at = [&](double cell) {
    const Vector sides = box / cell + splat(6.0);
    return sides.x * sides.y * sides.z;
  };
  constexpr double growth = 1.1;
  for (double cell = measure.finest / cells_per_width;
       2 * cell < (understatement - 1) * measure.farthest || cell <= measure.finest / cells_per_width;
       cell *= growth) {
    if (cells_at(cell) <= most_cells) return cell;
  }
  return 0;
}

std::shared_ptr<const DistanceGrid> measure_distances(CompiledField field, const Vector& scale, double margin,
                                                      double cell, SampleField sample) {
  const Vector middle = field.bounds.center();
  const FieldObject object{std::make_shared<CompiledField>(std::move(field)), 0};
  const UnitedField united({&object, 1}, middle);
  const DistanceGrid::Source source{
      [&](std::span<const Vec3<float>> points) { return sample(united, points); }, cast<float>(united.bounds),
      1 / united.whole.inverse_slope, cast<float>(scale)};
  return std::make_shared<DistanceGrid>(source, static_cast<float>(margin), static_cast<float>(cell));
}

}  // namespace octaray::sdf
