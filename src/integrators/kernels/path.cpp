#include "camera/kernels/camera_rays.h"
#include "integrators/kernels/integrator.h"
#include "lights/kernels/lights.h"
#include "materials/kernels/albedo_tables.h"
#include "materials/kernels/bsdf.h"
#include "materials/kernels/evaluate_material.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// The pairs of dimensions that each bounce draws.
enum class Draw : std::uint32_t { direction, light_position, light_and_lobe, survival_and_surface, count };

/// Paths are long enough by then that ending some at random costs less than it adds noise.
constexpr int first_roulette_bounce = 5;
/// A shadow ray to a plain sky takes less than half of the direct light, since a scattered ray that is
/// blocked makes up for some of that by bouncing.
constexpr float usual_sky_ray_share = 0.3F;
/// Black glass passes this much, which keeps its rate of absorption finite.
constexpr float least_passed = 1e-9F;

struct Path {
  Sampler sampler;
  Word sample;  ///< Its number in the wave.
  Lobes lobes;
  Float3 throughput;
  Float pdf;          ///< With which the last scattering chose the ray.
  Float3 absorption;  ///< Of the glass that the ray is in, for each unit of length.
  Float ior;          ///< Of that glass, or 1.
};

/// Light that reaches the film if a ray gets through.
struct Delivery {
  Word sample;
  Lobes lobes;
  Float group;
  Float3 light;
  Word emitter;  ///< For a ray aimed at a bounded emitter, the one that it must hit.
};

template <class Payload>
struct RayQueue {
  PacketQueue<RayPacket> rays;
  PacketQueue<Payload> payloads;

  void append(const RayPacket& ray, const Payload& payload, Mask chosen) {
    rays.append(ray, chosen);
    payloads.append(payload, chosen);
  }
  void clear() {
    rays.clear();
    payloads.clear();
  }
  /// With the free lanes of the last packet made idle.
  std::span<RayPacket> packets() {
    const std::span<RayPacket> all = rays.packets();
    if (!all.empty()) all.back().far = select(rays.filled(all.size() - 1), all.back().far, 0.0F);
    return all;
  }
};

/// Veach's power heuristic.
Float power_heuristic(Float pdf, Float other_pdf) { return 1.0F / (1.0F + square(other_pdf / pdf)); }

/// A wavefront path tracer. At each bounce the paths that go on are packed into full packets, once to be
/// shaded and once to be traced. Light is sampled both ways and combined by multiple importance sampling.
template <class Bsdf>
class PathIntegrator final : public WaveIntegrator {
 public:
  explicit PathIntegrator(const IntegratorContext& context)
      : context_(context),
        world_(context.world),
        lights_(world_.lights),
        settings_(world_.scene.integrator) {}

  void integrate(Wave& wave) override {
    wave_ = &wave;
    bounce_ = 0;
    for (std::size_t i = 0; i < wave.rays.size(); ++i) {
      if (none(wave.points[i].found())) continue;
      const Word sample = lane_numbers() + static_cast<std::uint32_t>(i * lanes);
      Path path{wave.samplers[i], sample, {}, splat<Float>(1.0F), vast, splat<Float>(0.0F), 1.0F};
      shade_vertex(wave.rays[i], wave.points[i], path);
    }
    while (true) {
      context_.stop_if_cancelled();
      ++bounce_;
      deliver_sampled_light();
      follow_scattered_rays();
      if (vertices_.rays.empty()) return;
      shade_vertices();
    }
  }

 private:
  static constexpr bool has_glass = std::is_same_v<Bsdf, Principled>;

  [[nodiscard]] Vec2<Float> draw(const Sampler& sampler, Draw what) const {
    return sampler.pair(dimension::first_free +
                        static_cast<std::uint32_t>(bounce_) * static_cast<std::uint32_t>(Draw::count) +
                        static_cast<std::uint32_t>(what));
  }

  /// `bounce_` is the number of scatterings that the light has been through.
  void deliver(Word sample, Lobes lobes, Float group, Float3 light, Mask chosen) {
    if (settings_.clamp && bounce_ > 1)
      light = light * min(static_cast<float>(*settings_.clamp) / largest(light), 1.0F);
    chosen = chosen & (largest(light) > 0.0F) & is_finite(sum(light));
    if (wave_->light_passes != nullptr)
      wave_->light_passes->scatter_light(sample, chosen, light, lobes, bounce_, group);
    for_each_lane(chosen, [&](int from) {
      const std::uint32_t number = lane(sample, from);
      Float3& color = wave_->results[number / lanes].color;
      const int to = static_cast<int>(number % lanes);
      set_lane(color, to, lane(color, to) + lane(light, from));
    });
  }

