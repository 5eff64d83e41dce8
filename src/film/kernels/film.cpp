#include "film/kernels/film.h"
#include "film/kernels/caught_light.h"

#include <algorithm>

namespace octaray {
namespace {

void store_beauty(std::size_t block, std::size_t packet, const BeautySample& sums, int samples,
                  TilePixels& pixels) {
  const auto store_mean = [&](int plane, Float sum) {
    pixels.store(block, packet, plane, samples == 1 ? sum : sum / static_cast<float>(samples));
  };
  store_mean(0, sums.color.x);
  store_mean(1, sums.color.y);
  store_mean(2, sums.color.z);
  store_mean(3, sums.alpha);
}

}  // namespace

Film::Film(const FilmLayout& layout, int tile_size)
    : sum_planes_(layout.sum_planes),
      blocks_(static_cast<std::size_t>(square(tile_size / block_side))),
      planes_(layout.records_hits || layout.has_centre_ray ? first_plane(blocks_.size(), 0) : 0, 0.0F) {}

void Film::clear() {
  for (Block& block : blocks_) {
    block.samples = 0;
    block.is_finished = false;
    block.mattes.clear();
  }
  std::ranges::fill(planes_, 0.0F);
}

void Film::add(const TileFilm& other) {
  const auto& film = static_cast<const Film&>(other);
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    Block& block = blocks_[i];
    const Block& more = film.blocks_[i];
    for (std::size_t packet = 0; packet < block_packets && more.samples > 0; ++packet)
      block.beauty[packet] =
          block.samples > 0 ? block.beauty[packet] + more.beauty[packet] : more.beauty[packet];
    block.samples += more.samples;
    block.is_finished = block.is_finished || more.is_finished;
    block.mattes.add(more.mattes);
  }
  for (std::size_t i = 0; i < planes_.size(); ++i) planes_[i] = planes_[i] + film.planes_[i];
}

void Film::add_samples(std::size_t block, int samples, const BeautySample* beauty) {
  Block& total = blocks_[block];
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    BeautySums sums{};
    for (int sample = 0; sample < samples; ++sample) {
      const auto& [color, alpha] = beauty[static_cast<std::size_t>(sample) * block_packets + packet];
      // With room for a million such samples, no sum can overflow.
      const Float3 usable = select(sum(abs(color)) < vast, color, splat<Float>(0.0F));
      sums = sums + BeautySums{{usable, alpha}, square(mean(usable))};
    }
    total.beauty[packet] = total.samples > 0 ? sums + total.beauty[packet] : sums;
  }
  total.samples += samples;
}

bool Film::is_smooth(const FilmLayout& layout, std::size_t block, float threshold) const {
  const float per_sample = 1 / static_cast<float>(blocks_[block].samples);
  // For the mean of samples that are each 0 or 1.
  const auto variance_of_share = [](Float share) { return share * (1.0F - share); };
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const BeautySums& sums = blocks_[block].beauty[packet];
    const Float brightness = mean(sums.color) * per_sample;
    // The error is measured against the root of the brightness, or above white against the brightness itself.
    Float variance = (sums.brightness_squared * per_sample - square(brightness)) /
                     max(max(brightness, square(brightness)), darkest_judged);
    variance = max(variance, variance_of_share(sums.alpha * per_sample));
    if (layout.occlusion != FilmLayout::absent)
      variance = max(variance,
                     variance_of_share(planes_[first_plane(block, packet) + layout.occlusion] * per_sample));
    if (layout.has_plates) {
      const CaughtLight caught(&planes_[first_plane(block, packet) + layout.catcher_sums]);
      variance = max(variance, caught.variance(1 / per_sample));
    }
    if (any(variance * per_sample > square(threshold))) return false;
  }
  return true;
}

void Film::develop(const FilmLayout& layout, const std::vector<Surface>& surfaces, TilePixels& pixels) const {
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    const int samples = blocks_[block].samples;
    if (samples == 0) continue;
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      store_beauty(block, packet, blocks_[block].beauty[packet], samples, pixels);
      if (layout.samples != FilmLayout::absent)
        pixels.store(block, packet, layout.samples, static_cast<float>(samples));
    }
    if (!planes_.empty()) develop_passes(block, layout, surfaces, pixels);
  }
}

void Film::develop_passes(std::size_t block, const FilmLayout& layout, const std::vector<Surface>& surfaces,
                          TilePixels& pixels) const {
  const Block& own = blocks_[block];
  const Float samples = static_cast<float>(own.samples);
  std::array<Float, block_packets> shadows{};
  std::vector<Float> darkened;
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const Float* sums = &planes_[first_plane(block, packet)];
    if (layout.has_plates) {
      darkened.assign(sums, sums + layout.sum_planes);
      sums = darkened.data();
      BeautySample beauty = static_cast<const BeautySample&>(own.beauty[packet]);
      const CaughtLight caught(sums + layout.catcher_sums);
      caught.apply(layout, samples, darkened.data(), beauty);
      shadows[packet] = caught.shadow;
      store_beauty(block, packet, beauty, own.samples, pixels);
    }
    for (int plane = FilmLayout::beauty_planes; plane < layout.end_of_centres; ++plane)
      pixels.store(block, packet, plane, plane < layout.end_of_means ? sums[plane] / samples : sums[plane]);
    // Its sums are of how far it is from 1.
    for (int plane = layout.shadow_catcher; plane != FilmLayout::absent && plane < layout.shadow_catcher + 3;
         ++plane)
      pixels.store(block, packet, plane, 1.0F + sums[plane] / samples);
    for (int guide = 0; guide < FilmLayout::guide_planes && layout.guides != FilmLayout::absent; ++guide)
      pixels.store(block, packet, layout.guides + guide, sums[layout.guide_sums + guide] / samples);
  }
  for (std::size_t layer = 0; layer < layout.mattes.size() && layout.mattes[layer] != FilmLayout::absent;
       ++layer) {
    const auto coverages = own.mattes.by_id(layer, surfaces, shadows);
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      for (int plane = layout.mattes[layer]; const Mattes::Rank& rank : Mattes::ranked(coverages, packet)) {
        pixels.store(block, packet, plane++, as_float(rank.id));
        pixels.store(block, packet, plane++, rank.samples / samples);
      }
    }
  }
}

}  // namespace octaray
