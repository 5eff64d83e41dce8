#include "geometry/sdf/united_field.h"
#include "meshing/as_fields.h"
#include "parallel/parallel.h"
#include "scene/validate.h"
#include "session/kernel_entry.h"
#include "session/scheduler.h"

namespace octaray {
namespace {

constexpr std::size_t points_per_task = 1 << 12;

/// Half of the points are to each side of it, so that a few far ones cost the others no precision.
Vector anchor_among(std::span<const Vector> points) {
  constexpr std::size_t most_looked_at = 63;
  return each(Vec3{0, 1, 2}, [&](int axis) {
    std::vector<double> places;
    for (std::size_t i = 0; i < points.size(); i += points.size() / most_looked_at + 1) {
      if (const double place = component(points[i], axis); abs(place) < any_number.highest)
        places.push_back(place);
    }
    std::ranges::sort(places);
    return places.empty() ? 0 : places[places.size() / 2];
  });
}

}  // namespace

std::vector<float> distances(const Scene& scene, std::span<const Vector> points, const MeshOptions& options) {
  validate(scene);
  const RenderOptions machine{.threads = options.threads, .isa = options.isa};
  const GeometryKernels& kernels = kernels_for(chosen_isa(machine)).world.geometry;
  std::vector<float> values(points.size());
  run_on_threads(thread_count(machine), [&] {
    BuildCache cache;
    SceneDigests digests(scene);
    const PlanContext context{scene, kernels, cache, digests};
    const meshing::ObjectsAsFields objects = meshing::chosen_objects(options, context);
    if (objects.fields.empty()) throw Error("the scene has no solids to measure");
    const Vector anchor = anchor_among(points);
    const sdf::UnitedField field(objects.compile({.context = context, .needs_all_values = true}), anchor,
                                 /*has_rays_inside=*/true);
    parallel_chunks(points.size(), points_per_task, [&](std::size_t begin, std::size_t end) {
      if (options.cancel != nullptr && *options.cancel) throw Cancelled();
      std::vector<Vec3<float>> near(end - begin);
      std::ranges::transform(points.subspan(begin, end - begin), near.begin(),
                             [&](const Vector& p) { return cast<float>(p - anchor); });
      kernels.fields.evaluate(field, near, std::span(values).subspan(begin, end - begin));
    });
  });
  return values;
}

}  // namespace octaray
