#include "geometry/kernels/moving_tracer.h"

#include "geometry/kernels/geometry_tracer.h"
#include "motion/kernels/transform_at.h"

namespace octaray {
namespace {

struct MovingGeometry {
  std::shared_ptr<const Geometry> at_rest;
  AnimatedTransform to_rest;  ///< For points that are relative to the eye.
  Bounds<float> swept;        ///< About the anchor.

  [[nodiscard]] Bounds<float> bounds() const { return swept; }
  [[nodiscard]] GeometryTraits traits() const { return at_rest->traits; }
};

class MovingTracer final : public GeometryTracer {
 public:
  MovingTracer(const MovingGeometry& moving, const Eye& eye)
      : to_rest_(moving.to_rest),
        instances_(moving.at_rest->instances),
        follows_cones_(moving.at_rest->traits.follows_cones),
        is_endless_(!moving.swept.finite()),
        swept_(Ball::around({moving.swept.low - eye.position, moving.swept.high - eye.position})),
        at_rest_(moving.at_rest->new_tracer(eye)) {}

  OCTARAY_INLINE_ALL void intersect(const Query& query) override {
    const bool has_cones = follows_cones_ && !query.sheaves.empty();
    choose_packets(query.rays, has_cones ? block_packets : 1);
    if (chosen_.empty()) return;
    const std::size_t count = chosen_.size();
    const auto room_like = [count](const auto& outer, auto& buffer) {
      return room_for(outer.empty() ? 0 : count, buffer);
    };
    Query inner = query;
    inner.rays = room_for(count, rays_);
    inner.hits = room_like(query.hits, hits_);
    inner.steps = room_like(query.steps, steps_);
    inner.marched_far = room_like(query.marched_far, marched_far_);
    inner.faces = {};
    const std::span<Float> stretches = room_for(count, stretches_);
    for (std::size_t i = 0; const std::uint32_t packet : chosen_) {
      const auto [rays, stretch] = at_rest(query.rays[packet], query.rays[packet].far > 0.0F);
      inner.rays[i] = rays;
      stretches[i] = stretch;
      if (query.wants_hits()) inner.hits[i] = query.hits[packet];
      if (!query.steps.empty()) inner.steps[i] = query.steps[packet];
      if (!query.marched_far.empty()) inner.marched_far[i] = query.marched_far[packet] * stretch;
      ++i;
    }
    const std::span<Sheaf> sheaves = room_for(has_cones ? inner.sheaf_count() : 0, sheaves_);
    for (std::size_t i = 0; i < sheaves.size(); ++i) sheaves[i] = Sheaf(run_of(inner.rays, i, sheaf_packets));
    inner.sheaves = sheaves;

    at_rest_->intersect(inner);

    for (std::size_t i = 0; const std::uint32_t packet : chosen_) {
      Float& far = query.rays[packet].far;
      const Float found = inner.rays[i].far;
      far = select(found < min(far * stretches[i], unlimited), found / stretches[i], far);
      if (query.wants_hits()) query.hits[packet] = inner.hits[i];
      if (!query.steps.empty()) query.steps[packet] = inner.steps[i];
      if (!query.marched_far.empty()) query.marched_far[packet] = inner.marched_far[i] / stretches[i];
      ++i;
    }
  }

  OCTARAY_INLINE_ALL void describe(const Description& description) override {
    const auto own_hits = [&](std::size_t packet) {
      return is_below(description.hits[packet].instance - description.first_instance, instances_);
    };
    chosen_.clear();
    Description inner = description;
    const std::span<RayPacket> rays = room_for(description.rays.size(), rays_);
    for (std::uint32_t packet = 0; packet < rays.size(); ++packet) {
      if (none(own_hits(packet))) continue;
      chosen_.push_back(packet);
      rays[packet] = at_rest(description.rays[packet], own_hits(packet)).rays;
    }
    if (chosen_.empty()) return;
    inner.rays = rays;
    at_rest_->describe(inner);
    for (const std::uint32_t packet : chosen_)
      carry_out(description.rays[packet], own_hits(packet), description.wants_texture(),
                description.points[packet]);
  }

