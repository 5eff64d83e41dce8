#pragma once

#include <span>
#include <vector>

#include "film/kernels/film.h"

namespace octaray {

/// How a path's first scattering divides its light: in each channel the diffuse share, and
/// whether the rest went through the surface. It also tells whether there were more, or none.
struct Lobes {
  static constexpr int share_bits = 10;
  static constexpr std::uint32_t whole_share = (1U << share_bits) - 1;
  static constexpr std::uint32_t transmitted_bit = 1U << 3 * share_bits;
  static constexpr std::uint32_t indirect_bit = transmitted_bit << 1;
  /// Nothing that is diffuse goes through, so no surface gives either of these.
  static constexpr std::uint32_t unscattered = 0xffffffffU;
  static constexpr std::uint32_t in_volume = transmitted_bit | 1U;

  Word packed;

  static Lobes of(const Float3& diffuse, const Float3& total, Mask transmitted) {
    const auto share = [](Float part, Float whole) {
      return to_word(select(part > 0.0F, min(part / whole, 1.0F), 0.0F) * float{whole_share} + 0.5F);
    };
    return {share(diffuse.x, total.x) | share(diffuse.y, total.y) << share_bits |
            share(diffuse.z, total.z) << 2 * share_bits |
            select(transmitted, Word(transmitted_bit), Word(0U))};
  }
  [[nodiscard]] Float3 diffuse_share() const {
    return each(Vec3{0, share_bits, 2 * share_bits},
                [&](int shift) { return to_float(packed >> shift & whole_share) / float{whole_share}; });
  }
  [[nodiscard]] Mask transmitted() const { return has_bits(packed, transmitted_bit); }
  [[nodiscard]] Mask is_unscattered() const { return equal(packed, unscattered); }
  [[nodiscard]] Mask is_indirect() const { return has_bits(packed, indirect_bit) & ~is_unscattered(); }
  /// After one more scattering, which has these lobes.
  [[nodiscard]] Lobes then(Lobes next) const {
    return {select(is_unscattered(), next.packed, packed | indirect_bit)};
  }
};

/// What one wave adds to the passes of a film. It is summed by itself first, so that a million samples lose
/// no precision.
class WaveSums {
 public:
  WaveSums(const FilmLayout& layout, int blocks);

  /// The wave holds `samples` runs of each block's packets, one block after another.
  void begin_wave(std::span<const std::size_t> blocks, int samples);
  void end_wave(Film& film);

  /// The tile's block of one of the wave's packets.
  [[nodiscard]] std::size_t block_of(std::size_t wave_packet) const {
    return blocks_[wave_packet / packets_per_block_];
  }

  /// These do nothing for a plane that is absent.
  void add(std::size_t wave_packet, Mask chosen, int plane, Float value);
  void add(std::size_t wave_packet, Mask chosen, int plane, const Float3& value);

  void add_light(std::size_t wave_packet, Mask chosen, const Float3& light, LightPath path, Float group);
  /// For samples from anywhere in the wave.
  void scatter_light(Word samples, Mask chosen, const Float3& light, Lobes lobes, Float group);

 private:
  [[nodiscard]] std::size_t index(std::size_t block, std::size_t packet, int plane) const {
    return (block * block_packets + packet) * planes_ + static_cast<std::size_t>(plane);
  }

  const FilmLayout& layout_;
  std::size_t planes_;
  std::span<const std::size_t> blocks_;
  std::size_t packets_per_block_ = 0;
  std::vector<std::uint32_t> first_of_packet_;  ///< For each packet of the wave, its place in `in_wave_`.
  std::vector<Float> in_wave_;
};

}  // namespace octaray
