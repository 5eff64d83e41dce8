#include "integrators/kernels/integrator.h"
#include "lights/kernels/lights.h"
#include "materials/kernels/evaluate_material.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// With more glowing objects than this, each ray picks one of them, and there are as many rays as for these.
constexpr int most_listed_emitters = 8;

/// Ambient, diffuse and specular terms with shadows and mirrors. Rays stay in their pixels' lanes, so
/// that a block's shadow and mirror rays can still travel together.
class PhongIntegrator final : public WaveIntegrator {
 public:
  explicit PhongIntegrator(const IntegratorContext& context)
      : context_(context),
        world_(context.world),
        settings_(world_.scene.integrator),
        soft_rays_((settings_.soft_samples - 1) / world_.scene.image.samples + 1) {}

  void integrate(Wave& wave) override {
    points_.resize(wave.rays.size());
    shadow_rays_.resize(wave.rays.size());
    gains_.resize(wave.rays.size());
    for (std::size_t i = 0; Point& point : points_) point.weight = splat(wave.passed(i++));
    dimension_ = dimension::first_free;
    for (bounce_ = 0; describe_points(wave);) {
      add_ambient(wave);
      add_lights(wave);
      if (bounce_ == settings_.max_bounces || !follow_mirrors(wave)) break;
    }
    if (!wave.hazes.empty()) light_haze(wave);
  }

 private:
  struct Point {
    Float3 position;  ///< Clear of the surface.
    Float3 normal;
    Float3 mirrored;  ///< The direction of the mirror ray.
    Float3 weight;    ///< Of this point in the pixel, through the mirrors so far.
    Float3 diffuse;
    Float3 mirror;
    Float highlight;
    Float shininess;
    Float time;
    Mask found;
  };

  /// Volumes scatter once, and evenly to all sides.
  void light_haze(Wave& wave) {
    for (std::size_t i = 0; const Haze& haze : wave.hazes) {
      const Float3 towards = -haze.ray.direction;
      points_[i++] = {haze.ray.at(haze.distance),
                      towards,
                      towards,
                      splat(1.0F - haze.passed),
                      haze.point.albedo,
                      {},
                      0.0F,
                      1.0F,
                      haze.ray.time,
                      haze.collides};
    }
    bounce_ = 0;
    is_in_haze_ = true;
    add_ambient(wave);
    add_lights(wave);
    is_in_haze_ = false;
  }

