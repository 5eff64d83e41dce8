#include "materials/kernels/shading_frames.h"

#include "materials/kernels/textures.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// A normal map is taken to rise at least this much out of the surface.
constexpr float least_rise = 0.05F;

ShadingFrame frame_along(const Float3& along, const Float3& normal) {
  const Float3 tangent = tangent_along(along, normal);
  return {tangent, cross(normal, tangent), normal};
}

ShadingFrame surface_frame(const SurfacePoint& point) {
  return frame_along(point.texture.tangent, point.around.smooth_normal);
}

Float3 mapped_direction(const Float3& color) { return color * 2.0F - splat(1.0F); }

/// With a Z of 1.
Float3 mapped_normal(const Float3& color) {
  const auto [x, y, z] = mapped_direction(color);
  return {x / max(z, least_rise), y / max(z, least_rise), 1.0F};
}

/// In the surface's frame, for a normal whose Z is 1.
Float3 tilt_of(const SurfaceMaterial& own, const SurfacePoint& point, Mask chosen) {
  const MaterialData& data = *own.data;
  const TextureContext at = TextureContext::on(*own.surface, point, chosen);
  Float3 tilt =
      data.normal_map ? mapped_normal(evaluate_color(*data.normal_map, at)) * data.normal_strength : Float3{};
  if (data.bump) {
    const Float height = evaluate_number(*data.bump, at);
    const auto slope = [&](std::size_t neighbour) {
      const Float other =
          evaluate_number(*data.bump, TextureContext::beside(*own.surface, point, chosen, neighbour));
      return (other - height) * data.bump_height / point.around.step;
    };
    tilt = tilt - Float3{slope(0), slope(1), 0.0F};
  }
  return {tilt.x, tilt.y, 0.0F};
}

}  // namespace

void tilt_shading_normal(const MaterialTable& table, const RayPacket& ray, bool is_mixed,
                         SurfacePoint& point) {
  Float3 tilt{};
  const auto add = [&](Word surfaces, Float share) {
    for_each_distinct(surfaces, point.found() & (share > 0.0F), [&](std::uint32_t number, Mask same) {
      if (table[number].data->bump || table[number].data->normal_map)
        tilt = select(same, tilt + tilt_of(table[number], point, same) * share, tilt);
    });
  };
  add(point.surface, is_mixed ? 1.0F - point.mix.weights[0] - point.mix.weights[1] : 1.0F);
  for (std::size_t i = 0; is_mixed && i < point.mix.weights.size(); ++i)
    add(point.mix.surfaces[i], point.mix.weights[i]);

  Float3& normal = point.texture.shading_normal;
  const Mask tilts = (length_squared(tilt) > 0.0F) & (length_squared(tilt) < vast);
  if (any(tilts))
    normal = select(tilts, kept_in_sight(normalize(normal + surface_frame(point).to_world(tilt)), ray, point),
                    normal);
}

LobeFrames::LobeFrames(const RayPacket& ray, const SurfacePoint& point, const Float3& normal,
                       const MaterialValues<Float>& material)
    : base(ShadingFrame::around(normal)) {
  const Mask is_oriented = point.found() & (material.is_oriented > 0.0F);
  if (none(is_oriented)) return;
  const ShadingFrame surface = surface_frame(point);
  copy_lanes(is_oriented, frame_along(surface.to_world(mapped_direction(material.tangent)), normal), base);
  const Float3 coat_normal =
      kept_in_sight(normalize(surface.to_world(mapped_normal(material.coat_normal))), ray, point);
  coat = ShadingFrame::unturned();
  copy_lanes(is_oriented,
             frame_along(base.to_local(surface.to_world(mapped_direction(material.coat_tangent))),
                         base.to_local(facing(ray, point, coat_normal))),
             *coat);
}

}  // namespace octaray
