#include "geometry/sdf/kernels/stream_marcher.h"

#include <algorithm>

namespace octaray::sdf {
namespace {

/// For each packet, in the units of a program's cost.
constexpr int regrouping_cost = 3;

}  // namespace

StreamMarcher::StreamMarcher(const CellTree& tree, Stepper& stepper)
    : tree_(tree), stepper_(stepper), chain_packets_(tree.chains().empty() ? 0 : 2) {}

void StreamMarcher::finish(const Query& query) {
  query_ = query;
  const auto is_idle = [](const auto& queue) { return queue.empty(); };
  while (!seeking_.empty() || !std::ranges::all_of(on_chains_, is_idle)) {
    while (!seeking_.empty()) route();
    for (const std::uint32_t cell : waiting_cells_) march_bin(cell);
    waiting_cells_.clear();
    for (PacketQueue<SteppedRays>& queue : on_chains_) march_chains(queue);
    record_hits();
  }
}

/// Moves each seeking ray into the queue of its cell, or across the cell if that is empty.
void StreamMarcher::route() {
  std::swap(sought_, seeking_);
  seeking_.clear();
  for (std::size_t i = 0; MarchedRays& rays : sought_.packets()) {
    const Mask filled = sought_.filled(i++);
    const auto [cell, empty, end] = tree_.follow(rays.origin, rays.direction, rays.t);
    rays.cell = cell;
    rays.end = min(end, rays.far);
    rays.t = select(empty, rays.end, rays.t);
    seeking_.append(rays, filled & empty & (rays.t < rays.far));
    record_steps(rays, filled & empty & ~(rays.t < rays.far));

    Mask unplaced = filled & ~empty;
    if (!tree_.chains().empty()) {
      const Float length = to_float(gather(tree_.chains().spans(), cell) & ((1U << Chains::length_bits) - 1));
      const SteppedRays stepped{rays, rays.t, rays.t, 0.0F, 0.0F};
      for (std::size_t size = 0; size < chain_classes.size(); ++size) {
        const Mask fits = unplaced & (length > 0.0F) & (length <= chain_classes[size]);
        on_chains_[size].append(stepped, fits);
        unplaced = unplaced & ~fits;
      }
    }
    for_each_distinct(cell, unplaced, [&](std::uint32_t number, Mask same) { put(number, rays, same); });
  }
}

std::uint32_t StreamMarcher::new_packet(std::uint32_t older) {
  if (first_free_ == nothing) {
    first_free_ = static_cast<std::uint32_t>(packets_.size());
    packets_.emplace_back();
    older_.push_back(nothing);
  }
  const std::uint32_t packet = first_free_;
  first_free_ = std::exchange(older_[packet], older);
  return packet;
}

void StreamMarcher::put(std::uint32_t cell, const MarchedRays& rays, Mask chosen) {
  if (bins_.empty()) bins_.resize(tree_.cell_count());
  Bin& bin = bins_[cell];
  if (bin.newest == nothing) {
    bin = {new_packet(nothing), 0};
    waiting_cells_.push_back(cell);
  }
  const std::uint32_t last = bin.newest;
  const int filled = bin.filled;
  bin.filled += count(chosen);
  if (bin.filled > lanes) bin = {new_packet(last), bin.filled - lanes};
  append_lanes(rays, chosen, filled, packets_[last], bin.newest != last ? &packets_[bin.newest] : nullptr);
}

void StreamMarcher::retire(const SteppedPacket& packet, PacketQueue<SteppedRays>& still_stepping) {
  const auto& [stepped, stepping, landed, started] = packet;
  still_stepping.append(stepped, stepping);
  landed_.append(stepped, landed);
  MarchedRays onward = stepped;
  onward.t = stepped.end;
  const Mask goes_on = started & ~stepping & ~landed & (stepped.end < stepped.far);
  seeking_.append(onward, goes_on);
  record_steps(stepped, started & ~stepping & ~goes_on);
}

void StreamMarcher::march_bin(std::uint32_t cell) {
  const Program& program = tree_.program(cell);
  Bin bin = std::exchange(bins_[cell], {});
  std::size_t packets = 0;
  do {
    for (; packets < batch_.size() && bin.newest != nothing; ++packets) {
      static_cast<MarchedRays&>(batch_[packets].stepped) = packets_[bin.newest];
      batch_[packets].start(first_lanes(bin.filled));
      const std::uint32_t older = std::exchange(older_[bin.newest], first_free_);
      first_free_ = bin.newest;
      bin = {older, lanes};
    }
    // Regrouping waits until it frees enough packets to pay for itself.
    const int busy = static_cast<int>(packets);
    const int to_free = std::clamp(busy * regrouping_cost / std::max(static_cast<int>(program.cost), 1), 1,
                                   std::max((busy + 1) / 2, 1));
    const int worth_regrouping = (busy - to_free) * lanes;
    while (stepper_.step(tree_.nodes(), program, {batch_.data(), packets}) > worth_regrouping) {
    }
    regrouped_.clear();
    for (const SteppedPacket& packet : std::span(batch_.data(), packets)) retire(packet, regrouped_);
    for (packets = 0; const SteppedRays& stepped : regrouped_.packets()) {
      batch_[packets].resume(stepped, regrouped_.filled(packets));
      ++packets;
    }
  } while (packets > 0 || bin.newest != nothing);
}

/// Two packets go at once, so that one's work hides the other's waits. The last rays of a packet return to
/// the queue, unless there are no others to join.
void StreamMarcher::march_chains(PacketQueue<SteppedRays>& queue) {
  std::swap(regrouped_, queue);
  queue.clear();
  const std::span<SteppedRays> waiting = regrouped_.packets();
  const int fewest_rays = waiting.size() > 1 ? lanes / 4 : 0;
  for (std::size_t first = 0; first < waiting.size(); first += chain_packets_.size()) {
    const std::span packets(batch_.data(), std::min(chain_packets_.size(), waiting.size() - first));
    for (std::size_t i = 0; i < packets.size(); ++i) {
      const SteppedRays& stepped = waiting[first + i];
      packets[i].resume(stepped, regrouped_.filled(first + i));
      const Word cells = select(packets[i].stepping, stepped.cell, Word(CellTree::outside));
      chain_packets_[i].load(tree_.chains(), gather(tree_.chains().spans(), cells), stepped.origin,
                             stepped.direction);
    }
    while (stepper_.step(chain_packets_, packets) > fewest_rays * static_cast<int>(packets.size())) {
    }
    for (const SteppedPacket& packet : packets) retire(packet, queue);
  }
}

void StreamMarcher::record_steps(const MarchedRays& rays, Mask finished) const {
  if (query_.steps.empty()) return;
  for_each_lane(finished, [&](int from) { query_.add_steps(lane(rays.ray, from), lane(rays.steps, from)); });
}

void StreamMarcher::record_hits() {
  for (std::size_t i = 0; const MarchedRays& rays : landed_.packets()) {
    const Float t = max(rays.t, tiny);
    for_each_lane(landed_.filled(i++), [&](int from) {
      // A ray may have been marched over several stretches.
      const std::uint32_t ray = lane(rays.ray, from);
      if (lane(t, from) <= lane(query_.rays[ray / lanes].far, static_cast<int>(ray % lanes)))
        query_.record(ray, lane(t, from), lane(rays.cell, from));
    });
  }
  landed_.clear();
}

}  // namespace octaray::sdf
