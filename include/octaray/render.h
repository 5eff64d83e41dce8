#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "octaray/error.h"
#include "octaray/scene.h"

namespace octaray {

enum class Isa { sse42, avx2, avx512, neon };
constexpr auto names_of(Isa /*unused*/) { return std::array{"sse4.2", "avx2", "avx512", "neon"}; }

/// The instruction sets that this build can use on this CPU, with the best last.
std::vector<Isa> supported_isas();

/// Pixels, counted from the top left.
struct Rect {
  int x = 0, y = 0, width = 0, height = 0;
  bool operator==(const Rect&) const = default;

  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] Rect overlap(const Rect& other) const {
    const int left = std::max(x, other.x);
    const int top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left, std::min(bottom(), other.bottom()) - top};
  }
};

/// Part `index` of `count`, from 1.
struct Shard {
  static constexpr int most = 100'000;
  int index = 1;
  int count = 1;
};

struct RenderOptions {
  static constexpr int most_threads = 4096;
  std::optional<int> threads{};  ///< By default, the CPUs that this process may use.
  std::optional<Isa> isa{};      ///< By default, the best that the CPU has.
  std::optional<Rect> crop{};
  std::function<void(double fraction)> on_progress{};  ///< Called from worker threads, one at a time.
  const std::atomic<bool>* cancel = nullptr;           ///< Once it is true, the render throws `Cancelled`.
};

struct FileOptions : RenderOptions {
  /// Renders a share of the tiles into the one file that is named, for `merge` to read.
  std::optional<Shard> shard{};
  /// Does nothing if every file is already complete for this scene and these settings.
  bool skip_if_complete = false;
  /// Does all that comes before the first ray, and so throws what rendering would throw, but renders nothing.
  bool dry_run = false;
  /// Without one, an interrupted render starts again. A shard always has one.
  bool keeps_checkpoint = true;
  /// Told what became of a checkpoint that could not be used.
  std::function<void(const std::string&)> on_notice{};
};

/// How full the packets of one bounce were while they marched.
struct LaneUse {
  std::uint64_t busy = 0;
  std::uint64_t issued = 0;
};

struct RayCounts {
  static constexpr std::size_t tracked_bounces = 8;
  std::uint64_t samples = 0;
  std::uint64_t rays = 0;
  std::uint64_t out_of_steps = 0;
  std::array<LaneUse, tracked_bounces> march_lanes{};
  std::array<LaneUse, tracked_bounces> shading_lanes{};
};

struct RenderStats : RayCounts {
  Isa isa{};
  int threads = 0;
  double compile_seconds = 0;
  double prepare_seconds = 0;
  double render_seconds = 0;
  std::size_t parts_built = 0;  ///< Fields, trees and tables. A `Session` keeps those that are unchanged.
  std::size_t tiles = 0;
  std::size_t resumed_tiles = 0;
  bool skipped = false;
};

/// What a render delivers.
struct Frame {
  Vec2<int> size{};
  Rect window{};      ///< The part that is rendered. With overscan it starts below 0.
  int tile_size = 0;  ///< Tiles are the squares of a grid from (0, 0). They may reach beyond `window`.
  std::vector<std::string> channels{};
};

/// Finished pixels: linear and premultiplied.
struct Tile {
  Rect area{};
  const float* first = nullptr;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t channel_stride = 0;

  /// `x` and `y` count from the top left of the whole image. The rest of the row follows in memory.
  [[nodiscard]] const float* at(int x, int y, int channel) const {
    return first + channel * channel_stride + (y - area.y) * row_stride + (x - area.x);
  }

  /// Copies the first `channels` of a part of the tile as whole pixels, into rows that are `row_values`
  /// apart.
  void interleave(const Rect& part, int channels, float* to, std::size_t row_values) const {
    for (int y = part.y; y < part.bottom(); ++y, to += row_values) {
      for (int channel = 0; channel < channels; ++channel) {
        const float* from = at(part.x, y, channel);
        for (std::ptrdiff_t x = 0; x < part.width; ++x) to[x * channels + channel] = from[x];
      }
    }
  }
};

/// Receives a render. Tiles are started in reading order and arrive from many threads at once. A `write` may
/// run parallel loops of its own, and may wait for tiles that come before its own.
class TileSink {
 public:
  virtual ~TileSink() = default;
  /// Called before any work, so that a sink can refuse early.
  virtual void begin(const Frame& /*frame*/) {}
  virtual void write(const Tile& /*tile*/) {}
  /// Tiles will be missing: a `write` that waits for them must return. It may be called more than once.
  virtual void abandon() {}
};

/// Throws the `SceneError` that rendering would throw, if any.
void check(const Scene& scene);

RenderStats render(const Scene& scene, TileSink& sink, const RenderOptions& options = {});

/// Throws `Error` if writing any of the outputs would replace one of the inputs, by any spelling or link.
/// `render_to_files` and `merge` ask this of their own files; a sequence can ask it for all its frames at
/// once.
void refuse_to_replace(const std::vector<std::filesystem::path>& inputs,
                       const std::vector<std::filesystem::path>& outputs);

/// Streams one render into files, whose extensions pick their formats. A file is replaced only by a
/// complete one. Meanwhile a checkpoint lies beside the first, from which the same call would go on.
RenderStats render_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                            const FileOptions& options = {});

struct MergeOptions : RenderOptions {
  /// Leaves missing tiles empty, to look at the checkpoints of a render that is under way.
  bool partial = false;
};

/// Joins all the shards of a frame into the files that one render would have written.
void merge(const std::vector<std::filesystem::path>& parts, const std::vector<std::filesystem::path>& files,
           const MergeOptions& options = {});

/// A render held in memory, with its channels interleaved.
struct Picture {
  Frame frame{};
  std::vector<float> values{};
  RenderStats stats{};

  /// `x` and `y` count from the top left of the whole image, whatever the crop.
  [[nodiscard]] std::size_t offset(int x, int y) const {
    const Rect& window = frame.window;
    return static_cast<std::size_t>(std::int64_t{y - window.y} * window.width + (x - window.x)) *
           frame.channels.size();
  }
  [[nodiscard]] float at(int x, int y, int channel) const {
    return values[offset(x, y) + static_cast<std::size_t>(channel)];
  }
};

Picture render_to_memory(const Scene& scene, const RenderOptions& options = {});

enum class DisplayFormat { png, jpeg };

/// The bytes of a file of the picture's colours, with the exposure and the view of `image`.
std::string encode(const Picture& picture, const ImageSettings& image, DisplayFormat format);

}  // namespace octaray
