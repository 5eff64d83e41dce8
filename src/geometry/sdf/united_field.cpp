#include "geometry/sdf/united_field.h"

#include <algorithm>

namespace octaray::sdf {

UnitedField::UnitedField(std::span<const FieldObject> objects, const Vector& anchor) {
  std::size_t count = 1;
  for (const FieldObject& object : objects) count += object.compiled->nodes.size();
  nodes.reserve(count);
  constexpr std::uint32_t join = 0;
  nodes.push_back({.role = Role::combiner, .kernel = Join{}});

  const Transform to_anchor = translation(-anchor);
  for (const auto& [field, first_surface] : objects) {
    const auto first_node = static_cast<std::uint32_t>(nodes.size());
    for (std::size_t i = 0; i < field->nodes.size(); ++i) {
      Node& node = nodes.emplace_back(field->nodes[i]);
      node.surface += first_surface;
      if (!field->origins[i]) continue;
      node.to_local.offset = cast<float>(node.to_local.vector(anchor - *field->origins[i]));
      node.error = 2 * rounding_error * length(node.to_local.offset) * abs(node.gain);
    }
    for (const std::uint32_t node : field->whole.code) whole.code.push_back(first_node + node);
    if (!frames.empty()) whole.code.push_back(join);
    frames.emplace_back(first_surface, cast<float>(inverse(to_anchor * field->to_scene)));
    bounds.include(Bounds<double>{field->bounds.low - anchor, field->bounds.high - anchor});
    core.include(Bounds<double>{field->core.low - anchor, field->core.high - anchor});
    slack = max(slack, field->slack);
    core_slack = max(core_slack, field->core_slack);
    depth = std::max(depth, field->depth + 1);
  }
  whole.summarize(nodes);
}

const Affine<float>& UnitedField::to_object(std::uint32_t surface) const {
  return (std::ranges::upper_bound(frames, surface, {}, &decltype(frames)::value_type::first) - 1)->second;
}

}  // namespace octaray::sdf
