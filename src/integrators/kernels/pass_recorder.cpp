#include "integrators/kernels/pass_recorder.h"

#include <algorithm>

#include "materials/kernels/evaluate_material.h"
#include "sampling/kernels/warps.h"

namespace octaray {
namespace {

/// As Cycles has it, so that a depth merge puts a miss behind everything.
constexpr float depth_of_miss = 1e10F;
/// Without `ao_distance`, occluders count within this share of the distance to the subject.
constexpr float usual_occlusion_share = 0.25F;

}  // namespace

PassRecorder::PassRecorder(const IntegratorContext& context, int blocks)
    : context_(context),
      world_(context.world),
      layout_(world_.layout),
      sums_(layout_, blocks),
      catcher_(context, sums_) {}

void PassRecorder::begin_wave(Wave& wave, std::span<const std::size_t> blocks) {
  sums_.begin_wave(blocks, wave.samples);
  wave.light_passes = layout_.sorts_light ? &sums_ : nullptr;
}

void PassRecorder::record(Wave& wave, Film& film) {
  if (layout_.has_plates) cut_out_plates(wave, film);
  record_surfaces(wave, film);
  if (layout_.occlusion != FilmLayout::absent) record_occlusion(wave);
}

void PassRecorder::cut_out_plates(Wave& wave, Film& film) {
  caught_.assign(wave.rays.size(), Mask(false));
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    SurfacePoint& point = wave.points[i];
    Mask cut(false);
    for_each_distinct(point.surface, point.found(), [&](std::uint32_t surface, Mask same) {
      const Visibility visibility = world_.surfaces[surface].visibility;
      if (visibility != Visibility::visible) cut = cut | same;
      if (visibility == Visibility::shadow_catcher) caught_[i] = caught_[i] | same;
    });
    if (layout_.mattes[0] != FilmLayout::absent)
      film.mattes(sums_.block_of(i)).add(i % block_packets, point, caught_[i]);
    point.surface = select(cut, Word(no_surface), point.surface);
    if (world_.scene.image.transparent) wave.results[i].alpha = select(cut, 0.0F, wave.results[i].alpha);
  }
  if (std::ranges::any_of(caught_, [](Mask lanes_caught) { return any(lanes_caught); }))
    catcher_.measure(wave, caught_);
}

void PassRecorder::record_surfaces(const Wave& wave, Film& film) {
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const SurfacePoint& point = wave.points[i];
    const auto add_albedo = [&](Mask chosen, const Float3& albedo) {
      sums_.add(i, chosen, layout_.albedo, albedo);
      sums_.add(i, chosen, layout_.guide_sums, albedo);
    };
    const Float passed = wave.passed(i);
    if (!wave.hazes.empty()) add_albedo(wave.hazes[i].collides, wave.hazes[i].point.albedo * (1.0F - passed));
    if (none(point.found())) continue;
    if (layout_.mattes[0] != FilmLayout::absent)
      film.mattes(sums_.block_of(i)).add(i % block_packets, point, point.found());
    if (layout_.albedo == FilmLayout::absent && layout_.guide_sums == FilmLayout::absent) continue;
    evaluate_blended_material(world_.materials, point.found(), point, material_);
    add_albedo(point.found(), albedo_of(material_) * passed);
    if (layout_.guide_sums != FilmLayout::absent)
      sums_.add(i, point.found(), layout_.guide_sums + 3,
                context_.tracer.shading_normal(rays, point) * passed);
  }
}

void PassRecorder::record_occlusion(const Wave& wave) {
  const auto reach = static_cast<float>(
      world_.scene.image.ao_distance.value_or(world_.view.subject_distance * usual_occlusion_share));
  occlusion_rays_.resize(wave.rays.size());
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const Float3 normal = facing_normal(rays, wave.points[i]);
    occlusion_rays_[i] = {point_before(rays, wave.points[i]),
                          sample_cosine_about(normal, wave.samplers[i].pair(dimension::passes)),
                          select(wave.points[i].found(), reach, 0.0F), rays.time};
  }
  for (std::size_t i = 0; const Float3& passed : context_.tracer.transmittance(
                              occlusion_rays_, RayKind::scattered, 1, layers::surfaces))
    sums_.add(i++, Mask(true), layout_.occlusion, passed);
}

void record_data_passes(const IntegratorContext& context, Wave& wave, std::span<const std::size_t> blocks,
                        Film& film) {
  const World& world = context.world;
  const FilmLayout& layout = world.layout;
  std::vector<Float> steps(layout.steps == FilmLayout::absent ? 0 : wave.rays.size(), 0.0F);
  context.tracer.find_points(wave.rays, wave.points, RayKind::camera, 0, steps);
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const Mask found = wave.points[i].found();
    const auto store = [&](int pass, int offset, Float values) {
      if (pass != FilmLayout::absent)
        film.planes(blocks[i / block_packets], i % block_packets)[pass + offset] = values;
    };
    // An equirectangular view has no one axis.
    const bool has_axis = world.view.projection != Projection::equirectangular;
    const Float t = distance_to_surface(rays, wave.points[i]);
    const Float depth =
        has_axis ? dot(rays.at(t), cast<float>(world.view.forward)) + static_cast<float>(world.view.eye_depth)
                 : t;
    store(layout.depth, 0, select(found, depth, depth_of_miss));
    if (!steps.empty()) store(layout.steps, 0, steps[i]);
    const Float3 position = rays.at(t) + cast<float>(world.view.position);
    for (int axis = 0; axis < 3; ++axis) {
      store(layout.normal, axis,
            select(found, component(context.tracer.outward_shading_normal(wave.points[i]), axis), 0.0F));
      store(layout.position, axis, select(found, component(position, axis), 0.0F));
    }
  }
}

}  // namespace octaray
