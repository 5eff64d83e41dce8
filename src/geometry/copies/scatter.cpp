#include "geometry/copies/scatter.h"

#include <Imath/ImathMatrixAlgo.h>
#include <fmt/format.h>

#include "geometry/random_lines.h"
#include "math/digest.h"
#include "math/triangle.h"
#include "octaray/error.h"
#include "parallel/parallel.h"

namespace octaray::copies {
namespace {

constexpr std::size_t lines_per_task = 2048;
constexpr std::size_t most_tasks_at_once = 256;
/// It gives up once more lines than the first have found fewer places than one in the second.
constexpr std::size_t patient_lines = 1 << 21;
constexpr std::size_t most_lines_per_place = 1000;
constexpr double tolerance_over_ground = 1e-5;
constexpr double box_margin = 0.01;

Imath::V3d to_imath(const Vector& v) { return {v.x, v.y, v.z}; }

/// The part of a map that only turns.
Imath::Quatd rotation_in(const Transform& map) {
  const Vector x = normalize(map.vector(Vector{1, 0, 0}));
  const Vector z = normalize(cross(x, map.vector(Vector{0, 1, 0})));
  const Vector y = cross(z, x);
  return Imath::extractQuat(Imath::M44d(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1));
}

Vec3<float> color_along(const std::vector<Color>& ramp, double share) {
  const double place = share * static_cast<double>(ramp.size() - 1);
  const auto before = static_cast<std::size_t>(place);
  return mix(to_floats(ramp[before]), to_floats(ramp[std::min(before + 1, ramp.size() - 1)]),
             static_cast<float>(std::fmod(place, 1)));
}

/// Takes the ground into its own space, so that copies stay where they are on it when it moves. Gives the way
/// back.
Transform take_to_own_space(std::vector<PlacedObject>& ground) {
  const Transform& first = ground.front().to_scene;
  const Transform to_scene = uniform_scale(first) > 0 ? first : translation(first.offset);
  for (PlacedObject& part : ground) {
    part.to_scene = inverse(to_scene) * part.to_scene;
    part.least_scale /= length(to_scene.x);
    part.greatest_scale /= length(to_scene.x);
  }
  return to_scene;
}

class Scatterer {
 public:
  Scatterer(const object::Scatter& scatter, std::vector<PlacedObject>& ground, const Transform& from_scene,
            const PlanContext& context)
      : scatter_(scatter),
        context_(context),
        from_scene_(from_scene),
        to_scene_(take_to_own_space(ground)),
        ground_(ground, context) {
    for (const Vector& corner : scatter.bounds) allowed_.include(corner);
    allowed_ = allowed_.empty() ? Bounds<double>::endless()
                                : allowed_.grown(rounding_error * largest(allowed_.size()));
    for (const Surface& surface : ground_.surfaces) box_.include(surface.outline.bounds);
    box_ = box_.overlap(transformed(inverse(to_scene_), allowed_));
    if (box_.empty()) throw Error(fmt::format("no part of '{}' is within the bounds", scatter.on));
    if (!box_.finite()) throw Error(fmt::format("'{}' is endless, so this needs 'bounds'", scatter.on));
    box_ = box_.grown(box_margin * largest(box_.size()));
  }

  object::Particles run() {
    const double size = length(box_.size());
    MarchLimits limits(Scene(), {static_cast<float>(tolerance_over_ground * size), 3 * rounding_error},
                       static_cast<float>(size));
    limits.has_scattered_rays = false;
    const auto geometry = ground_.build({box_.center(), limits, /*is_for_any_eye=*/true});

    const auto wanted = static_cast<std::size_t>(scatter_.count);
    for (std::size_t done = 0; points_.centers.size() < wanted;) {
      if (done * lines_per_task > patient_lines + most_lines_per_place * points_.centers.size())
        throw Error(fmt::format("too little of '{}' is within 'slopes', 'heights' and 'bounds' to scatter on",
                                scatter_.on));
      std::vector<std::vector<LineCrossing>> found(std::min(done + 1, most_tasks_at_once));
      parallel_for(found.size(),
                   [&](std::size_t i) { found[i] = places_of_task(done + i, *geometry, limits); });
      for (const std::vector<LineCrossing>& some : found) {
        for (const LineCrossing& crossing :
             std::span(some).first(std::min(some.size(), wanted - points_.centers.size())))
          add(crossing, Digest().add(key_of(done, crossing.line), crossing.order).value());
        ++done;
      }
    }
    return std::move(points_);
  }

