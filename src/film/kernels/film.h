#pragma once

#include <vector>

#include "film/film_layout.h"
#include "film/kernels/mattes.h"
#include "film/kernels/tile_pixels.h"
#include "film/tile_film.h"

namespace octaray {

/// What one camera sample brings to the beauty.
struct BeautySample {
  Float3 color;
  Float alpha;
};

/// Sums the samples of one tile, block by block, for every pass.
class Film final : public TileFilm {
 public:
  /// Noise in a pixel that is darker than this is judged as if it were this bright.
  static constexpr float darkest_judged = 0.01F;

  Film(const FilmLayout& layout, int tile_size);

  void clear();
  void add(const TileFilm& other) override;
  /// Adds `samples` runs of a block's packets, which follow each other.
  void add_samples(std::size_t block, int samples, const BeautySample* beauty);
  /// The planes of one packet, numbered as the layout has them. The beauty's are not used.
  [[nodiscard]] Float* planes(std::size_t block, std::size_t packet) {
    return &planes_[first_plane(block, packet)];
  }
  [[nodiscard]] Mattes& mattes(std::size_t block) { return blocks_[block].mattes; }

  /// Whether every pixel's standard error, as the eye would weigh it, is below `threshold`: in the beauty,
  /// its alpha, a catcher's shadow and the occlusion.
  [[nodiscard]] bool is_smooth(const FilmLayout& layout, std::size_t block, float threshold) const;
  void finish(std::size_t block) { blocks_[block].is_finished = true; }
  [[nodiscard]] bool is_finished(std::size_t block) const { return blocks_[block].is_finished; }

  /// Turns the sums into pixels. More samples may be added afterwards.
  void develop(const FilmLayout& layout, const std::vector<Surface>& surfaces, TilePixels& pixels) const;

 private:
  struct BeautySums : BeautySample {
    Float brightness_squared;

    BeautySums operator+(const BeautySums& other) const {
      return {{color + other.color, alpha + other.alpha}, brightness_squared + other.brightness_squared};
    }
  };
  struct Block {
    std::array<BeautySums, block_packets> beauty;  ///< Not set while there are no samples.
    int samples = 0;
    bool is_finished = false;
    Mattes mattes;
  };

  [[nodiscard]] std::size_t first_plane(std::size_t block, std::size_t packet) const {
    return (block * block_packets + packet) * static_cast<std::size_t>(sum_planes_);
  }
  void develop_passes(std::size_t block, const FilmLayout& layout, const std::vector<Surface>& surfaces,
                      TilePixels& pixels) const;

  int sum_planes_;
  std::vector<Block> blocks_;
  std::vector<Float> planes_;
};

}  // namespace octaray
