#include "meshing/lattice.h"

#include <fmt/format.h>

#include "octaray/error.h"

namespace octaray::meshing {
namespace {

/// The faces of the bounds would have this many cells, which is 500 across a cube.
constexpr double usual_surface_cells = 1.5e6;
constexpr double usual_most_cells_across = 4096;
constexpr double margin_cells = 6;
/// No face that people place is likely to go through nodes that are this far off.
constexpr Vector odd_shift{0.3183, 0.4142, 0.3679};
constexpr double float_spacing = 0x1p-23;
/// Files hold floats, and must still keep all vertices apart.
constexpr double least_cell_in_floats = 256;

}  // namespace

Lattice::Lattice(const Bounds<double>& bounds, std::optional<double> stated_cell) : anchor(bounds.center()) {
  const double size = largest(bounds.size());
  const double least_cell = least_cell_in_floats * float_spacing * largest(bounds.reach());
  cell = stated_cell.value_or(
      max(max(std::sqrt(2 * bounds.half_area() / usual_surface_cells), size / usual_most_cells_across),
          least_cell));
  if (!(cell > 0 && cell < size))
    throw Error(
        fmt::format("the cell must be above 0 and below {:.4g}, the size of the solids, but is {:.4g}", size,
                    cell) +
        (stated_cell ? "" : ", since they are so far from the origin"));
  if (size / cell > limits::mesh_cells_across)
    throw Error(fmt::format("a cell of {:.4g} gives {:.0f} cells across, and the limit is {}", cell,
                            size / cell, limits::mesh_cells_across));
  if (cell < least_cell)
    throw Error(
        fmt::format("so far from the origin, a file's floats need a cell of at least {:.3g}; move the solids "
                    "nearer for a finer one",
                    least_cell * 1.01));
  corner = (bounds.low - anchor) - (odd_shift + splat(margin_cells)) * cell;
  levels =
      std::max(static_cast<int>(std::ceil(std::log2((size / cell + 2 * margin_cells + 1) / block_cells))), 1);
  noise = 2 * float_spacing * size / cell;
}

}  // namespace octaray::meshing