  void enclose(const Enclosure& enclosure) override {
    places_.assign(enclosure.points.size(), splat<Float>(nowhere));
    bool is_any_near = false;
    for (std::size_t i = 0; const Float3& point : enclosure.points) {
      const Float squared = length_squared(point - swept_.center);
      const Mask near = is_endless_ ? is_finite(sum(point)) : squared <= square(swept_.radius);
      if (any(near))
        places_[i] = select(near, transform_at(to_rest_, enclosure.times[i], near).point(point), places_[i]);
      is_any_near = is_any_near || any(near);
      ++i;
    }
    if (!is_any_near) return;
    Enclosure inner = enclosure;
    inner.points = places_;
    const std::size_t known = enclosure.all != nullptr ? enclosure.all->size() : 0;
    at_rest_->enclose(inner);
    if (enclosure.all == nullptr) return;
    // A packet's times are close, so one of them places the solid's texture for all.
    for (Containment& solid : std::span(*enclosure.all).subspan(known)) {
      const auto [x, y, z, offset] = transform_at(to_rest_, enclosure.times[solid.packet], solid.chosen);
      const int at = first_lane(solid.chosen);
      solid.to_texture = solid.to_texture.after({lane(x, at), lane(y, at), lane(z, at), lane(offset, at)});
    }
  }

 private:
  [[nodiscard]] MappedRays at_rest(const RayPacket& rays, Mask chosen) const {
    if (none(chosen)) return {rays, 1.0F};
    return mapped(rays, transform_at(to_rest_, rays.time, chosen));
  }

  /// Those runs of packets in which any ray comes near.
  void choose_packets(std::span<const RayPacket> rays, std::size_t run) {
    const auto comes_near = [&](const RayPacket& packet) {
      if (is_endless_) return any(packet.far > 0.0F);
      const Float3 to_center = swept_.center - packet.origin;
      const Float nearest = clamp(dot(to_center, packet.direction), 0.0F, packet.far);
      return any((packet.far > 0.0F) &
                 (length_squared(to_center - packet.direction * nearest) <= square(swept_.radius)));
    };
    chosen_.clear();
    for (std::size_t first = 0; first < rays.size(); first += run) {
      const std::size_t end = std::min(first + run, rays.size());
      if (std::none_of(&rays[first], rays.data() + end, comes_near)) continue;
      for (std::size_t packet = first; packet < end; ++packet)
        chosen_.push_back(static_cast<std::uint32_t>(packet));
    }
  }

  /// Brings points from where they are at rest to where they are at their rays' times.
  void carry_out(const RayPacket& rays, Mask own, bool has_texture, SurfacePoint& point) const {
    const Affine<Float> map = transform_at(to_rest_, rays.time, own);
    const Float3 normal = map.transposed(point.normal);
    const Float shrink = 1.0F / length(normal);
    const Float error = position_error(rays, rays.far, largest(abs(map.offset)));
    const Float clearance = point.clearance * shrink;
    copy_lanes<Contact>(own, {normal * shrink, clearance + error, point.height * shrink, point.surface},
                        point);
    if (!has_texture) return;
    TexturePoint texture = point.texture;
    texture.tangent = normalize(solved(map, texture.tangent));
    texture.shading_normal = normalize(map.transposed(texture.shading_normal));
    texture.depth = texture.depth * (1.0F + error / clearance);
    texture.width = texture.width / shrink;
    copy_lanes(own, texture, point.texture);
  }

  const AnimatedTransform& to_rest_;
  std::uint32_t instances_;
  bool follows_cones_;
  bool is_endless_;
  Ball swept_;
  std::unique_ptr<GeometryTracer> at_rest_;
  std::vector<std::uint32_t> chosen_;
  std::vector<RayPacket> rays_;
  std::vector<Hit> hits_;
  std::vector<Float> steps_;
  std::vector<Float> marched_far_;
  std::vector<Float> stretches_;
  std::vector<Sheaf> sheaves_;
  std::vector<Float3> places_;
};

}  // namespace

void set_moving(Member& member, const Trajectory& trajectory, const Vector& eye) {
  const auto shifted = [](const Bounds<double>& box, const Vector& by) {
    return Bounds<double>{box.low + by, box.high + by};
  };
  const Bounds<double> at_rest = shifted(cast<double>(member.geometry->bounds), member.anchor);
  const auto swept = [&](const Vector& velocity) {
    return cast<float>(shifted(trajectory.swept(at_rest, velocity), -member.anchor));
  };
  const Vector velocity = trajectory.mean_velocity(at_rest.center());
  member.drift = {swept(velocity), cast<float>(velocity)};
  const auto moving =
      traced_by<MovingTracer>(MovingGeometry{member.geometry, trajectory.to_rest(eye), swept({})});
  moving->instances = member.geometry->instances;
  member.geometry = moving;
}

}  // namespace octaray
