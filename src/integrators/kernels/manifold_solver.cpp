#include "integrators/kernels/manifold_solver.h"

#include "materials/kernels/evaluate_material.h"

namespace octaray {
namespace {

/// There are at least the first so many tries, and up to the second while fewer faces than the third are
/// crossed.
constexpr int fewest_tries = 4;
constexpr int most_tries = 14;
constexpr float most_crossings = 24;
constexpr int most_faces = 16;
/// In radians: under half of the sun's radius.
constexpr float solved_miss = 2e-3F;
constexpr float longest_turn = 0.5F;
/// Light that is focused more than this is on the very edge of a caustic, where one sample would be a
/// firefly.
constexpr float most_focusing = 100;
/// Curvature is measured over this many clearances. Normals that differ by more than the second have an edge
/// between them.
constexpr float curvature_span = 16;
constexpr float sharpest_change = 0.2F;

struct Aim {
  Float3 direction;
  Float distance;
};

Aim aim_from(const Connection& connection, const Float3& point) {
  const Mask is_distant = connection.distance >= unlimited;
  const Float3 to_source = connection.origin - point + connection.straight * connection.distance;
  const Float distance = length(to_source);
  return {select(is_distant, connection.straight, to_source / distance),
          select(is_distant, unlimited, distance)};
}

/// Snell's law is linear in the part of a direction that lies along a face, so that is what is changed.
Float3 turned(const Float3& direction, const Float3& change, const Float3& normal) {
  constexpr float most_grazing_sine = 0.9999F;
  const Float3 sum = direction + change;
  Float3 along = sum - normal * dot(sum, normal);
  along = along * min(most_grazing_sine / length(along), 1.0F);
  return along + normal * times_sign(sqrt_or_zero(1.0F - length_squared(along)), dot(direction, normal));
}

}  // namespace

std::span<const RefractedPath> ManifoldSolver::solve(PacketQueue<Connection>& connections, bool casts_shadows,
                                                     int bounce) {
  bounce_ = bounce;
  paths_.assign(connections.packets().size(), {});
  next_attempts_.clear();
  for (std::uint32_t i = 0; const Connection& connection : connections.packets()) {
    next_attempts_.append({connection, lane_numbers() + i * std::uint32_t{lanes}, connection.guess, 0.0F},
                          connections.filled(i));
    ++i;
  }
  for (int turn = 0; turn < most_tries && !next_attempts_.empty(); ++turn) {
    context_.stop_if_cancelled();
    std::swap(attempts_, next_attempts_);
    next_attempts_.clear();
    walk_all(attempts_.packets());
    for (std::size_t i = 0; i < walks_.size(); ++i)
      judge(attempts_.packets()[i], i, attempts_.filled(i), turn);
  }
  if (casts_shadows) drop_blocked();
  shadows_.clear();
  return paths_;
}

void ManifoldSolver::walk_all(std::span<const Attempt> attempts) {
  walks_.resize(attempts.size());
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& attempt = attempts[i];
    const ShadingFrame frame = ShadingFrame::around(attempt.direction);
    walks_[i] = {{attempt.origin, attempt.direction, 0.0F, attempt.time},
                 {{{{}, frame.x}, {{}, frame.y}}},
                 attempt.medium,
                 attempt.facets,
                 splat<Float>(1.0F),
                 attempt.direction,
                 attempt.direction,
                 {},
                 0.0F,
                 0.0F,
                 Mask(false),
                 attempts_.filled(i),
                 Mask(false)};
  }
  segments_.clear();
  for (int face = 0; face <= most_faces && cross_next_faces(attempts); ++face) {
  }
}

/// Returns whether any ray goes on.
bool ManifoldSolver::cross_next_faces(std::span<const Attempt> attempts) {
  const std::size_t packets = walks_.size();
  rays_.resize(packets);
  hits_.resize(packets);
  points_.resize(packets);
  for (std::size_t i = 0; i < packets; ++i) {
    const auto& ray = rays_[i] = walks_[i].ray;
    const auto [direction, distance] = aim_from(attempts[i], ray.origin);
    const Float ahead = dot(direction, ray.direction);
    rays_[i].far = select(walks_[i].is_walking,
                          select(distance < unlimited, max(distance * ahead, tiny), unlimited), 0.0F);
  }
  context_.tracer.intersect(rays_, hits_, RayKind::scattered, bounce_, {}, layers::see_through);
  bool any_hit = false;
  for (std::size_t i = 0; i < packets; ++i) {
    Walk& walk = walks_[i];
    walk.is_through = walk.is_through | (walk.is_walking & ~hits_[i].found());
    walk.is_walking = hits_[i].found();
    any_hit = any_hit || any(walk.is_walking);
  }
  if (!any_hit) return false;
  context_.tracer.describe(rays_, hits_, points_);
  measure_curvature();
  const std::span<const Occupant> beyond = context_.tracer.occupants_beyond(rays_, points_);
  for (std::size_t i = 0; i < packets; ++i) {
    segments_.emplace_back();
    if (any(walks_[i].is_walking)) cross_face(walks_[i], i, beyond[i]);
  }
  return true;
}

