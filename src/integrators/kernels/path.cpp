#include "camera/kernels/camera_rays.h"
#include "integrators/kernels/guide_learning.h"
#include "integrators/kernels/path_state.h"
#include "integrators/kernels/pilot.h"
#include "lights/kernels/guide_view.h"
#include "materials/kernels/evaluate_material.h"

namespace octaray {
namespace {

/// The pairs of dimensions that each step draws.
enum class Draw : std::uint32_t { direction, light_position, light_and_lobe, survival_and_surface, count };

/// From this scattering on, a path may end at random once it carries less than this share of what it did
/// after its first. Each bounce then adds noise in proportion to its cost.
constexpr int first_roulette_bounce = 1;
constexpr float least_spared_share = 0.3F;
/// A lower limit is a wish for few scatterings of any kind. From this one on, glass uses up none.
constexpr int least_limit_that_spares_glass = Integrator::usual_bounces;
/// After this many more steps a path goes straight through glass, which loses no light.
constexpr int most_glass_steps = 128;
constexpr int first_roulette_step = 32;
/// On the way to a small light, glass reflects at least this share of the rays, each then the dimmer.
constexpr float least_caustic_reflection = 0.125F;

/// A wavefront path tracer. At each step the paths that go on are packed into full packets, once to be
/// shaded and once to be traced. Light is sampled both ways and combined by multiple importance sampling.
template <class Bsdf, class State>
class PathIntegrator final : public WaveIntegrator {
 public:
  PathIntegrator(const IntegratorContext& context, Pilot* pilot)
      : context_(context),
        pilot_(pilot),
        world_(context.world),
        lights_(world_.lights),
        max_bounces_(world_.scene.integrator.max_bounces),
        deliveries_(context),
        caustics_(context, deliveries_) {}

  void integrate(Wave& wave) override {
    if (guide_ == nullptr) guide_ = &shared_guide(context_);
    wave_ = &wave;
    step_ = 0;
    deliveries_.begin_wave(wave);
    if constexpr (has_glass) find_camera_media();
    const auto beyond = occupants_beyond(wave.rays, wave.points);
    for (std::size_t i = 0; i < wave.rays.size(); ++i) {
      if (none(wave.points[i].found())) continue;
      State path = start_path(i);
      shade_vertex(wave.rays[i], wave.points[i], has_glass ? &beyond[i] : nullptr, path);
    }
    do {
      context_.stop_if_cancelled();
      ++step_;
      deliver_sampled_light(/*is_last=*/false);
      follow_scattered_rays();
    } while (shade_vertices());
    if (has_glass) deliver_sampled_light(/*is_last=*/true);
  }

 private:
  static constexpr bool has_glass = std::is_same_v<State, GlassPath>;
  static constexpr bool is_lambert = std::is_same_v<Bsdf, Lambert>;

  struct Vertex : Scatterer {
    Bsdf bsdf;
  };

  [[nodiscard]] Vec2<Float> draw(const Sampler& sampler, Draw what) const {
    return sampler.pair(dimension::first_free +
                        static_cast<std::uint32_t>(step_) * static_cast<std::uint32_t>(Draw::count) +
                        static_cast<std::uint32_t>(what));
  }

  std::span<const Occupant> occupants_beyond(std::span<const RayPacket> rays,
                                             std::span<const SurfacePoint> points) {
    return has_glass ? context_.tracer.occupants_beyond(rays, points) : std::span<const Occupant>();
  }

  void find_camera_media() {
    const Viewpoint& view = world_.view;
    const bool is_pinhole = view.pixel_size_at(0) == 0 && view.lens_radius == 0;
    std::vector<Float3> origins;
    for (const RayPacket& ray : std::span(wave_->rays).first(is_pinhole ? 1 : wave_->rays.size()))
      origins.push_back(ray.origin);
    camera_media_.clear();
    for (const Occupant& occupant : context_.tracer.occupants_at(origins))
      camera_media_.push_back(Medium::of(world_.materials, occupant));

    first_media_.clear();
    if (!world_.materials.any_hidden_glass()) return;
    origins.clear();
    for (std::size_t i = 0; const SurfacePoint& point : std::span(wave_->points).first(wave_->rays.size()))
      origins.push_back(select(point.found(), point_before(wave_->rays[i++], point), splat<Float>(nowhere)));
    for (const Occupant& occupant : context_.tracer.occupants_at(origins))
      first_media_.push_back(Medium::of(world_.materials, occupant));
  }

