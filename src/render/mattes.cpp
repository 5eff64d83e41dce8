#include "render/mattes.h"

#include <algorithm>

#include "simd/queue.h"

namespace octaray {

Mattes::Mattes(const Stage& stage, int blocks)
    : stage_(stage), by_surface_(static_cast<std::size_t>(blocks)) {}

Mattes::Count& Mattes::find_or_add(std::vector<Count>& counts, std::uint32_t key) {
  const auto found =
      std::find_if(counts.begin(), counts.end(), [key](const Count& count) { return count.key == key; });
  return found != counts.end() ? *found : counts.emplace_back(Count{key, {}});
}

void Mattes::add(std::size_t block, std::size_t packet, const HitPacket& hit, Mask chosen) {
  const auto add_share = [&](Word surfaces, Float share) {
    for_each_distinct(surfaces, chosen & (share > 0.0F), [&](std::uint32_t surface, Mask same) {
      Float& samples = find_or_add(by_surface_[block], surface).samples[packet];
      samples = select(same, samples + share, samples);
    });
  };
  const auto& [surfaces, weights, orbit, tint] = hit.paint;
  add_share(hit.surface, 1.0F - weights[0] - weights[1]);
  add_share(surfaces[0], weights[0]);
  add_share(surfaces[1], weights[1]);
}

void Mattes::add_counts(const std::vector<Count>& counts) {
  for (const auto& [surface, samples] : counts) {
    Count& total = find_or_add(by_surface_[0], surface);
    for (std::size_t i = 0; i < block_packets; ++i) total.samples[i] = total.samples[i] + samples[i];
  }
}

void Mattes::develop(std::size_t block, int taken, const std::array<Float, block_packets>& shadow,
                     Film& film) {
  for (std::size_t kind = 0; kind < matte_layers.size(); ++kind) {
    by_id_.clear();
    for (const auto& [surface, samples] : by_surface_[block]) {
      const bool catches =
          stage_.scene.objects[stage_.materials[surface].object].camera == Visibility::shadow_catcher;
      Count& count = find_or_add(by_id_, stage_.matte_ids[surface][kind]);
      for (std::size_t i = 0; i < block_packets; ++i)
        count.samples[i] = count.samples[i] + samples[i] * (catches ? shadow[i] : 1.0F);
    }
    for (std::size_t packet = 0; packet < block_packets; ++packet)
      store_ranked(block, packet, stage_.passes.mattes[kind], taken, film);
  }
  by_surface_[block].clear();
}

void Mattes::store_ranked(std::size_t block, std::size_t packet, int first_plane, int taken,
                          Film& film) const {
  struct Rank {
    Word id;
    Float samples;
  };
  std::array<Rank, PassPlan::matte_ranks> ranks{};
  for (const Count& count : by_id_) {
    Rank carried{count.key, count.samples[packet]};
    for (Rank& rank : ranks) {
      const Rank old = rank;
      const Mask wins = carried.samples > old.samples;
      copy_lanes(wins, carried, rank);
      copy_lanes(wins, old, carried);
    }
  }
  for (const Rank& rank : ranks) {
    film.store(block, packet, first_plane++, as_float(rank.id));
    film.store(block, packet, first_plane++, rank.samples / static_cast<float>(taken));
  }
}

}  // namespace octaray
