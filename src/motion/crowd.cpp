#include "motion/crowd.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "geometry/quadric/forms.h"
#include "motion/shutter.h"

namespace octaray {
namespace {

/// From one instant to the next, a surface moves by up to so many pixels, which the pixel filter smooths
/// over.
constexpr double pixels_per_instant = 1;
/// What is nearer than this share of the way to the subject is most likely out of view.
constexpr double nearest_seen_share = 0.25;
constexpr std::ptrdiff_t smallest_crowd = 9;
/// Over all instants. Any more would take gigabytes.
constexpr std::size_t most_placements = 1 << 19;

bool is_quick_to_place(const object::Form& form) {
  return std::holds_alternative<object::Mesh>(form) ||
         (quadric::is_analytic(form) && !std::holds_alternative<object::Spheres>(form));
}

}  // namespace

double instants_for_way(double way, const Vector& place, const Viewpoint& view) {
  const double depth = max(length(place - view.position), nearest_seen_share * view.subject_distance);
  return std::ceil(way / view.pixel_size_at(depth) / pixels_per_instant);
}

int step_crowd(std::span<PlacedObject> objects, std::span<const Surface> surfaces, const Viewpoint& view,
               int samples) {
  const auto affordable =
      static_cast<double>(std::min({static_cast<std::size_t>(samples), std::size_t{Shutter::most_instants},
                                    most_placements / (surfaces.size() + 1)}));
  std::map<const Trajectory*, double> needs;
  for (const Surface& surface : surfaces) {
    if (!surface.trajectory) continue;
    const Bounds<double>& bounds = surface.outline.bounds;
    double& need = needs[surface.trajectory.get()];
    need = is_quick_to_place(objects[surface.object].object->form) && bounds.finite()
               ? max(need, instants_for_way(surface.trajectory->longest_way(bounds), bounds.center(), view))
               : infinity;
  }
  std::erase_if(needs, [&](const auto& entry) { return entry.second > affordable; });
  if (std::ssize(needs) < smallest_crowd) return 0;
  for (PlacedObject& placed : objects) {
    if (!needs.contains(placed.trajectory.get())) continue;
    placed.stepped_path = std::move(placed.trajectory);
    placed.deforms = true;
  }
  return std::max(1, static_cast<int>(std::ranges::max(needs | std::views::values)));
}

}  // namespace octaray
