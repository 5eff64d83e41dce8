#pragma once

#include <optional>
#include <vector>

#include "octaray/render.h"
#include "quadric/tracer.h"
#include "render/ray_sorter.h"
#include "render/stage.h"
#include "sdf/marcher.h"
#include "shading/albedo_tables.h"

namespace octaray {

/// Everything that a render reads.
struct World {
  /// Takes the stage's fields.
  explicit World(Stage& source);

  const Stage& stage;
  std::vector<std::optional<sdf::CellTree>> fields;
  AlbedoTables albedos;
};

enum class RayKind {
  camera,    ///< In blocks of neighbouring pixels, marched from `min_distance`.
  coherent,  ///< In blocks that are likely to travel together.
  scattered,
  from_shadow_catcher,  ///< Scattered. A plate already shows the shadows that catchers cast.
};

/// Finds what rays hit, among analytic objects and fields alike. One serves one thread.
class WorldTracer {
 public:
  explicit WorldTracer(const World& world);

  /// Sets each ray's `far` to its nearest hit, which `hits` describes. Adds to any `steps` those that it
  /// marched.
  void find_hits(std::span<RayPacket> rays, std::span<HitPacket> hits, RayKind kind, int bounce,
                 std::span<Float> steps = {});
  /// Sets `far` to 0 for each ray that hits anything.
  void find_blocked(std::span<RayPacket> rays, RayKind kind, int bounce);

  [[nodiscard]] RayCounts& counts() { return counts_; }
  [[nodiscard]] const RayCounts& counts() const { return counts_; }

 private:
  void trace(const Query& query, RayKind kind, int bounce);

  const Stage& stage_;
  std::vector<std::pair<Layer, quadric::Tracer>> quadrics_;
  sdf::Stepper stepper_;
  std::vector<std::pair<Layer, sdf::Marcher>> marchers_;
  bool follows_cones_ = false;
  std::vector<Sheaf> sheaves_;
  std::optional<RaySorter> sorter_;
  RayCounts counts_;
};

/// The entry of `RayCounts` for a bounce; the last stands for all later ones too.
inline std::size_t tracked(int bounce) {
  return std::min(static_cast<std::size_t>(bounce), RayCounts::tracked_bounces - 1);
}

}  // namespace octaray