/// Takes each differential on to the face, and finds how the normal changes along it.
void ManifoldSolver::measure_curvature() {
  const std::size_t packets = walks_.size();
  shifted_rays_.resize(packets);
  shifted_points_.resize(packets);
  normal_changes_.resize(packets);
  for (std::size_t which = 0; which < 2; ++which) {
    const auto span_of = [&](std::size_t i) { return curvature_span * points_[i].clearance; };
    for (std::size_t i = 0; i < packets; ++i) {
      if (none(walks_[i].is_walking)) continue;
      const RayPacket& ray = rays_[i];
      const Float3& normal = points_[i].normal;
      auto& [origin, direction] = walks_[i].differentials[which];
      const Float3 ahead = origin + direction * ray.far;
      origin = select(walks_[i].is_walking,
                      ahead - ray.direction * (dot(ahead, normal) / dot(ray.direction, normal)), origin);
      const Float back = min(ray.far, span_of(i));
      const Float3 shift = origin * (span_of(i) / max(length(origin), tiny));
      shifted_rays_[i] = {ray.at(ray.far - back) + shift, ray.direction, back, ray.time};
    }
    context_.tracer.describe(shifted_rays_, hits_, shifted_points_);
    for (std::size_t i = 0; i < packets; ++i) {
      const Float3 change = shifted_points_[i].normal - points_[i].normal;
      const Float steps = length(walks_[i].differentials[which].origin) / span_of(i);
      normal_changes_[i][which] =
          select(length(change) < sharpest_change, change * steps, splat<Float>(0.0F));
    }
  }
}

void ManifoldSolver::cross_face(Walk& walk, std::size_t packet, const Occupant& beyond) {
  const World& world = context_.world;
  const RayPacket& ray = rays_[packet];
  const SurfacePoint& point = points_[packet];
  const Mask crosses = walk.is_walking;
  evaluate_material(world.materials, point.surface, crosses, point, material_);
  const Boundary boundary(world.materials, ray, point, walk.medium, beyond, material_);
  const Float3 normal = facing_normal(ray, point);
  const Float3 facet = walk.facets.polish(boundary, ray.direction, normal, material_);
  const Float cosine = -dot(ray.direction, facet);
  const Principled bsdf(material_, *world.albedos, {sqrt_or_zero(1.0F - square(cosine)), 0.0F, cosine},
                        boundary.sides);

  const Mask bends = crosses & ~boundary.sides.is_pane & ~equal(material_.ior, 1.0F);
  const Float eta = select(bends, material_.ior, 1.0F);
  const Float cosine_beyond = refracted_cosine(cosine, eta);
  const Float3 absorbed = walk.medium.transmittance(ray.far);
  const Float reflectance = select(bends, dielectric_reflectance(cosine, eta), 0.0F);
  // Light that goes back and forth in a slab comes out parallel to the rest, and not far from it.
  const Mask leaves_slab = (walk.medium.substance > 0.0F) & (dot(facet, walk.last_normal) > parallel_cosine);
  const Float3 echo = absorbed * absorbed * select(leaves_slab, walk.entry_reflectance * reflectance, 0.0F);
  const Float3 passed =
      bsdf.clear_transmittance() * absorbed / max(splat<Float>(1.0F) - echo, splat<Float>(tiny));
  walk.entry_reflectance = select(bends, reflectance, walk.entry_reflectance);
  const Float3 direction = select(bends, refract(-ray.direction, facet, eta), ray.direction);
  for (std::size_t which = 0; which < 2; ++which) {
    Float3& change = walk.differentials[which].direction;
    const Float3 facet_change = facing(ray, point, normal_changes_[packet][which]);
    const Float cosine_change = -dot(change, facet) - dot(ray.direction, facet_change);
    const Float3 refracted = change / eta +
                             facet * (cosine_change / eta * (1.0F - cosine / (eta * cosine_beyond))) +
                             facet_change * (cosine / eta - cosine_beyond);
    change = select(bends, refracted, change);
  }
  // A direction that would be refracted into this one does get through.
  const Mask is_reflected = bends & equal(cosine_beyond, 0.0F);
  walk.remedy = select(is_reflected, refract(-ray.direction, facet, 1.0F / eta) - ray.direction, walk.remedy);
  walk.first_normal = select(walk.is_bent | ~bends, walk.first_normal, facet);
  walk.last_normal = select(bends, facet, walk.last_normal);
  walk.is_bent = walk.is_bent | bends;
  walk.faces = walk.faces + select(crosses, 1.0F, 0.0F);
  walk.passed = select(crosses, walk.passed * passed, walk.passed);
  walk.is_walking =
      crosses & boundary.is_see_through & (largest(walk.passed) > 0.0F) & (dot(direction, normal) < 0.0F);
  copy_lanes(crosses, boundary.beyond, walk.medium);
  copy_lanes(crosses, RayPacket{point_beyond(ray, point), normalize(direction), 0.0F, ray.time}, walk.ray);

  // It reaches as deep as the next starts, so that nothing opaque hides between them.
  const Float gap = (2.0F * point.height + point.clearance) / max(-dot(ray.direction, normal), least_cosine);
  segments_.back() = {ray.origin, ray.direction, select(crosses, ray.far + gap, 0.0F), ray.time};
}

