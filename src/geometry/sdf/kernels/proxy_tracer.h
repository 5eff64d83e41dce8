#pragma once

#include <vector>

#include "geometry/kernels/bvh_stream.h"
#include "geometry/sdf/kernels/stream_marcher.h"

namespace octaray::sdf {

/// Takes scattered rays through a field's proxy, and hands to the marcher only the stretches where that is
/// rough.
class ProxyTracer {
 public:
  ProxyTracer(const CellTree& tree, std::shared_ptr<const Proxy> proxy, const FieldView& view)
      : tree_(tree), proxy_(std::move(proxy)), view_(view), stream_(proxy_->patches.tree) {}

  void trace(const Query& query, StreamMarcher& marcher);
  [[nodiscard]] const Proxy& proxy() const { return *proxy_; }

 private:
  /// A packet, in the field's space.
  struct Progress {
    RayPacket rays;
    Float t;            ///< Of the nearest hit, or else the ray's end.
    Span<Float> rough;  ///< Holds all that is rough along the ray.
  };

  template <bool either_way>
  OCTARAY_INLINE_ALL void cross_patches(const Query& query);
  void finish(const Query& query, std::size_t packet, StreamMarcher& marcher) const;

  const CellTree& tree_;
  std::shared_ptr<const Proxy> proxy_;
  const FieldView& view_;
  BvhStream stream_;
  std::vector<Progress> packets_;
};

}  // namespace octaray::sdf
