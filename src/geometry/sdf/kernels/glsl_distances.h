#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "geometry/sdf/glsl_field.h"
#include "simd/dual.h"

namespace octaray::sdf {

/// Runs a routine that takes points, on packets that are as wide as it was compiled for.
template <class Input, class Result>
void run_on(const glsl::Routine& routine, const Input* inputs, Result* results, int packets) {
  routine.run(reinterpret_cast<const float*>(inputs), reinterpret_cast<float*>(results), packets);
}

struct NearestCube {
  Word index;
  Float3 center;
};

template <class T>
NearestCube nearest_cube(const CubeGrid<T>& grid, const Float3& p) {
  const Float3 unheld =
      each((p - grid.corner) * (1 / grid.side), [](Float x) { return select(x > 0.0F, floor(x), 0.0F); });
  const Float3 place = min(unheld, cast<Float>(cast<float>(grid.counts - splat(1U))));
  return {grid.index_of(each(place, [](Float x) { return to_word(x); })), grid.center_of(place)};
}

template <class T, class Packet>
void read_cubes(const CubeGrid<T>& grid, const Word* indices, Packet* contents, int packets) {
  const T* const cubes = grid.cubes.data();
#pragma GCC unroll 8
  for (int i = 0; i < packets * lanes; ++i) {
    std::uint32_t index = 0;
    std::memcpy(&index, reinterpret_cast<const std::uint32_t*>(indices) + i, sizeof index);
    std::memcpy(reinterpret_cast<T*>(contents) + i, cubes + index, sizeof(T));
  }
}

/// As the function gives them, but for NaN.
template <int most>
void glsl_values(const GlslField::Functions& functions, const Float3* points, Float* values, int packets) {
  if (functions.shortcuts && functions.shortcuts->pruned) {
    struct Call {
      Float3 point;
      Word needs;
    };
    const CubeGrid<std::uint32_t>& needs = functions.shortcuts->needs;
    std::array<Call, most> calls;
    std::array<Word, most> indices;
    for (int i = 0; i < packets; ++i) {
      const auto [index, center] = nearest_cube(needs, points[i]);
      const Mask is_in_grid = largest(abs(points[i] - center)) < needs.side * (room_for_rounding / 2);
      indices[i] = index;
      calls[i] = {points[i], select(is_in_grid, Word(0U), Word(~0U))};
    }
    read_cubes(needs, indices.data(), indices.data(), packets);
    for (int i = 0; i < packets; ++i) calls[i].needs = calls[i].needs | indices[i];
    run_on(*functions.shortcuts->pruned, calls.data(), values, packets);
  } else {
    run_on(functions.distance, points, values, packets);
  }
  for (int i = 0; i < packets; ++i) values[i] = functions.reading.as_number(values[i]);
}

/// What the reading and the fence make of a `value`, at a point that is `outside` the fence by so much. What
/// is 0 inside stays so. `measure(places, values)` gives the function's values for an array.
template <class F>
F fenced(const GlslField& field, F value, const Vec3<F>& p, const F& outside, auto measure) {
  const Reading& reading = field.functions->reading;
  if (reading.longest_step > 0) [[unlikely]] {
    const float span = reading.span();
    const std::array<Vec3<F>, 3> places{p + Vec3<float>{span, 0, 0}, p + Vec3<float>{0, span, 0},
                                        p + Vec3<float>{0, 0, span}};
    std::array<F, 3> beside;
    measure(places, beside);
    value = reading.over_slope(value, Vec3<F>{beside[0], beside[1], beside[2]});
  }
  return field.fence.limited(value, p, outside);
}

/// Makes negative what is 0 inside.
template <class F>
void fill_insides(const GlslField& field, const Vec3<F>* points, F* distances, int packets) {
  const Reading& reading = field.functions->reading;
  for (int i = 0; i < packets && reading.for_zero < 0; ++i)
    distances[i] = max(reading.with_inside(distances[i]), field.fence.distance(points[i]));
}

template <int most>
void fenced_values(const GlslField& field, const Float3* points, Float* distances, int packets) {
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
  glsl_values<most>(*field.functions, near.data(), values.data(), count);
  const auto measure = [&](const auto& places, auto& found) {
    glsl_values<3>(*field.functions, places.data(), found.data(), 3);
  };
  for (int i = 0; i < count; ++i)
    distances[near_packets[i]] = fenced(field, values[i], near[i], distances[near_packets[i]], measure);
}

/// In the field's own space, for at most `most` packets.
template <int most>
void glsl_distances(const GlslField& field, const Float3* points, Float* distances, int packets) {
  fenced_values<most>(field, points, distances, packets);
  fill_insides(field, points, distances, packets);
}

/// The same for a field with shortcuts, where a value beyond its `reach` need only be no further from 0 than
/// the true one. The few points that are nearer are packed together.
template <int most>
void glsl_steps(const GlslField& field, const Shortcuts& shortcuts, const Float3* points,
                const Float* reaches, Float* distances, int packets) {
  // Each loop does one thing for all packets, so that none waits for its own loads and stores.
  std::array<Word, most> indices;
  std::array<Float, most> values;
  for (int i = 0; i < packets; ++i) {
    const auto [index, center] = nearest_cube(shortcuts.values, points[i]);
    indices[i] = index;
    distances[i] = length(points[i] - center) * shortcuts.lipschitz;
  }
  read_cubes(shortcuts.values, indices.data(), values.data(), packets);
  std::array<Word, most + 1> near_lanes;
  int size = 0;
  for (int i = 0; i < packets; ++i) {
    const Float least = times_sign(max(abs(values[i]) - distances[i], 0.0F), values[i]);
    distances[i] = field.fence.limited(least, points[i], field.fence.distance(points[i]));
    const Mask is_near = abs(distances[i]) < reaches[i] + shortcuts.least_value;
    const Word numbers = set_lanes_first(is_near) + static_cast<std::uint32_t>(i * lanes);
    std::memcpy(reinterpret_cast<std::uint32_t*>(near_lanes.data()) + size, &numbers, sizeof numbers);
    size += count(is_near);
  }
  const int near_packets = (size + lanes - 1) / lanes;
  const auto* const numbers = reinterpret_cast<const std::uint32_t*>(near_lanes.data());
  std::array<Float3, most> near;
  const auto x_of = [](std::uint32_t number) { return number + number / lanes * (2 * lanes); };
  for (int i = 0; i < near_packets * lanes; ++i) {
    const float* const from = reinterpret_cast<const float*>(points) + x_of(numbers[std::min(i, size - 1)]);
    float* const to = reinterpret_cast<float*>(near.data()) + x_of(static_cast<std::uint32_t>(i));
    for (int axis = 0; axis < 3 * lanes; axis += lanes) std::memcpy(to + axis, from + axis, sizeof(float));
  }
  glsl_distances<most>(field, near.data(), values.data(), near_packets);
  for (int i = 0; i < size; ++i)
    std::memcpy(reinterpret_cast<float*>(distances) + numbers[i],
                reinterpret_cast<const float*>(values.data()) + i, sizeof(float));
}

/// From differences over a tetrahedron, as in the shaders that such functions are from. `measure(places,
/// values)` gives the fenced values for an array.
template <class V>
DualOf<V> glsl_slope(const Vec3<V>& middle, const V& step, auto measure) {
  static constexpr std::array<Vec3<float>, 4> corners{{{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}}};
  std::array<Vec3<V>, corners.size() + 1> places{};
  places.back() = middle;
  for (std::size_t k = 0; k < corners.size(); ++k) places[k] = middle + corners[k] * step;
  std::array<V, places.size()> values;
  measure(places, values);
  Vec3<V> slope = splat<V>(0.0F);
  for (std::size_t k = 0; k < corners.size(); ++k) slope = slope + corners[k] * (values[k] * 0.25F / step);
  return {values.back(), slope};
}

/// They span the unit that the gradient is measured in, or `least_step`.
template <class V>
DualOf<V> by_differences(const GlslField& field, const Vec3<DualOf<V>>& point, const V& least_step,
                         auto measure) {
  const auto& [x, y, z] = point;
  const Vec3<V> middle{x.value, y.value, z.value};
  const V step = max(length(x.gradient), least_step);
  auto [value, slope] = glsl_slope(middle, step, measure);
  // The corners that are inside tell nothing, so a second tetrahedron stands clear of the surface.
  if (field.functions->reading.for_zero < 0)
    slope = glsl_slope(middle + slope * (2.0F * step / max(length(slope), tiny)), step, measure).gradient;
  return {value, x.gradient * slope.x + y.gradient * slope.y + z.gradient * slope.z};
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
        field, points[i], step, [&]<std::size_t size>(const std::array<Float3, size>& places, auto& values) {
          fenced_values<size>(field, places.data(), values.data(), size);
        });
  }
}

}  // namespace octaray::sdf
