#include "render/pass_recorder.h"

#include <algorithm>

#include "shading/look_up.h"
#include "shading/warps.h"

namespace octaray {
namespace {

constexpr int guide_planes = PassPlan::guide_planes;
constexpr float depth_of_miss = 1e10F;

}  // namespace

PassRecorder::PassRecorder(const ShaderContext& context, Film& film, int blocks)
    : context_(context),
      stage_(context.world.stage),
      plan_(stage_.passes),
      film_(film),
      guide_sums_(plan_.guides == PassPlan::absent ? PassPlan::absent : plan_.end_of_means),
      sums_(plan_, plan_.end_of_means + guide_planes + (plan_.has_plates ? ShadowCatcher::planes(stage_) : 0),
            blocks),
      catcher_(context, sums_, plan_.end_of_means + guide_planes) {
  if (plan_.mattes[0] != PassPlan::absent) mattes_.emplace(stage_, blocks);
}

void PassRecorder::begin_wave(Wave& wave, std::span<const std::size_t> blocks, int taken, int samples) {
  sums_.begin_wave(blocks, taken, samples);
  wave.light_passes = plan_.sorts_light ? &sums_ : nullptr;
  if (plan_.has_plates) cut_out_plates(wave);
  record_surfaces(wave);
  if (plan_.occlusion != PassPlan::absent) record_occlusion(wave);
}

void PassRecorder::cut_out_plates(Wave& wave) {
  caught_.assign(wave.rays.size(), Mask(false));
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    HitPacket& hit = wave.hits[i];
    Mask cut(false);
    for_each_distinct(hit.surface, hit.found(), [&](std::uint32_t surface, Mask same) {
      const Visibility visibility = stage_.scene.objects[stage_.materials[surface].object].camera;
      if (visibility != Visibility::visible) cut = cut | same;
      if (visibility == Visibility::shadow_catcher) caught_[i] = caught_[i] | same;
    });
    if (mattes_) mattes_->add(sums_.block_of(i), i % block_packets, hit, caught_[i]);
    hit.surface = select(cut, Word(no_surface), hit.surface);
    if (stage_.scene.image.transparent) wave.results[i].alpha = select(cut, 0.0F, wave.results[i].alpha);
  }
  if (std::any_of(caught_.begin(), caught_.end(), [](Mask lanes_caught) { return any(lanes_caught); }))
    catcher_.measure(wave, caught_);
}

void PassRecorder::record_surfaces(const Wave& wave) {
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const HitPacket& hit = wave.hits[i];
    if (none(hit.found())) continue;
    if (mattes_) mattes_->add(sums_.block_of(i), i % block_packets, hit, hit.found());
    if (plan_.albedo == PassPlan::absent && guide_sums_ == PassPlan::absent) continue;
    look_up_blended(stage_.materials, hit.found(), point_on_surface(rays, hit), hit, look_);
    const Float3 albedo =
        mix(look_.color, look_.transmission_color, look_.transmission * (1.0F - look_.metalness));
    sums_.add(i, hit.found(), plan_.albedo, albedo);
    if (guide_sums_ == PassPlan::absent) continue;
    sums_.add(i, hit.found(), guide_sums_, albedo);
    sums_.add(i, hit.found(), guide_sums_ + 3, facing_normal(rays, hit));
  }
}

void PassRecorder::record_occlusion(const Wave& wave) {
  const auto reach =
      static_cast<float>(stage_.scene.image.ao_distance.value_or(stage_.march.scene_scale / 4));
  occlusion_rays_.resize(wave.rays.size());
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const Float3 normal = facing_normal(rays, wave.hits[i]);
    occlusion_rays_[i] = {point_before(rays, wave.hits[i]),
                          sample_cosine_about(normal, wave.samplers[i].pair(pass_dimension)),
                          select(wave.hits[i].found(), reach, 0.0F)};
  }
  context_.tracer.find_blocked(occlusion_rays_, RayKind::scattered, 1);
  for (std::size_t i = 0; i < wave.rays.size(); ++i)
    sums_.add(i, occlusion_rays_[i].far > 0.0F, plan_.occlusion, splat<Float>(1.0F));
}

void PassRecorder::develop(std::size_t block, int taken) {
  const auto shadow = plan_.has_plates ? catcher_.develop(block, film_) : std::array<Float, block_packets>{};
  if (mattes_) mattes_->develop(block, taken, shadow, film_);
  const Float samples = static_cast<float>(taken);
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const auto store_mean = [&](int plane, int of) {
      film_.store(block, packet, plane, sums_.total(block, packet, of) / samples);
    };
    for (int plane = 4; plane < plan_.end_of_means; ++plane) store_mean(plane, plane);
    for (int guide = 0; guide < guide_planes && guide_sums_ != PassPlan::absent; ++guide)
      store_mean(plan_.guides + guide, guide_sums_ + guide);
    if (plan_.samples != PassPlan::absent) film_.store(block, packet, plan_.samples, samples);
  }
}

void record_data_passes(const ShaderContext& context, Wave& wave, std::span<const std::size_t> blocks,
                        Film& film) {
  const Stage& stage = context.world.stage;
  const PassPlan& plan = stage.passes;
  std::vector<Float> steps(plan.steps == PassPlan::absent ? 0 : wave.rays.size(), 0.0F);
  context.tracer.find_hits(wave.rays, wave.hits, RayKind::camera, 0, steps);
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const Mask found = wave.hits[i].found();
    const auto store = [&](int pass, int offset, Float values) {
      if (pass != PassPlan::absent)
        film.store(blocks[i / block_packets], i % block_packets, pass + offset, values);
    };
    // An equirectangular view has no one axis.
    const bool has_axis = stage.view.projection != Projection::equirectangular;
    const Float t = distance_to_surface(rays, wave.hits[i]);
    const Float depth = has_axis ? t * dot(rays.direction, cast<float>(stage.view.forward)) : t;
    store(plan.depth, 0, select(found, depth, depth_of_miss));
    if (!steps.empty()) store(plan.steps, 0, steps[i]);
    const Float3 position = rays.at(t) + cast<float>(stage.view.position);
    for (int axis = 0; axis < 3; ++axis) {
      store(plan.normal, axis, select(found, component(wave.hits[i].normal, axis), 0.0F));
      store(plan.position, axis, select(found, component(position, axis), 0.0F));
    }
  }
}

}  // namespace octaray
