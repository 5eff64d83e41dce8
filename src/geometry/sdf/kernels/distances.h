#pragma once

#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "geometry/sdf/kernels/glsl_distances.h"
#include "geometry/sdf/program.h"
#include "simd/dual.h"
#include "simd/hash.h"

namespace octaray::sdf {

/// The most packets that one instruction is run on.
inline constexpr int batch_packets = 128 / lanes;

template <class F>
void take_lanes(Mask chosen, const Orbit<F>& next, Orbit<F>& orbit) {
  orbit = {select(chosen, next.z, orbit.z), select(chosen, next.w, orbit.w),
           select(chosen, next.norm_squared, orbit.norm_squared),
           select(chosen, next.stretch, orbit.stretch)};
}

template <class F>
void take_lanes(Mask chosen, const OrbitWithTangents<F, Float>& next, OrbitWithTangents<F, Float>& orbit) {
  take_lanes<F>(chosen, next, static_cast<Orbit<F>&>(orbit));
  const auto& [x, y, z] = orbit.tangents;
  orbit.tangents = {select(chosen, next.tangents.x, x), select(chosen, next.tangents.y, y),
                    select(chosen, next.tangents.z, z)};
}

void iterate(int iterations, const auto* orbits, int packets, auto is_bounded, auto advance) {
  bool running = true;
  for (int iteration = 0; iteration < iterations && std::exchange(running, false); ++iteration) {
    for (int i = 0; i < packets; ++i) {
      const Mask bounded = is_bounded(orbits[i]);
      if (none(bounded)) continue;
      running = true;
      advance(i, bounded, iteration);
    }
  }
}

/// For a fractal whose steps are begun for all the packets, before any is finished.
void iterate_in_two_passes(const auto& fractal, const auto* orbits, int packets, auto is_bounded,
                           auto advance) {
  std::array<int, batch_packets> running;
  std::ranges::iota(running, 0);
  std::array<Mask, batch_packets> bounded;
  std::array<decltype(fractal.begin_step(orbits[0])), batch_packets> begun;
  for (int iteration = 0, count = packets; iteration < fractal.iterations && count > 0; ++iteration) {
    for (const int i : std::span(running).first(std::exchange(count, 0))) {
      bounded[i] = is_bounded(orbits[i]);
      begun[i] = fractal.begin_step(orbits[i]);
      running[count] = i;
      count += any(bounded[i]) ? 1 : 0;
    }
    for (const int i : std::span(running).first(count)) advance(i, bounded[i], begun[i]);
  }
}

/// Runs the orbits of all the packets a step at a time. One orbit is a long chain of dependent operations,
/// and only side by side do they keep the processor busy. `observe(orbit)` sees each step.
template <Fractal K, class F>
void run_orbits(const K& fractal, const Node& node, const Vec3<F>* points, F* distances, int packets,
                auto observe) {
  const auto& place = place_of<F>(node);
  std::array<Vec3<F>, batch_packets> local;
  std::array<decltype(fractal.start(local[0])), batch_packets> orbits;
  for (int i = 0; i < packets; ++i) orbits[i] = fractal.start(local[i] = place.to_local.point(points[i]));
  const Vec3<F> constant = cast<F>(cast<Real<F>>(fractal.julia.value_or(Vector{})));
  const bool is_julia = fractal.julia.has_value();
  const float addend_slope = is_julia ? 0 : 1;
  const auto is_bounded = [escape_squared = fractal.escape_squared](const Orbit<F>& orbit) {
    return (value_of(orbit.norm_squared) < escape_squared) &
           (value_of(orbit.stretch) < EscapeTime::most_stretch<F>);
  };
  const auto advance = [&](int i, Mask bounded, const auto& argument) {
    const Addend<F> addend{is_julia ? constant : local[i], addend_slope};
    take_lanes(bounded, fractal.step(orbits[i], addend, argument), orbits[i]);
    observe(orbits[i]);
  };
  if constexpr (requires { fractal.begin_step(orbits[0]); }) {
    iterate_in_two_passes(fractal, orbits.data(), packets, is_bounded, advance);
  } else {
    iterate(fractal.iterations, orbits.data(), packets, is_bounded, advance);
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
