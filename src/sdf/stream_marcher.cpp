#include "sdf/stream_marcher.h"

namespace octaray::sdf {

StreamMarcher::StreamMarcher(const CellTree& tree, Stepper& stepper) : tree_(tree), stepper_(stepper) {}

void StreamMarcher::add(Travellers rays, Mask chosen) {
  Word cell = CellTree::outside;
  for (Mask seeking = chosen; any(seeking);) {
    const CellTree::RayStretch stretch = tree_.follow(rays.origin, rays.direction, rays.t);
    cell = select(seeking, stretch.cell, cell);
    rays.end = select(seeking, min(stretch.end, rays.far), rays.end);
    seeking = seeking & stretch.empty;
    rays.t = select(seeking, rays.end, rays.t);
    chosen = chosen & (rays.t < rays.far);
    seeking = seeking & chosen;
  }
  if (bins_.empty()) bins_.resize(tree_.cell_count());
  for_each_distinct(cell, chosen, [&](std::uint32_t number, Mask same) { put(number, rays, same); });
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

void StreamMarcher::put(std::uint32_t cell, const Travellers& rays, Mask chosen) {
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

void StreamMarcher::finish(const Query& query) {
  while (!waiting_cells_.empty()) {
    std::swap(current_cells_, waiting_cells_);
    waiting_cells_.clear();
    for (const std::uint32_t cell : current_cells_) march_bin(cell, query);
  }
}

void StreamMarcher::march_bin(std::uint32_t cell, const Query& query) {
  const Program& program = tree_.program(cell);
  Bin bin = std::exchange(bins_[cell], {});
  std::size_t packets = 0;
  do {
    for (; packets < batch_.size() && bin.newest != nothing; ++packets) {
      static_cast<Travellers&>(batch_[packets].walkers) = packets_[bin.newest];
      batch_[packets].start(first_lanes(bin.filled));
      const std::uint32_t older = std::exchange(older_[bin.newest], first_free_);
      first_free_ = bin.newest;
      bin = {older, lanes};
    }
    // Regrouping costs about a step of a cheap program, so it waits until it frees enough packets.
    const int worth_regrouping = static_cast<int>(program.cost > 20 ? packets - 1 : packets / 2) * lanes;
    while (stepper_.step(tree_.nodes(), program, {batch_.data(), packets}).rays > worth_regrouping) {
    }
    packets = regroup(packets);
  } while (packets > 0 || bin.newest != nothing);

  record_hits(program, query);
  for (std::size_t i = 0; Travellers & rays : passed_through_.packets()) {
    rays.t = rays.end;
    add(rays, passed_through_.filled(i++));
  }
  passed_through_.clear();
}

/// Sends the rays that have stopped on their way, and packs the rest into as few packets as it returns.
std::size_t StreamMarcher::regroup(std::size_t packets) {
  still_walking_.clear();
  for (const auto& [walkers, walking, landed, started] : std::span(batch_.data(), packets)) {
    still_walking_.append(walkers, walking);
    landed_.append(walkers, landed);
    passed_through_.append(walkers, started & ~walking & ~landed & (walkers.end < walkers.far));
  }
  std::size_t packed = 0;
  for (const Walkers& walkers : still_walking_.packets()) {
    const Mask filled = still_walking_.filled(packed);
    batch_[packed++] = {walkers, filled, Mask(false), filled};
  }
  return packed;
}

void StreamMarcher::record_hits(const Program& program, const Query& query) {
  for (std::size_t i = 0; const Travellers& rays : landed_.packets()) {
    HitPacket hit;
    const Float t = query.wants_hits() ? stepper_.describe(tree_.nodes(), program, rays, hit) : 0.0F;
    for_each_lane(landed_.filled(i++), [&](int from) {
      const std::uint32_t ray = lane(rays.ray, from);
      const int to = static_cast<int>(ray % lanes);
      set_lane(query.rays[ray / lanes].far, to, lane(t, from));
      if (!query.wants_hits()) return;
      copy_lane<Contact>(hit, from, query.hits[ray / lanes], to);
      if (query.wants_paint) copy_lane(hit.paint, from, query.hits[ray / lanes].paint, to);
    });
  }
  landed_.clear();
}

}  // namespace octaray::sdf
