#include "geometry/mesh/kernels/triangle_point.h"

namespace octaray::mesh {
namespace {

/// Normals that lean more than this from their face are no sign of a round surface. It is the cosine of 30
/// degrees.
constexpr float least_round_cosine = 0.866F;

template <class T>
using Corners = std::array<T, 3>;

Float3 steady_direction(const Float3& v) { return normalize(v / max(largest(abs(v)), tiny)); }

/// A point on a triangle in each lane, in the mesh's space.
struct TrianglePoint {
  TrianglePoint(const Triangles& part, Word faces, const Float3& place) : p(place) {
    for (std::uint32_t i = 0; i < 3; ++i) vertices[i] = gather(part.faces.front().data() + i, faces * 3U);
    corners = values_of(part.positions);
    const Float3 first_side = corners[1] - corners[0];
    const Float3 second_side = corners[2] - corners[0];
    const Float3 area = cross(first_side, second_side);
    normal = steady_direction(area);
    const Float3 across = normal / dot(area, normal);
    gradients = {cross(second_side, across), cross(across, first_side)};
    const Float second = dot(p - corners[0], gradients[0]);
    const Float third = dot(p - corners[0], gradients[1]);
    const Mask is_proper = is_finite(second + third);
    weights = {select(is_proper, 1.0F - second - third, 1.0F), select(is_proper, second, 0.0F),
               select(is_proper, third, 0.0F)};
  }

  [[nodiscard]] Corners<Float3> values_of(const std::vector<Vec3<float>>& list) const {
    return {gather(list.data(), vertices[0]), gather(list.data(), vertices[1]),
            gather(list.data(), vertices[2])};
  }
  template <class T>
  [[nodiscard]] T blend(const Corners<T>& values) const {
    return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
  }
  [[nodiscard]] Float3 gradient_of(const Corners<Float>& values) const {
    return gradients[0] * (values[1] - values[0]) + gradients[1] * (values[2] - values[0]);
  }

  /// How far above the point the smooth surface is that the normals stand for. Without rays starting there,
  /// the faces of a round shape would cast square shadows on each other (Hanika, 2021).
  [[nodiscard]] Float bulge(const Corners<Float3>& normals, Float side) const {
    Float height = 0.0F;
    Mask is_round(true);
    for (std::size_t i = 0; i < 3; ++i) {
      const Float cosine = dot(normals[i], normal);
      height = height + weights[i] * max(times_sign(dot(corners[i] - p, normals[i]), side * cosine), 0.0F);
      is_round = is_round & (abs(cosine) > least_round_cosine);
    }
    return select(is_round, max(height, 0.0F), 0.0F);
  }

  Float3 p;
  Corners<Word> vertices;
  Corners<Float3> corners;
  Float3 normal;
  std::array<Float3, 2> gradients;  ///< Of the second weight and the third.
  Corners<Float> weights;
};

void set_uv(const std::vector<Vec2<float>>& uvs, const TrianglePoint& on, const MeshSet::Placement& placement,
            const Contact& contact, TexturePoint& point) {
  const auto values_of = [&](const float* first) {
    return Corners<Float>{gather(first, on.vertices[0] << 1), gather(first, on.vertices[1] << 1),
                          gather(first, on.vertices[2] << 1)};
  };
  const auto finite_or_zero = [](Float x) { return select(is_finite(x), x, 0.0F); };
  const Corners<Float> u = values_of(&uvs.front().x);
  const Corners<Float> v = values_of(&uvs.front().y);
  const Float3 rising_u = each(placement.to_mesh.transposed(on.gradient_of(u)), finite_or_zero);
  const Float3 rising_v = each(placement.to_mesh.transposed(on.gradient_of(v)), finite_or_zero);
  point.uv = {finite_or_zero(on.blend(u)), finite_or_zero(on.blend(v))};
  const auto rate_of = [&](const Float3& rising) {
    return length(cross(rising, contact.normal)) / point.width;
  };
  point.uv_rate = {rate_of(rising_u), rate_of(rising_v)};
  const Float3 level_v = cross(rising_v, contact.normal);
  point.tangent = tangent_along(level_v * times_sign(1.0F, dot(level_v, rising_u)), contact.normal);
}

}  // namespace

OCTARAY_INLINE_ALL void describe_triangles(const MeshSet& set, const MeshSet::Part& part,
                                           const Vec3<float>& eye, const Description& description,
                                           std::size_t packet, Mask chosen) {
  const Triangles& triangles = *part.triangles;
  const MeshSet::Placement& placement = set.placements[part.placement];
  const RayPacket rays = description.rays[packet].from_eye_at(eye);
  const TrianglePoint on(triangles, select(chosen, description.hits[packet].primitive, Word(0U)),
                         placement.to_mesh.point(rays.at(rays.far)));

  const Float3 turned = placement.to_mesh.transposed(on.normal);
  const Float to_scene_length = 1.0F / length(turned);
  const Float3 reach = max(abs(on.corners[0]), max(abs(on.corners[1]), abs(on.corners[2])));
  const Float size = dot(abs(on.normal), reach) * to_scene_length + largest(abs(placement.from_mesh.offset));
  const Float error = position_error(rays, rays.far, size) +
                      2.0F * abs(dot(on.p - on.corners[0], on.normal)) * to_scene_length;
  const Mask has_normal = is_finite(error);
  Contact contact{select(has_normal, turned * to_scene_length, -rays.direction),
                  select(has_normal, error, position_error(rays, rays.far, 0.0F)), 0.0F,
                  description.first_surface + part.surface};
  if (part.outwards < 0) contact.normal = -contact.normal;

  Float3 shading_normal = contact.normal;
  if (!triangles.normals.empty() && description.wants_texture()) {
    const Corners<Float3> normals = on.values_of(triangles.normals);
    if (part.is_opaque) {
      const Float bulge = on.bulge(normals, -dot(turned, rays.direction)) * to_scene_length;
      contact.clearance = contact.clearance + select(has_normal, bulge, 0.0F);
    }
    const Float3 smooth = steady_direction(placement.to_mesh.transposed(on.blend(normals)));
    const Mask is_smooth = is_finite(sum(smooth));
    const Float side = times_sign(1.0F, select(is_smooth, dot(smooth, contact.normal), 1.0F));
    if (part.outwards == 0) contact.normal = contact.normal * side;
    shading_normal = select(
        is_smooth, kept_in_sight(part.outwards == 0 ? smooth : smooth * side, rays, contact), contact.normal);
  }

  SurfacePoint& point = description.points[packet];
  copy_lanes<Contact>(chosen, contact, point);
  if (description.wants_mix && !triangles.colors.empty()) {
    const Float3 color = on.blend(on.values_of(triangles.colors));
    point.mix.tint =
        select(chosen, each(color, [](Float x) { return select(x > 0.0F, x, 0.0F); }), point.mix.tint);
  }
  if (!description.wants_texture()) return;
  if (description.is_textured[description.first_surface + part.surface] != 0) {
    TexturePoint texture = point_in_object(placement.to_object, rays, {contact.normal, error, 0.0F, 0U});
    texture.normal = placement.to_object.normal(shading_normal);
    if (!triangles.uvs.empty()) set_uv(triangles.uvs, on, placement, contact, texture);
    copy_lanes(chosen, texture, point.texture);
  }
  point.texture.shading_normal = select(chosen, shading_normal, point.texture.shading_normal);
}

}  // namespace octaray::mesh
