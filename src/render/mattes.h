#pragma once

#include <array>
#include <utility>
#include <vector>

#include "render/film.h"

namespace octaray {

/// Counts how much of each pixel each surface covers, and ranks the counts into Cryptomatte layers.
class Mattes {
 public:
  struct Count {
    std::uint32_t key;  ///< A surface, or later an ID.
    std::array<Float, block_packets> samples;
  };

  Mattes(const Stage& stage, int blocks);

  void add(std::size_t block, std::size_t packet, const HitPacket& hit, Mask chosen);
  /// These move the counts of block 0 between workers.
  std::vector<Count> take_counts() { return std::exchange(by_surface_[0], {}); }
  void add_counts(const std::vector<Count>& counts);
  /// A shadow catcher covers a pixel only as far as `shadow` darkens it. Forgets the block's counts.
  void develop(std::size_t block, int taken, const std::array<Float, block_packets>& shadow, Film& film);

 private:
  static Count& find_or_add(std::vector<Count>& counts, std::uint32_t key);
  void store_ranked(std::size_t block, std::size_t packet, int first_plane, int taken, Film& film) const;

  const Stage& stage_;
  std::vector<std::vector<Count>> by_surface_;
  std::vector<Count> by_id_;
};

}  // namespace octaray
