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
  for (int i = 0; i < count; ++i) {
    // NaN is most often met at the very middle of a shape.
    distances[near_packets[i]] = field.fence.limited(select(equal(values[i], values[i]), values[i], 0.0F),
                                                     near[i], distances[near_packets[i]]);
  }
}

/// The gradient comes from differences over a tetrahedron, as in the shaders that such functions are from.
template <int most>
void glsl_distances(const GlslField& field, const Vec3<Dual>* points, Dual* distances, int packets) {
  static constexpr std::array<Vec3<float>, 4> corners{{{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}}};
  for (int i = 0; i < packets; ++i) {
    const auto& [x, y, z] = points[i];
    const Float3 middle{x.value, y.value, z.value};
    // It spans the unit that the gradient is measured in, but enough floats for the differences to be smooth.
    constexpr float least_relative_step = 5e-5F;
    const Float step = max(length(x.gradient), least_relative_step * largest(abs(middle)));
    std::array<Float3, corners.size() + 1> places{};
    places.back() = middle;
    for (std::size_t k = 0; k < corners.size(); ++k) places[k] = middle + corners[k] * step;
    std::array<Float, places.size()> values;
    glsl_distances<places.size()>(field, places.data(), values.data(), places.size());
    Float3 slope = splat<Float>(0.0F);
    for (std::size_t k = 0; k < corners.size(); ++k) slope = slope + corners[k] * (values[k] * 0.25F / step);
    distances[i] = {values.back(), x.gradient * slope.x + y.gradient * slope.y + z.gradient * slope.z};
  }
}

}  // namespace octaray::sdf
