#include "integrators/kernels/backdrop.h"
#include "integrators/kernels/direct_light.h"
#include "integrators/kernels/guide_learning.h"
#include "integrators/kernels/pilot.h"
#include "integrators/kernels/random_walks.h"
#include "integrators/kernels/volume_scattering.h"
#include "lights/kernels/guide_view.h"
#include "materials/kernels/evaluate_material.h"
#include "materials/kernels/shading_frames.h"

namespace octaray {
namespace {

/// After this many more steps a path goes straight through glass, which loses no light. One that scatters in
/// volumes takes more steps between faces.
constexpr int most_glass_steps = 128;
constexpr int most_glass_steps_with_volumes = 768;
constexpr int first_roulette_step = 32;
/// On the way to a small light, glass reflects at least this share of the rays, each then the dimmer.
constexpr float least_caustic_reflection = 0.125F;

/// A ray that was less likely than this is too blurred to show a plate. GGX has it at a roughness of 0.3.
constexpr float least_sharp_pdf = 10;

/// A wavefront path tracer. At each step the paths that go on are packed into full packets, once to be
/// shaded and once to be traced.
template <class Bsdf, class State>
class PathIntegrator final : public WaveIntegrator {
 public:
  PathIntegrator(const IntegratorContext& context, Pilot* pilot)
      : context_(context),
        pilot_(pilot),
        world_(context.world),
        has_(world_.materials.has()),
        lights_(world_.lights),
        max_bounces_(world_.scene.integrator.max_bounces),
        deliveries_(context),
        caustics_(context, deliveries_),
        direct_light_(context, deliveries_, caustics_),
        volumes_(context, deliveries_, caustics_),
        walks_(context, deliveries_) {}

  void integrate(Wave& wave) override {
    if (guide_ == nullptr) guide_ = &shared_guide(context_);
    wave_ = &wave;
    has_plates_ = !wave.glimpses.empty();
    step_ = 0;
    deliveries_.begin_wave(wave);
    direct_light_.begin_wave(wave, guide_->first_light_samples);
    shade_camera_hits();
    shade_within_media();
    bool goes_on = true;
    while (goes_on) {
      context_.stop_if_cancelled();
      ++step_;
      deliver_sampled_light(/*is_last=*/false);
      follow_scattered_rays();
      goes_on = shade_vertices();
      goes_on = shade_within_media() || goes_on;
    }
    if (has_media) deliver_sampled_light(/*is_last=*/true);
  }

 private:
  static constexpr bool has_media = std::is_same_v<State, MediumPath>;
  static constexpr bool is_lambert = std::is_same_v<Bsdf, Lambert>;

  std::span<const Occupant> occupants_beyond(std::span<const RayPacket> rays,
                                             std::span<const SurfacePoint> points) {
    return has_.glass ? context_.tracer.occupants_beyond(rays, points) : std::span<const Occupant>();
  }

  void find_camera_media() {
    camera_media_.assign(has_.glass ? 0 : 1, Medium::air());
    first_media_.clear();
    if (!has_.glass) return;
    const Viewpoint& view = world_.view;
    const bool is_pinhole = view.pixel_size_at(0) == 0 && view.lens_radius == 0 &&
                            world_.scene.camera.shutter == 0 && wave_->starts_at_camera;
    std::vector<Float3> origins;
    for (const RayPacket& ray : std::span(wave_->rays).first(is_pinhole ? 1 : wave_->rays.size()))
      origins.push_back(ray.origin);
    for (const Occupant& occupant : context_.tracer.occupants_at(origins, wave_->rays))
      camera_media_.push_back(Medium::of(world_.materials, occupant));

    if (!has_.hidden_glass) return;
    origins.clear();
    for (std::size_t i = 0; const SurfacePoint& point : std::span(wave_->points).first(wave_->rays.size()))
      origins.push_back(select(point.found(), point_before(wave_->rays[i++], point), splat<Float>(nowhere)));
    for (const Occupant& occupant : context_.tracer.occupants_at(origins, wave_->rays))
      first_media_.push_back(Medium::of(world_.materials, occupant));
  }

