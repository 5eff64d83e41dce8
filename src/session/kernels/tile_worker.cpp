#include <algorithm>

#include "camera/kernels/camera_rays.h"
#include "film/kernels/film.h"
#include "integrators/kernels/pass_recorder.h"
#include "lights/kernels/lights.h"
#include "lights/kernels/small_lights.h"
#include "motion/kernels/transform_at.h"
#include "motion/shutter_samples.h"
#include "sampling/kernels/dimensions.h"
#include "session/kernel_entry.h"
#include "session/kernels/wave_renderer.h"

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
        cancel_(cancel),
        shutter_(image_, world.scene.camera.shutter, static_cast<int>(world.instants.size())),
        renderers_(world.instants.size() + 1),
        own_film_(world.layout, tile_size),
        pixels_(tile_size, world.layout.planes) {}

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
    if (world_.shader && image_.samples == 1 && world_.instants.empty()) return shade(area);
    own_film_.clear();
    expose(own_film_, area, 0, image_.samples);
    return develop(own_film_, area);
  }

  [[nodiscard]] const RayCounts& counts() const override { return counts_; }

 private:
  Tile shade(const Rect& area) {
    const FlushDenormals flush;
    renderer_of(0).image_shader()->shade(area, pixels_);
    counts_.samples += static_cast<std::uint64_t>(area.width * area.height);
    return pixels_.tile(area);
  }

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

  /// That of an instant or, after the last of those, of the frame's own world.
  WaveRenderer& renderer_of(std::size_t instant) {
    if (!renderers_[instant]) {
      const World& world = instant < world_.instants.size() ? *world_.instants[instant] : world_;
      renderers_[instant] = std::make_unique<WaveRenderer>(world, square(blocks_across_), cancel_, counts_);
    }
    return *renderers_[instant];
  }

  /// A wave has many samples of few blocks, so that its scattered rays set out from one place.
  void take_samples(int taken, int goal) {
    const auto capacity = static_cast<std::size_t>(wave_blocks(world_));
    shutter_.list(taken, goal, sample_numbers_);
    for (std::span<const int> waiting = sample_numbers_; !waiting.empty();) {
      const int instant = shutter_.instant_of(waiting.front());
      std::span<const int> samples = waiting.first(std::min(capacity, waiting.size()));
      samples = {samples.begin(), std::ranges::partition_point(samples, [&](int sample) {
                   return shutter_.instant_of(sample) == instant;
                 })};
      waiting = waiting.subspan(samples.size());
      wave_.samples = static_cast<int>(samples.size());
      wave_.first_sample = std::exchange(taken, taken + wave_.samples);
      for (std::span<const std::size_t> left = unfinished_; !left.empty();) {
        const auto blocks = left.first(std::min(capacity / samples.size(), left.size()));
        left = left.subspan(blocks.size());
        run_wave(renderer_of(static_cast<std::size_t>(instant)), blocks, samples);
      }
    }
  }

  void run_wave(WaveRenderer& renderer, std::span<const std::size_t> blocks, std::span<const int> samples) {
    renderer.context().stop_if_cancelled();
    std::optional<ImageShader>& shader = renderer.image_shader();
    const std::size_t packets_per_block = samples.size() * block_packets;
    wave_.resize(blocks.size() * packets_per_block);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const Vec2<int> corner = corner_of(blocks[i]);
      const Rect shown = area_.overlap({corner.x, corner.y, block_side, block_side});
      counts_.samples += static_cast<std::uint64_t>(shown.width * shown.height) * samples.size();
      for (std::size_t sample = 0; sample < samples.size() && shader; ++sample)
        shader->shade(corner, samples[sample],
                      &wave_.results[i * packets_per_block + sample * block_packets]);
      if (!shader) make_rays(corner, samples, i * packets_per_block);
      if (world_.plate) look_up_plate(corner, i * packets_per_block, packets_per_block);
    }
    if (world_.camera_motion && !shader) move_with_camera();
    if (!shader) renderer.render(wave_, blocks, *film_);
    for (std::size_t i = 0; i < blocks.size(); ++i)
      film_->add_samples(blocks[i], wave_.samples, &wave_.results[i * packets_per_block]);
  }

  OCTARAY_INLINE_ALL void move_with_camera() {
    for (RayPacket& rays : wave_.rays) {
      const Float far = rays.far;
      rays = mapped(rays, transform_at(*world_.camera_motion, rays.time, Mask(true))).rays;
      rays.far = far;
    }
  }

  /// A plate has the blur of its own lens and shutter, so it is read at the pixels' centres.
  void look_up_plate(Vec2<int> corner, std::size_t first_packet, std::size_t packets) {
    wave_.plate_colors.resize(wave_.rays.size());
    Float3* const colors = &wave_.plate_colors[first_packet];
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      const auto [x, y, in_image] = pixels_of(corner, packet, area_);
      colors[packet] = Backdrop(world_).plate_at(to_float(x) + 0.5F, to_float(y) + 0.5F);
    }
    for (std::size_t packet = block_packets; packet < packets; ++packet)
      colors[packet] = colors[packet % block_packets];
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

  OCTARAY_INLINE_ALL void make_rays(Vec2<int> corner, std::span<const int> samples,
                                    std::size_t first_packet) {
    // Storing a packet might change any member, for all that the compiler knows, so these are copied.
    const CameraRays camera = camera_;
    const Rect area = area_;
    RayPacket* const rays = &wave_.rays[first_packet];
    const ShutterSamples shutter = shutter_;
    const bool is_open = world_.scene.camera.shutter > 0;
    if (image_.samples == 1 && world_.view.lens_radius == 0 && !is_open && !world_.layout.records_hits &&
        !world_.integrator.scatters_rays && !world_.materials.has().cut_outs)
      return aim_at_centres(corner, rays);
    Sampler* const samplers = &wave_.samplers[first_packet];
    for (std::size_t packet = 0; packet < block_packets; ++packet) {
      const auto [x, y, in_image] = pixels_of(corner, packet, area);
      const Word key = Sampler::key_of(x, y, Sampler::seed_of(image_));
      const Float phase = to_unit_interval(hash(key + dimension::shutter));
      for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const std::size_t i = sample * block_packets + packet;
        samplers[i] = {key, reverse_bits(static_cast<std::uint32_t>(samples[sample]))};
        rays[i] = camera.sample(to_float(x), to_float(y), samplers[i]);
        if (is_open) rays[i].time = shutter.time_of(samples[sample], phase);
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
    record_data_passes(renderer_of(world_.instants.size()).context(), wave_, unfinished_, *film_);
  }

  const World& world_;
  const ImageSettings& image_;
  int blocks_across_;
  CameraRays camera_;
  const std::atomic<bool>& cancel_;
  RayCounts counts_;
  ShutterSamples shutter_;
  std::vector<int> sample_numbers_;
  std::vector<std::unique_ptr<WaveRenderer>> renderers_;
  Film own_film_;
  TilePixels pixels_;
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
