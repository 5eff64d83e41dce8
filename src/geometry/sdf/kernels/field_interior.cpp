#include "geometry/sdf/kernels/field_interior.h"

namespace octaray::sdf {

void FieldInterior::enclose(const Enclosure& enclosure) {
  const UnitedField& field = tree_.field();
  for (std::size_t packet = 0; packet < enclosure.points.size(); ++packet) {
    const Float3 p = enclosure.points[packet] + view_.eye;
    const Mask near = is_within(p, view_.bounds);
    if (none(near)) continue;
    const Word cells = tree_.follow(p, Float3{1.0F, 0.0F, 0.0F}, 0.0F).cell;
    for_each_distinct(cells, near, [&](std::uint32_t cell, Mask inside) {
      const Program& program = tree_.program(cell);
      if (program.code.empty() && !program.is_solid) return;
      point_.surface = program.surface;
      if (!program.is_solid) {
        // The other lanes may be anywhere, and would keep a fractal's or a shader's loop running.
        const Float3 own = *distances_.points() = select(inside, p, cast<Float>(lane(p, first_lane(inside))));
        const Float seam_room = *distances_.seam_rooms() = view_.seam_room(own);
        inside = inside & (*distances_.run(field.nodes, program, 1) <= 0.0F);
        if (any(inside) && program.mixes_surfaces) mixer_.mix(field.nodes, program, own, seam_room, point_);
      }
      for_each_distinct(point_.surface, inside, [&](std::uint32_t surface, Mask same) {
        const UnitedField::Part& part = field.part_with(surface);
        enclosure.offer(packet, same, part.first_surface + part.fillings[surface - part.first_surface],
                        part.size);
      });
    });
  }
}

}  // namespace octaray::sdf