  void shade_camera_hits() {
    if constexpr (has_media) {
      find_camera_media();
      volumes_.begin_wave(*wave_);
    }
    const auto beyond = occupants_beyond(wave_->rays, wave_->points);
    for (std::size_t i = 0; i < wave_->rays.size(); ++i) {
      SurfacePoint& point = wave_->points[i];
      if (none(point.found()) && !(has_media && volumes_.is_needed())) continue;
      State path{};
      static_cast<Path&>(path) = {wave_->samplers[i],
                                  lane_numbers() + static_cast<std::uint32_t>(i * lanes),
                                  {Lobes::unscattered},
                                  splat<Float>(1.0F),
                                  vast,
                                  {},
                                  1.0F};
      if constexpr (has_media) cross_camera_medium(i, path, point);
      if (any(point.found())) shade_vertex(wave_->rays[i], point, beyond.empty() ? air_ : beyond[i], path);
    }
  }

  void cross_camera_medium(std::size_t packet, MediumPath& path, SurfacePoint& point) {
    const auto enter = [&](const Medium& medium) {
      path.medium = medium;
      if (has_.dispersion) path.medium.disperse(-max(path.sampler.pair(dimension::hue).x, tiny));
    };
    enter(camera_media_[std::min(packet, camera_media_.size() - 1)]);
    path.leg.pdf = vast;
    path.throughput = splat(1.0F / path.medium.source_weight());
    if (volumes_.is_needed()) {
      const Mask is_kept = volumes_.leave_camera(*wave_, packet, path);
      point.surface = select(is_kept | equal(path.first_throughput, 0.0F), Word(no_surface), point.surface);
    }
    const RayPacket& ray = wave_->rays[packet];
    const Float skipped =
        dot(ray.origin, cast<float>(world_.view.forward)) + static_cast<float>(world_.view.setback);
    if (wave_->starts_at_camera)
      path.throughput = path.throughput * path.medium.transmittance(max(skipped, 0.0F) + ray.far);
    if (!first_media_.empty()) enter(first_media_[packet]);
  }

  /// Returns whether there were any.
  bool shade_vertices() {
    const std::span<RayPacket> rays = vertices_.packets();
    if (rays.empty()) return false;
    const std::span<State> paths = vertices_.payloads.packets();
    const std::span<Hit> hits = vertex_hits_.packets();
    hits.back().instance =
        select(vertex_hits_.filled(hits.size() - 1), hits.back().instance, Word(no_instance));
    const std::span<SurfacePoint> points = room_for(rays.size(), wave_->points);
    context_.tracer.describe(rays, hits, points);
    if (step_ == 1 && wave_->samples > 1 && wave_->hazes.empty()) renumber(paths);
    const auto beyond = occupants_beyond(rays, points);
    for (std::size_t i = 0; i < rays.size(); ++i)
      shade_vertex(rays[i], points[i], beyond.empty() ? air_ : beyond[i], paths[i]);
    vertices_.clear();
    vertex_hits_.clear();
    return true;
  }

  /// Goes on with the paths that have collided in a volume or gone beneath a surface. Returns whether any has
  /// collided.
  bool shade_within_media() {
    if constexpr (has_media) {
      if (!walkers_.empty()) shade_exits();
      return volumes_.scatter(step_, scattered_);
    }
    return false;
  }

