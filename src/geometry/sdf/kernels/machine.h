#pragma once

#include <array>

#include "geometry/sdf/kernels/distances.h"

namespace octaray::sdf {

/// Carries out instructions, at the tops of the two stacks.
template <class F>
struct Machine {
  std::array<Vec3<F>, batch_packets>* points;
  std::array<F, batch_packets>* free_values;
  const Float* seam_rooms;
  int packets;
  bool is_for_steps;

  template <class K>
  OCTARAY_INLINE_ALL void execute_inline(const K& kernel, const Node& node) {
    execute(kernel, node);
  }

  template <class K>
  void execute(const K& kernel, const Node& node) {
    const int count = packets;
    if constexpr (std::is_same_v<K, GlslField> && std::is_same_v<F, Float>) {
      if (is_for_steps && kernel.functions->shortcuts)
        return take_shortcuts(kernel, *kernel.functions->shortcuts, node);
    }
    if constexpr (role_of<K> == Role::primitive) {
      primitive_distances(kernel, node, points->data(), (free_values++)->data(), count);
    } else if constexpr (role_of<K> == Role::combiner) {
      const K combiner = kernel;
      const auto& second = *--free_values;
      auto& first = free_values[-1];
      if constexpr (std::is_same_v<K, Join>) {
        if (node.seam != Seam::none) return join_seamlessly(combiner, node, first.data(), second.data());
      }
      for (int i = 0; i < count; ++i) first[i] = combiner.combine(first[i], second[i]);
    } else if constexpr (role_of<K> == Role::enter) {
      enter(kernel, node);
    } else {
      if constexpr (role_of<K> == Role::leave) --points;
      const auto& place = place_of<F>(node);
      auto& values = free_values[-1];
      for (int i = 0; i < count; ++i)
        values[i] = adjusted(kernel, values[i], place.to_local.point((*points)[i])) * place.gain;
    }
  }

  template <class K>
  [[gnu::always_inline]] void enter(const K& kernel, const Node& node) {
    const int count = packets;
    const auto& place = place_of<F>(node);
    const auto& outer = *points;
    auto& inner = *++points;
    for (int i = 0; i < count; ++i) inner[i] = kernel.warp.map(place.to_local.point(outer[i]));
    if constexpr (std::is_same_v<K, Enter<Mirror>>) {
      for (int i = 0; i < count && node.seam != Seam::none; ++i)
        inner[i] = kernel.warp.off_seams(inner[i], seam_rooms[i] * (1 / (node.scene_units * abs(node.gain))));
    }
  }

  void take_shortcuts(const GlslField& field, const Shortcuts& shortcuts, const Node& node) {
    std::array<Float3, batch_packets> local;
    std::array<Float, batch_packets> reaches;
    for (int i = 0; i < packets; ++i) {
      local[i] = node.to_local.point((*points)[i]);
      reaches[i] = field.reach + seam_rooms[i] * (2 / (node.scene_units * abs(node.gain)));
    }
    auto& values = *free_values++;
    glsl_steps<batch_packets>(field, shortcuts, local.data(), reaches.data(), values.data(), packets);
    for (int i = 0; i < packets; ++i) values[i] = values[i] * node.gain;
  }

  void join_seamlessly(const Join& join, const Node& node, F* first, const F* second) const {
    const float units = 1 / node.scene_units;
    for (int i = 0; i < packets; ++i) {
      const auto p = each((*points)[i], [](const F& x) { return value_of(x); });
      using Value = decltype(p.x);
      // A warp's image may be far from its origin, where doubles are still exact.
      const Value error =
          InDoubles<F> && node.doubles->is_warped ? Value(0.5F * node.error) : node.error_at(p);
      first[i] = join.combine_seamlessly(first[i], second[i], error, Value(seam_rooms[i] * units));
    }
  }

  static F adjusted(const Remeasure& remeasure, const F& value, const Vec3<F>& p) {
    return Remeasure::raised(value, remeasure.least_distance(p));
  }

  /// Away from the surface, the fine octaves would change a step but little.
  [[nodiscard]] Float adjusted(const Displace& displace, const Float& value, const Float3& p) const {
    constexpr float rests_clear = 1.5F;  // Any more than 1 keeps the sign.
    const auto is_enough = [&](Float total, float rest) {
      return is_for_steps && none(abs(value + total * displace.amplitude) <
                                  displace.reach + rests_clear * rest * displace.amplitude);
    };
    return value + displace.noise->at(p, is_enough) * displace.amplitude;
  }

  template <class Modifier>
  static F adjusted(const Modifier& modifier, const F& value, const Vec3<F>& p) {
    return (modifier.hollow ? abs(value) : value) + modifier.offset(p);
  }

  template <class Warp>
  static F adjusted(const Leave<Warp>& leave, const F& value, const Vec3<F>& p) {
    if constexpr (Corrects<Warp>) {
      return leave.warp.correct(value, leave.warp.side_distance(p));
    } else {
      return value;
    }
  }
};

}  // namespace octaray::sdf
