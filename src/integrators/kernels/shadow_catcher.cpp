#include "integrators/kernels/shadow_catcher.h"

#include <algorithm>

namespace octaray {

namespace {

/// Stands for a plate that only the compositor will see: hardly any is darker.
constexpr float dim_plate = 0.04F;

}  // namespace

ShadowCatcher::Before::Before(const IntegratorContext& whole)
    : tracer(*whole.world.before_additions, whole.cancel, whole.tracer.counts()),
      context{*whole.world.before_additions, tracer, whole.cancel},
      integrator(new_integrator(context)) {}

ShadowCatcher::ShadowCatcher(const IntegratorContext& context, WaveSums& sums)
    : world_(context.world),
      sums_(sums),
      first_plane_(world_.layout.catcher_sums),
      backdrop_(world_),
      meter_(context, sums) {
  const World* const before = world_.before_additions.get();
  const auto shines = [](const LightData<float>& light) { return largest(light.strength) > 0; };
  // With no light at all, there would be nothing to compare with.
  if (before != nullptr &&
      (std::ranges::any_of(before->lights.lights, shines) || largest(before->lights.background) > 0))
    before_.emplace(context);
}

/// Returns how much the backdrop counts in each sample.
Float ShadowCatcher::show_backdrop(Wave& wave, std::size_t packet, Mask caught) {
  const auto& [sight, weight, ray, point] = wave.glimpses[packet];
  const Mask is_direct = equal(sight, sight::direct);
  const Mask is_indirect = (sight > sight::lost) & ~is_direct;
  // Alpha has one channel, so tinted glass still shows the backdrop for the rest. A dispersed path has one
  // hue.
  const bool disperses = world_.materials.has().dispersion;
  const Mask is_open = Mask(world_.scene.image.transparent) & (is_direct | Mask(!backdrop_.has_plate()));
  const Float open =
      select(is_open & (sight > sight::lost), disperses ? mean(weight) : smallest(weight), 0.0F);
  const Float3 shown = select(is_open & Mask(disperses), splat(0.0F), weight - splat(open));
  wave.results[packet].alpha = wave.results[packet].alpha - select(is_indirect, open, 0.0F);
  if (backdrop_.has_plate() && any(is_indirect))
    copy_lanes(is_indirect, backdrop_.plate_along(ray, point.found()), wave.plate_colors[packet]);
  int plane = first_plane_ + FilmLayout::backdrops +
              (backdrop_.has_plate() || largest(world_.lights.background) > 0 ? 0 : 3);
  Float behind = 0.0F;
  backdrop_.for_each_layer(wave, packet, ray.direction, [&](const Float3& radiance, float group) {
    behind = behind + mean(radiance);
    wave.add(packet, is_indirect, radiance * shown, LightPath::background, group);
    sums_.add(packet, caught, std::exchange(plane, plane + 3), radiance * shown);
  });
  sums_.add(packet, caught, first_plane_ + FilmLayout::coverage,
            world_.scene.image.transparent ? open : mean(weight));
  if (world_.scene.image.transparent && !backdrop_.has_plate()) behind = dim_plate;
  sums_.add(packet, caught, first_plane_ + FilmLayout::behind, behind * mean(weight));
  return mean(weight);
}

void ShadowCatcher::start_at_catchers(const Wave& wave) {
  Wave& own = at_catchers_;
  own.resize(wave.rays.size());
  // It counts as of one sample, or paths would be numbered afresh, and differently with and without the
  // objects.
  own.samples = 1;
  own.samplers = wave.samplers;
  own.starts_at_camera = false;
  for (std::size_t i = 0; const Glimpse& glimpse : wave.glimpses) {
    const Mask caught = weights_[i] > 0.0F;
    const RayPacket& ray = glimpse.ray;
    own.results[i] = {};
    own.rays[i] = {};
    if (any(caught)) {
      const Float back = min(2.0F * glimpse.point.clearance, ray.far);
      copy_lanes(caught, {ray.at(ray.far - back), ray.direction, back, ray.time}, own.rays[i]);
      own.points[i] = glimpse.point;
    }
    own.points[i].surface = select(caught, own.points[i].surface, Word(no_surface));
    ++i;
  }
}

void ShadowCatcher::compare_light(const Wave& wave, WaveIntegrator& integrator) {
  integrator.integrate(at_catchers_);
  std::swap(light_after_, at_catchers_.results);
  start_at_catchers(wave);
  before_->integrator->integrate(at_catchers_);
  for (std::size_t i = 0; const Float weight : weights_) {
    const Float3& after = light_after_[i].color;
    const Float3& before = at_catchers_.results[i].color;
    const auto add = [&](int plane, const auto& value) {
      sums_.add(i, weight > 0.0F, first_plane_ + plane, value * weight);
    };
    add(FilmLayout::weight, Float(1.0F));
    add(FilmLayout::change_squared, square(mean(after - before)));
    add(FilmLayout::light_after, after);
    add(FilmLayout::light_before, before);
    ++i;
  }
}

void ShadowCatcher::finish(Wave& wave, WaveIntegrator& integrator) {
  weights_.assign(wave.glimpses.size(), 0.0F);
  bool is_any_caught = false;
  for (std::size_t i = 0; i < wave.glimpses.size(); ++i) {
    const Glimpse& glimpse = wave.glimpses[i];
    if (none(glimpse.sight > sight::lost)) continue;
    const Mask caught =
        (glimpse.sight > sight::lost) & backdrop_.is_on(Visibility::shadow_catcher, glimpse.point);
    weights_[i] = select(caught, show_backdrop(wave, i, caught), 0.0F);
    is_any_caught = is_any_caught || any(caught);
  }
  if (!is_any_caught) return;
  start_at_catchers(wave);
  meter_.measure(at_catchers_);
  if (before_) compare_light(wave, integrator);
}

}  // namespace octaray