  /// Light comes out of a random walk as from a white, matte surface.
  void shade_exits() {
    MaterialValues<Float> white{};
    white.color = splat<Float>(1.0F);
    SurfacePoint point{};
    for (std::size_t i = 0; const RandomWalks::Exit& exit : walks_.run(step_)) {
      auto& [time, path] = walkers_.packets()[i];
      const Mask active = walkers_.filled(i++) & (largest(exit.passed) > 0.0F);
      if (none(active)) continue;
      path.throughput = path.throughput * exit.passed;
      point.normal = exit.normal;
      const RayPacket ray{exit.place, -exit.normal, 0.0F, time};
      const Boundary boundary(path.medium);
      const Vertex<Bsdf> vertex{{ray, point, ShadingFrame::around(exit.normal), exit.place, &boundary},
                                {white, *world_.albedos, {0.0F, 0.0F, 1.0F}, {}}};
      light_and_scatter(vertex, path, draw(path.sampler, step_, Draw::survival_and_surface).x, active);
    }
    walkers_.clear();
  }

  /// The paths of a pixel that are left take its first samples, which are evenly spread, and not their own,
  /// which by now are a random few.
  void renumber(std::span<State> paths) {
    const auto samples = static_cast<std::uint32_t>(wave_->samples);
    next_samples_.assign(wave_->rays.size() * lanes / samples,
                         static_cast<std::uint32_t>(wave_->first_sample));
    for (std::size_t i = 0; i < paths.size(); ++i) {
      Path& path = paths[i];
      const Word block =
          to_word((to_float(path.sample) + 0.5F) * (1.0F / static_cast<float>(samples * block_rays)));
      const Word pixel = block * std::uint32_t{block_rays} + (path.sample & (block_rays - 1U));
      Word index = 0U;
      for_each_lane(vertex_hits_.filled(i),
                    [&](int at) { set_lane(index, at, next_samples_[lane(pixel, at)]++); });
      path.sampler.reversed_index = reverse_bits(index);
    }
  }

  void shade_vertex(const RayPacket& ray, const SurfacePoint& point, const Occupant& beyond, State& path) {
    Mask active = point.found();
    LaneUse& use = context_.tracer.counts().shading_lanes[tracked(step_)];
    use.busy += static_cast<std::uint64_t>(count(active));
    use.issued += lanes;

    const bool blends = mixes_surfaces_ && any(active & (point.mix.weights[0] + point.mix.weights[1] > 0.0F));
    const auto [survival, blend] = blends || step_ >= first_roulette_bounce
                                       ? draw(path.sampler, step_, Draw::survival_and_surface)
                                       : Vec2<Float>{0.0F, 0.0F};
    blends ? pick_blended_material(world_.materials, active, point, blend, material_)
           : evaluate_material(world_.materials, point.surface, active, point, material_);
    Float3 normal = context_.tracer.shading_normal(ray, point);
    std::optional<Boundary> boundary;
    if constexpr (has_media) {
      if (step_ > 0) path.throughput = path.throughput * path.medium.transmittance(ray.far);
      boundary.emplace(world_.materials, ray, point, path.medium, beyond, material_);
      normal = meet_boundary(ray, point, normal, *boundary, path);
    }
    if (has_plates_ && step_ > 0) active = active & ~end_on_plate(ray, &point, path, path.throughput, active);
    if (const Mask emits = active & (largest(material_.emission) > 0.0F); has_.emission && any(emits)) {
      direct_light_.meet_emitter(ray, light_at(lights_, ray, point, emits),
                                 path.carrying(material_.emission, material_.light_group), path, step_,
                                 emits);
    }
    if constexpr (has_media) {
      const Mask is_towards_light =
          (path.leg.pdf < vast) & Ggx::from_roughness(material_.roughness).is_mirror();
      const Mask is_free = boundary->is_see_through & (boundary->is_absent | is_towards_light |
                                                       Mask(spares_media(world_.scene.integrator)));
      path.bounces = path.bounces + select(is_free, 0.0F, 1.0F);
      active = active & (path.bounces <= static_cast<float>(max_bounces_));
      if (none(active)) return;
    } else if (step_ == max_bounces_) {
      return;
    }

    const LobeFrames frames(ray, point, normal, material_);
    const Vertex<Bsdf> vertex{
        {ray, point, frames.base, point_before(ray, point), has_media ? &*boundary : nullptr},
        {material_, *world_.albedos, frames.base.to_local(-ray.direction),
         has_media ? boundary->sides : Sides{}, frames.coat}};
    light_and_scatter(vertex, path, survival, active);
  }

