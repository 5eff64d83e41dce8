#include "film/kernels/wave_sums.h"

namespace octaray {

WaveSums::WaveSums(const FilmLayout& layout, int blocks)
    : layout_(layout),
      planes_(static_cast<std::size_t>(layout.sum_planes)),
      in_wave_(static_cast<std::size_t>(blocks) * block_packets * planes_, 0.0F) {}

void WaveSums::begin_wave(std::span<const std::size_t> blocks, int samples) {
  blocks_ = blocks;
  packets_per_block_ = static_cast<std::size_t>(samples) * block_packets;
  first_of_packet_.clear();
  for (const std::size_t block : blocks) {
    for (std::size_t packet = 0; packet < packets_per_block_; ++packet) {
      first_of_packet_.push_back(static_cast<std::uint32_t>(index(block, packet % block_packets, 0)));
    }
  }
}

void WaveSums::end_wave(Film& film) {
  for (const std::size_t block : blocks_) {
    Float* total = film.planes(block, 0);
    for (std::size_t i = index(block, 0, 0); i < index(block + 1, 0, 0); ++i, ++total) {
      *total = *total + select(abs(in_wave_[i]) < vast, in_wave_[i], 0.0F);
      in_wave_[i] = 0.0F;
    }
  }
}

void WaveSums::add(std::size_t wave_packet, Mask chosen, int plane, Float value) {
  if (plane == FilmLayout::absent) return;
  Float& sum = in_wave_[first_of_packet_[wave_packet] + static_cast<std::size_t>(plane)];
  sum = select(chosen, sum + value, sum);
}

void WaveSums::add(std::size_t wave_packet, Mask chosen, int plane, const Float3& value) {
  for (int axis = 0; axis < 3 && plane != FilmLayout::absent; ++axis)
    add(wave_packet, chosen, plane + axis, component(value, axis));
}

void WaveSums::add_light(std::size_t wave_packet, Mask chosen, const Float3& light, LightPath path,
                         Float group) {
  add(wave_packet, chosen, layout_.light_paths[static_cast<std::size_t>(path)], light);
  if (layout_.light_groups == FilmLayout::absent) return;
  for_each_distinct(to_word(group), chosen, [&](std::uint32_t number, Mask same) {
    add(wave_packet, same, layout_.light_groups + 3 * static_cast<int>(number), light);
  });
}

void WaveSums::scatter_light(Word samples, Mask chosen, const Float3& light, Lobes lobes, Float group) {
  if (none(chosen)) return;
  constexpr int lane_bits = std::countr_zero(unsigned{lanes});
  const Word first = gather(first_of_packet_.data(), select(chosen, samples >> lane_bits, Word(0U)))
                         << lane_bits |
                     (samples & (lanes - 1U));
  auto* const sums = reinterpret_cast<float*>(in_wave_.data());
  const auto scatter = [&](Mask among, Word plane, const Float3& value) {
    const Word place = first + (plane << lane_bits);
    for_each_lane(among & (largest(value) > 0.0F), [&](int from) {
      for (int axis = 0; axis < 3; ++axis)
        sums[lane(place, from) + static_cast<std::uint32_t>(axis * lanes)] +=
            lane(component(value, axis), from);
    });
  };
  const auto to_path = [&](Mask among, LightPath path, const Float3& value) {
    const int plane = layout_.light_paths[static_cast<std::size_t>(path)];
    if (plane != FilmLayout::absent) scatter(among, static_cast<std::uint32_t>(plane), value);
  };
  if (layout_.light_groups != FilmLayout::absent)
    scatter(chosen, to_word(group * 3.0F + static_cast<float>(layout_.light_groups)), light);
  to_path(chosen & lobes.is_unscattered(), LightPath::emission, light);
  const Float3 share = lobes.diffuse_share();
  const Float3 rest = light * (splat(1.0F) - share);
  const auto by_lobe = [&](Mask among, LightPath diffuse, LightPath specular, LightPath transmission) {
    if (none(among)) return;
    to_path(among, diffuse, light * share);
    to_path(among & ~lobes.transmitted(), specular, rest);
    to_path(among & lobes.transmitted(), transmission, rest);
  };
  using enum LightPath;
  const Mask is_direct = chosen & ~lobes.is_unscattered() & ~lobes.is_indirect();
  const Mask is_indirect = chosen & lobes.is_indirect();
  const Mask is_volume = has_bits(lobes.packed, Lobes::in_volume);
  by_lobe(is_direct & ~is_volume, diffuse_direct, specular_direct, transmission_direct);
  by_lobe(is_indirect & ~is_volume, diffuse_indirect, specular_indirect, transmission_indirect);
  to_path(is_direct & is_volume, volume_direct, light);
  to_path(is_indirect & is_volume, volume_indirect, light);
}

}  // namespace octaray
