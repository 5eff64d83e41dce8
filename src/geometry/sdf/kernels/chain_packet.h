#pragma once

#include <array>

#include "geometry/sdf/chains.h"
#include "geometry/sdf/kernels/field_view.h"
#include "simd/queue.h"

namespace octaray::sdf {

/// A different chain in each lane, as seen along that lane's ray.
class ChainPacket {
 public:
  /// `spans` are those of `Chains`, and 0 in an idle lane.
  void load(const Chains& chains, Word spans, const Float3& origin, const Float3& direction) {
    constexpr std::uint32_t length_mask = (1U << Chains::length_bits) - 1;
    length_ = static_cast<std::uint32_t>(highest_lane(to_float(spans & length_mask)));
    is_plain_union_ = true;
    reach_ = 0.0F;
    for (std::uint32_t place = 0; place < length_; ++place) {
      std::array<const ChainLink<float>*, lanes> records;
#pragma GCC unroll 16
      for (int i = 0; i < lanes; ++i) {
        const std::uint32_t span = lane(spans, i);
        const std::uint32_t position =
            place < (span & length_mask) ? (span >> Chains::length_bits) + place : 0;
        records[i] = chains.links() + chains.numbers()[position];
      }
      set(links_[place], load_records(records), origin, direction, place == 0);
    }
  }

  [[nodiscard]] Float distance(Float t, const Float3& p, const FieldView& view) const {
    Float finished = vast;
    Float chain = vast;
    if (is_plain_union_) {
      for (const Link& link : std::span(links_.data(), length_)) {
        const Float own = link.slab.distance(link.origin + link.direction * t);
        chain = min(chain, own) - link.bulge.between(chain, own);
      }
      return chain;
    }
    const Float error = rounding_error * (largest(abs(p)) + t + reach_);
    const Float room = view.seam_room(p);
    for (const Link& link : std::span(links_.data(), length_)) {
      const Float own = link.slab.distance(link.origin + link.direction * t);
      const Float signed_own = select(link.negated, -own, own);
      const Float bulge = link.bulge.between(chain, signed_own);
      finished = select(link.starts_chain, min(finished, chain), finished);
      const Float cut = without_skin(max(chain, signed_own) + bulge, chain + signed_own, error,
                                     select(link.bulge.width > 0.0F, -vast, room));
      chain =
          select(link.starts_chain, signed_own, select(link.intersects, cut, min(chain, signed_own) - bulge));
    }
    return min(finished, chain);
  }

 private:
  struct Link {
    Float3 origin;
    Float3 direction;
    Slab<Float> slab;
    Bulge<Float> bulge;
    Mask negated;
    Mask intersects;
    Mask starts_chain;
  };

  void set(Link& link, const ChainLink<Float>& record, const Float3& origin, const Float3& direction,
           bool is_first) {
    const Affine<Float> turn{record.x_axis, record.y_axis, cross(record.x_axis, record.y_axis), {}};
    const auto has = [flags = as_word(record.flags)](ChainFlag flag) { return has_bits(flags, flag); };
    link = {turn.vector(origin - record.center),
            turn.vector(direction),
            {record.inner_half, abs(record.corner_radius), times_sign(1.0F, record.corner_radius),
             record.rounding},
            {record.join_width, select(has(chamfers), 0.5F, 0.0F),
             select(has(chamfers), 0.0F, 0.25F / max(record.join_width, tiny))},
            has(negated),
            has(intersects),
            has(starts_chain)};
    reach_ = max(reach_, largest(abs(record.center)));
    is_plain_union_ = is_plain_union_ && none(link.negated | link.intersects) &&
                      (is_first || none(link.starts_chain & (record.rounding >= 0.0F)));
  }

  std::array<Link, Chains::longest> links_;
  Float reach_ = 0.0F;  ///< Of the farthest centre, which rounding errors follow.
  std::uint32_t length_ = 0;
  bool is_plain_union_ = true;  ///< Every lane has one chain, of unions only.
};

}  // namespace octaray::sdf
