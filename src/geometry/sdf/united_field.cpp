#include "geometry/sdf/united_field.h"

#include <algorithm>

namespace octaray::sdf {
namespace {

/// The first node.
constexpr std::uint32_t hard_union = 0;

/// Gives each node what it needs to read points that are relative to the anchor, and its error there.
void place_about(const Vector& anchor, const CompiledField& field, std::span<Node> nodes) {
  struct Frame {
    Vector origin;
    float scene_units;
    float error;
  };
  std::vector<Frame> frames{{anchor, 1, 0}};
  std::vector<float> errors;  // Of the values on the stack.
  for (const std::uint32_t number : field.whole.code) {
    Node& node = nodes[number];
    if (node.role == Role::leave) frames.pop_back();
    const Frame frame = frames.back();
    node.scene_units = frame.scene_units;
    if (node.role == Role::combiner) {
      errors.end()[-2] = max(errors.end()[-2], errors.back());
      errors.pop_back();
      node.error = max(node.error, errors.back());
      continue;
    }

    Transform to_local = field.to_local[number];
    to_local.offset = to_local.point(frame.origin);
    Recentered<Kernel> own{{}, {}};
    if (const auto recenter = field.recenters.find(number); recenter != field.recenters.end()) {
      own = recenter->second(to_local.offset);
      node.kernel = own.kernel;
      to_local.offset = to_local.offset - own.origin;
    }
    node.to_local = cast<float>(to_local);
    const float gain = abs(node.gain);
    const auto error_at = [](double reach) { return static_cast<float>(2 * rounding_error * reach); };
    if (node.role == Role::primitive) {
      node.error = max(node.error, frame.error + error_at(length(to_local.offset)) * gain);
      errors.push_back(node.error);
    } else if (node.role == Role::enter) {
      frames.push_back(
          {own.inner_origin, frame.scene_units * gain, frame.error / gain + error_at(own.inner_reach)});
    } else {
      errors.back() *= gain;
    }
  }
}

}  // namespace

UnitedField::UnitedField(std::span<const FieldObject> objects, const Vector& anchor, bool has_rays_inside) {
  std::size_t count = 1;
  for (const FieldObject& object : objects) count += object.compiled->nodes.size();
  nodes.reserve(count);
  nodes.push_back({.finest_detail = 0, .role = Role::combiner, .kernel = Join{}});

  for (const auto& [field, first_surface] : objects) {
    const auto first_node = static_cast<std::uint32_t>(nodes.size());
    for (const Node& compiled : field->nodes) {
      Node& node = nodes.emplace_back(compiled);
      node.surface += first_surface;
      if (node.seam == Seam::inside && !has_rays_inside) node.seam = Seam::none;
    }
    place_about(anchor, *field, std::span(nodes).subspan(first_node));
    for (const std::uint32_t node : field->whole.code) whole.code.push_back(first_node + node);
    if (!parts.empty()) whole.code.push_back(hard_union);
    parts.push_back({first_surface, cast<float>(inverse(translation(-anchor) * field->texture_frame)),
                     static_cast<float>(min(std::cbrt(field->volume), double{unlimited})), field->fillings});
    bounds.include(Bounds<double>{field->bounds.low - anchor, field->bounds.high - anchor});
    core.include(Bounds<double>{field->core.low - anchor, field->core.high - anchor});
    slack = max(slack, field->slack);
    core_slack = max(core_slack, field->core_slack);
    light_reach = min(light_reach, field->light_reach);
    plateau = min(plateau, field->plateau);
    depth = std::max(depth, field->depth + 1);
  }
  whole.summarize(nodes);
}

void UnitedField::unite(std::vector<std::uint32_t>& code, std::span<const std::uint32_t> part) {
  code.insert(code.end(), part.begin(), part.end());
  if (code.size() > part.size()) code.push_back(hard_union);
}

const UnitedField::Part& UnitedField::part_with(std::uint32_t surface) const {
  return *(std::ranges::upper_bound(parts, surface, {}, &Part::first_surface) - 1);
}

}  // namespace octaray::sdf
