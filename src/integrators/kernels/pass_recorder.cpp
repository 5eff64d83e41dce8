#include "integrators/kernels/pass_recorder.h"

#include <algorithm>

#include "materials/kernels/evaluate_material.h"
#include "sampling/kernels/warps.h"
#include "world/motion_vectors.h"

namespace octaray {
namespace {

/// As Cycles has it, so that a depth merge puts a miss behind everything.
constexpr float depth_of_miss = 1e10F;
/// Without `ao_distance`, occluders count within this share of the distance to the subject.
constexpr float usual_occlusion_share = 0.25F;

void record_motion(const World& world, const Wave& wave, std::span<const std::size_t> blocks, Film& film) {
  std::vector<MotionVectors::Seen> all;
  for (std::uint32_t i = 0; i < wave.rays.size(); ++i) {
    const RayPacket& rays = wave.rays[i];
    const SurfacePoint& point = wave.points[i];
    const Float3 place = select(point.found(), rays.at(distance_to_surface(rays, point)), rays.direction);
    const Word part = world.geometry->traits.mixes_surfaces ? point.mix.copy : Word(0U);
    for_each_lane(rays.far > 0.0F, [&](int at) {
      all.push_back({lane(place, at), lane(point.surface, at), lane(part, at),
                     i * lanes + static_cast<std::uint32_t>(at)});
    });
  }
  world.motion_vectors->measure(all);
  for (const MotionVectors::Seen& seen : all) {
    const std::size_t packet = seen.pixel / lanes;
    Float* plane = film.planes(blocks[packet / block_packets], packet % block_packets) + world.layout.motion;
    for (const auto [u, v] : seen.vectors) {
      set_lane(*plane++, static_cast<int>(seen.pixel % lanes), u);
      set_lane(*plane++, static_cast<int>(seen.pixel % lanes), v);
    }
  }
}

}  // namespace

PassRecorder::PassRecorder(const IntegratorContext& context, int blocks)
    : context_(context),
      world_(context.world),
      layout_(world_.layout),
      sums_(layout_, blocks),
      backdrop_(world_),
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

void PassRecorder::end_wave(Wave& wave, WaveIntegrator& integrator, Film& film) {
  if (layout_.has_plates) catcher_.finish(wave, integrator);
  sums_.end_wave(film);
}

void PassRecorder::cut_out_plates(Wave& wave, Film& film) {
  wave.glimpses.resize(wave.rays.size());
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    SurfacePoint& point = wave.points[i];
    const Mask caught = backdrop_.is_on(Visibility::shadow_catcher, point);
    const Mask cut = caught | backdrop_.is_on(Visibility::holdout, point);
    Glimpse& glimpse = wave.glimpses[i];
    if (any(caught)) glimpse = {{}, splat(wave.passed(i)), wave.rays[i], point};
    glimpse.sight = select(caught, sight::direct, sight::lost);
    glimpse.point.surface = select(caught, point.surface, Word(no_surface));
    if (layout_.mattes[0] != FilmLayout::absent)
      film.mattes(sums_.block_of(i)).add(i % block_packets, point, caught);
    point.surface = select(cut, Word(no_surface), point.surface);
    if (world_.scene.image.transparent) {
      wave.results[i].alpha = select(cut, 0.0F, wave.results[i].alpha);
    } else if (backdrop_.has_plate()) {
      // Or the denoiser would take the plate's detail for noise.
      sums_.add(i, ~point.found(), layout_.guide_sums,
                min(wave.plate_colors[i], splat<Float>(1.0F)) * wave.passed(i));
    }
  }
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
  if (world.motion_vectors) record_motion(world, wave, blocks, film);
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
