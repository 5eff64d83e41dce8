#pragma once

#include <optional>
#include <span>

#include "sdf/cone_marcher.h"
#include "sdf/stream_marcher.h"

namespace octaray::sdf {

/// Finds where rays meet one field. One serves one thread.
class Marcher {
 public:
  Marcher(const CellTree& tree, Stepper& stepper)
      : tree_(tree), cones_(tree, stepper), stream_(tree, stepper) {}

  /// `cones` has one for each block of the query whose rays travel together.
  void trace(const Query& query, std::span<const std::optional<Cone>> cones, float near) {
    for (std::size_t index = 0; index < cones.size(); ++index) {
      const Query block = query.block(index);
      const float start = cones[index] ? cones_.march(block, *cones[index], near) : near;
      if (start == unlimited) continue;
      auto number = static_cast<std::uint32_t>(index * block_rays);
      for (const RayPacket& rays : block.rays) {
        const auto [enter, leave] = cross_box(rays.origin, rays.direction, tree_.bounds());
        const Float t = max(enter, start);
        const Float far = min(rays.far, min(leave, tree_.max_distance()));
        const Mask usable = is_finite(sum(rays.origin + rays.direction));
        stream_.add({rays.origin, rays.direction, t, far, far, 0.0F, lane_numbers() + number},
                    usable & (t < far));
        number += lanes;
      }
    }
    stream_.finish(query);
  }

 private:
  const CellTree& tree_;
  ConeMarcher cones_;
  StreamMarcher stream_;
};

}  // namespace octaray::sdf