  bool describe_points(Wave& wave) {
    bool any_found = false;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const RayPacket& rays = wave.rays[i];
      const SurfacePoint& hit = wave.points[i];
      Point& point = points_[i];
      point.found = hit.found();
      if (none(point.found)) continue;
      any_found = true;
      evaluate_blended_material(world_.materials, point.found, hit, material_);
      point.normal = context_.tracer.shading_normal(rays, hit);
      point.position = point_before(rays, hit);
      point.time = rays.time;
      point.mirrored = normalize(reflect(rays.direction, point.normal));
      point.diffuse = opaque_color(material_) * (1.0F - largest(material_.mirror));
      point.mirror = material_.mirror;
      point.highlight = material_.highlight;
      point.shininess = material_.shininess;
      add(wave, i, point.found, material_.emission, LightPath::emission, material_.light_group);
    }
    return any_found;
  }

  /// `path` is what the light counts as unless it is seen in a mirror.
  void add(Wave& wave, std::size_t packet, Mask chosen, const Float3& light, LightPath path,
           Float group) const {
    if (is_in_haze_)
      path = path == LightPath::diffuse_indirect ? LightPath::volume_indirect : LightPath::volume_direct;
    if (any(chosen))
      wave.add(packet, chosen, points_[packet].weight * light,
               bounce_ == 0 ? path : LightPath::specular_indirect, group);
  }

  struct Gain {
    Float3 direction;
    Float distance;
    Float3 diffuse;
    Float3 specular;
    Float group;
    /// If the ray has to hit something that glows, whose radiance it then takes: that light, or any that
    /// light samples cannot find from here.
    Word emitter = no_emitter;
  };
  static constexpr std::uint32_t no_emitter = 0xffffffffU;
  static constexpr std::uint32_t any_emitter = no_emitter - 1;

  /// Adds the mean over `rays` tries of what `gain_at(point, u)` brings, wherever nothing is in its way.
  void gather(Wave& wave, int rays, Layers blockers, RayKind kind, LightPath diffuse_path, auto gain_at) {
    const bool can_be_blocked = blockers != 0;
    const std::uint32_t dimension = dimension_++;
    for (int ray = 0; ray < rays; ++ray) {
      context_.stop_if_cancelled();
      for (std::size_t i = 0; i < points_.size(); ++i) {
        const Point& point = points_[i];
        shadow_rays_[i].far = 0.0F;
        if (none(point.found)) continue;
        const Gain& gain = gains_[i] = gain_at(point, [&](std::uint32_t later = 0) {
          return wave.samplers[i].split(ray, rays).pair(dimension + later);
        });
        shadow_rays_[i] = {
            point.position, gain.direction,
            select(point.found & (largest(gain.diffuse + gain.specular) > 0.0F), gain.distance, 0.0F),
            wave.rays[i].time};
      }
      if (world_.materials.has().emission) follow_probes(wave, rays);
      const auto passed = can_be_blocked
                              ? context_.tracer.transmittance(shadow_rays_, kind, bounce_ + 1, blockers)
                              : std::span<const Float3>();
      for (std::size_t i = 0; i < points_.size(); ++i) {
        const Float3 share =
            (can_be_blocked ? passed[i] : splat<Float>(1.0F)) * (1 / static_cast<float>(rays));
        const Mask lit = can_be_blocked ? largest(share) > 0.0F : shadow_rays_[i].far > 0.0F;
        if (none(lit)) continue;
        add(wave, i, lit, gains_[i].diffuse * share, diffuse_path, gains_[i].group);
        add(wave, i, lit, gains_[i].specular * share, LightPath::specular_direct, gains_[i].group);
      }
    }
  }

  /// Takes those of the shadow rays that have an `emitter` to hit.
  void follow_probes(Wave& wave, int tries) {
    probes_ = shadow_rays_;
    bool any_probe = false;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const Mask is_probe = (probes_[i].far > 0.0F) & ~equal(gains_[i].emitter, no_emitter);
      probes_[i].far = select(is_probe, unlimited, 0.0F);
      shadow_rays_[i].far = select(is_probe, 0.0F, shadow_rays_[i].far);
      any_probe = any_probe || any(is_probe);
    }
    if (!any_probe) return;
    context_.tracer.find_points(probes_, wave.points, RayKind::scattered, bounce_ + 1, {},
                                world_.materials.has().glowing_glass ? layers::surfaces : layers::opaque);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const SurfacePoint& hit = wave.points[i];
      if (none(hit.found())) continue;
      const Word number = light_at(world_.lights, probes_[i], hit, hit.found());
      const Mask is_light = ~equal(number, LightTable::no_light);
      if (any(is_light)) load_lights(world_.lights, number, probes_[i].time, is_light, light_);
      const Mask is_sampled =
          is_light & (emitter_pdf(light_, probes_[i].origin, probes_[i].direction, probes_[i].far) > 0.0F);
      const Mask counts = hit.found() & (equal(gains_[i].emitter, number) |
                                         (equal(gains_[i].emitter, any_emitter) & ~is_sampled));
      evaluate_blended_material(world_.materials, counts, hit, material_);
      const Float3 radiance = material_.emission / static_cast<float>(tries);
      add(wave, i, counts, gains_[i].diffuse * radiance, LightPath::diffuse_direct, material_.light_group);
      add(wave, i, counts, gains_[i].specular * radiance, LightPath::specular_direct, material_.light_group);
    }
  }

  void add_ambient(Wave& wave) {
    const Vec3<float> ambient = to_floats(settings_.ambient);
    const auto reach = static_cast<float>(settings_.occlusion_distance);
    if (reach == 0) {
      for (std::size_t i = 0; i < points_.size(); ++i)
        add(wave, i, points_[i].found, points_[i].diffuse * ambient, LightPath::diffuse_indirect, 0.0F);
      return;
    }
    gather(wave, soft_rays_, layers::surfaces, RayKind::scattered, LightPath::diffuse_indirect,
           [&](const Point& point, auto draw) {
             return Gain{sample_cosine_about(point.normal, draw()), reach, point.diffuse * ambient, {}, 0.0F};
           });
  }

  [[nodiscard]] Gain gain_from(const LightData<Float>& light, const Point& point, const Vec2<Float>& u,
                               Float weight) const {
    const LightSample sample = sample_light(world_.lights, light, point.position, u, Strategy::alone);
    const Float cosine = is_in_haze_ ? 0.25F : dot(sample.direction, point.normal);
    const Float highlight =
        any(point.highlight > 0.0F)
            ? point.highlight * pow(dot(sample.direction, point.mirrored), point.shininess)
            : 0.0F;
    const Float3 arriving = sample.weight * select(cosine > 0.0F, weight / pi, 0.0F);
    return {sample.direction,
            sample.distance,
            arriving * point.diffuse * cosine,
            arriving * highlight,
            light.light_group,
            select(needs_probe(light), to_word(light.number), Word(no_emitter))};
  }

  void add_light(const LightData<float>& source, Wave& wave) {
    LightData<Float> light;
    broadcast(Mask(true), source, light = {});
    const bool is_lamp = source.kind == code_of(LightKind::lamp);
    const bool is_sky = source.kind == code_of(LightKind::environment);
    const bool is_soft = is_sky || is_emitter(source) || (is_lamp ? source.radius : source.one_minus_cos) > 0;
    gather(wave, is_soft ? soft_rays_ : 1, shadow_casters_, is_sky ? RayKind::scattered : RayKind::coherent,
           LightPath::diffuse_direct, [&](const Point& point, auto draw) {
             if (is_emitter(source) && world_.lights.has_moving_emitters) {
               broadcast(Mask(true), source, light);
               move_lights(world_.lights, point.time, point.found, light);
             }
             return gain_from(light, point, is_soft ? draw() : Vec2<Float>{0.0F, 0.0F}, 1.0F);
           });
  }

  void add_lights(Wave& wave) {
    const LightTable& table = world_.lights;
    const bool picks_emitters = std::ranges::count_if(table.lights, is_emitter<float>) > most_listed_emitters;
    for (const LightData<float>& light : table.lights) {
      if (!picks_emitters || !is_emitter(light)) add_light(light, wave);
    }
    if (picks_emitters) {
      gather(wave, most_listed_emitters * soft_rays_, shadow_casters_, RayKind::scattered,
             LightPath::diffuse_direct, [&](const Point& point, auto draw) {
               const Float pmf =
                   sample_light_source(table, point.position, point.time, Receiver::matte(point.normal),
                                       draw().x, point.found, light_);
               return gain_from(light_, point, draw(1),
                                select(is_emitter(light_) & (pmf > 0.0F), 1.0F / pmf, 0.0F));
             });
      ++dimension_;
    }
    if (!world_.materials.has().emission) return;
    // What is endless or all around, as a glowing dome is, can only be met by chance.
    gather(wave, soft_rays_, layers::opaque, RayKind::scattered, LightPath::diffuse_direct,
           [&](const Point& point, auto draw) {
             return Gain{
                 sample_cosine_about(point.normal, draw()), unlimited, point.diffuse, {}, 0.0F, any_emitter};
           });
  }

  bool follow_mirrors(Wave& wave) {
    bool any_mirror = false;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      Point& point = points_[i];
      point.weight = point.weight * point.mirror;
      point.found = point.found & (largest(point.weight) > 0.0F);
      wave.rays[i] = {point.position, point.mirrored, select(point.found, unlimited, 0.0F),
                      wave.rays[i].time};
      any_mirror = any_mirror || any(point.found);
    }
    if (!any_mirror) return false;
    context_.tracer.find_points(wave.rays, wave.points, RayKind::coherent, ++bounce_);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const Mask left = points_[i].found & ~wave.points[i].found();
      if (none(left)) continue;
      for_each_backdrop(world_.lights, wave.rays[i].direction, [&](const Float3& radiance, float group) {
        add(wave, i, left, radiance, LightPath::background, group);
      });
    }
    return true;
  }

  IntegratorContext context_;
  const World& world_;
  const Integrator& settings_;
  int soft_rays_;
  /// Light goes straight through glass, so that a lamp in a globe or the sun at a window lights a preview
  /// too.
  Layers shadow_casters_ = settings_.shadows ? layers::unbending : 0;
  bool is_in_haze_ = false;
  int bounce_ = 0;
  std::uint32_t dimension_ = 0;
  MaterialValues<Float> material_{};
  std::vector<Point> points_;
  std::vector<RayPacket> shadow_rays_;
  std::vector<RayPacket> probes_;
  std::vector<Gain> gains_;
  LightData<Float> light_{};
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_phong_integrator(const IntegratorContext& context) {
  return std::make_unique<PhongIntegrator>(context);
}

}  // namespace octaray
