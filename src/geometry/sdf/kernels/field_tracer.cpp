#include "geometry/sdf/kernels/field_tracer.h"

#include <cstring>

#include "geometry/sdf/kernels/follow_parts.h"
#include "geometry/sdf/kernels/soup_queries.h"
#include "parallel/parallel.h"
#include "simd/lists.h"

namespace octaray::sdf {
namespace {

std::shared_ptr<const Geometry> to_geometry(UnitedField field, const TreeSettings& settings) {
  return traced_by<FieldTracer>(CellTree(std::move(field), settings));
}

/// GLSL takes differences over the unit that gradients are measured in.
float gradient_unit(const FieldCode& field) {
  constexpr float unit_for_glsl = 2e-4F;
  return field.whole.has_glsl ? unit_for_glsl : 1;
}

/// Whether the cones of two blocks are much the same at `t`, as those of two samples of the same pixels are.
bool are_alike(const Query& query, std::size_t block, std::size_t other, float t) {
  const auto cone_of = [&](std::size_t number) {
    return query.sheaves[number / sheaf_blocks].cones[number % sheaf_blocks];
  };
  const std::optional<Cone> a = cone_of(block);
  const std::optional<Cone> b = cone_of(other);
  const float reach = max(t, tiny);
  return a && b &&
         length(a->origin - b->origin) + length(a->axis - b->axis) * reach < a->radius_at(reach) / 2;
}

/// Near a surface, the distance to it is the field's value over its slope.
void measure_by_slope(const FieldCode& field, float slack, std::span<const Float3> points, Float* distances) {
  Evaluator<Dual> evaluator(field.depth);
  const float unit = gradient_unit(field);
  for (const Float3& packet : points) {
    *evaluator.points() = as_variable(packet, unit);
    const auto [value, gradient] = *evaluator.run(field.nodes, field.whole, 1);
    const Float slope = length(gradient) / unit;
    *distances++ = select(slope < 1.0F, value / max(slope, 1 / slack), value);
  }
}

void measure(const FieldCode& field, float slack, const float* points, float* distances,
             std::size_t packets) {
  if (slack > 1)
    return measure_by_slope(field, slack, {reinterpret_cast<const Float3*>(points), packets},
                            reinterpret_cast<Float*>(distances));
  Evaluator<Float> evaluator(field.depth);
  for (std::size_t first = 0; first < packets; first += batch_packets) {
    const std::size_t count = std::min<std::size_t>(batch_packets, packets - first);
    std::copy_n(reinterpret_cast<const Float3*>(points) + first, count, evaluator.points());
    std::copy_n(evaluator.run(field.nodes, field.whole, static_cast<int>(count)), count,
                reinterpret_cast<Float*>(distances) + first);
  }
}

void evaluate_field(const FieldCode& field, std::span<const Vec3<float>> points, std::span<float> values) {
  const FlushDenormals flush;
  std::vector<Float3> packets((points.size() + lanes - 1) / lanes);
  for (std::size_t i = 0; i < packets.size(); ++i) packets[i] = packet_from(points, i * lanes);
  std::vector<Float> results(packets.size());
  measure(field, 1, reinterpret_cast<const float*>(packets.data()), reinterpret_cast<float*>(results.data()),
          packets.size());
  std::memcpy(values.data(), static_cast<const void*>(results.data()), values.size_bytes());
}

void noise_row(const Noise& noise, bool is_ridged, float z, std::span<float> values) {
  for (std::size_t first = 0; first < values.size(); first += lanes) {
    const Float3 p{to_float(lane_numbers()) + static_cast<float>(first), 0.0F, z};
    store_lanes(is_ridged ? noise.ridges_at(p) : noise.at(p), values, first);
  }
}

}  // namespace

std::vector<FieldSample> sample(const FieldCode& field, std::span<const Vec3<float>> points) {
  constexpr std::size_t points_per_task = 1 << 12;
  const float unit = gradient_unit(field);
  std::vector<FieldSample> samples(points.size());
  parallel_chunks(points.size(), points_per_task, [&](std::size_t begin, std::size_t end) {
    Evaluator<Dual> evaluator(field.depth);
    SurfaceMixer mixer(field.depth);
    SurfacePoint point{};
    point.surface = field.whole.surface;
    for (std::size_t first = begin; first < end; first += lanes) {
      const Float3 packet = packet_from(points, first);
      *evaluator.points() = as_variable(packet, unit);
      const auto [value, gradient] = *evaluator.run(field.nodes, field.whole, 1);
      if (field.whole.mixes_surfaces) mixer.mix(field.nodes, field.whole, packet, 0.0F, point);
      for (int i = 0; i < lanes && first + i < end; ++i)
        samples[first + i] = {lane(value, i), lane(gradient, i) / unit, lane(point.surface, i)};
    }
  });
  return samples;
}

constinit const FieldKernels field_kernels{to_geometry,  sample,         evaluate_field, measure,
                                           follow_parts, soup_distances, soup_windings,  noise_row};

FieldTracer::FieldTracer(const CellTree& tree, const Eye& eye)
    : tree_(tree),
      view_(tree.field(), eye),
      stepper_(view_, tree.depth()),
      programs_(tree),
      cones_(tree, stepper_, programs_),
      stream_(tree, stepper_),
      scouts_(tree.field(), view_),
      describer_(tree, view_, programs_),
      interior_(tree, view_) {
  view_.bounds = view_.bounds.overlap(tree.bounds());
  if (tree.deforms()) view_.patches = view_.patches.for_one_instant();
}

void FieldTracer::intersect(const Query& query) {
  if (query.marched_far.empty()) return trace(query);
  own_far_.resize(query.rays.size());
  for (std::size_t i = 0; i < query.rays.size(); ++i)
    own_far_[i] = std::exchange(query.rays[i].far, min(query.rays[i].far, query.marched_far[i]));
  trace(query);
  for (std::size_t i = 0; i < query.rays.size(); ++i)
    query.rays[i].far =
        select(equal(query.hits[i].instance, query.first_instance), query.rays[i].far, own_far_[i]);
}

void FieldTracer::trace(const Query& query) {
  const bool seeks_light = query.is_scattered && view_.limits.lets_sky_in;
  view_.max_distance = min(stepper_.view().max_distance, seeks_light ? tree_.field().light_reach : unlimited);
  if (query.is_scattered && !std::exchange(has_asked_for_proxy_, true)) {
    if (const auto proxy = tree_.proxy(view_.patches)) proxy_.emplace(tree_, proxy, view_);
  }
  const bool uses_proxy = query.is_scattered && proxy_;
  stepper_.keeps_outside = uses_proxy && !proxy_->proxy().is_two_sided;
  uses_proxy ? proxy_->trace(query, stream_) : march(query);
  stream_.finish(query);
  stepper_.report(*query.counts);
}

MarchedRays FieldTracer::set_out(const Query& query, std::size_t packet, float start) const {
  const RayPacket rays = query.rays[packet].from_eye_at(view_.eye);
  const auto [enter, leave] = cross_box(rays.origin, rays.direction, view_.bounds);
  const Float far = select(is_finite(sum(rays.origin + rays.direction)),
                           min(rays.far, min(leave, view_.max_distance)), 0.0F);
  return {rays.origin,
          rays.direction,
          max(enter, start),
          far,
          far,
          0.0F,
          lane_numbers() + static_cast<std::uint32_t>(packet * lanes),
          0U};
}

/// For blocks that are samples of the same pixels.
void FieldTracer::hand_over(const Query& query, std::size_t first_block, std::size_t end_block) {
  const bool is_scouted = end_block - first_block >= Scouts::fewest_samples;
  const std::size_t first = scouted_.size();
  for (std::size_t packet = first_block * block_packets;
       packet < std::min(end_block * block_packets, query.rays.size()); ++packet) {
    const float start = starts_[packet / block_packets];
    if (is_scouted) {
      scouted_.push_back(set_out(query, packet, start));
    } else if (any(query.rays[packet].far > start)) {
      const MarchedRays rays = set_out(query, packet, start);
      stream_.add(rays, rays.t < rays.far);
    }
  }
  if (is_scouted) scouts_.add(std::span(scouted_).subspan(first));
}

void FieldTracer::march(const Query& query) {
  if (query.wants_hits() && !query.sheaves.empty()) programs_.clear();
  starts_.assign(query.sheaf_count() * sheaf_blocks, query.near);
  for (std::size_t index = 0; index < query.sheaves.size(); ++index) {
    std::ranges::copy(cones_.march(query.sheaf(index), query.sheaves[index].from_eye_at(view_.eye)),
                      &starts_[index * sheaf_blocks]);
  }

  const bool may_scout = !query.sheaves.empty() && view_.limits.prune && Scouts::are_useful(tree_.field());
  scouted_.clear();
  if (may_scout) scouted_.reserve(query.rays.size());
  for (std::size_t first = 0, end = 0; first < starts_.size(); first = end) {
    end = first + 1;
    if (starts_[first] == unlimited) continue;
    while (may_scout && end < starts_.size() && starts_[end] < unlimited &&
           are_alike(query, first, end, starts_[first]))
      ++end;
    hand_over(query, first, end);
  }
  scouts_.finish();
  for (const MarchedRays& rays : scouted_) stream_.add(rays, rays.t < rays.far);
}

}  // namespace octaray::sdf
