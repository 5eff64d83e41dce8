#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "film/film_layout.h"
#include "film/tile_grid.h"
#include "octaray/render.h"
#include "output/exr_header.h"

namespace octaray {

/// All that it takes to turn a render's tiles into files without its scene, and to tell whose they are.
struct Recipe {
  ImageSettings image;
  Frame frame;
  std::vector<FilmChannel> channels;
  ExrHeader header;
  std::uint64_t scene_digest = 0;
  std::string isa;
  std::uint64_t build = 0;  ///< Set only once tiles are stored.
  Shard shard;

  static Recipe of(const PreparedScene& prepared, std::uint64_t scene_digest, const FileOptions& options);
  /// Throws `Error`.
  static Recipe from_json(const std::string& text);
  [[nodiscard]] std::string to_json() const;

  [[nodiscard]] int planes() const {
    return static_cast<int>(channels.size()) + (image.denoise ? FilmLayout::guide_planes : 0);
  }
  [[nodiscard]] TileGrid grid() const;
  /// The shard that a tile belongs to, from 1. Each run of tiles is dealt out afresh, so that every shard
  /// has a sample of the whole picture and about the same cost.
  [[nodiscard]] int shard_of(std::size_t tile) const;
  /// Of the scene and the crop.
  [[nodiscard]] std::uint64_t picture_digest() const;
  /// Of the encoding too.
  [[nodiscard]] std::uint64_t file_digest() const;
  /// Why tiles made for the two cannot be mixed, such as "another build"; empty if they can.
  [[nodiscard]] std::string difference_from(const Recipe& other) const;
  /// Whether the two give the very same shard file.
  [[nodiscard]] bool is_same_shard(const Recipe& other) const {
    return difference_from(other).empty() && file_digest() == other.file_digest() &&
           shard.index == other.shard.index;
  }
};

/// Tells this program from any other.
std::uint64_t build_digest();

}  // namespace octaray
