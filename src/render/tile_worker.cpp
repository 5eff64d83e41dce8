#include <algorithm>

#include "render/camera.h"
#include "render/film.h"
#include "render/image_shader.h"
#include "render/kernels.h"
#include "render/pass_recorder.h"
#include "shading/lights.h"

namespace octaray {
namespace {

/// Regrouping rays takes a large wave to fill packets. Without that, a small one stays in the nearest cache.
int wave_blocks(const World& world) {
  const Method method = world.stage.scene.integrator.type;
  if (method == Method::path) return 128;
  return method == Method::phong || !world.fields.empty() ? 64 : sheaf_blocks;
}

std::unique_ptr<Shader> new_shader(const ShaderContext& context) {
  const Method method = context.world.stage.scene.integrator.type;
  if (method == Method::path) return new_path_shader(context);
  return method == Method::phong ? new_phong_shader(context) : new_preview_shader(context);
}

/// Everything that it does follows from the scene and the tile alone, so a tile has the same bits on any
/// thread and in any crop.
class Worker final : public TileWorker {
 public:
  Worker(const World& world, int tile_size, const std::atomic<bool>& cancel)
      : stage_(world.stage),
        image_(stage_.scene.image),
        blocks_across_(tile_size / block_side),
        camera_(stage_.view, image_),
        tracer_(world),
        context_{world, tracer_, cancel},
        shader_(new_shader(context_)),
        film_(tile_size, stage_.passes.planes) {
    if (stage_.passes.records_hits) recorder_.emplace(context_, film_, square(blocks_across_));
    if (stage_.shader) image_shader_.emplace(context_);
  }

  Tile render(const Rect& area) override {
    const FlushDenormals flush;
    begin_tile(area, 0);
    if (stage_.passes.has_centre_ray) record_centres();
    for (int taken = 0; !unfinished_.empty();) {
      const int goal = next_goal(taken);
      take_samples(taken, goal);
      taken = goal;
      std::erase_if(unfinished_, [&](std::size_t block) {
        const bool is_done = taken == image_.samples ||
                             film_.is_smooth(block, taken, static_cast<float>(*image_.noise_threshold));
        if (is_done) develop(block, taken);
        return is_done;
      });
    }
    return film_.pixels(area);
  }

  std::unique_ptr<TileSlice> render_slice(const Rect& area, int first_sample, int end_sample) override {
    const FlushDenormals flush;
    begin_tile(area, first_sample);
    take_samples(first_sample, end_sample);
    auto slice = std::make_unique<Slice>();
    slice->beauty = film_.sums();
    if (recorder_) slice->passes = recorder_->take_sums();
    return slice;
  }

  Tile join_slices(const Rect& area, const std::vector<std::unique_ptr<TileSlice>>& slices) override {
    const FlushDenormals flush;
    begin_tile(area, 0);
    if (stage_.passes.has_centre_ray) record_centres();
    for (const auto& part : slices) {
      const auto& slice = static_cast<const Slice&>(*part);
      add_floats(slice.beauty, film_.sums(), part == slices.front());
      if (recorder_) recorder_->add_sums(slice.passes, part == slices.front());
    }
    develop(0, image_.samples);
    return film_.pixels(area);
  }

  [[nodiscard]] const RayCounts& counts() const override { return tracer_.counts(); }

 private:
  struct Slice : TileSlice {
    std::vector<Film::Sums> beauty;
    PassRecorder::Sums passes;
  };

  void begin_tile(const Rect& area, int first_sample) {
    area_ = area;
    first_sample_ = first_sample;
    unfinished_.clear();
    // In Morton's order, blocks that follow each other are close together.
    for (int code = 0; code < square(blocks_across_); ++code) {
      const auto [x, y] = morton_place(code);
      if (x * block_side < area.width && y * block_side < area.height)
        unfinished_.push_back(static_cast<std::size_t>(y * blocks_across_ + x));
    }
  }

  void develop(std::size_t block, int taken) {
    if (recorder_) recorder_->develop(block, taken);
    film_.develop(block, taken);
  }

  /// Fewer than the first goal can all miss a small feature. Later ones keep to Sobol's best counts.
  [[nodiscard]] int next_goal(int taken) const {
    if (!image_.noise_threshold) return image_.samples;
    const int first_goal =
        std::max(32, static_cast<int>(std::bit_floor(static_cast<unsigned>(image_.samples))) / 32);
    return std::min(
        image_.samples,
        taken == 0 ? first_goal : taken + static_cast<int>(std::bit_floor(static_cast<unsigned>(taken))) / 2);
  }

  /// A wave has many samples of few blocks, so that its scattered rays set out from one place.
  void take_samples(int taken, int goal) {
    const int capacity = wave_blocks(context_.world);
    for (int samples = 0; taken < goal; taken += samples) {
      samples = std::min(goal - taken, capacity);
      const auto blocks_per_wave = static_cast<std::size_t>(capacity / samples);
      for (std::span<const std::size_t> left = unfinished_; !left.empty();) {
        const auto blocks = left.first(std::min(blocks_per_wave, left.size()));
        left = left.subspan(blocks.size());
        run_wave(blocks, taken, samples);
      }
    }
  }

  void run_wave(std::span<const std::size_t> blocks, int taken, int samples) {
    context_.stop_if_cancelled();
    const std::size_t packets_per_block = static_cast<std::size_t>(samples) * block_packets;
    wave_.resize(blocks.size() * packets_per_block);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      image_shader_ ? run_shader(blocks[i], taken, samples, i * packets_per_block)
                    : make_rays(blocks[i], taken, samples, i * packets_per_block);
    }
    if (!image_shader_) trace_wave(blocks, taken, samples);
    for (std::size_t i = 0; i < blocks.size(); ++i)
      film_.add(blocks[i], taken - first_sample_, samples, &wave_.results[i * packets_per_block]);
  }

