#include "render/camera.h"
#include "render/wave.h"
#include "shading/bsdf.h"
#include "shading/lights.h"
#include "shading/look_up.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// The pairs of dimensions that each bounce draws.
enum class Draw : std::uint32_t { direction, light_position, light_and_lobe, survival_and_surface, count };

/// Paths are long enough by then that ending some at random costs less than it adds noise.
constexpr int first_roulette_bounce = 5;

struct Path {
  Sampler sampler;
  Word sample;  ///< Its number in the wave.
  Lobes lobes;
  Float3 throughput;
  Float density;      ///< With which the last scattering chose the ray.
  Float3 absorption;  ///< Of the glass that the ray is in, for each unit of length.
  Float ior;          ///< Of that glass, or 1.
};

struct Vertex {
  RayPacket ray;
  Path path;
  Contact contact;
};

/// Light that reaches the film if a ray gets through.
struct Delivery {
  Word sample;
  Lobes lobes;
  Float group;
  Float3 light;
  Word glow;  ///< For a ray aimed at a glow, the light that it must hit.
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
Float share_against(Float density, Float other_density) {
  return 1.0F / (1.0F + square(other_density / density));
}

/// A wavefront path tracer. At each bounce the paths that go on are packed into full packets, once to be
/// shaded and once to be traced. Light is sampled both ways and combined by multiple importance sampling.
template <class Bsdf>
class PathShader final : public Shader {
 public:
  explicit PathShader(const ShaderContext& context)
      : context_(context),
        stage_(context.world.stage),
        lights_(stage_.lights),
        settings_(stage_.scene.integrator) {}

  void shade(Wave& wave) override {
    wave_ = &wave;
    bounce_ = 0;
    for (std::size_t i = 0; i < wave.rays.size(); ++i) {
      const Word sample = lane_numbers() + static_cast<std::uint32_t>(i * lanes);
      keep_hits(wave.rays[i],
                {wave.samplers[i], sample, {}, splat<Float>(1.0F), vast, splat<Float>(0.0F), 1.0F},
                wave.hits[i]);
    }
    while (!vertices_.empty()) {
      context_.stop_if_cancelled();
      shade_vertices();
      ++bounce_;
      deliver_sampled_light(wave.hits);
      follow_scattered_rays(wave.hits);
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

  void keep_hits(const RayPacket& rays, const Path& path, const HitPacket& hit) {
    if (none(hit.found())) return;
    vertices_.append({rays, path, hit}, hit.found());
    if (stage_.has_paint) paints_.append(hit.paint, hit.found());
  }

  void shade_vertices() {
    const std::span<Vertex> vertices = vertices_.packets();
    LaneUse& use = context_.tracer.counts().shading_lanes[tracked(bounce_)];
    use.busy += vertices_.size();
    use.issued += vertices.size() * lanes;
    if (bounce_ == 1 && wave_->samples > 1) renumber(vertices);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      static_cast<Contact&>(hit_) = vertices[i].contact;
      if (stage_.has_paint) hit_.paint = paints_.packets()[i];
      shade_vertex(vertices[i].ray, vertices[i].path, vertices_.filled(i));
    }
    vertices_.clear();
    paints_.clear();
  }

  /// The paths of a pixel that are left take its first samples, which are evenly spread, and not their own,
  /// which by now are a random few.
  void renumber(std::span<Vertex> vertices) {
    const auto samples = static_cast<std::uint32_t>(wave_->samples);
    next_samples_.assign(wave_->rays.size() * lanes / samples,
                         static_cast<std::uint32_t>(wave_->first_sample));
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      Path& path = vertices[i].path;
      const Word block =
          to_word((to_float(path.sample) + 0.5F) * (1.0F / static_cast<float>(samples * block_rays)));
      const Word pixel = block * std::uint32_t{block_rays} + (path.sample & (block_rays - 1U));
      Word index = 0U;
      for_each_lane(vertices_.filled(i),
                    [&](int at) { set_lane(index, at, next_samples_[lane(pixel, at)]++); });
      path.sampler.reversed_index = reverse_bits(index);
    }
  }

