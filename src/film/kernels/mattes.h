#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "film/film_layout.h"
#include "geometry/kernels/surface_point.h"
#include "geometry/surface.h"

namespace octaray {

/// Counts how much of each pixel of one block each surface covers, and ranks the counts for a Cryptomatte.
class Mattes {
 public:
  /// In samples, for each of the block's packets.
  struct Coverage {
    std::array<Float, block_packets> samples{};
  };
  using ById = std::map<std::uint32_t, Coverage>;
  struct Rank {
    Word id;
    Float samples;
  };

  void clear() { counts_.clear(); }
  void add(std::size_t packet, const SurfacePoint& point, Mask chosen);
  void add(const Mattes& other);

  /// For one of `matte_layers`. A shadow catcher covers a pixel only as far as `shadows` darken it.
  [[nodiscard]] ById by_id(std::size_t layer, const std::vector<Surface>& surfaces,
                           const std::array<Float, block_packets>& shadows) const;
  /// The IDs that cover most of each pixel of a packet, in order.
  static std::array<Rank, FilmLayout::matte_ranks> ranked(const ById& coverages, std::size_t packet);

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, Coverage> counts_;  ///< By surface and copy.
};

}  // namespace octaray