void ManifoldSolver::judge(const Attempt& attempt, std::size_t packet, Mask filled, int turn) {
  const Walk& walk = walks_[packet];
  const auto [to_source, distance] = aim_from(attempt, walk.ray.origin);
  const Float3 miss = to_source - walk.ray.direction;
  std::array<Float3, 2> slopes;
  for (std::size_t which = 0; which < 2; ++which) {
    const auto& [origin, direction] = walk.differentials[which];
    slopes[which] = direction + (origin - to_source * dot(origin, to_source)) / distance;
  }
  const auto area = [&](const Float3& a, const Float3& b) { return dot(cross(a, b), walk.last_normal); };
  const Float determinant = area(slopes[0], slopes[1]);
  const Float focusing = abs(dot(walk.ray.direction, walk.last_normal) / determinant);
  const Mask is_through = filled & walk.is_through & (walk.faces > 0.0F);
  const Mask is_solved = is_through & (length(miss) < solved_miss);

  const ShadingFrame frame = ShadingFrame::around(attempt.direction);
  Float3 change = (frame.x * area(miss, slopes[1]) + frame.y * area(slopes[0], miss)) / determinant;
  change = change * min(longest_turn / length(change), 1.0F);

  const Mask is_found = is_solved & (focusing < most_focusing);
  const RefractedPath path{normalize(attempt.direction + change), walk.ray.origin, walk.medium, walk.passed,
                           focusing};
  for_each_lane(is_found, [&](int from) {
    const std::uint32_t number = lane(attempt.number, from);
    copy_lane(path, from, paths_[number / lanes], static_cast<int>(number % lanes));
  });
  for (std::size_t i = packet; i < segments_.size(); i += walks_.size()) {
    shadows_.append(segments_[i], attempt.number, is_found & (segments_[i].far > 0.0F));
  }

  // A step that has lost the way is halved. One that only misses by more is kept, since it may be over a
  // fold.
  const Mask has_remedy = length_squared(walk.remedy) > 0.0F;
  const Mask can_go_back = (length_squared(attempt.fallback) > 0.0F) & ~(Mask(turn == 0) & has_remedy);
  Attempt next = attempt;
  next.direction = normalize(select(is_through, turned(attempt.direction, change, walk.first_normal),
                                    attempt.direction + select(can_go_back, attempt.fallback, walk.remedy)));
  next.fallback = select(is_through, attempt.direction, attempt.fallback * select(can_go_back, 1.0F, 0.0F));
  next.crossings = attempt.crossings + max(walk.faces, 1.0F);
  const Mask has_lead = (is_through | can_go_back | has_remedy) &
                        (Mask(turn + 1 < fewest_tries) | (next.crossings < most_crossings));
  next_attempts_.append(next, filled & ~is_solved & has_lead & is_finite(sum(next.direction)));
}

void ManifoldSolver::drop_blocked() {
  const std::span<RayPacket> rays = shadows_.packets();
  for (std::size_t i = 0; const Float3& passed : context_.tracer.transmittance(rays, RayKind::scattered,
                                                                               bounce_, layers::unbending)) {
    for_each_lane(shadows_.rays.filled(i) & (passed.x < 1.0F), [&](int from) {
      const std::uint32_t number = lane(shadows_.payloads.packets()[i], from);
      RefractedPath& path = paths_[number / lanes];
      const int to = static_cast<int>(number % lanes);
      set_lane(path.passed, to, lane(path.passed, to) * lane(passed, from));
      if (lane(passed.x, from) == 0) set_lane(path.focusing, to, 0);
    });
    ++i;
  }
}

}  // namespace octaray
