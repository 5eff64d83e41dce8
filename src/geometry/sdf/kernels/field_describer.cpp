#include "geometry/sdf/kernels/field_describer.h"

#include "simd/queue.h"

namespace octaray::sdf {
namespace {

/// Below this slope a gradient has no direction worth the name.
constexpr float least_steepness = 1e-12F;
/// Where the field is nearly flat, its value says little about how far the surface is.
constexpr float least_believed_steepness = 0.01F;
/// A new ray is lifted by this share of the room that the field shows, which leaves some for rounding.
constexpr float lift_share = 0.9F;
/// One that is under the surface is lifted by up to so many times its value, where the field is flat.
constexpr float longest_lift_run = 10;

}  // namespace

void FieldDescriber::describe(const Description& description) {
  for (std::size_t packet = 0; packet < description.rays.size(); ++packet) {
    for_each_distinct(description.hits[packet].primitive, description.own_hits(packet),
                      [&](std::uint32_t program, Mask same) {
                        // A cone's program has few rays in other packets.
                        if (program >= tree_.cell_count() || count(same) > lanes / 2) {
                          evaluate(description, programs_[program],
                                   description.rays[packet].from_eye_at(view_.eye), same);
                          SurfacePoint& point = description.points[packet];
                          copy_lanes<Contact>(same, point_, point);
                          if (description.wants_mix) copy_lanes(same, point_.mix, point.mix);
                          if (description.wants_texture()) copy_lanes(same, point_.texture, point.texture);
                          return;
                        }
                        bins_.add(program, packet, same);
                      });
  }
  bins_.take([&](std::uint32_t program, std::span<const std::uint32_t> numbers) {
    describe_waiting(description, program, numbers);
  });
}

void FieldDescriber::describe_waiting(const Description& description, std::uint32_t program,
                                      std::span<const std::uint32_t> numbers) {
  RayPacket rays{};
  for (int to = 0; const std::uint32_t number : numbers)
    copy_lane(description.rays[number / lanes], static_cast<int>(number % lanes), rays, to++);
  evaluate(description, programs_[program], rays.from_eye_at(view_.eye),
           first_lanes(static_cast<int>(numbers.size())));
  for (int from = 0; const std::uint32_t number : numbers) {
    SurfacePoint& point = description.points[number / lanes];
    const int to = static_cast<int>(number % lanes);
    copy_lane<Contact>(point_, from, point, to);
    if (description.wants_mix) copy_lane(point_.mix, from, point.mix, to);
    if (description.wants_texture()) copy_lane(point_.texture, from, point.texture, to);
    ++from;
  }
}

void FieldDescriber::evaluate(const Description& description, const Program& program, const RayPacket& rays,
                              Mask chosen) {
  // The other lanes may be anywhere, and would keep a fractal's or a shader's loop running.
  const Float3 p =
      select(chosen, rays.at(rays.far), cast<Float>(lane(rays.at(rays.far), first_lane(chosen))));
  const Float from_eye = view_.from_eye(p);
  point_.surface = program.surface;
  if (description.wants_mix) point_.mix = SurfaceMix::plain();
  Float tolerance = view_.tolerance(from_eye, program);
  const Float seam_room = gradients_.seam_rooms()[0] = view_.seam_room(p);
  // A large shape is less precise than a small one beside it.
  if (program.mixes_surfaces || any(tolerance < program.error))
    tolerance = max(tolerance, mixer_.mix(tree_.nodes(), program, p, seam_room, point_));

  // GLSL has no derivatives. It takes differences over the unit that the gradient is measured in.
  const Float unit = program.has_glsl ? 0.25F * view_.limits.tolerance.at(10.0F * from_eye) : 1.0F;
  gradients_.points()[0] = as_variable(p, unit);
  const auto [value, per_unit] = gradients_.run(tree_.nodes(), program, 1)[0];
  const Float3 gradient = program.has_glsl ? per_unit / unit : per_unit;
  const Float steepness = length(gradient);
  const Mask has_normal = (steepness > least_steepness) & is_finite(steepness);
  const Float run = 1.0F / steepness;
  point_.normal = select(has_normal, gradient * run, -rays.direction);

  // The field shows how far it is safe to lift a new ray, even where another surface is close by.
  const Float room = clamp(times_sign(value, -dot(point_.normal, rays.direction)),
                           -tolerance - view_.patches.depth, tolerance);
  point_.height = max(room, 0.0F) * select(has_normal, min(run, 1 / least_believed_steepness), 1.0F);
  // A ray that has ended on or beyond the surface has no such room, and is lifted back out.
  point_.clearance =
      max(lift_share * room * program.inverse_slope,
          0.5F * tolerance -
              2.0F * room * select(has_normal & (room < 0.0F), clamp(run, 1.0F, longest_lift_run), 1.0F));

  if (description.wants_texture()) {
    for_each_distinct(point_.surface, chosen, [&](std::uint32_t surface, Mask same) {
      copy_lanes(same, point_in_object(tree_.field().part_with(surface).to_texture, rays, point_),
                 point_.texture);
    });
  }
  point_.surface = point_.surface + description.first_surface;
  for (Word& other : point_.mix.surfaces) other = other + description.first_surface;
}

}  // namespace octaray::sdf
