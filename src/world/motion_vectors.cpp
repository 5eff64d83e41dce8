#include "world/motion_vectors.h"

#include <algorithm>
#include <ranges>

#include "camera/film_space.h"
#include "world/instants.h"

namespace octaray {
namespace {

/// In pixels. What has gone behind the camera is about this far out.
constexpr double farthest_place = 1e5;

}  // namespace

MotionVectors::Camera::Camera(const Scene& scene, const Subject& subject, const Vector& eye)
    : view(scene, subject), to_film(inverse(translation(-eye) * film_to_scene(view))) {}

Vec2<double> MotionVectors::Camera::place_of(const Vec3<float>& place, bool is_sky) const {
  if (is_sky && view.projection == Projection::orthographic) return {};
  Vector p = is_sky ? to_film.vector(cast<double>(place)) : to_film.point(cast<double>(place));
  if (view.projection == Projection::perspective) p.z = max(p.z, length(p.x, p.y) / farthest_place + tiny);
  return place_in_picture(view, p);
}

MotionVectors::MotionVectors(PreparedScene& frame, const Vector& eye)
    : now_(frame.scene, frame.objects.subject, eye) {
  neighbours_.reserve(frame.neighbours.size());
  for (const auto& other : frame.neighbours)
    neighbours_.emplace_back(Camera(other->scene, frame.objects.subject, eye),
                             SceneFlow(frame, other->prepared, eye));
}

void MotionVectors::measure(std::span<Seen> all) const {
  std::ranges::stable_sort(all, {}, &Seen::surface);
  const double diagonal = std::hypot(now_.view.size.x, now_.view.size.y);
  const bool wraps = now_.view.projection == Projection::equirectangular;
  for (const auto alike :
       all | std::views::chunk_by([](const Seen& a, const Seen& b) { return a.surface == b.surface; })) {
    const bool is_sky = alike.front().surface == no_surface;
    const std::vector parts(std::from_range, alike | std::views::transform(&Seen::part));
    for (std::size_t way = 0; const auto& [camera, flow] : neighbours_) {
      std::vector places(std::from_range, alike | std::views::transform(&Seen::place));
      if (!is_sky) flow.advance(alike.front().surface, parts, places);
      for (auto [seen, place] : std::views::zip(alike, places)) {
        const Vec2<double> from = now_.place_of(seen.place, is_sky);
        const Vec2<double> to = camera.place_of(place, is_sky);
        const double across = wraps ? std::remainder(to.x - from.x, now_.view.size.x) : to.x - from.x;
        // What rushes past the camera would have a compositor smear it over everything.
        const double share = min(1.0, diagonal / length(across, to.y - from.y));
        seen.vectors[way] = {static_cast<float>(share * across), static_cast<float>(share * (to.y - from.y))};
      }
      ++way;
    }
  }
}

}  // namespace octaray
