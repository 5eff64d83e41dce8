#pragma once

#include <span>
#include <vector>

#include "ray/ray.h"
#include "render/pass_plan.h"

namespace octaray {

/// How a path's first scattering divides its light: in each channel the diffuse share, in ten bits, and
/// whether the rest went through the surface.
struct Lobes {
  Word packed;

  static Lobes of(const Float3& diffuse, const Float3& total, Mask transmitted) {
    const auto share = [](Float part, Float whole) {
      return to_word(select(part > 0.0F, min(part / whole, 1.0F), 0.0F) * 1023.0F + 0.5F);
    };
    return {share(diffuse.x, total.x) | share(diffuse.y, total.y) << 10 | share(diffuse.z, total.z) << 20 |
            select(transmitted, Word(1U << 30), Word(0U))};
  }
  [[nodiscard]] Float3 diffuse_share() const {
    return each(Vec3{0, 10, 20}, [&](int shift) { return to_float(packed >> shift & 1023U) / 1023.0F; });
  }
  [[nodiscard]] Mask transmitted() const { return has_bits(packed, 1U << 30); }
};

/// Sums of any number of planes for each pixel of a tile. A wave is summed by itself first, so that a
/// million samples lose no precision.
class PassSums {
 public:
  PassSums(const PassPlan& plan, int planes, int blocks);

  /// The wave holds `samples` runs of each block's packets, one block after another.
  void begin_wave(std::span<const std::size_t> blocks, int taken, int samples);
  void end_wave();

  /// The tile's block of one of the wave's packets.
  [[nodiscard]] std::size_t block_of(std::size_t wave_packet) const {
    return blocks_[wave_packet / packets_per_block_];
  }

  /// These do nothing for a plane that is absent.
  void add(std::size_t wave_packet, Mask chosen, int plane, Float value);
  void add(std::size_t wave_packet, Mask chosen, int plane, const Float3& value);

  void add_light(std::size_t wave_packet, Mask chosen, const Float3& light, LightPath path, Float group);
  /// For samples from anywhere in the wave, after so many scatterings.
  void scatter_light(Word samples, Mask chosen, const Float3& light, Lobes lobes, int scatterings,
                     Float group);

  [[nodiscard]] Float& total(std::size_t block, std::size_t packet, int plane) {
    return totals_[index(block, packet, plane)];
  }

  [[nodiscard]] std::vector<Float>& totals() { return totals_; }

 private:
  [[nodiscard]] std::size_t index(std::size_t block, std::size_t packet, int plane) const {
    return (block * block_packets + packet) * planes_ + static_cast<std::size_t>(plane);
  }

  const PassPlan& plan_;
  std::size_t planes_;
  std::span<const std::size_t> blocks_;
  std::size_t packets_per_block_ = 0;
  bool is_first_wave_ = false;
  std::vector<std::uint32_t> first_of_packet_;  ///< For each packet of the wave, its place in `in_wave_`.
  std::vector<Float> in_wave_;
  std::vector<Float> totals_;
};

}  // namespace octaray
