#include <algorithm>

#include "camera/kernels/camera_rays.h"
#include "film/kernels/film.h"
#include "integrators/kernels/haze_finder.h"
#include "integrators/kernels/image_shader.h"
#include "integrators/kernels/pass_recorder.h"
#include "lights/kernels/lights.h"
#include "lights/kernels/small_lights.h"
#include "session/kernel_entry.h"

namespace octaray {
namespace {

/// Regrouping rays takes a large wave to fill packets, and paths thin out with each bounce. Without that, a
/// small wave stays in the nearest cache.
int wave_blocks(const World& world) {
  constexpr int blocks_to_regroup = 64;
  if (world.integrator.is_physical) return 2 * blocks_to_regroup;
  return world.integrator.scatters_rays || world.geometry->traits.regroups_rays ? blocks_to_regroup
                                                                                : sheaf_blocks;
}

/// The next number of samples, after `taken`, at which adaptive sampling judges a block. The goals keep to
/// Sobol's best counts.
int next_goal(int taken, int most_samples) {
  // Fewer samples than this, or than this share of the most, can all miss a small feature.
  constexpr int fewest_samples = 32;
  constexpr int least_share = 32;
  const auto bit_floor = [](int count) {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(count)));
  };
  int goal = std::max(fewest_samples, bit_floor(most_samples) / least_share);
  while (goal <= taken) goal += bit_floor(goal) / 2;
  return goal;
}

/// Everything that it does follows from the scene and the tile alone, so a tile has the same bits on any
/// thread and in any crop.
class Worker final : public TileWorker {
 public:
  Worker(const World& world, int tile_size, const std::atomic<bool>& cancel)
      : world_(world),
        image_(world.scene.image),
        blocks_across_(tile_size / block_side),
        camera_(world.view, image_),
        tracer_(world, cancel),
        context_{world, tracer_, cancel},
        integrator_(new_integrator(context_)),
        haze_(context_),
        own_film_(world.layout, tile_size),
        pixels_(tile_size, world.layout.planes) {
    if (world.layout.records_hits) recorder_.emplace(context_, square(blocks_across_));
    if (world.shader) image_shader_.emplace(context_);
  }

  [[nodiscard]] std::unique_ptr<TileFilm> new_film() const override {
    return std::make_unique<Film>(world_.layout, blocks_across_ * block_side);
  }

  void expose(TileFilm& film, const Rect& area, int first_sample, int end_sample) override {
    const FlushDenormals flush;
    begin_tile(static_cast<Film&>(film), area);
    if (first_sample == 0 && world_.layout.has_centre_ray) record_centres();
    if (!image_.noise_threshold) return take_samples(first_sample, end_sample);
    for (int taken = first_sample, goal = 0; taken < end_sample && !unfinished_.empty(); taken = goal) {
      goal = next_goal(taken, image_.samples);
      take_samples(taken, std::min(goal, end_sample));
      if (goal > end_sample) return;
      for (const std::size_t block : unfinished_) {
        if (may_finish(block, goal)) film_->finish(block);
      }
      std::erase_if(unfinished_, [&](std::size_t block) { return film_->is_finished(block); });
    }
  }

  Tile develop(const TileFilm& film, const Rect& area) override {
    const FlushDenormals flush;
    static_cast<const Film&>(film).develop(world_.layout, world_.surfaces, pixels_);
    return pixels_.tile(area);
  }

  Tile render(const Rect& area) override {
    own_film_.clear();
    expose(own_film_, area, 0, image_.samples);
    return develop(own_film_, area);
  }

  [[nodiscard]] const RayCounts& counts() const override { return tracer_.counts(); }

 private:
  void begin_tile(Film& film, const Rect& area) {
    film_ = &film;
    area_ = area;
    unfinished_.clear();
    // In Morton's order, blocks that follow each other are close together.
    for (int code = 0; code < square(blocks_across_); ++code) {
      const auto [x, y] = morton_place(code);
      const int block = y * blocks_across_ + x;
      if (x * block_side < area.width && y * block_side < area.height &&
          !film.is_finished(static_cast<std::size_t>(block)))
        unfinished_.push_back(static_cast<std::size_t>(block));
    }
  }