  /// Hands on the paths that have come to see the plate, and returns which they are.
  Mask end_on_plate(const RayPacket& ray, const SurfacePoint* point, const Path& path, const Float3& weight,
                    Mask chosen) {
    const Mask ends = backdrop_.is_glimpsed(path.sight, ray, point, chosen);
    if (none(ends)) return ends;
    Glimpse glimpse{path.sight, weight, ray, point != nullptr ? *point : SurfacePoint{}};
    if (point == nullptr) glimpse.point.surface = no_surface;
    for_each_lane(ends, [&](int from) {
      const std::uint32_t sample = lane(path.sample, from);
      copy_lane(glimpse, from, wave_->glimpses[sample / lanes], static_cast<int>(sample % lanes));
    });
    return ends;
  }

  void leave_scene(const RayPacket& ray, const State& path, Mask left) {
    Mask sees_plate(false);
    if (has_plates_ && any(left)) {
      Float3 weight = path.throughput;
      if constexpr (has_media) weight = weight * path.medium.transmittance(unlimited);
      sees_plate = end_on_plate(ray, nullptr, path, weight, left);
    }
    if (has_sky_) direct_light_.meet_sky(ray, path, step_, left, sees_plate);
  }

  /// On the way to a light, glass must be what `ManifoldSolver` takes it for. Gives the normal.
  Float3 meet_boundary(const RayPacket& ray, const SurfacePoint& point, const Float3& normal,
                       Boundary& boundary, MediumPath& path) {
    if (lights_.lights.empty()) return path.facets.polish(boundary, ray.direction, normal, material_);
    const Mask is_on_leg = path.leg.pdf < vast;
    boundary.sides.least_reflection =
        select(is_on_leg & equal(path.leg.reflections, 0.0F), least_caustic_reflection, 0.0F);
    return path.facets.polish(boundary, ray.direction,
                              select(is_on_leg & boundary.is_see_through, facing_normal(ray, point), normal),
                              material_);
  }

  void light_and_scatter(const Vertex<Bsdf>& vertex, State& path, Float survival, Mask active) {
    if (lights_.lights.size() > 1 || pilot_ != nullptr) path.receiver = receiver_at(vertex, path);
    direct_light_.sample(vertex, path, step_, active);

    const auto [light_choice, lobe_choice] =
        is_lambert ? Vec2<Float>{0.0F, 0.0F} : draw(path.sampler, step_, Draw::light_and_lobe);
    const auto [scattered, guiding_weight] =
        sample_direction(vertex, draw(path.sampler, step_, Draw::direction), lobe_choice);
    RayPacket next{vertex.start_if(scattered.crosses), normalize(vertex.frame.to_world(scattered.direction)),
                   unlimited, vertex.ray.time};
    path.throughput = path.throughput * scattered.weight.value;
    if constexpr (has_media) {
      if (const Mask enters = active & scattered.enters; any(enters))
        start_walk(vertex, next, path, guiding_weight, enters);
      active = active & ~scattered.enters;
    }
    const Lobes earlier =
        std::exchange(path.lobes, direct_light_.lobes_after(path, scattered.weight, scattered.crosses));
    path.pdf = scattered.weight.pdf;
    if (has_plates_) {
      Mask is_through(false);
      if constexpr (has_media)
        is_through = vertex.boundary->is_see_through & (scattered.crosses | Mask(step_ > 0));
      path.sight =
          min(path.sight, select(path.pdf > least_sharp_pdf,
                                 select(is_through, sight::through_glass, sight::mirrored), sight::lost));
    }
    if (step_ == 0) path.first_throughput = largest(path.throughput) / path.first_throughput;
    Mask may_end(step_ >= first_roulette_bounce);
    if constexpr (has_media) {
      may_end = (may_end & (path.pdf < vast)) | Mask(step_ >= first_roulette_step);
      path.leave(vertex, step_, scattered.crosses, earlier, next);
      const Mask may_meet = active & path.leg.is_caustic();
      if (!lights_.lights.empty() && any(may_meet)) {
        caustics_.meet_widened_light(path.leg, next, path.medium,
                                     draw(path.sampler, step_, Draw::light_position), light_choice,
                                     path.carrying(splat<Float>(guiding_weight), 0.0F), may_meet);
      }
    }
    if (any(may_end)) active = active & path.survives(survival, may_end);
    path.throughput = path.throughput * guiding_weight;
    scattered_.append(next, path, active & (largest(path.throughput) > 0.0F));
  }

