#include "film/kernels/mattes.h"

#include "film/cryptomatte.h"
#include "simd/queue.h"

namespace octaray {

void Mattes::add(std::size_t packet, const SurfacePoint& point, Mask chosen) {
  const SurfaceMix& mix = point.mix;
  const auto add_share = [&](Word surfaces, Float share) {
    for_each_distinct(surfaces, chosen & (share > 0.0F), [&](std::uint32_t surface, Mask same_surface) {
      for_each_distinct(mix.copy, same_surface, [&](std::uint32_t copy, Mask same) {
        Float& samples = counts_[{surface, copy}].samples[packet];
        samples = select(same, samples + share, samples);
      });
    });
  };
  add_share(point.surface, 1.0F - mix.weights[0] - mix.weights[1]);
  add_share(mix.surfaces[0], mix.weights[0]);
  add_share(mix.surfaces[1], mix.weights[1]);
}

void Mattes::add(const Mattes& other) {
  for (const auto& [key, more] : other.counts_) {
    Coverage& total = counts_[key];
    for (std::size_t i = 0; i < block_packets; ++i) total.samples[i] = total.samples[i] + more.samples[i];
  }
}

Mattes::ById Mattes::by_id(std::size_t layer, const std::vector<Surface>& surfaces,
                           const std::array<Float, block_packets>& shadows) const {
  ById coverages;
  for (const auto& [key, count] : counts_) {
    const Surface& surface = surfaces[key.first];
    const bool catches = surface.visibility == Visibility::shadow_catcher;
    Coverage& total = coverages[cryptomatte_id(matte_names(surface, key.second)[layer])];
    for (std::size_t i = 0; i < block_packets; ++i)
      total.samples[i] = total.samples[i] + count.samples[i] * (catches ? shadows[i] : 1.0F);
  }
  return coverages;
}

std::array<Mattes::Rank, FilmLayout::matte_ranks> Mattes::ranked(const ById& coverages, std::size_t packet) {
  std::array<Rank, FilmLayout::matte_ranks> ranks{};
  for (const auto& [id, coverage] : coverages) {
    Rank carried{id, coverage.samples[packet]};
    for (Rank& rank : ranks) {
      const Rank old = rank;
      const Mask wins = carried.samples > old.samples;
      copy_lanes(wins, carried, rank);
      copy_lanes(wins, old, carried);
    }
  }
  return ranks;
}

}  // namespace octaray
