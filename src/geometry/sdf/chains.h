#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/sdf/program.h"

namespace octaray::sdf {

/// A slab with the join that attaches it to what came before, in one cache line.
template <class T>
struct alignas(64) ChainLink {
  Vec3<T> center;
  Vec3<T> x_axis, y_axis;
  Vec3<T> inner_half;
  T corner_radius;  ///< Negative for an outline.
  T rounding;
  T join_width;
  T flags;  ///< The bits of `ChainFlag`, added to those of 1.0.
};

enum ChainFlag : std::uint32_t { negated = 1, intersects = 2, chamfers = 4, starts_chain = 8 };

/// Programs rewritten as a union of chains, each a run of slabs joined one after another. All of these
/// have the same shape, so rays in different cells can share a packet. Most cells of a scene of many simple
/// shapes have this form, and it is those scenes whose scattered rays rarely fill a packet in any one cell.
class Chains {
 public:
  static constexpr std::uint32_t longest = 24;
  /// A link that changes nothing.
  static constexpr std::uint32_t padding = 0;

  Chains() = default;
  Chains(std::span<const Node> nodes, std::span<const Program> programs, const std::vector<bool>& wanted);

  [[nodiscard]] bool empty() const { return numbers_.size() <= 1; }
  /// For each program, where its link numbers start, above five bits for how many there are; 0 if it is no
  /// chain.
  [[nodiscard]] const std::uint32_t* spans() const { return spans_.data(); }
  static constexpr int length_bits = 5;
  /// The first is `padding`.
  [[nodiscard]] const std::uint32_t* numbers() const { return numbers_.data(); }
  [[nodiscard]] const ChainLink<float>* links() const { return links_.data(); }

 private:
  std::vector<std::uint32_t> spans_;
  std::vector<std::uint32_t> numbers_;
  std::vector<ChainLink<float>> links_;
};

}  // namespace octaray::sdf
