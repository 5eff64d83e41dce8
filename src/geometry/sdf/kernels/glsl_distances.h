#pragma once

#include <array>

#include "geometry/sdf/glsl_field.h"
#include "simd/dual.h"

namespace octaray::sdf {

/// Runs a routine that takes points, on packets that are as wide as it was compiled for.
template <class Result>
void run_on(const glsl::Routine& routine, const Float3* points, Result* results, int packets) {
  routine.run(reinterpret_cast<const float*>(points), reinterpret_cast<float*>(results), packets);
}

/// What is believed of the function's `value` at a point that is `outside` its fence by so much.
template <class F>
F fenced(const GlslField& field, const F& value, const Vec3<F>& p, const F& outside) {
  // NaN is most often met at the very middle of a shape.
  return field.fence.limited(select(equal(value, value), value, 0.0F), p, outside);
}

/// In the field's own space, for at most `most` packets.
template <int most>
void glsl_distances(const GlslField& field, const Float3* points, Float* distances, int packets) {
  std::array<Float3, most> near;
  std::array<int, most> near_packets;
  int count = 0;
  for (int i = 0; i < packets; ++i) {
    distances[i] = field.fence.distance(points[i]);
    near[count] = points[i];
    near_packets[count] = i;
    count += any(distances[i] < field.fence.ceiling(points[i], distances[i])) ? 1 : 0;
  }
  std::array<Float, most> values;
  run_on(field.functions->distance, near.data(), values.data(), count);
  for (int i = 0; i < count; ++i)
    distances[near_packets[i]] = fenced(field, values[i], near[i], distances[near_packets[i]]);
}

/// The gradient comes from differences over a tetrahedron, as in the shaders that such functions are from. It
/// spans the unit that the gradient is measured in, or `least_step`. `measure(places, values)` takes arrays.
template <class V>
DualOf<V> by_differences(const Vec3<DualOf<V>>& point, const V& least_step, auto measure) {
  static constexpr std::array<Vec3<float>, 4> corners{{{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}}};
  const auto& [x, y, z] = point;
  const Vec3<V> middle{x.value, y.value, z.value};
  const V step = max(length(x.gradient), least_step);
  std::array<Vec3<V>, corners.size() + 1> places{};
  places.back() = middle;
  for (std::size_t k = 0; k < corners.size(); ++k) places[k] = middle + corners[k] * step;
  std::array<V, places.size()> values;
  measure(places, values);
  Vec3<V> slope = splat<V>(0.0F);
  for (std::size_t k = 0; k < corners.size(); ++k) slope = slope + corners[k] * (values[k] * 0.25F / step);
  return {values.back(), x.gradient * slope.x + y.gradient * slope.y + z.gradient * slope.z};
}

template <int most>
void glsl_distances(const GlslField& field, const Vec3<Dual>* points, Dual* distances, int packets) {
  // A step spans enough floats for the differences to be smooth, unless that would blur more than about a
  // pixel, as it does on the way into a zoom.
  constexpr float smooth_relative_step = 5e-5F;
  constexpr float least_relative_step = 3e-6F;
  constexpr float units_in_pixel = 4;
  for (int i = 0; i < packets; ++i) {
    const Float reach = largest(abs(each(points[i], [](const Dual& x) { return x.value; })));
    const Float step = clamp(units_in_pixel * length(points[i].x.gradient), least_relative_step * reach,
                             smooth_relative_step * reach);
    distances[i] = by_differences(
        points[i], step, [&]<std::size_t size>(const std::array<Float3, size>& places, auto& values) {
          glsl_distances<size>(field, places.data(), values.data(), size);
        });
  }
}

}  // namespace octaray::sdf