  void shade_vertices() {
    const std::span<RayPacket> rays = vertices_.packets();
    const std::span<Path> paths = vertices_.payloads.packets();
    const std::span<Hit> hits = vertex_hits_.packets();
    hits.back().instance =
        select(vertex_hits_.filled(hits.size() - 1), hits.back().instance, Word(no_instance));
    const std::span<SurfacePoint> points = std::span(wave_->points).first(rays.size());
    context_.tracer.describe(rays, hits, points);
    if (bounce_ == 1 && wave_->samples > 1) renumber(paths);
    for (std::size_t i = 0; i < rays.size(); ++i) shade_vertex(rays[i], points[i], paths[i]);
    vertices_.clear();
    vertex_hits_.clear();
  }

  /// The paths of a pixel that are left take its first samples, which are evenly spread, and not their own,
  /// which by now are a random few.
  void renumber(std::span<Path> paths) {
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

  void shade_vertex(const RayPacket& ray, const SurfacePoint& point, Path& path) {
    Mask active = point.found();
    LaneUse& use = context_.tracer.counts().shading_lanes[tracked(bounce_)];
    use.busy += static_cast<std::uint64_t>(count(active));
    use.issued += lanes;
    const bool blends = mixes_surfaces_ && any(point.mix.weights[0] + point.mix.weights[1] > 0.0F);
    const auto [survival, blend] = blends || bounce_ >= first_roulette_bounce
                                       ? draw(path.sampler, Draw::survival_and_surface)
                                       : Vec2<Float>{0.0F, 0.0F};
    evaluate_material(world_.materials, blends ? pick_surface(point, blend) : point.surface, active, point,
                      material_);
    if (has_glass && any(largest(path.absorption) > 0.0F)) {
      path.throughput =
          path.throughput * each(path.absorption, [&](Float rate) { return exp(-rate * ray.far); });
    }
    if (world_.materials.any_emits())
      add_emission(ray, point, path, active & (largest(material_.emission) > 0.0F));
    if (bounce_ == settings_.max_bounces) return;

    const Mask inside = dot(point.normal, ray.direction) > 0.0F;
    const ShadingFrame frame = ShadingFrame::around(context_.tracer.shading_normal(ray, point));
    const Bsdf bsdf(material_, *world_.albedos, frame.to_local(-ray.direction), inside);
    const Float3 from = point_before(ray, point);
    const auto start_if = [&](Mask crosses) {
      return has_glass ? select(crosses, point_beyond(ray, point), from) : from;
    };
    const bool sorts_lobes = bounce_ == 0 && wave_->light_passes != nullptr;
    const bool needs_choice = has_glass || lights_.lights.size() > 1;
    const auto [light_choice, lobe_choice] =
        needs_choice ? draw(path.sampler, Draw::light_and_lobe) : Vec2<Float>{0.0F, 0.0F};

    if (!lights_.lights.empty()) {
      const Float pmf = sample_light_source(lights_, from, light_choice, active, light_);
      const Vec2<Float> u = draw(path.sampler, Draw::light_position);
      LightSample sample = sample_light(lights_, light_, from, u);
      const Mask through = active & (dot(sample.direction, frame.z) < 0.0F) & (material_.transmission > 0.0F);
      const Float3 start = start_if(through);
      if (has_glass && any(through)) sample = sample_light(lights_, light_, start, u);
      const Scattering scattering = bsdf.evaluate(frame.to_local(sample.direction));
      const Float share = select(sample.pdf < vast, power_heuristic(sample.pdf * pmf, scattering.pdf), 1.0F);
      if (sorts_lobes) path.lobes = Lobes::of(scattering.diffuse, scattering.value, through);
      queue_light({start, sample.direction, sample.distance, ray.time}, point, path,
                  scattering.value * sample.weight * (share / pmf), active);
    }

    if (bounce_ == 0 && sky_ray_share_ > 0) queue_sky_ray(bsdf, frame, from, ray.time, path, active);

    const auto [direction, weight] = bsdf.sample(frame, draw(path.sampler, Draw::direction), lobe_choice);
    path.throughput = path.throughput * weight.value;
    path.pdf = weight.pdf;
    if (sorts_lobes) path.lobes = Lobes::of(weight.diffuse, weight.value, direction.z < 0.0F);
    if (has_glass) cross_boundary(path, direction.z < 0.0F, inside);
    if (bounce_ >= first_roulette_bounce) {
      // Inside glass the throughput is lower by the square of the index, and will get that back.
      const Float probability = min(sqrt(largest(path.throughput)) * path.ior, 1.0F);
      active = active & (survival < probability);
      path.throughput = path.throughput / probability;
    }
    scattered_.append(
        {start_if(direction.z < 0.0F), normalize(frame.to_world(direction)), unlimited, ray.time}, path,
        active & (largest(path.throughput) > 0.0F));
  }

  /// Its direction is that of a sample beyond the pixel's last, so it falls between those of the scattered
  /// rays.
  void queue_sky_ray(const Bsdf& bsdf, const ShadingFrame& frame, const Float3& from, Float time,
                     const Path& path, Mask active) {
    const std::uint32_t beyond = std::bit_ceil(static_cast<std::uint32_t>(world_.scene.image.samples));
    const Sampler sampler{path.sampler.pixel_key, path.sampler.reversed_index | reverse_bits(beyond)};
    const auto [direction, weight] = bsdf.sample(frame, draw(sampler, Draw::direction), 0.0F);
    shadows_.append({from, normalize(frame.to_world(direction)), unlimited, time},
                    {path.sample, Lobes::of(weight.diffuse, weight.value, Mask(false)), 0.0F,
                     weight.value * lights_.background * sky_ray_share_, 0U},
                    active);
  }

  void cross_boundary(Path& path, Mask crosses, Mask was_inside) const {
    if (none(crosses)) return;
    const Mask absorbs = ~was_inside & (material_.transmission_depth > 0.0F);
    const Float3 absorption = each(material_.transmission_color, [&](Float passed) {
      return select(absorbs, -log(max(passed, least_passed)) / material_.transmission_depth, 0.0F);
    });
    path.absorption = select(crosses, absorption, path.absorption);
    path.ior = select(crosses, select(was_inside, 1.0F, material_.ior), path.ior);
  }

  void add_emission(const RayPacket& ray, const SurfacePoint& point, const Path& path, Mask emits) {
    if (none(emits)) return;
    const Word number = gather(lights_.light_of_emitter.data(), emitter_at(lights_, point, emits));
    const Mask also_sampled = emits & ~equal(number, LightTable::no_light) & (path.pdf < vast);
    Float share = 1.0F;
    if (any(also_sampled)) {
      load_lights(lights_, number, also_sampled, light_);
      const Float pdf = light_pmf(lights_, ray.origin, light_.cluster, light_.pmf_in_cluster) *
                        emitter_pdf(light_, ray.origin, ray.direction, ray.far);
      share = select(also_sampled, power_heuristic(path.pdf, pdf), 1.0F);
    }
    deliver(path.sample, path.lobes, material_.light_group, path.throughput * material_.emission * share,
            emits);
  }

  void queue_light(const RayPacket& ray, const SurfacePoint& point, const Path& path, const Float3& gain,
                   Mask active) {
    Float3 light = path.throughput * gain;
    if (has_glass && any(largest(path.absorption) > 0.0F)) {
      // A ray that leaves through the surface of the glass is not dimmed by it.
      const Float inside_for =
          select((dot(ray.direction, point.normal) > 0.0F) & (material_.transmission > 0.0F), 0.0F, ray.far);
      light = light * each(path.absorption, [&](Float rate) { return exp(-rate * inside_for); });
    }
    const Mask useful = active & (largest(light) > 0.0F);
    const Mask is_probe = equal(light_.kind, code_of(LightKind::bounded_emitter));
    const Delivery delivery{path.sample, path.lobes, light_.light_group, light, to_word(light_.number)};
    shadows_.append(ray, delivery, useful & ~is_probe);
    emitter_probes_.append({ray.origin, ray.direction, unlimited, ray.time}, delivery, useful & is_probe);
  }

  void deliver_sampled_light() {
    const std::span<const Float3> passed =
        context_.tracer.transmittance(shadows_.packets(), RayKind::scattered, bounce_);
    for (std::size_t i = 0; const Delivery& delivery : shadows_.payloads.packets())
      deliver(delivery.sample, delivery.lobes, delivery.group, delivery.light * passed[i++], Mask(true));
    shadows_.clear();

    const std::span<RayPacket> probes = emitter_probes_.packets();
    if (probes.empty()) return;
    const std::span<SurfacePoint> points = std::span(wave_->points).first(probes.size());
    context_.tracer.find_points(probes, points, RayKind::scattered, bounce_);
    for (std::size_t i = 0; const Delivery& delivery : emitter_probes_.payloads.packets()) {
      const Mask reached =
          points[i].found() & equal(emitter_at(lights_, points[i], points[i].found()), delivery.emitter);
      evaluate_blended_material(world_.materials, reached, points[i++], material_);
      deliver(delivery.sample, delivery.lobes, delivery.group, delivery.light * material_.emission, reached);
    }
    emitter_probes_.clear();
  }

  void follow_scattered_rays() {
    const std::span<RayPacket> rays = scattered_.packets();
    const std::span<Path> paths = scattered_.payloads.packets();
    const bool has_sky = largest(lights_.background) > 0 || !lights_.sky_lights.empty();
    // After the last scattering, only light that is met outright counts.
    if (bounce_ < settings_.max_bounces || world_.materials.any_emits()) {
      const std::span<Hit> hits = room_for(rays.size(), hits_);
      context_.tracer.intersect(rays, hits, RayKind::scattered, bounce_);
      for (std::size_t i = 0; i < rays.size(); ++i) {
        if (has_sky) add_sky(rays[i], paths[i], equal(rays[i].far, unlimited));
        vertices_.append(rays[i], paths[i], hits[i].found());
        vertex_hits_.append(hits[i], hits[i].found());
      }
    } else if (has_sky) {
      for (std::size_t i = 0;
           const Float3& passed : context_.tracer.transmittance(rays, RayKind::scattered, bounce_)) {
        paths[i].throughput = paths[i].throughput * passed;
        add_sky(rays[i], paths[i], largest(passed) > 0.0F);
        ++i;
      }
    }
    scattered_.clear();
  }

  void add_sky(const RayPacket& ray, const Path& path, Mask left) {
    if (none(left)) return;
    const Vec3<float> background = lights_.background * (bounce_ == 1 ? 1 - sky_ray_share_ : 1);
    if (largest(background) > 0) deliver(path.sample, path.lobes, 0.0F, path.throughput * background, left);
    for (const std::uint32_t number : lights_.sky_lights) {
      const LightData<float>& light = lights_.lights[number];
      const SkyLight met = meet_sky_light(lights_, light, ray.direction);
      if (none(left & (largest(met.radiance) > 0.0F))) continue;
      const Float pmf = light_pmf(lights_, ray.origin, light.cluster, light.pmf_in_cluster);
      const Float3 radiance = met.radiance * power_heuristic(path.pdf, met.pdf * pmf);
      deliver(path.sample, path.lobes, light.light_group, path.throughput * radiance, left);
    }
  }

  IntegratorContext context_;
  const World& world_;
  const LightTable& lights_;
  const Integrator& settings_;
  /// Where a plain sky is all the light and no ray has to march, a shadow ray to it pays for itself.
  float sky_ray_share_ = !has_glass && !world_.geometry->traits.regroups_rays && lights_.lights.empty()
                             ? usual_sky_ray_share
                             : 0;
  bool mixes_surfaces_ = world_.geometry->traits.mixes_surfaces;
  Wave* wave_ = nullptr;
  int bounce_ = 0;
  MaterialValues<Float> material_{};
  LightData<Float> light_{};
  std::vector<std::uint32_t> next_samples_;
  std::vector<Hit> hits_;
  /// The paths that have hit something. Only once they are packed are their hits described.
  RayQueue<Path> vertices_;
  PacketQueue<Hit> vertex_hits_;
  RayQueue<Path> scattered_;
  RayQueue<Delivery> shadows_;
  RayQueue<Delivery> emitter_probes_;
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_path_integrator(const IntegratorContext& context) {
  if (context.world.materials.all_diffuse()) return std::make_unique<PathIntegrator<Lambert>>(context);
  return std::make_unique<PathIntegrator<Principled>>(context);
}

}  // namespace octaray