 private:
  [[nodiscard]] std::uint64_t key_of(std::size_t task, std::size_t line) const {
    return Digest().add(scatter_.seed, task, line).value();
  }
  [[nodiscard]] Vector position_of(const LineCrossing& crossing) const {
    return to_scene_.point(box_.center() + cast<double>(crossing.position));
  }
  [[nodiscard]] Vector normal_of(const LineCrossing& crossing) const {
    return direction_of(to_scene_.normal(cast<double>(crossing.normal)));
  }

  [[nodiscard]] std::vector<LineCrossing> places_of_task(std::size_t task, const Geometry& geometry,
                                                         const MarchLimits& limits) const {
    std::vector<Sightline> lines(lines_per_task);
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i] = random_line(Bounds<float>::centered(cast<float>(box_.size() * 0.5)), key_of(task, i));
    std::vector<LineCrossing> crossings = context_.kernels.find_crossings(geometry, limits, lines);
    std::ranges::stable_sort(crossings, {}, &LineCrossing::line);
    std::erase_if(crossings, [&](const LineCrossing& crossing) {
      const auto is_within = [](double x, const Vec2<double>& range) { return x >= range.x && x <= range.y; };
      const Vector position = position_of(crossing);
      const double slope = std::acos(clamp(normal_of(crossing).y, -1.0, 1.0)) / radians(1);
      return !(allowed_.contains(position) && is_within(min(slope, 180.0), scatter_.slopes) &&
               (!scatter_.heights || is_within(position.y, *scatter_.heights)));
    });
    return crossings;
  }

  void add(const LineCrossing& crossing, std::uint64_t key) {
    const Vector center = from_scene_.point(position_of(crossing));
    const Vec3<float> rounded = points_.centers.emplace_back(cast<float>(center));
    points_.remainders.push_back(cast<float>(center - cast<double>(rounded)));
    points_.scales.push_back(
        splat(static_cast<float>(mix(scatter_.scales.x, scatter_.scales.y, hashed_fraction(key, 0)))));
    if (!scatter_.colors.empty())
      points_.colors.push_back(color_along(scatter_.colors, hashed_fraction(key, 1)));

    const Imath::V3d y(0, 1, 0);
    const Imath::Quatd lean =
        Imath::Quatd().setRotation(y, to_imath(from_scene_.normal(normal_of(crossing))));
    const Imath::Quatd turn = Imath::Quatd().setAxisAngle(
        y, radians(mix(scatter_.turns.x, scatter_.turns.y, hashed_fraction(key, 2))));
    const Imath::V3d up = Imath::slerp(Imath::Quatd(), lean, scatter_.align).rotateVector(y);
    const Imath::Quatd whole =
        Imath::Quatd().setRotation(ground_turn_.rotateVector(y), up) * ground_turn_ * turn;
    const auto [i, j, k] = cast<float>(Vector{whole.v.x, whole.v.y, whole.v.z});
    points_.rotations.push_back({i, j, k, static_cast<float>(whole.r)});
  }

  const object::Scatter& scatter_;
  const PlanContext& context_;
  Transform from_scene_;
  Transform to_scene_;  ///< From the ground's own space.
  Imath::Quatd ground_turn_ = rotation_in(from_scene_ * to_scene_);
  ObjectSet ground_;
  Bounds<double> allowed_;  ///< In the scene.
  Bounds<double> box_;
  object::Particles points_;
};

}  // namespace

object::Particles scatter_points(const object::Scatter& scatter, std::vector<PlacedObject> ground,
                                 const Transform& from_scene, const PlanContext& context) {
  return Scatterer(scatter, ground, from_scene, context).run();
}

}  // namespace octaray::copies
