#include "media/kernels/volume_segment.h"

#include "materials/kernels/textures.h"
#include "media/kernels/free_flight.h"
#include "octaray/error.h"

namespace octaray {
namespace {

/// A texture is looked up about this often along a segment at most, and so counts as no denser. One that
/// gives off light is looked up at least as often as the second.
constexpr float most_lookups = 8192;
constexpr float fewest_glow_lookups = 32;
/// For those, an endless segment counts as this many times the size of the scene.
constexpr float longest_segment = 64;
/// A cell of majorants is looked up this share of its side ahead, to be clear of the last.
constexpr float cell_nudge = 1e-3F;

bool glows_unevenly(const VolumeData& volume) {
  return volume.emits() && (volume.emission_color.varies() || volume.emission_luminance.varies());
}

}  // namespace

VolumeSegment::VolumeSegment(const TrackingSettings& settings, std::size_t packet, const RayPacket& rays,
                             std::span<const Containment> solids, const FogAlong& fog)
    : settings_(settings), packet_(packet), rays_(rays), solids_(solids), fog_(fog) {
  for (const Containment& solid : solids) {
    const VolumeData& volume = volume_of(solid);
    is_even_ = is_even_ && !volume.density.varies() && !glows_unevenly(volume);
    if (!volume.density.varies())
      even_ = even_ + select(solid.chosen, volume.density.texture.constant.x * settings.thinning, 0.0F);
  }
}

TextureContext VolumeSegment::context_at(const Containment& solid, Float t, Mask chosen) const {
  const Float3 p = rays_.at(t);
  return TextureContext::within(*settings_.materials[solid.surface].surface, solid.to_texture.point(p),
                                p.y + settings_.eye_altitude, chosen & solid.chosen);
}

VolumeSegment::Majorant VolumeSegment::local_majorant(const Containment& solid, Float t) const {
  const SurfaceMaterial& own = settings_.materials[solid.surface];
  const std::optional<MajorantGrid>& grid = volume_of(solid).majorants;
  const auto mirrors = [](const PatternStep& step) { return step.mirrors != Vec3<bool>{}; };
  if (!grid || std::ranges::any_of(own.surface->to_pattern, mirrors)) return {own.majorant, unlimited};

  Affine<float> to_cells = solid.to_texture;
  for (const PatternStep& step : own.surface->to_pattern) to_cells = step.map.after(to_cells);
  to_cells = grid->to_cells.after(to_cells);
  const Float3 heading = to_cells.vector(rays_.direction);
  const Float ahead = t + max(cell_nudge / largest(abs(heading)), rounding_error * t);
  const Float3 p = to_cells.point(rays_.at(ahead));
  const Float3 cell = each(p, [](Float x) { return floor(x); });
  const Vec3<float> size = cast<float>(grid->size);
  const Mask is_inside = is_within(cell, {{}, size - splat(1.0F)});
  const Word index = (to_word(cell.z) * static_cast<std::uint32_t>(grid->size.y) + to_word(cell.y)) *
                         static_cast<std::uint32_t>(grid->size.x) +
                     to_word(cell.x);
  const auto [enter, leave] = cross_box(p, heading, {{}, size});
  const Float way = select(is_inside, cross_box(p - cell, heading, {{}, splat(1.0F)}).leave,
                           select((enter <= leave) & (leave > 0.0F), enter, unlimited));
  return {gather(grid->values.data(),
                 select(is_inside, index, Word(static_cast<std::uint32_t>(grid->values.size() - 1)))),
          ahead + max(way, 0.0F)};
}

VolumeSegment::Majorant VolumeSegment::majorant_at(Float t, Float length) const {
  Majorant total{0.0F, unlimited};
  Mask glows(false);
  for (const Containment& solid : solids_) {
    if (settings_.glow && glows_unevenly(volume_of(solid))) glows = glows | solid.chosen;
    if (!volume_of(solid).density.varies()) continue;
    const auto [density, until] = local_majorant(solid, t);
    copy_lanes(solid.chosen, Majorant{total.density + density * settings_.thinning, min(total.until, until)},
               total);
  }
  total.density =
      clamp(total.density, select(glows, fewest_glow_lookups / length, 0.0F), most_lookups / length);
  return total;
}

Float VolumeSegment::uneven_density(Float t, Mask chosen) const {
  Float total = 0.0F;
  for (const Containment& solid : solids_) {
    const Parameter& density = volume_of(solid).density;
    if (density.varies() && any(chosen & solid.chosen))
      total = total + select(solid.chosen, evaluate_number(density, context_at(solid, t, chosen)), 0.0F);
  }
  return total * settings_.thinning;
}

Float VolumeSegment::distance_for(Float from, Float depth) const {
  const Float by_even = select(even_ > 0.0F, depth / even_, unlimited);
  if (none(fog_.is_present())) return by_even;
  const Float longest = min(by_even, fog_.distance_for(from, depth));
  const Mask has_both = (even_ > 0.0F) & fog_.is_present();
  // Newton's method, from at most twice the answer.
  constexpr int turns = 4;
  Float distance = longest;
  for (int turn = 0; turn < turns && any(has_both); ++turn) {
    const Float excess = even_ * distance + fog_.optical_depth(from, from + distance) - depth;
    distance = clamp(distance - excess / (even_ + fog_.density_at(from + distance)), 0.0F, longest);
  }
  return select(has_both, distance, longest);
}

void VolumeSegment::add_glow(Float from, Float to, Float depth, Mask chosen, Flight& flight) const {
  // Below this optical depth, the light is as good as even along the way.
  constexpr float clear_depth = 1e-3F;
  const Mask fades = Mask(settings_.dims_glow) & (depth > clear_depth);
  const Float lost = 1.0F - exp(-depth);
  const Float u = flight.random.next(chosen);
  const Float t = mix(from, to, select(fades, sample_optical_depth(u * lost) / depth, u));
  const Float way =
      (to - from) * select(fades, lost / depth, 1.0F) * (settings_.dims_glow ? flight.passed : 1.0F);
  for (const Containment& solid : solids_) {
    const VolumeData& volume = volume_of(solid);
    if (!volume.emits() || none(chosen & solid.chosen)) continue;
    const TextureContext at = context_at(solid, t, chosen);
    settings_.glow(packet_, at.chosen,
                   evaluate_color(volume.emission_color, at) * solid.tint *
                       (evaluate_number(volume.emission_luminance, at) * way),
                   t, volume.light_group);
  }
}

Float VolumeSegment::cross(Float begin, Float end, Mask chosen, Flight& flight) const {
  const Float length = clamp(end - begin, tiny, longest_segment * settings_.scene_scale);
  Float t = begin;
  for (int step = 0; any(chosen); ++step) {
    if (settings_.cancel.load(std::memory_order_relaxed)) throw Cancelled();
    Float next = end;
    Float majorant = 0.0F;
    Mask is_tried(false);
    if (!is_even_ && static_cast<float>(step) < 2 * most_lookups) {
      const Majorant bound = majorant_at(t, length);
      majorant = bound.density;
      const Float tried = t + sample_optical_depth(flight.random.next(chosen & (majorant > 0.0F))) / majorant;
      next = min(bound.until, end);
      is_tried = chosen & (tried < next);
      next = select(is_tried, tried, next);
    }
    Float depth = even_ * (next - t) + fog_.optical_depth(t, next);
    Float passed =
        any(depth > 0.0F) ? flight.passed * select(depth > 0.0F, exp(-depth), 1.0F) : flight.passed;
    Mask collides = chosen & (passed < flight.least_passed);
    if (any(collides)) {
      depth = select(collides, log(flight.passed / flight.least_passed), depth);
      next = select(collides, min(t + distance_for(t, depth), next), next);
      is_tried = is_tried & ~collides;
    }
    if (settings_.glow && !solids_.empty()) add_glow(t, next, depth, chosen, flight);
    if (any(is_tried)) {
      passed = select(is_tried, passed * max(1.0F - uneven_density(next, is_tried) / majorant, 0.0F), passed);
      collides = collides | (is_tried & (passed < flight.least_passed));
    }
    flight.passed = select(chosen, select(collides, 0.0F, passed), flight.passed);
    flight.collides = flight.collides | collides;
    t = select(chosen, next, t);
    chosen = chosen & ~collides & (t < end);
  }
  return t;
}

VolumePoint VolumeSegment::point_at(Float t, Mask chosen, RandomStream& random) const {
  VolumePoint total{fog_.density_at(t), {}, fog_.anisotropy};
  Float3 scattering = fog_.albedo * total.density;
  for (const Containment& solid : solids_) {
    if (none(chosen & solid.chosen)) continue;
    const VolumeData& volume = volume_of(solid);
    const TextureContext at = context_at(solid, t, chosen);
    const Float density = select(at.chosen, evaluate_number(volume.density, at) * settings_.thinning, 0.0F);
    const Float3 own = evaluate_color(volume.albedo, at) * min(solid.tint, splat(1.0F)) * density;
    total.density = total.density + density;
    scattering = scattering + own;
    const Mask is_followed = random.next(at.chosen) * sum(scattering) < sum(own);
    total.anisotropy = select(is_followed, evaluate_number(volume.anisotropy, at), total.anisotropy);
  }
  total.albedo = thinned_albedo(scattering / splat(max(total.density, tiny)), settings_.thinning);
  return total;
}

}  // namespace octaray