  void start_walk(const Scatterer& at, RayPacket ray, MediumPath path, Float weight, Mask chosen) {
    // The face may have been met from within, through a cut-out, and a tilted normal may have sent the ray
    // out.
    const Float3 inwards = -at.point.normal;
    ray.origin = at.start_if(dot(at.ray.direction, inwards) > 0.0F);
    ray.direction =
        select(dot(ray.direction, inwards) < 0.0F, reflect(ray.direction, inwards), ray.direction);
    path.throughput = path.throughput * weight;
    path.sampler = path.sampler.skipped(dimension::after_walk);
    path.sight = sight::lost;
    const Float3 white = splat<Float>(1.0F);
    const Lobes lobes = path.lobes.then(Lobes::of(white, white, Mask(false)));
    walks_.add(ray, at.point, material_, path.sampler, {path.sample, lobes, 0.0F, path.throughput}, chosen);
    walkers_.append({ray.time, path}, chosen);
  }

  /// By the BSDF or the guide, but with the BSDF's own pdf and weight. The factor then corrects that weight.
  [[nodiscard]] std::pair<ScatterSample, Float> sample_direction(const Vertex<Bsdf>& vertex, Vec2<Float> u,
                                                                 Float lobe_choice) const {
    const ShadingFrame& frame = vertex.frame;
    if (guide_->foci.empty()) return {vertex.bsdf.sample(frame, u, lobe_choice, {}), 1.0F};
    const GuideView view(guide_->foci, vertex.before, frame.z);
    const Float share = select(view.total_weight() > 0.0F, guide_->share * vertex.bsdf.diffuse_share(), 0.0F);
    const Mask is_guided = u.x < share;
    u.x = min(select(is_guided, u.x, u.x - share) / select(is_guided, share, 1.0F - share), nearly_one);
    const ScatterSample scattered =
        vertex.bsdf.sample(frame, u, lobe_choice, {is_guided, frame.to_local(view.sample(u))});
    // The guide gives no ray that goes through.
    const Float ratio = select(scattered.crosses, 0.0F, view.pdf(frame.to_world(scattered.direction))) /
                        max(scattered.weight.pdf, rounding_error);
    return {scattered, 1.0F / mix(Float(1.0F), select(share > 0.0F, ratio, 1.0F), share)};
  }

  [[nodiscard]] static Receiver receiver_at(const Vertex<Bsdf>& vertex, const State& path) {
    Float has_horizon = 1.0F;
    if constexpr (has_media) {
      has_horizon = select(
          vertex.boundary->is_see_through | vertex.bsdf.is_translucent() | (path.medium.substance > 0.0F),
          0.0F, 1.0F);
    }
    const auto [share, alpha] = vertex.bsdf.gloss();
    return Receiver::of(vertex.frame.z * has_horizon, -vertex.ray.direction, share * has_horizon, alpha);
  }

  void deliver_sampled_light(bool is_last) {
    if (has_.glass) caustics_.flush(step_, is_last);
    deliveries_.flush(step_);
  }