  void shade_vertex(const RayPacket& ray, Path& path, Mask active) {
    const Float3 position = point_on_surface(ray, hit_);
    const bool needs_chance = stage_.has_paint || bounce_ >= first_roulette_bounce;
    const auto [survival, blend] =
        needs_chance ? draw(path.sampler, Draw::survival_and_surface) : Vec2<Float>{0.0F, 0.0F};
    look_up(stage_.materials, stage_.has_paint ? pick_surface(hit_, blend) : hit_.surface, active, position,
            hit_, look_);
    if (has_glass && any(largest(path.absorption) > 0.0F)) {
      path.throughput =
          path.throughput * each(path.absorption, [&](Float rate) { return exp(-rate * ray.far); });
    }
    if (stage_.materials.any_emits()) add_emission(ray, path, active & (largest(look_.emission) > 0.0F));
    if (bounce_ == settings_.max_bounces) return;

    const Mask inside = dot(hit_.normal, ray.direction) > 0.0F;
    const Basis basis = Basis::around(facing_normal(ray, hit_));
    const Bsdf bsdf(look_, context_.world.albedos, basis.to_local(-ray.direction), inside);
    const Float3 from = point_before(ray, hit_);
    const auto start_if = [&](Mask crosses) {
      return has_glass ? select(crosses, point_beyond(ray, hit_), from) : from;
    };
    const bool sorts_lobes = bounce_ == 0 && wave_->light_passes != nullptr;
    const bool needs_choice = has_glass || lights_.lights.size() > 1;
    const auto [light_choice, lobe_choice] =
        needs_choice ? draw(path.sampler, Draw::light_and_lobe) : Vec2<Float>{0.0F, 0.0F};

    if (!lights_.lights.empty()) {
      const Float chance = choose_light(lights_, from, light_choice, active, light_);
      const Vec2<Float> u = draw(path.sampler, Draw::light_position);
      LightSample sample = sample_light(lights_, light_, from, u);
      const Mask through = active & (dot(sample.direction, basis.z) < 0.0F) & (look_.transmission > 0.0F);
      const Float3 start = start_if(through);
      if (has_glass && any(through)) sample = sample_light(lights_, light_, start, u);
      const Scattering scattering = bsdf.evaluate(basis.to_local(sample.direction));
      const Float share =
          select(sample.density < vast, share_against(sample.density * chance, scattering.density), 1.0F);
      if (sorts_lobes) path.lobes = Lobes::of(scattering.diffuse, scattering.value, through);
      queue_light({start, sample.direction, sample.distance}, path,
                  scattering.value * sample.weight * (share / chance), active);
    }

    if (bounce_ == 0 && sky_ray_share_ > 0) queue_sky_ray(bsdf, basis, from, path, active);

    const auto [direction, weight] = bsdf.sample(basis, draw(path.sampler, Draw::direction), lobe_choice);
    path.throughput = path.throughput * weight.value;
    path.density = weight.density;
    if (sorts_lobes) path.lobes = Lobes::of(weight.diffuse, weight.value, direction.z < 0.0F);
    if (has_glass) cross_boundary(path, direction.z < 0.0F, inside);
    if (bounce_ >= first_roulette_bounce) {
      // Inside glass the throughput is lower by the square of the index, and will get that back.
      const Float chance = min(sqrt(largest(path.throughput)) * path.ior, 1.0F);
      active = active & (survival < chance);
      path.throughput = path.throughput / chance;
    }
    scattered_.append({start_if(direction.z < 0.0F), normalize(basis.to_world(direction)), unlimited}, path,
                      active & (largest(path.throughput) > 0.0F));
  }

  /// Its direction is that of a sample beyond the pixel's last, so it falls between those of the scattered
  /// rays.
  void queue_sky_ray(const Bsdf& bsdf, const Basis& basis, const Float3& from, const Path& path,
                     Mask active) {
    const std::uint32_t beyond = std::bit_ceil(static_cast<std::uint32_t>(stage_.scene.image.samples));
    const Sampler sampler{path.sampler.pixel_key, path.sampler.reversed_index | reverse_bits(beyond)};
    const auto [direction, weight] = bsdf.sample(basis, draw(sampler, Draw::direction), 0.0F);
    shadows_.append({from, normalize(basis.to_world(direction)), unlimited},
                    {path.sample, Lobes::of(weight.diffuse, weight.value, Mask(false)), 0.0F,
                     weight.value * lights_.background * sky_ray_share_, 0U},
                    active);
  }

  void cross_boundary(Path& path, Mask crosses, Mask was_inside) const {
    if (none(crosses)) return;
    const Mask absorbs = ~was_inside & (look_.transmission_depth > 0.0F);
    const Float3 absorption = each(look_.transmission_color, [&](Float passed) {
      return select(absorbs, -log(max(passed, 1e-9F)) / look_.transmission_depth, 0.0F);
    });
    path.absorption = select(crosses, absorption, path.absorption);
    path.ior = select(crosses, select(was_inside, 1.0F, look_.ior), path.ior);
  }

  void add_emission(const RayPacket& ray, const Path& path, Mask glows) {
    if (none(glows)) return;
    const Word number = gather(lights_.light_of_surface.data(), select(glows, hit_.surface, Word(0U)));
    const Mask also_sampled = glows & ~equal(number, LightTable::no_light) & (path.density < vast);
    Float share = 1.0F;
    if (any(also_sampled)) {
      load_lights(lights_, number, also_sampled, light_);
      const Float density = chance_of_light(lights_, ray.origin, light_.cluster, light_.chance_in_cluster) *
                            emitter_density(light_, ray.origin, ray.direction, ray.far);
      share = select(also_sampled, share_against(path.density, density), 1.0F);
    }
    deliver(path.sample, path.lobes, look_.light_group, path.throughput * look_.emission * share, glows);
  }

