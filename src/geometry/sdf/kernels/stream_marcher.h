#pragma once

#include <array>
#include <vector>

#include "geometry/sdf/kernels/cell_tree.h"
#include "geometry/sdf/kernels/chain_packet.h"
#include "geometry/sdf/kernels/stepper.h"
#include "simd/queue.h"

namespace octaray::sdf {

/// Marches rays that go every which way, in full packets. Those in cells whose program is a chain share
/// packets with any of about the same length. The others wait in a bin for their own cell.
class StreamMarcher {
 public:
  StreamMarcher(const CellTree& tree, Stepper& stepper);

  /// Takes rays from their `t` to their `far`.
  void add(const MarchedRays& rays, Mask chosen) { seeking_.append(rays, chosen); }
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
  void put(std::uint32_t cell, const MarchedRays& rays, Mask chosen);
  std::uint32_t new_packet(std::uint32_t older);
  void march_bin(std::uint32_t cell);
  void march_chains(PacketQueue<SteppedRays>& queue);
  void retire(const SteppedPacket& packet, PacketQueue<SteppedRays>& still_stepping);
  void record_hits();
  void record_steps(const MarchedRays& rays, Mask finished) const;

  const CellTree& tree_;
  Stepper& stepper_;
  Query query_{};

  PacketQueue<MarchedRays> seeking_;  ///< For their next cell with a surface.
  PacketQueue<MarchedRays> sought_;
  PacketQueue<MarchedRays> landed_;
  PacketQueue<SteppedRays> regrouped_;
  std::array<SteppedPacket, batch_packets> batch_{};

  std::array<PacketQueue<SteppedRays>, chain_classes.size()> on_chains_;
  std::vector<ChainPacket> chain_packets_;

  std::vector<Bin> bins_;
  std::vector<MarchedRays> packets_;
  std::vector<std::uint32_t> older_;
  std::uint32_t first_free_ = nothing;
  std::vector<std::uint32_t> waiting_cells_;
};

}  // namespace octaray::sdf