  [[nodiscard]] State start_path(std::size_t packet) const {
    State path{};
    static_cast<Path&>(path) = {wave_->samplers[packet],
                                lane_numbers() + static_cast<std::uint32_t>(packet * lanes),
                                {Lobes::unscattered},
                                splat<Float>(1.0F),
                                vast,
                                {},
                                1.0F};
    if constexpr (has_glass) {
      path.medium = camera_media_[std::min(packet, camera_media_.size() - 1)];
      path.leg.pdf = vast;
      const Float skipped = dot(wave_->rays[packet].origin, cast<float>(world_.view.forward)) +
                            static_cast<float>(world_.view.setback);
      path.throughput = path.medium.transmittance(max(skipped, 0.0F) + wave_->rays[packet].far) /
                        path.medium.source_weight();
      if (!first_media_.empty()) path.medium = first_media_[packet];
    }
    return path;
  }

  /// Returns whether there were any.
  bool shade_vertices() {
    const std::span<RayPacket> rays = vertices_.packets();
    if (rays.empty()) return false;
    const std::span<State> paths = vertices_.payloads.packets();
    const std::span<Hit> hits = vertex_hits_.packets();
    hits.back().instance =
        select(vertex_hits_.filled(hits.size() - 1), hits.back().instance, Word(no_instance));
    const std::span<SurfacePoint> points = std::span(wave_->points).first(rays.size());
    context_.tracer.describe(rays, hits, points);
    if (step_ == 1 && wave_->samples > 1) renumber(paths);
    const auto beyond = occupants_beyond(rays, points);
    for (std::size_t i = 0; i < rays.size(); ++i)
      shade_vertex(rays[i], points[i], has_glass ? &beyond[i] : nullptr, paths[i]);
    vertices_.clear();
    vertex_hits_.clear();
    return true;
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

  void shade_vertex(const RayPacket& ray, const SurfacePoint& point, const Occupant* beyond, State& path) {
    Mask active = point.found();
    LaneUse& use = context_.tracer.counts().shading_lanes[tracked(step_)];
    use.busy += static_cast<std::uint64_t>(count(active));
    use.issued += lanes;
    const bool blends = mixes_surfaces_ && any(active & (point.mix.weights[0] + point.mix.weights[1] > 0.0F));
    const auto [survival, blend] = blends || step_ >= first_roulette_bounce
                                       ? draw(path.sampler, Draw::survival_and_surface)
                                       : Vec2<Float>{0.0F, 0.0F};
    blends ? pick_blended_material(world_.materials, active, point, blend, material_)
           : evaluate_material(world_.materials, point.surface, active, point, material_);
    Float3 normal = context_.tracer.shading_normal(ray, point);
    std::optional<Boundary> boundary;
    if constexpr (has_glass) {
      if (step_ > 0) path.throughput = path.throughput * path.medium.transmittance(ray.far);
      boundary.emplace(world_.materials, *world_.albedos, ray, point, path.medium, *beyond, material_);
      normal = path.facets.polish(*boundary, ray.direction, normal, material_);
      if (!lights_.lights.empty()) {
        boundary->sides.least_reflection =
            select((path.leg.pdf < vast) & equal(path.leg.reflections, 0.0F), least_caustic_reflection, 0.0F);
      }
    }
    if (world_.materials.any_emits())
      add_emission(ray, point, path, active & (largest(material_.emission) > 0.0F));
    if constexpr (has_glass) {
      const Mask is_towards_light =
          (path.leg.pdf < vast) & Ggx::from_roughness(material_.roughness).is_mirror();
      const Mask is_free = boundary->is_see_through & (boundary->is_absent | is_towards_light |
                                                       Mask(max_bounces_ >= least_limit_that_spares_glass));
      path.bounces = path.bounces + select(is_free, 0.0F, 1.0F);
      active = active & (path.bounces <= static_cast<float>(max_bounces_));
      if (none(active)) return;
    } else if (step_ == max_bounces_) {
      return;
    }

    const ShadingFrame frame = ShadingFrame::around(normal);
    const Vertex vertex{
        {ray, point, frame, point_before(ray, point), has_glass ? &*boundary : nullptr},
        {material_, *world_.albedos, frame.to_local(-ray.direction), has_glass ? boundary->sides : Sides{}}};
    if (lights_.lights.size() > 1 || pilot_ != nullptr) path.receiver = receiver_at(vertex, path);
    for (int i = 0; i < light_samples_at(step_); ++i)
      sample_direct_light(vertex, path, path.sampler.split(i, light_samples_at(step_)), active);
    scatter(vertex, path, survival, active);
  }

  void scatter(const Vertex& vertex, State& path, Float survival, Mask active) {
    const ShadingFrame& frame = vertex.frame;
    const RayPacket& ray = vertex.ray;
    const auto [light_choice, lobe_choice] =
        is_lambert ? Vec2<Float>{0.0F, 0.0F} : draw(path.sampler, Draw::light_and_lobe);
    const auto [scattered, guiding_weight] =
        sample_direction(vertex, draw(path.sampler, Draw::direction), lobe_choice);
    const Mask crosses = scattered.direction.z < 0.0F;
    RayPacket next{vertex.start_if(crosses), normalize(frame.to_world(scattered.direction)), unlimited,
                   ray.time};
    const Lobes earlier = std::exchange(path.lobes, lobes_after(path, scattered.weight, crosses));
    path.throughput = path.throughput * scattered.weight.value;
    path.pdf = scattered.weight.pdf;
    if (step_ == 0) path.first_throughput = largest(path.throughput);
    Mask may_end(step_ >= first_roulette_bounce);
    if constexpr (has_glass) {
      may_end = (may_end & (path.pdf < vast)) | Mask(step_ >= first_roulette_step);
      path.leave(vertex, step_, crosses, earlier, next);
      const Mask may_meet = active & path.leg.is_caustic();
      if (!lights_.lights.empty() && any(may_meet)) {
        caustics_.meet_widened_light(path.leg, next, path.medium, draw(path.sampler, Draw::light_position),
                                     light_choice, path.carrying(splat<Float>(guiding_weight), 0.0F),
                                     may_meet);
      }
    }
    if (any(may_end)) {
      const Float probability = select(
          may_end, min(largest(path.throughput) / (least_spared_share * path.first_throughput), 1.0F), 1.0F);
      active = active & (survival < probability);
      path.throughput = path.throughput / probability;
    }
    path.throughput = path.throughput * guiding_weight;
    scattered_.append(next, path, active & (largest(path.throughput) > 0.0F));
  }

  /// By the BSDF or the guide, but with the BSDF's own pdf and weight. The factor then corrects that weight.
  [[nodiscard]] std::pair<ScatterSample, Float> sample_direction(const Vertex& vertex, Vec2<Float> u,
                                                                 Float lobe_choice) const {
    const ShadingFrame& frame = vertex.frame;
    if (guide_->foci.empty()) return {vertex.bsdf.sample(frame, u, lobe_choice, {}), 1.0F};
    const GuideView view(guide_->foci, vertex.before, frame.z);
    const Float share = select(view.total_weight() > 0.0F, guide_->share * vertex.bsdf.diffuse_share(), 0.0F);
    const Mask is_guided = u.x < share;
    u.x = min(select(is_guided, u.x, u.x - share) / select(is_guided, share, 1.0F - share), nearly_one);
    const ScatterSample scattered =
        vertex.bsdf.sample(frame, u, lobe_choice, {is_guided, frame.to_local(view.sample(u))});
    const Float ratio =
        view.pdf(frame.to_world(scattered.direction)) / max(scattered.weight.pdf, rounding_error);
    return {scattered, 1.0F / mix(Float(1.0F), select(share > 0.0F, ratio, 1.0F), share)};
  }

  [[nodiscard]] Lobes lobes_after(const Path& path, const Scattering& scattering, Mask crosses) const {
    const bool sorts = wave_->light_passes != nullptr && any(path.lobes.is_unscattered());
    return path.lobes.then(sorts ? Lobes::of(scattering.diffuse, scattering.value, crosses) : Lobes{0U});
  }

  [[nodiscard]] static Receiver receiver_at(const Vertex& vertex, const State& path) {
    Float has_horizon = 1.0F;
    if constexpr (has_glass)
      has_horizon = select(vertex.boundary->is_see_through | (path.medium.substance > 0.0F), 0.0F, 1.0F);
    const auto [share, alpha] = vertex.bsdf.gloss();
    return Receiver::of(vertex.frame.z * has_horizon, -vertex.ray.direction, share * has_horizon, alpha);
  }

  [[nodiscard]] int light_samples_at(int step) const {
    return lights_.lights.empty() ? 0 : (step == 0 && !has_glass ? guide_->first_light_samples : 1);
  }

  /// How often the last vertex would have chosen a light that its scattered ray has met.
  [[nodiscard]] Float expected_samples_of(const auto& light, const Float3& origin, const Receiver& receiver,
                                          Mask chosen) const {
    return light_pmf(lights_, origin, receiver, light.cluster, light.trail, chosen) *
           static_cast<float>(light_samples_at(step_ - 1));
  }

  void sample_direct_light(const Vertex& vertex, const State& path, const Sampler& sampler, Mask active) {
    if constexpr (has_glass) {
      active = active & vertex.bsdf.has_wide_lobe();
      if (none(active)) return;
    }
    const Float choice = lights_.lights.size() > 1 ? draw(sampler, Draw::light_and_lobe).x : 0.0F;
    const Float pmf = sample_light_source(lights_, vertex.before, path.receiver, choice, active, light_) *
                      static_cast<float>(light_samples_at(step_));
    active = active & (pmf > 0.0F);
    const Vec2<Float> u = draw(sampler, Draw::light_position);
    LightSample sample = sample_light(lights_, light_, vertex.before, u, Strategy::combined);
    const Mask through =
        has_glass ? active & vertex.boundary->is_see_through & (dot(sample.direction, vertex.frame.z) < 0.0F)
                  : Mask(false);
    const Float3 start = vertex.start_if(through);
    if (any(through)) sample = sample_light(lights_, light_, start, u, Strategy::combined);
    const Scattering scattering = vertex.bsdf.evaluate(vertex.frame.to_local(sample.direction));
    const Float pdf = select(sample.pdf < vast, sample.pdf * pmf, vast);
    const Float share = select(pdf < vast, power_heuristic(pdf, scattering.pdf), 1.0F);
    Delivery straight = path.carrying(scattering.value * sample.weight * (share / pmf), light_.light_group);
    straight.lobes = lobes_after(path, scattering, through);
    if constexpr (has_glass) {
      const Leg leg = path.leg_from(vertex, step_, through);
      caustics_.sample_light({{start,
                               sample.direction,
                               sample.direction,
                               {},
                               sample.distance,
                               vertex.ray.time,
                               leg.medium,
                               leg.facets},
                              leg.horizon,
                              vertex.bsdf,
                              vertex.frame,
                              light_,
                              u,
                              pmf,
                              sample.pdf,
                              sample.weight,
                              path.carrying(splat<Float>(1.0F), light_.light_group)},
                             straight, active);
    } else {
      deliveries_.deliver_from(light_, {start, sample.direction, sample.distance, vertex.ray.time}, straight,
                               active,
                               /*is_clear=*/true);
    }
  }

  void add_emission(const RayPacket& ray, const SurfacePoint& point, const State& path, Mask emits) {
    if (none(emits)) return;
    Delivery delivery = path.carrying(material_.emission, material_.light_group);
    const Word number = light_at(lights_, ray, point, emits);
    const Mask is_light = ~equal(number, LightTable::no_light);
    const auto pmf_from = [&](const Float3& origin, const Receiver& receiver, Mask chosen) {
      load_lights(lights_, number, chosen, light_);
      return expected_samples_of(light_, origin, receiver, chosen);
    };
    if (const Mask also_sampled = is_light & (path.pdf < vast); any(also_sampled)) {
      const Float pmf = pmf_from(ray.origin, path.receiver, also_sampled);
      const Float pdf = emitter_pdf(light_, ray.origin, ray.direction, ray.far);
      delivery.light = delivery.light * select(also_sampled, power_heuristic(path.pdf, pmf * pdf), 1.0F);
    }
    if constexpr (has_glass) {
      delivery.light = delivery.light * path.medium.source_weight();
      if (const Mask is_caustic = is_light & path.leg.is_caustic(); any(is_caustic)) {
        const Float pmf = pmf_from(path.leg.origin, path.leg.receiver, is_caustic);
        const RayPacket last{ray.origin, ray.direction, emitter_entry(lights_, light_, ray), ray.time};
        caustics_.meet_light(path.leg, last, LightOdds::of_emitter(light_, pmf, path.leg.origin, last),
                             delivery, is_caustic);
        emits = emits & ~is_caustic;
      }
    }
    deliveries_.deliver(delivery, emits);
  }

  void deliver_sampled_light(bool is_last) {
    if (has_glass) caustics_.flush(step_, is_last);
    deliveries_.flush(step_);
  }

  void follow_scattered_rays() {
    const std::span<RayPacket> rays = scattered_.packets();
    const std::span<State> paths = scattered_.payloads.packets();
    const bool has_sky = largest(lights_.background) > 0 || !lights_.sky_lights.empty();
    // After the last scattering, only light that is met outright counts.
    if (has_glass || pilot_ != nullptr || step_ < max_bounces_ || world_.materials.any_emits()) {
      const std::span<Hit> hits = room_for(rays.size(), hits_);
      const bool meets_glass = step_ < max_bounces_ + most_glass_steps;
      if constexpr (has_glass) {
        for (std::size_t i = 0; i < paths.size() && !meets_glass; ++i) paths[i].medium = Medium::air();
      }
      context_.tracer.intersect(rays, hits, RayKind::scattered, step_, {},
                                meets_glass ? layers::all : layers::opaque);
      for (std::size_t i = 0; i < rays.size(); ++i) {
        if (pilot_ != nullptr)
          pilot_->note({rays[i].origin, paths[i].receiver.unpacked_normal(), rays[i].direction, rays[i].far,
                        paths[i].pdf, 0.0F},
                       paths[i].sample, scattered_.rays.filled(i));
        if (has_sky) add_sky(rays[i], paths[i], equal(rays[i].far, unlimited));
        vertices_.append(rays[i], paths[i], hits[i].found());
        vertex_hits_.append(hits[i], hits[i].found());
      }
    } else if (has_sky) {
      for (std::size_t i = 0;
           const Float3& passed : context_.tracer.transmittance(rays, RayKind::scattered, step_)) {
        paths[i].throughput = paths[i].throughput * passed;
        add_sky(rays[i], paths[i], largest(passed) > 0.0F);
        ++i;
      }
    }
    scattered_.clear();
  }

  void add_sky(const RayPacket& ray, const State& path, Mask left) {
    if (none(left)) return;
    Float3 passed = splat<Float>(1.0F);
    Mask is_caustic(false);
    if constexpr (has_glass) {
      passed = path.medium.transmittance(unlimited);
      is_caustic = left & path.leg.is_caustic();
    }
    if (largest(lights_.background) > 0)
      deliveries_.deliver(path.carrying(passed * lights_.background, 0.0F), left);
    for (const std::uint32_t number : lights_.sky_lights) {
      const LightData<float>& light = lights_.lights[number];
      const SkyLight met = meet_sky_light(lights_, light, ray.direction);
      if (none(left & (largest(met.radiance) > 0.0F))) continue;
      const auto pmf_from = [&](const Float3& origin, const Receiver& receiver) {
        return expected_samples_of(light, origin, receiver, left);
      };
      const Delivery delivery = path.carrying(
          passed * met.radiance * power_heuristic(path.pdf, pmf_from(ray.origin, path.receiver) * met.pdf),
          light.light_group);
      deliveries_.deliver(delivery, left & ~is_caustic);
      if constexpr (has_glass) {
        if (any(is_caustic))
          caustics_.meet_light(path.leg, ray,
                               LightOdds::of_sky(pmf_from(path.leg.origin, path.leg.receiver), met.pdf),
                               delivery, is_caustic);
      }
    }
  }

  IntegratorContext context_;
  Pilot* pilot_;
  const Guide no_guide_{};
  const Guide* guide_ = pilot_ != nullptr ? &no_guide_ : nullptr;
  const World& world_;
  const LightTable& lights_;
  int max_bounces_;
  Deliveries deliveries_;
  Caustics caustics_;
  bool mixes_surfaces_ = world_.geometry->traits.mixes_surfaces;
  Wave* wave_ = nullptr;
  int step_ = 0;  ///< The number of surfaces that each path has been to.
  MaterialValues<Float> material_{};
  LightData<Float> light_{};
  std::vector<Medium> camera_media_;
  std::vector<Medium>
      first_media_;  ///< At the camera's hits, if its rays may have passed through hidden glass.
  std::vector<std::uint32_t> next_samples_;
  std::vector<Hit> hits_;
  /// The paths that have hit something. Only once they are packed are their hits described.
  RayQueue<State> vertices_;
  PacketQueue<Hit> vertex_hits_;
  RayQueue<State> scattered_;
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_path_integrator(const IntegratorContext& context, Pilot* pilot) {
  const MaterialTable& materials = context.world.materials;
  if (materials.all_diffuse()) return std::make_unique<PathIntegrator<Lambert, Path>>(context, pilot);
  if (materials.any_see_through())
    return std::make_unique<PathIntegrator<Principled, GlassPath>>(context, pilot);
  return std::make_unique<PathIntegrator<Principled, Path>>(context, pilot);
}

}  // namespace octaray
