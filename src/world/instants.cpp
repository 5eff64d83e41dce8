#include "world/instants.h"

#include <algorithm>
#include <ranges>

#include "camera/film_space.h"
#include "geometry/sdf/compile.h"
#include "motion/crowd.h"
#include "motion/shutter_samples.h"
#include "scene/validate.h"
#include "world/scene_flow.h"

namespace octaray {
namespace {

constexpr std::size_t probes_per_field = 1024;

/// Keys may lead to a value that no scene can have, such as a radius of 0. Then it stops short of that.
std::unique_ptr<Instant> instant_near(const PreparedScene& frame, double subframe, bool is_in_shutter) {
  for (const double share : {1.0, 0.999, 0.5}) {
    Scene scene =
        is_in_shutter ? frame.shutter->instant(share * subframe) : at_subframe(frame.scene, share * subframe);
    if (find_fault(scene)) continue;
    auto instant = std::make_unique<Instant>(std::move(scene), frame, is_in_shutter);
    if (instant->prepared.objects.surfaces.size() == frame.objects.surfaces.size()) return instant;
  }
  return std::make_unique<Instant>(frame.scene, frame, is_in_shutter);
}

std::unique_ptr<Instant> within_shutter(const PreparedScene& frame, double subframe) {
  return instant_near(frame, subframe, /*is_in_shutter=*/true);
}

/// Samples could miss a small part, but not this.
double farthest_way_of_parts(const sdf::CompiledField& now, const sdf::CompiledField& then) {
  if (!sdf::FieldFlow::can_follow(now, then)) return infinity;
  double farthest = 0;
  for (std::size_t node = 0; node < now.nodes.size(); ++node) {
    if (now.nodes[node].role == sdf::Role::primitive)
      farthest = max(farthest, length(inverse(then.exact[node].to_local).offset -
                                      inverse(now.exact[node].to_local).offset));
  }
  return farthest;
}

/// That the fields need, between the frame's own moment and this time.
double instants_until(PreparedScene& frame, double subframe) {
  const Viewpoint view(frame.scene, frame.objects.subject);
  const std::unique_ptr<Instant> other = within_shutter(frame, subframe);
  const SceneFlow flow(frame, other->prepared, view.position);
  const std::vector<Surface>& surfaces = frame.objects.surfaces;
  double most = 0;
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const Surface& surface = surfaces[number];
    const Bounds<double>& bounds = surface.outline.bounds;
    if (!surface.field || !frame.placed[surface.object].deforms || bounds.empty()) continue;
    if (!bounds.finite()) return infinity;
    const Vec3<float> middle = cast<float>(bounds.center() - view.position);
    const std::vector<SurfaceSample> samples =
        surface.sample(probes_per_field / std::min<std::size_t>(surface.field->surfaces.all().size(), 8));
    const std::vector points(std::from_range,
                             samples | std::views::transform([&](const SurfaceSample& sample) {
                               return middle + sample.position;
                             }));
    std::vector<Vec3<float>> moved = points;
    flow.advance(number, {}, moved);
    double way = farthest_way_of_parts(*surface.field, *other->prepared.objects.surfaces[number].field);
    for (const auto& [from, to] : std::views::zip(points, moved)) way = max(way, double{length(to - from)});
    most = max(most, instants_for_way(way, bounds.center(), view));
  }
  return most;
}

}  // namespace

std::vector<std::unique_ptr<Instant>> instants_of_shutter(PreparedScene& frame) {
  const double shutter = frame.scene.camera.shutter;
  int count = std::max(frame.shutter->fewest_instants(), frame.instants_of_crowd);
  const auto is_deforming_field = [&](const Surface& surface) {
    return surface.field && frame.placed[surface.object].deforms;
  };
  if (count < Shutter::most_instants && std::ranges::any_of(frame.objects.surfaces, is_deforming_field)) {
    const double wanted = instants_until(frame, -shutter / 2) + instants_until(frame, shutter / 2);
    count = std::max(count, static_cast<int>(std::fmin(wanted, Shutter::most_instants)));
  }
  count = std::min(count, frame.scene.image.samples);
  const ShutterSamples samples(frame.scene.image, shutter, count);
  std::vector<std::unique_ptr<Instant>> instants(count > 1 ? static_cast<std::size_t>(count) : 0);
  for (int number = 0; auto& instant : instants)
    instant = within_shutter(frame, samples.time_of_instant(number++));
  return instants;
}

std::vector<std::unique_ptr<Instant>> neighbouring_frames(const PreparedScene& frame) {
  std::vector<std::unique_ptr<Instant>> neighbours(2);
  neighbours[0] = instant_near(frame, 1, /*is_in_shutter=*/false);
  neighbours[1] = instant_near(frame, -1, /*is_in_shutter=*/false);
  return neighbours;
}

std::uint64_t digest_of_motion(PreparedScene& frame) {
  Digest all;
  const auto add_path = [&](const Trajectory& trajectory) { all.add(digest(trajectory.from_rest({}).keys)); };
  if (frame.camera_path) add_path(*frame.camera_path);
  for (const PlacedObject& placed : frame.placed) {
    if (const auto& path = placed.trajectory ? placed.trajectory : placed.stepped_path) add_path(*path);
  }
  for (const auto* others : {&frame.instants, &frame.neighbours}) {
    for (const auto& other : *others) all.add(other->prepared.digests.of_all().digest);
  }
  return all.value();
}

}  // namespace octaray
