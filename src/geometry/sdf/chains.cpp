#include "geometry/sdf/chains.h"

#include "geometry/limits.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace octaray::sdf {
namespace {

constexpr std::uint32_t no_join = 0xffffffffU;

struct Step {
  std::uint32_t slab;
  std::uint32_t join;
};

float with_flags(std::uint32_t flags) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(1.0F) | flags);
}

/// A link has no room for an uneven scale.
bool is_rigid_slab(const Node& node) {
  const auto is_unit = [&](const Vec3<float>& row) {
    return abs(length_squared(row * node.gain) - 1) < rounding_error;
  };
  return std::holds_alternative<Slab<float>>(node.kernel) && is_unit(node.to_local.x) &&
         is_unit(node.to_local.y) && is_unit(node.to_local.z);
}

/// False if the program has another form. Joins commute, so a lone slab may be either operand.
bool flatten(std::span<const Node> nodes, const std::vector<bool>& rigid, const Program& program,
             std::vector<Step>& steps) {
  struct Operand {
    std::size_t first_step;
    bool is_one_chain;
  };
  if (program.code.size() >= std::size_t{2} * Chains::longest) return false;
  std::array<Operand, Chains::longest> stack{};
  std::size_t depth = 0;
  steps.clear();
  for (const std::uint32_t number : program.code) {
    const auto* join = std::get_if<Join>(&nodes[number].kernel);
    if (join == nullptr) {
      if (!rigid[number] || depth == stack.size()) return false;
      stack[depth++] = {steps.size(), true};
      steps.push_back({number, no_join});
      continue;
    }
    if (!join->intersects && nodes[number].seam != Seam::none) return false;
    const Operand second = stack[--depth];
    Operand& first = stack[depth - 1];
    const bool second_is_lone = second.first_step + 1 == steps.size();
    if (join->width == 0 && !join->intersects && !(second_is_lone && first.is_one_chain)) {
      first.is_one_chain = false;
      continue;
    }
    if (!first.is_one_chain || !second.is_one_chain) return false;
    if (!second_is_lone && first.first_step + 1 != second.first_step) return false;
    const auto start = steps.begin() + static_cast<std::ptrdiff_t>(first.first_step);
    if (!second_is_lone) std::rotate(start, start + 1, steps.end());
    steps.back().join = number;
  }
  return true;
}

ChainLink<float> link_for(const Node& node, const Join* join) {
  const auto& slab = std::get<Slab<float>>(node.kernel);
  const float scale = abs(node.gain);
  std::uint32_t flags = node.gain < 0 ? negated : 0U;
  flags |= join == nullptr ? starts_chain
                           : (join->intersects ? intersects : 0U) | (join->linear > 0 ? chamfers : 0U);
  const Transform to_local{cast<double>(node.to_local.x), cast<double>(node.to_local.y),
                           cast<double>(node.to_local.z), cast<double>(node.to_local.offset)};
  return {cast<float>(inverse(to_local).offset),
          node.to_local.x * scale,
          node.to_local.y * scale,
          slab.inner_half * scale,
          slab.corner_radius * slab.inside_sign * scale,
          slab.rounding * scale,
          join != nullptr ? join->width : 0,
          with_flags(flags)};
}

}  // namespace

Chains::Chains(std::span<const Node> nodes, std::span<const Program> programs,
               const std::vector<bool>& wanted)
    : spans_(programs.size()),
      links_{{.center{},
              .x_axis{},
              .y_axis{},
              .inner_half{},
              .corner_radius = 0,
              .rounding = -vast,
              .join_width = 0,
              .flags = with_flags(starts_chain)}} {
  std::vector<bool> rigid(nodes.size());
  std::ranges::transform(nodes, rigid.begin(), is_rigid_slab);
  // A slab has one link for each join that it meets anywhere, in a list that starts from its node.
  struct Variant {
    std::uint32_t join;
    std::uint32_t older;
  };
  std::vector<Variant> variants(1);
  std::vector<std::uint32_t> newest(nodes.size(), padding);
  std::vector<Step> steps;
  numbers_.push_back(padding);
  for (std::size_t cell = 0; cell < programs.size(); ++cell) {
    if (!wanted[cell] || !flatten(nodes, rigid, programs[cell], steps)) continue;
    spans_[cell] = static_cast<std::uint32_t>(numbers_.size() << length_bits | steps.size());
    for (const auto [slab, join] : steps) {
      std::uint32_t link = newest[slab];
      while (link != padding && variants[link].join != join) link = variants[link].older;
      if (link == padding) {
        link = static_cast<std::uint32_t>(links_.size());
        links_.push_back(
            link_for(nodes[slab], join == no_join ? nullptr : &std::get<Join>(nodes[join].kernel)));
        variants.push_back({join, std::exchange(newest[slab], link)});
      }
      numbers_.push_back(link);
    }
  }
}

}  // namespace octaray::sdf
