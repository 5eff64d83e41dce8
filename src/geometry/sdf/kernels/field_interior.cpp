#include "geometry/sdf/kernels/field_interior.h"

namespace octaray::sdf {

Word FieldInterior::surfaces_around(const Program& program, const Float3& points, Mask chosen) {
  // The other lanes may be anywhere, and would keep a fractal's or a shader's loop running.
  const Float3 own = *distances_.points() =
      select(chosen, points, cast<Float>(lane(points, first_lane(chosen))));
  const Float seam_room = *distances_.seam_rooms() = view_.seam_room(own);
  const Mask inside = chosen & (*distances_.run(tree_.nodes(), program, 1) <= 0.0F);
  point_.surface = program.surface;
  if (any(inside) && program.mixes_surfaces) mixer_.mix(tree_.nodes(), program, own, seam_room, point_);
  return select(inside, point_.surface, Word(no_surface));
}

void FieldInterior::enclose(const Enclosure& enclosure, const SideGrid* sides) {
  surfaces_.assign(enclosure.points.size(), no_surface);
  for (std::size_t packet = 0; packet < enclosure.points.size(); ++packet) {
    const Float3 p = enclosure.points[packet] + view_.eye;
    Mask near = is_within(p, view_.bounds);
    if (sides != nullptr && any(near)) {
      const auto [is_known, is_inside] = sides->at(p);
      surfaces_[packet] = select(is_inside, Word(tree_.field().whole.surface), surfaces_[packet]);
      near = near & ~is_known;
    }
    if (none(near)) continue;
    const Word cells = tree_.follow(p, Float3{1.0F, 0.0F, 0.0F}, 0.0F).cell;
    for_each_distinct(cells, near, [&](std::uint32_t cell, Mask same) {
      const Program& program = tree_.program(cell);
      if (program.code.empty() && !program.is_solid) return;
      if (!program.is_solid && count(same) <= lanes / 2) return bins_.add(cell, packet, same);
      surfaces_[packet] =
          select(same, program.is_solid ? Word(program.surface) : surfaces_around(program, p, same),
                 surfaces_[packet]);
    });
  }
  bins_.take([&](std::uint32_t cell, std::span<const std::uint32_t> numbers) {
    Float3 points{};
    for (int to = 0; const std::uint32_t number : numbers)
      copy_lane(enclosure.points[number / lanes], static_cast<int>(number % lanes), points, to++);
    const Word found = surfaces_around(tree_.program(cell), points + view_.eye,
                                       first_lanes(static_cast<int>(numbers.size())));
    for (int from = 0; const std::uint32_t number : numbers)
      set_lane(surfaces_[number / lanes], static_cast<int>(number % lanes), lane(found, from++));
  });
  for (std::size_t packet = 0; const Word surfaces : surfaces_) {
    for_each_distinct(surfaces, ~equal(surfaces, no_surface), [&](std::uint32_t surface, Mask same) {
      const UnitedField::Part& part = tree_.field().part_with(surface);
      enclosure.offer(packet, same, part.first_surface + part.fillings[surface - part.first_surface],
                      part.size, part.to_texture, view_.eye);
    });
    ++packet;
  }
}

}  // namespace octaray::sdf