  [[nodiscard]] bool may_finish(std::size_t block, int taken) const {
    const auto threshold = static_cast<float>(*image_.noise_threshold);
    if (!film_->is_smooth(world_.layout, block, threshold)) return false;
    const auto [left, top] = corner_of(block);
    const Cone cone = camera_.around(static_cast<float>(left), static_cast<float>(top), block_side);
    const auto samples = static_cast<float>(taken);
    return samples_to_find_lights(world_.lights, world_.view, cone, threshold * sqrt(Film::darkest_judged),
                                  samples + 1) <= samples;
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
      const Vec2<int> corner = corner_of(blocks[i]);
      const Rect shown = area_.overlap({corner.x, corner.y, block_side, block_side});
      tracer_.counts().samples += static_cast<std::uint64_t>(shown.width * shown.height * samples);
      image_shader_ ? run_shader(corner, taken, samples, i * packets_per_block)
                    : make_rays(corner, taken, samples, i * packets_per_block);
    }
    if (!image_shader_) trace_wave(blocks, taken, samples);
    for (std::size_t i = 0; i < blocks.size(); ++i)
      film_->add_samples(blocks[i], samples, &wave_.results[i * packets_per_block]);
  }

  void run_shader(Vec2<int> corner, int taken, int samples, std::size_t first_packet) {
    for (int sample = taken; sample < taken + samples; ++sample, first_packet += block_packets)
      image_shader_->shade(corner, sample, &wave_.results[first_packet]);
  }

  void trace_wave(std::span<const std::size_t> blocks, int taken, int samples) {
    wave_.first_sample = taken;
    wave_.samples = samples;
    tracer_.find_seen_points(wave_.rays, wave_.samplers, wave_.points);
    for (std::size_t i = 0; i < wave_.rays.size(); ++i) {
      wave_.results[i] = {splat<Float>(0.0F),
                          image_.transparent ? select(wave_.points[i].found(), 1.0F, 0.0F) : 1.0F};
    }
    if (recorder_) recorder_->begin_wave(wave_, blocks);
    haze_.find(wave_);
    if (recorder_) recorder_->record(wave_, *film_);
    for (std::size_t i = 0; const Haze& haze : wave_.hazes) {
      Float& alpha = wave_.results[i++].alpha;
      alpha = mix(Float(1.0F), alpha, haze.passed);
    }
    const bool shows_backdrop =
        !image_.transparent && (largest(world_.lights.background) > 0 || !world_.lights.environments.empty());
    for (std::size_t i = 0; i < wave_.rays.size() && shows_backdrop; ++i) {
      const Mask missed = ~wave_.points[i].found();
      if (none(missed)) continue;
      for_each_backdrop(world_.lights, wave_.rays[i].direction, [&](const Float3& radiance, float group) {
        wave_.add(i, missed, radiance * wave_.passed(i), LightPath::background, group);
      });
    }
    integrator_->integrate(wave_);
    if (recorder_) recorder_->end_wave(*film_);
  }

  [[nodiscard]] Vec2<int> corner_of(std::size_t block) const {
    const auto number = static_cast<int>(block);
    return {area_.x + number % blocks_across_ * block_side, area_.y + number / blocks_across_ * block_side};
  }

  struct Pixels {
    Word x, y;
    Mask in_image;
  };

  /// `corner` is the block's.
  [[nodiscard]] static Pixels pixels_of(Vec2<int> corner, std::size_t packet, const Rect& area) {
    const Vec2<Word> place = place_in_block(packet);
    const Word x = place.x + static_cast<std::uint32_t>(corner.x);
    const Word y = place.y + static_cast<std::uint32_t>(corner.y);
    return {
        x, y,
        (to_float(x) < static_cast<float>(area.right())) & (to_float(y) < static_cast<float>(area.bottom()))};
  }

  OCTARAY_INLINE_ALL void make_rays(Vec2<int> corner, int taken, int samples, std::size_t first_packet) {
    // Storing a packet might change any member, for all that the compiler knows, so these are copied.
    const CameraRays camera = camera_;
    const Rect area = area_;
    RayPacket* const rays = &wave_.rays[first_packet];
    if (image_.samples == 1 && world_.view.lens_radius == 0 && !recorder_ &&
        !world_.integrator.scatters_rays && !world_.materials.has().cut_outs)
      return aim_at_centres(corner, rays);
    Sampler* const samplers = &wave_.samplers[first_packet];
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      const auto [x, y, in_image] = pixels_of(corner, packet, area);
      const Word key = Sampler::key_of(x, y, static_cast<std::uint32_t>(image_.seed));
      for (int sample = 0; sample < samples; ++sample) {
        const std::size_t i = static_cast<std::size_t>(sample) * block_packets + packet;
        samplers[i] = {key, reverse_bits(static_cast<std::uint32_t>(taken + sample))};
        rays[i] = camera.sample(to_float(x), to_float(y), samplers[i]);
        rays[i].far = select(in_image, unlimited, 0.0F);
      }
    }
  }

  OCTARAY_INLINE_ALL void aim_at_centres(Vec2<int> corner, RayPacket* rays) const {
    const CameraRays camera = camera_;
    const Rect area = area_;
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      const auto [x, y, in_image] = pixels_of(corner, packet, area);
      rays[packet] = camera.through(to_float(x) + 0.5F, to_float(y) + 0.5F);
      rays[packet].far = select(in_image, unlimited, 0.0F);
    }
  }

  void record_centres() {
    wave_.resize(unfinished_.size() * block_packets);
    for (std::size_t i = 0; i < unfinished_.size(); ++i)
      aim_at_centres(corner_of(unfinished_[i]), &wave_.rays[i * block_packets]);
    record_data_passes(context_, wave_, unfinished_, *film_);
  }

  const World& world_;
  const ImageSettings& image_;
  int blocks_across_;
  CameraRays camera_;
  WorldTracer tracer_;
  IntegratorContext context_;
  std::unique_ptr<WaveIntegrator> integrator_;
  HazeFinder haze_;
  Film own_film_;
  TilePixels pixels_;
  std::optional<PassRecorder> recorder_;
  std::optional<ImageShader> image_shader_;
  Wave wave_;
  Rect area_;
  Film* film_ = nullptr;
  std::vector<std::size_t> unfinished_;
};

std::unique_ptr<TileWorker> new_worker(const World& world, int tile_size, const std::atomic<bool>& cancel) {
  return std::make_unique<Worker>(world, tile_size, cancel);
}

}  // namespace
}  // namespace octaray

// The build names this after the instruction set, and hides every other symbol of the kernels.
extern "C" constinit const octaray::Kernels OCTARAY_ENTRY{octaray::world_kernels, octaray::new_worker,
                                                          octaray::meshing::new_solid_probe};
