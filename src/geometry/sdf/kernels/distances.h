#pragma once

#include <array>

#include "geometry/sdf/kernels/glsl_distances.h"
#include "geometry/sdf/program.h"
#include "simd/dual.h"
#include "simd/hash.h"

namespace octaray::sdf {

/// The most packets that one instruction is run on.
inline constexpr int batch_packets = 128 / lanes;

/// Runs the orbits of all the packets a step at a time. One orbit is a long chain of dependent operations,
/// and only side by side do they keep the processor busy. `observe(orbit)` sees each step.
template <Fractal K, class F>
void run_orbits(const K& fractal, const Node& node, const Vec3<F>* points, F* distances, int packets,
                auto observe) {
  const auto& place = place_of<F>(node);
  std::array<Vec3<F>, batch_packets> local;
  std::array<Orbit<F>, batch_packets> orbits;
  for (int i = 0; i < packets; ++i) orbits[i] = orbit_from(local[i] = place.to_local.point(points[i]));
  const Vec3<F> constant = cast<F>(cast<Real<F>>(fractal.julia.value_or(Vector{})));
  const bool is_julia = fractal.julia.has_value();
  bool running = true;
  for (int iteration = 0; iteration < fractal.iterations && running; ++iteration) {
    running = false;
    for (int i = 0; i < packets; ++i) {
      Orbit<F>& orbit = orbits[i];
      const Mask bounded = (value_of(orbit.norm_squared) < fractal.escape_squared) &
                           (value_of(orbit.stretch) < EscapeTime::most_stretch<F>);
      if (none(bounded)) continue;
      running = true;
      const Orbit<F> next =
          fractal.step(orbit, Addend<F>{is_julia ? constant : local[i], is_julia ? 0.0F : 1.0F}, iteration);
      orbit = {select(bounded, next.z, orbit.z), select(bounded, next.w, orbit.w),
               select(bounded, next.norm_squared, orbit.norm_squared),
               select(bounded, next.stretch, orbit.stretch)};
      observe(orbit);
    }
  }
  for (int i = 0; i < packets; ++i) distances[i] = fractal.finish(orbits[i], local[i]) * place.gain;
}

template <class K, class F>
void primitive_distances(const K& kernel, const Node& node, const Vec3<F>* __restrict points,
                         F* __restrict distances, int packets) {
  if constexpr (Fractal<K>) {
    run_orbits(kernel, node, points, distances, packets, [](const Orbit<F>& /*orbit*/) {});
  } else if constexpr (std::is_same_v<K, GlslField>) {
    std::array<Vec3<F>, batch_packets> local;
    for (int i = 0; i < packets; ++i) local[i] = node.to_local.point(points[i]);
    glsl_distances<batch_packets>(kernel, local.data(), distances, packets);
    for (int i = 0; i < packets; ++i) distances[i] = distances[i] * node.gain;
  } else {
    const auto& place = place_of<F>(node);
    const auto for_each_point = [&](auto distance) {
      for (int i = 0; i < packets; ++i) distances[i] = distance(place.to_local.point(points[i])) * place.gain;
    };
    if constexpr (std::is_same_v<K, Slab<float>>) {
      if (kernel.is_ball())
        return for_each_point([radius = kernel.rounding](const Vec3<F>& p) { return length(p) - radius; });
    }
    for_each_point([&](const Vec3<F>& p) { return kernel.distance(p); });
  }
}

template <class K>
concept Corrects = requires(K warp) { warp.correct(Float(), Float()); };

}  // namespace octaray::sdf