  void follow_scattered_rays() {
    const std::span<RayPacket> rays = scattered_.packets();
    const std::span<State> paths = scattered_.payloads.packets();
    // After the last scattering, only light that is met outright counts.
    if (has_media || has_plates_ || pilot_ != nullptr || step_ < max_bounces_ || has_.emission ||
        !lights_.area_lights.empty()) {
      find_vertices(rays, paths);
    } else if (has_sky_) {
      for (std::size_t i = 0;
           const Float3& passed : context_.tracer.transmittance(rays, RayKind::scattered, step_)) {
        paths[i].throughput = paths[i].throughput * passed;
        leave_scene(rays[i], paths[i], largest(passed) > 0.0F);
        ++i;
      }
    }
    scattered_.clear();
  }

  void find_vertices(std::span<RayPacket> rays, std::span<State> paths) {
    const std::span<Hit> hits = room_for(rays.size(), hits_);
    const bool meets_glass =
        step_ < max_bounces_ + (volumes_.is_needed() ? most_glass_steps_with_volumes : most_glass_steps);
    context_.tracer.intersect(rays, hits, RayKind::scattered, step_, {},
                              meets_glass ? layers::surfaces : layers::opaque);
    std::span<const Mask> collided;
    if constexpr (has_media) {
      for (std::size_t i = 0; i < paths.size() && !meets_glass; ++i) paths[i].medium = Medium::air();
      if (volumes_.is_needed()) collided = volumes_.collide(rays, paths, step_);
    }
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (pilot_ != nullptr)
        pilot_->note({rays[i].origin, paths[i].receiver.unpacked_normal(), rays[i].direction, rays[i].far,
                      paths[i].pdf, 0.0F},
                     paths[i].sample, scattered_.rays.filled(i));
      direct_light_.meet_area_lights(rays[i], paths[i], step_);
      leave_scene(rays[i], paths[i], equal(rays[i].far, unlimited));
      const Mask arrives = collided.empty() ? hits[i].found() : hits[i].found() & ~collided[i];
      vertices_.append(rays[i], paths[i], arrives);
      vertex_hits_.append(hits[i], arrives);
    }
  }

  struct Walker {
    Float time;
    MediumPath path;
  };

  IntegratorContext context_;
  Pilot* pilot_;
  const Guide no_guide_{};
  const Guide* guide_ = pilot_ != nullptr ? &no_guide_ : nullptr;
  const World& world_;
  const MaterialFeatures& has_;
  const LightTable& lights_;
  int max_bounces_;
  Deliveries deliveries_;
  Caustics caustics_;
  DirectLight<State> direct_light_;
  VolumeScattering volumes_;
  RandomWalks walks_;
  bool mixes_surfaces_ = world_.geometry->traits.mixes_surfaces;
  bool has_sky_ = largest(lights_.background) > 0 || !lights_.sky_lights.empty();
  Backdrop backdrop_{world_};
  bool has_plates_ = false;
  Wave* wave_ = nullptr;
  int step_ = 0;  ///< The number of surfaces and collisions that each path has been to.
  const Occupant air_ = Occupant::air();
  MaterialValues<Float> material_{};
  std::vector<Medium> camera_media_;
  /// At the camera's hits, if its rays may have passed through hidden glass.
  std::vector<Medium> first_media_;
  std::vector<std::uint32_t> next_samples_;
  std::vector<Hit> hits_;
  /// The paths that have hit something. Only once they are packed are their hits described.
  RayQueue<State> vertices_;
  PacketQueue<Hit> vertex_hits_;
  RayQueue<State> scattered_;
  PacketQueue<Walker> walkers_;  ///< In the order of `walks_`.
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_path_integrator(const IntegratorContext& context, Pilot* pilot) {
  const World& world = context.world;
  const MaterialFeatures& has = world.materials.has();
  if (has.glass || has.subsurface || world.has_volumes() || !world.halos.empty())
    return std::make_unique<PathIntegrator<Principled, MediumPath>>(context, pilot);
  if (has.members == diffuse_members) return std::make_unique<PathIntegrator<Lambert, Path>>(context, pilot);
  return std::make_unique<PathIntegrator<Principled, Path>>(context, pilot);
}

}  // namespace octaray