  void queue_light(const RayPacket& ray, const Path& path, const Float3& gain, Mask active) {
    Float3 light = path.throughput * gain;
    if (has_glass && any(largest(path.absorption) > 0.0F)) {
      // A ray that leaves through the surface of the glass is not dimmed by it.
      const Float inside_for =
          select((dot(ray.direction, hit_.normal) > 0.0F) & (look_.transmission > 0.0F), 0.0F, ray.far);
      light = light * each(path.absorption, [&](Float rate) { return exp(-rate * inside_for); });
    }
    const Mask useful = active & (largest(light) > 0.0F);
    const Mask at_glow = equal(light_.kind, code_of(LightKind::glow));
    const Delivery delivery{path.sample, path.lobes, light_.light_group, light, to_word(light_.number)};
    shadows_.append(ray, delivery, useful & ~at_glow);
    glow_probes_.append({ray.origin, ray.direction, unlimited}, delivery, useful & at_glow);
  }

  void deliver_sampled_light(std::span<HitPacket> hits) {
    const std::span<RayPacket> shadows = shadows_.packets();
    context_.tracer.find_blocked(shadows, RayKind::scattered, bounce_);
    for (std::size_t i = 0; const Delivery& delivery : shadows_.payloads.packets()) {
      deliver(delivery.sample, delivery.lobes, delivery.group, delivery.light, shadows[i++].far > 0.0F);
    }
    shadows_.clear();

    const std::span<RayPacket> probes = glow_probes_.packets();
    context_.tracer.find_hits(probes, hits, RayKind::scattered, bounce_);
    for (std::size_t i = 0; const Delivery& delivery : glow_probes_.payloads.packets()) {
      const Mask reached = equal(hits[i].surface, delivery.glow);
      look_up_blended(stage_.materials, reached, point_on_surface(probes[i], hits[i]), hits[i], look_);
      deliver(delivery.sample, delivery.lobes, delivery.group, delivery.light * look_.emission, reached);
      ++i;
    }
    glow_probes_.clear();
  }

  void follow_scattered_rays(std::span<HitPacket> hits) {
    const std::span<RayPacket> rays = scattered_.packets();
    // After the last scattering, only light that is met outright counts.
    const bool can_go_on = bounce_ < settings_.max_bounces || stage_.materials.any_emits();
    const bool has_sky = largest(lights_.background) > 0 || !lights_.sky_lights.empty();
    if (can_go_on) context_.tracer.find_hits(rays, hits, RayKind::scattered, bounce_);
    if (!can_go_on && has_sky) context_.tracer.find_blocked(rays, RayKind::scattered, bounce_);
    for (std::size_t i = 0; const Path& path : scattered_.payloads.packets()) {
      if (has_sky) add_sky(rays[i], path, equal(rays[i].far, unlimited));
      if (can_go_on) keep_hits(rays[i], path, hits[i]);
      ++i;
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
      const Float chance = chance_of_light(lights_, ray.origin, light.cluster, light.chance_in_cluster);
      const Float3 radiance = met.radiance * share_against(path.density, met.density * chance);
      deliver(path.sample, path.lobes, light.light_group, path.throughput * radiance, left);
    }
  }

  ShaderContext context_;
  const Stage& stage_;
  const LightTable& lights_;
  const Integrator& settings_;
  /// Where a plain sky is all the light and no ray has to march, a shadow ray to it pays for itself. It takes
  /// less than half of the direct light, since a scattered ray that is blocked makes up for some of that by
  /// bouncing.
  float sky_ray_share_ = !has_glass && stage_.fields.empty() && lights_.lights.empty() ? 0.3F : 0;
  Wave* wave_ = nullptr;
  int bounce_ = 0;
  HitPacket hit_{};
  Appearance<Float> look_{};
  LightData<Float> light_{};
  std::vector<std::uint32_t> next_samples_;
  PacketQueue<Vertex> vertices_;
  PacketQueue<FieldPaint> paints_;
  RayQueue<Path> scattered_;
  RayQueue<Delivery> shadows_;
  RayQueue<Delivery> glow_probes_;
};

}  // namespace

std::unique_ptr<Shader> new_path_shader(const ShaderContext& context) {
  if (context.world.stage.materials.all_diffuse()) return std::make_unique<PathShader<Lambert>>(context);
  return std::make_unique<PathShader<Principled>>(context);
}

}  // namespace octaray
