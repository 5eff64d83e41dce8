#pragma once

#include <array>
#include <vector>

#include "sdf/cell_tree.h"
#include "sdf/stepper.h"
#include "simd/queue.h"

namespace octaray::sdf {

/// Marches rays that go every which way. They wait in a bin for each cell, so that those which need the
/// same program fill packets together, wherever they came from.
class StreamMarcher {
 public:
  StreamMarcher(const CellTree& tree, Stepper& stepper);

  /// Takes rays from their `t` to their `far`.
  void add(Travellers rays, Mask chosen);
  /// Marches all that were added.
  void finish(const Query& query);

 private:
  static constexpr std::uint32_t nothing = 0xffffffffU;
  /// A list of packets, newest first. Only the newest has free lanes.
  struct Bin {
    std::uint32_t newest = nothing;
    int filled = 0;
  };

  void put(std::uint32_t cell, const Travellers& rays, Mask chosen);
  std::uint32_t new_packet(std::uint32_t older);
  void march_bin(std::uint32_t cell, const Query& query);
  std::size_t regroup(std::size_t packets);
  void record_hits(const Program& program, const Query& query);

  const CellTree& tree_;
  Stepper& stepper_;
  std::vector<Bin> bins_;
  std::vector<Travellers> packets_;
  std::vector<std::uint32_t> older_;
  std::uint32_t first_free_ = nothing;
  std::vector<std::uint32_t> waiting_cells_;
  std::vector<std::uint32_t> current_cells_;
  std::array<WalkerPacket, batch_packets> batch_{};
  PacketQueue<Walkers> still_walking_;
  PacketQueue<Travellers> landed_;
  PacketQueue<Travellers> passed_through_;
};

}  // namespace octaray::sdf