  void run_shader(std::size_t block, int taken, int samples, std::size_t first_packet) {
    const Vec2<int> corner = corner_of(block);
    const Rect shown = area_.overlap({corner.x, corner.y, block_side, block_side});
    tracer_.counts().samples += static_cast<std::uint64_t>(shown.width * shown.height * samples);
    for (int sample = taken; sample < taken + samples; ++sample, first_packet += block_packets)
      image_shader_->shade(corner, sample, &wave_.results[first_packet]);
  }

  void trace_wave(std::span<const std::size_t> blocks, int taken, int samples) {
    wave_.first_sample = taken;
    wave_.samples = samples;
    tracer_.find_hits(wave_.rays, wave_.hits, RayKind::camera, 0);
    for (std::size_t i = 0; i < wave_.rays.size(); ++i) {
      wave_.results[i] = {splat<Float>(0.0F),
                          image_.transparent ? select(wave_.hits[i].found(), 1.0F, 0.0F) : 1.0F};
    }
    if (recorder_) recorder_->begin_wave(wave_, blocks, taken - first_sample_, samples);
    const bool shows_backdrop =
        !image_.transparent && (largest(stage_.lights.background) > 0 || !stage_.lights.environments.empty());
    for (std::size_t i = 0; i < wave_.rays.size() && shows_backdrop; ++i) {
      const Mask missed = ~wave_.hits[i].found();
      if (none(missed)) continue;
      for_each_backdrop(stage_.lights, wave_.rays[i].direction, [&](const Float3& radiance, float group) {
        wave_.add(i, missed, radiance, LightPath::background, group);
      });
    }
    shader_->shade(wave_);
    if (recorder_) recorder_->end_wave();
  }

  [[nodiscard]] Vec2<int> corner_of(std::size_t block) const {
    const auto number = static_cast<int>(block);
    return {area_.x + number % blocks_across_ * block_side, area_.y + number / blocks_across_ * block_side};
  }

  struct Pixels {
    Word x, y;
    Mask in_image;
  };

  [[nodiscard]] Pixels pixels_of(std::size_t block, std::size_t packet) const {
    const Vec2<Word> place = place_in_block(packet);
    const Word x = place.x + static_cast<std::uint32_t>(corner_of(block).x);
    const Word y = place.y + static_cast<std::uint32_t>(corner_of(block).y);
    return {x, y,
            (to_float(x) < static_cast<float>(area_.right())) &
                (to_float(y) < static_cast<float>(area_.bottom()))};
  }

  OCTARAY_INLINE_ALL void make_rays(std::size_t block, int taken, int samples, std::size_t first_packet) {
    const bool is_random = image_.samples > 1 || stage_.view.lens_radius > 0 || recorder_ ||
                           stage_.scene.integrator.type == Method::path ||
                           stage_.scene.integrator.type == Method::phong;
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      const auto [x, y, in_image] = pixels_of(block, packet);
      tracer_.counts().samples += static_cast<std::uint64_t>(count(in_image) * samples);
      const Word key = is_random ? Sampler::key_of(x, y, static_cast<std::uint32_t>(image_.seed)) : 0U;
      for (int sample = 0; sample < samples; ++sample) {
        const std::size_t i = first_packet + static_cast<std::size_t>(sample) * block_packets + packet;
        if (is_random) wave_.samplers[i] = {key, reverse_bits(static_cast<std::uint32_t>(taken + sample))};
        wave_.rays[i] = camera_.sample(to_float(x), to_float(y), wave_.samplers[i]);
        wave_.rays[i].far = select(in_image, unlimited, 0.0F);
      }
    }
  }

  void record_centres() {
    wave_.resize(unfinished_.size() * block_packets);
    for (std::size_t i = 0; i < wave_.rays.size(); ++i) {
      const auto [x, y, in_image] = pixels_of(unfinished_[i / block_packets], i % block_packets);
      wave_.rays[i] = camera_.through(to_float(x) + 0.5F, to_float(y) + 0.5F);
      wave_.rays[i].far = select(in_image, unlimited, 0.0F);
    }
    record_data_passes(context_, wave_, unfinished_, film_);
  }

  const Stage& stage_;
  const ImageSettings& image_;
  int blocks_across_;
  RayMaker camera_;
  WorldTracer tracer_;
  ShaderContext context_;
  std::unique_ptr<Shader> shader_;
  Film film_;
  std::optional<PassRecorder> recorder_;
  std::optional<ImageShader> image_shader_;
  Wave wave_;
  Rect area_;
  int first_sample_ = 0;
  std::vector<std::size_t> unfinished_;
};

class Prepared final : public PreparedScene {
 public:
  explicit Prepared(Stage& stage) : world_(stage) {}

  [[nodiscard]] std::unique_ptr<TileWorker> new_worker(int tile_size,
                                                       const std::atomic<bool>& cancel) const override {
    return std::make_unique<Worker>(world_, tile_size, cancel);
  }

 private:
  World world_;
};

std::unique_ptr<PreparedScene> prepare(Stage& stage) { return std::make_unique<Prepared>(stage); }

}  // namespace
}  // namespace octaray

// The build names this after the instruction set, and hides every other symbol of the kernels.
extern "C" constinit const octaray::Kernels OCTARAY_ENTRY{octaray::lanes, octaray::prepare};
