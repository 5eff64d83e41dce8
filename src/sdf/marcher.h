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

  /// `sheaves` covers the query, in order.
  void trace(const Query& query, std::span<const Sheaf> sheaves, float near) {
    for (std::size_t index = 0; index < sheaves.size(); ++index) {
      const Query blocks = query.part(index, sheaf_packets);
      const auto starts = cones_.march(blocks, sheaves[index], near);
      for (std::size_t packet = 0; packet < blocks.rays.size(); ++packet) {
        const RayPacket& rays = blocks.rays[packet];
        const float start = starts[packet / block_packets];
        if (start == unlimited || none(rays.far > start)) continue;
        const auto [enter, leave] = cross_box(rays.origin, rays.direction, tree_.bounds());
        const Float t = max(enter, start);
        const Float far = min(rays.far, min(leave, tree_.max_distance()));
        const Word number =
            lane_numbers() + static_cast<std::uint32_t>((index * sheaf_packets + packet) * lanes);
        stream_.add({rays.origin, rays.direction, t, far, far, 0.0F, number, 0U},
                    is_finite(sum(rays.origin + rays.direction)) & (t < far));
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
