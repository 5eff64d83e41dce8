#include "world/zoomed_view.h"

#include <algorithm>
#include <vector>

#include "world/lookout.h"

namespace octaray {
namespace {

/// The usual tolerances serve what is this many times nearer than the subject.
constexpr double usual_depth_range = 100;

/// Half of the picture is nearer than this.
double median_distance(const Lookout& lookout) {
  constexpr int lines_to_each_side = 3;
  const Viewpoint& view = lookout.view;
  const auto [half_width, half_height] = view.half_extent_at(1);
  std::vector<Sightline> lines;
  for (int row = -lines_to_each_side; row <= lines_to_each_side; ++row) {
    for (int column = -lines_to_each_side; column <= lines_to_each_side; ++column) {
      const Vector aside = view.right * (half_width * column) + view.up * (half_height * row);
      lines.push_back(
          {{}, cast<float>(normalize(view.middle_at(1) + aside / lines_to_each_side)), unlimited});
    }
  }
  lookout.look(layers::surfaces, lines);
  std::ranges::sort(lines, {}, &Sightline::far);
  return lines[lines.size() / 2].far;
}

}  // namespace

Viewpoint zoomed(Viewpoint view, const PreparedScene& prepared) {
  const Scene& scene = prepared.scene;
  if (view.projection == Projection::orthographic || scene.camera.section || scene.march.min_distance > 0)
    return view;
  const double nearest = prepared.objects.zoomed_distance(view.position);
  if (!(usual_depth_range * nearest < view.scale)) return view;
  view.scale = nearest;
  const double seen = median_distance({prepared, view});
  view.scale = min(nearest, seen);
  if (usual_depth_range * seen < view.subject_distance) view.subject_distance = seen;
  return view;
}

}  // namespace octaray
