#pragma once

#include <array>
#include <vector>

#include "sdf/cell_tree.h"
#include "sdf/chain_packet.h"
#include "sdf/stepper.h"
#include "simd/queue.h"

namespace octaray::sdf {

/// Marches rays that go every which way, in full packets. Those in cells whose program is a chain share
/// packets with any of about the same length. The others wait in a bin for their own cell.
class StreamMarcher {
 public:
  StreamMarcher(const CellTree& tree, Stepper& stepper);

  /// Takes rays from their `t` to their `far`.
  void add(const Travellers& rays, Mask chosen) { seeking_.append(rays, chosen); }
  /// Marches all that were added.
  void finish(const Query& query);

 private:
  static constexpr std::uint32_t nothing = 0xffffffffU;
  /// Chains are queued by length, so that short ones do not wait for long ones.
  static constexpr std::array<float, 4> chain_classes{3, 6, 10, Chains::longest};

  /// A list of packets, newest first. Only the newest has free lanes.
  struct Bin {
    std::uint32_t newest = nothing;
    int filled = 0;
  };

  void route();
  void put(std::uint32_t cell, const Travellers& rays, Mask chosen);
  std::uint32_t new_packet(std::uint32_t older);
  void march_bin(std::uint32_t cell);
  void march_chains(PacketQueue<Walkers>& queue);
  void retire(const WalkerPacket& packet, PacketQueue<Walkers>& still_walking);
  void record_hits();
  void record_steps(const Travellers& rays, Mask finished) const;

  const CellTree& tree_;
  Stepper& stepper_;
  Query query_{};

  PacketQueue<Travellers> seeking_;  ///< For their next cell with a surface.
  PacketQueue<Travellers> sought_;
  PacketQueue<Travellers> landed_;
  PacketQueue<Walkers> regrouped_;
  std::array<WalkerPacket, batch_packets> batch_{};

  std::array<PacketQueue<Walkers>, chain_classes.size()> on_chains_;
  std::vector<ChainPacket> chain_packets_;

  std::vector<Bin> bins_;
  std::vector<Travellers> packets_;
  std::vector<std::uint32_t> older_;
  std::uint32_t first_free_ = nothing;
  std::vector<std::uint32_t> waiting_cells_;
};

}  // namespace octaray::sdf
