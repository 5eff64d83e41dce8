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
/// More grids than this share the cells of this many.
constexpr double most_full_grids = 8;
constexpr double fewest_cells = 4000;
/// Smoothing the grid of a costlier shape would take seconds.
constexpr int most_smoothed_cost = 200;
/// A fractal's estimate falls short by about this at worst.
constexpr double fractal_understatement = 8;
/// A grid is true from four cells out.
constexpr double cells_per_width = 5;

}  // namespace

double understatement(const Shape& shape, const Measure& measure) {
  if (measure.farthest == 0) return 1;
  const bool is_fractal = std::holds_alternative<shape::Mandelbulb>(shape.form) ||
                          std::holds_alternative<shape::Julia>(shape.form) ||
                          std::holds_alternative<shape::Mandelbox>(shape.form) ||
                          std::holds_alternative<shape::Kifs>(shape.form) ||
                          std::holds_alternative<shape::Hybrid>(shape.form);
  const Vector scale = abs(shape.placement.scale);
  const double factor = largest(scale) / smallest(scale) * (is_fractal ? fractal_understatement : 1);
  return factor < (measure.is_for_offset ? least_mended_under_offset : least_mended_under_join) ? 1 : factor;
}

Shape scaled_within(const Shape& repeat) {
  const Vector scale = abs(repeat.placement.scale);
  Shape even = repeat;
  even.placement.center = even.placement.center * scale;
  even.placement.scale = {even.placement.scale / scale};
  auto& form = std::get<shape::Repeat>(even.form);
  form.spacing = {form.spacing * scale};
  form.of = {
      {.form = shape::Union{{{form.of}}}, .placement = {.scale = {scale}}, .location = repeat.location}};
  return even;
}

double grid_cell(const Vector& size, double understatement, const Measure& measure) {
  const Vector box = size + splat(2 * measure.farthest);
  const double most_cells = max((measure.is_for_offset ? most_cells_under_offset : most_cells_under_join) *
                                    min(most_full_grids / measure.grids, 1.0),
                                fewest_cells);
  const auto cells_at = [&](double cell) {
    const Vector sides = box / cell + splat(6.0);
    return sides.x * sides.y * sides.z;
  };
  constexpr double growth = 1.1;
  double cell = measure.finest / cells_per_width;
  while (!(cells_at(cell) <= most_cells)) {
    cell *= growth;
    if (!(2 * cell < (understatement - 1) * measure.farthest)) return 0;
  }
  return cell;
}

std::shared_ptr<const DistanceGrid> measure_distances(CompiledField field, const Vector& scale,
                                                      const Measure& measure, double cell,
                                                      SampleField sample) {
  const Vector middle = field.bounds.center();
  const FieldObject object{std::make_shared<CompiledField>(std::move(field)), 0};
  const UnitedField united({&object, 1}, middle);
  const bool is_smooth =
      measure.is_for_offset && !united.whole.has_estimates && united.whole.cost <= most_smoothed_cost;
  return std::make_shared<DistanceGrid>(united.as_surface(sample), cast<float>(scale),
                                        static_cast<float>(measure.farthest), static_cast<float>(cell),
                                        is_smooth);
}

}  // namespace octaray::sdf
