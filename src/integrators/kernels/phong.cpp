#include "camera/kernels/camera_rays.h"
#include "integrators/kernels/integrator.h"
#include "lights/kernels/lights.h"
#include "materials/kernels/evaluate_material.h"
#include "simd/queue.h"

namespace octaray {
namespace {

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
    for (Point& point : points_) point.weight = splat<Float>(1.0F);
    dimension_ = dimension::first_free;
    for (bounce_ = 0; describe_points(wave);) {
      add_ambient(wave);
      for (const LightData<float>& light : world_.lights.lights) add_light(light, wave);
      if (bounce_ == settings_.max_bounces || !follow_mirrors(wave)) return;
    }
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
    Mask found;
  };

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
      point.mirrored = normalize(reflect(rays.direction, point.normal));
      point.diffuse = material_.color * (1.0F - largest(material_.mirror));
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
    if (any(chosen))
      wave.add(packet, chosen, points_[packet].weight * light,
               bounce_ == 0 ? path : LightPath::specular_indirect, group);
  }

  struct Gain {
    Float3 direction;
    Float distance;
    Float3 diffuse;
    Float3 specular;
  };

  /// Adds the mean over `rays` tries of what `gain_at(point, u)` brings, wherever nothing is in its way.
  void gather(Wave& wave, int rays, bool can_be_blocked, RayKind kind, LightPath diffuse_path, float group,
              auto gain_at) {
    const std::uint32_t dimension = dimension_++;
    for (int ray = 0; ray < rays; ++ray) {
      context_.stop_if_cancelled();
      for (std::size_t i = 0; i < points_.size(); ++i) {
        const Point& point = points_[i];
        shadow_rays_[i].far = 0.0F;
        if (none(point.found)) continue;
        const Gain& gain = gains_[i] = gain_at(point, [&] {
          // The tries of all a pixel's samples are consecutive points of one sequence.
          const Word index = reverse_bits(wave.samplers[i].reversed_index) * static_cast<std::uint32_t>(rays);
          return Sampler{wave.samplers[i].pixel_key, reverse_bits(index + static_cast<std::uint32_t>(ray))}
              .pair(dimension);
        });
        shadow_rays_[i] = {
            point.position, gain.direction,
            select(point.found & (largest(gain.diffuse + gain.specular) > 0.0F), gain.distance, 0.0F),
            wave.rays[i].time};
      }
      const auto passed = can_be_blocked ? context_.tracer.transmittance(shadow_rays_, kind, bounce_ + 1)
                                         : std::span<const Float3>();
      for (std::size_t i = 0; i < points_.size(); ++i) {
        const Float3 share =
            (can_be_blocked ? passed[i] : splat<Float>(1.0F)) * (1 / static_cast<float>(rays));
        const Mask lit = can_be_blocked ? largest(share) > 0.0F : shadow_rays_[i].far > 0.0F;
        if (none(lit)) continue;
        add(wave, i, lit, gains_[i].diffuse * share, diffuse_path, group);
        add(wave, i, lit, gains_[i].specular * share, LightPath::specular_direct, group);
      }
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
    gather(wave, soft_rays_, true, RayKind::scattered, LightPath::diffuse_indirect, 0,
           [&](const Point& point, auto draw) {
             return Gain{sample_cosine_about(point.normal, draw()), reach, point.diffuse * ambient, {}};
           });
  }

  void add_light(const LightData<float>& source, Wave& wave) {
    LightData<Float> light;
    broadcast(Mask(true), source, light = {});
    const bool is_lamp = source.kind == code_of(LightKind::lamp);
    const bool is_sky = source.kind == code_of(LightKind::environment);
    const bool is_soft = is_sky || (is_lamp ? source.radius : source.one_minus_cos) > 0;
    gather(wave, is_soft ? soft_rays_ : 1, settings_.shadows, is_sky ? RayKind::scattered : RayKind::coherent,
           LightPath::diffuse_direct, source.light_group, [&](const Point& point, auto draw) {
             const LightSample sample = sample_light(world_.lights, light, point.position,
                                                     is_soft ? draw() : Vec2<Float>{0.0F, 0.0F});
             const Float cosine = dot(sample.direction, point.normal);
             const Float highlight =
                 any(point.highlight > 0.0F)
                     ? point.highlight * pow(dot(sample.direction, point.mirrored), point.shininess)
                     : 0.0F;
             const Float3 arriving = sample.weight * select(cosine > 0.0F, 1 / pi, 0.0F);
             return Gain{sample.direction, sample.distance, arriving * point.diffuse * cosine,
                         arriving * highlight};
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
  int bounce_ = 0;
  std::uint32_t dimension_ = 0;
  MaterialValues<Float> material_{};
  std::vector<Point> points_;
  std::vector<RayPacket> shadow_rays_;
  std::vector<Gain> gains_;
};

}  // namespace

std::unique_ptr<WaveIntegrator> new_phong_integrator(const IntegratorContext& context) {
  return std::make_unique<PhongIntegrator>(context);
}

}  // namespace octaray
