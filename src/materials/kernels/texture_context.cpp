#include "materials/kernels/texture_context.h"

namespace octaray {
namespace {

TextureContext on_wearer(TextureContext at) {
  for (const auto& [map, mirrors] : at.surface->to_pattern) {
    at = at.mapped(map);
    for (int axis = 0; axis < 3; ++axis) {
      if (!component(mirrors, axis)) continue;
      const Float side = component(at.position, axis);
      for (Float3* vector : {&at.position, &at.normal, &at.steps[0].position, &at.steps[1].position})
        component(*vector, axis) = times_sign(component(*vector, axis), side);
    }
  }
  return at;
}

TextureContext context_of(const Surface& surface, const SurfacePoint& point, Mask chosen) {
  const TexturePoint& own = point.texture;
  const auto step_to = [&](const Surroundings::Neighbour& other) {
    return TextureContext::Step{other.position - own.position,
                                {other.uv.x - own.uv.x, other.uv.y - own.uv.y}};
  };
  return {&surface,
          surface.mapping,
          chosen,
          own.position,
          own.normal,
          own.depth,
          own.width,
          own.uv,
          {own.width * own.uv_rate.x, own.width * own.uv_rate.y},
          point.mix.orbit,
          point.around.altitude,
          point.around.smooth_normal.y,
          point.around.curvature,
          {step_to(point.around.neighbours[0]), step_to(point.around.neighbours[1])}};
}

}  // namespace

TextureContext TextureContext::on(const Surface& surface, const SurfacePoint& point, Mask chosen) {
  return on_wearer(context_of(surface, point, chosen));
}

TextureContext TextureContext::beside(const Surface& surface, const SurfacePoint& point, Mask chosen,
                                      std::size_t neighbour) {
  const Surroundings::Neighbour& other = point.around.neighbours[neighbour];
  TextureContext at = context_of(surface, point, chosen);
  at.position = other.position;
  at.normal = other.normal;
  at.uv = other.uv;
  at.altitude = other.altitude;
  at.orbit = other.orbit;
  return on_wearer(at);
}

TextureContext TextureContext::within(const Surface& surface, const Float3& position, Float altitude,
                                      Mask chosen) {
  TextureContext at{};
  at.surface = &surface;
  at.mapping = Mapping::triplanar;
  at.chosen = chosen;
  at.position = position;
  at.normal.y = at.upward = 1.0F;
  at.altitude = altitude;
  return on_wearer(at);
}

TextureContext TextureContext::mapped(const Affine<float>& map) const {
  TextureContext at = *this;
  const Float3 steady = normal / largest(abs(normal));
  at.position = map.point(position);
  at.normal = map.normal(steady);
  at.depth = depth * largest(abs(map.vector(steady)));
  at.width = width * map.least_stretch();
  for (Step& step : at.steps) step.position = map.vector(step.position);
  return at;
}

}  // namespace octaray
