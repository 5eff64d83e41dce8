#include "render/world.h"

#include <algorithm>

#include "parallel/parallel.h"

namespace octaray {
namespace {

std::size_t deepest_stack(const World& world) {
  std::size_t depth = 1;
  for (const auto& field : world.fields) depth = std::max(depth, field->depth());
  return depth;
}

}  // namespace

World::World(Stage& source)
    : stage(source),
      fields(source.fields.size()),
      albedos(stage.scene.integrator.type == Method::path ? stage.materials.iors() : std::vector<float>()) {
  parallel_for(fields.size(),
               [&](std::size_t i) { fields[i].emplace(std::move(source.fields[i]), stage.march); });
}

WorldTracer::WorldTracer(const World& world)
    : stage_(world.stage), stepper_(stage_.march, deepest_stack(world)) {
  bool is_intricate = false;
  for (const auto& [layer, set] : stage_.quadrics) {
    quadrics_.emplace_back(layer, set);
    is_intricate = is_intricate || !set.tree.empty();
  }
  marchers_.reserve(world.fields.size());
  for (const auto& field : world.fields) {
    marchers_.emplace_back(layer_of(stage_.scene.objects[field->object()]), sdf::Marcher(*field, stepper_));
    is_intricate = is_intricate || !field->chains().empty();
  }
  follows_cones_ = is_intricate || !marchers_.empty();
  if (is_intricate) sorter_.emplace(stage_.view);
}

void WorldTracer::find_hits(std::span<RayPacket> rays, std::span<HitPacket> hits, RayKind kind, int bounce,
                            std::span<Float> steps) {
  for (std::size_t i = 0; i < rays.size(); ++i) {
    hits[i].surface = no_surface;
    if (stage_.has_paint) hits[i].paint = {};
  }
  trace({rays, hits.first(rays.size()), stage_.has_paint, steps}, kind, bounce);
}

void WorldTracer::find_blocked(std::span<RayPacket> rays, RayKind kind, int bounce) {
  if (kind != RayKind::coherent || !sorter_) return trace({rays, {}}, kind, bounce);
  trace({sorter_->sort(rays), {}}, kind, bounce);
  sorter_->mark_blocked(rays);
}

void WorldTracer::trace(const Query& query, RayKind kind, int bounce) {
  for (const RayPacket& rays : query.rays) counts_.rays += static_cast<std::uint64_t>(count(rays.far > 0.0F));
  const auto can_hit = [kind](Layer layer) {
    return !(kind == RayKind::camera && layer == Layer::hidden_from_camera) &&
           !(kind == RayKind::from_shadow_catcher && layer == Layer::shadow_catchers);
  };
  const bool wants_cones = follows_cones_ && (kind == RayKind::camera || kind == RayKind::coherent);
  sheaves_.resize(query.parts(sheaf_packets));
  for (std::size_t index = 0; index < sheaves_.size(); ++index) {
    const Query blocks = query.part(index, sheaf_packets);
    sheaves_[index] = wants_cones ? Sheaf(blocks) : Sheaf();
    for (auto& [layer, tracer] : quadrics_) {
      if (can_hit(layer)) tracer.trace(blocks, sheaves_[index]);
    }
  }
  const float near = kind == RayKind::camera ? static_cast<float>(stage_.scene.march.min_distance) : 0;
  for (auto& [layer, marcher] : marchers_) {
    if (can_hit(layer)) marcher.trace(query, sheaves_, near);
  }

  const sdf::MarchCounts marched = stepper_.take_counts();
  counts_.out_of_steps += marched.out_of_steps;
  counts_.march_lanes[tracked(bounce)].busy += marched.busy_lanes;
  counts_.march_lanes[tracked(bounce)].issued += marched.issued_lanes;
}

}  // namespace octaray
