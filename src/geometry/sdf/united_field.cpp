#include "geometry/sdf/united_field.h"

#include <algorithm>
#include <limits>

#include "geometry/sdf/zoom.h"

namespace octaray::sdf {
namespace {

/// The first node.
constexpr std::uint32_t hard_union = 0;

constexpr double error_of_doubles =
    rounding_error * std::numeric_limits<double>::epsilon() / std::numeric_limits<float>::epsilon();

/// The size of a primitive's coordinates at the anchor, in its frame. An orbit that starts near the origin
/// does not stay there.
double coordinate_size_of(const Node& node) {
  const double least = is_zoomable(node.kernel) ? min(node.size / 2, abs(node.gain)) : 0;
  return max(double{largest(abs(node.to_local.offset)) * abs(node.gain)}, least);
}

/// That of the fractals that the anchor is in, or else of the nearest, or else of all other shapes.
double coordinate_size_of(std::span<const Node> nodes) {
  double around = 0;
  double nearest = infinity;
  double plain = 0;
  for (const Node& node : nodes) {
    if (node.role != Role::primitive) continue;
    const double own = coordinate_size_of(node);
    const double size = own * node.scene_units;
    plain = max(plain, size);
    if (!is_zoomable(node.kernel)) continue;
    nearest = min(nearest, size);
    if (own < node.size) around = max(around, size);
  }
  if (around > 0) return around;
  return nearest < infinity ? nearest : plain;
}

/// `exact` is placed about the anchor.
std::shared_ptr<const DoubleNode> double_node(DoubleNode exact, const Node& node) {
  if (node.role == Role::modifier) {
    exact.gain = node.gain;
    const double reach = (length(exact.to_local.offset) + 1) / exact.to_local.least_stretch();
    exact.offset_error = static_cast<float>(2 * rounding_error * reach * node.local_slope);
  }
  return std::make_shared<DoubleNode>(exact);
}

/// Gives each node what it needs to read points that are relative to the anchor, and its error there.
void place_about(const Vector& anchor, const CompiledField& field, std::span<Node> nodes, bool in_doubles) {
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
    DoubleNode exact = field.exact[number];
    exact.is_warped = frames.size() > 1;
    if (node.role == Role::combiner) {
      if (in_doubles) node.doubles = double_node(exact, node);
      errors.end()[-2] = max(errors.end()[-2], errors.back());
      errors.pop_back();
      node.error = max(node.error, errors.back());
      continue;
    }

    Transform& to_local = exact.to_local;
    to_local.offset = to_local.point(frame.origin);
    Recentered<Kernel> own{{}, {}};
    if (const auto recenter = field.recenters.find(number); recenter != field.recenters.end()) {
      own = recenter->second(to_local.offset);
      node.kernel = own.kernel;
      to_local.offset = to_local.offset - own.origin;
    }
    node.to_local = cast<float>(to_local);
    const float gain = abs(node.gain);
    if (in_doubles) node.doubles = double_node(exact, node);
    const auto error_at = [&](double reach) {
      return static_cast<float>(2 * (in_doubles ? error_of_doubles : rounding_error) * reach);
    };
    if (node.role == Role::primitive) {
      const double reach = max(length(to_local.offset), in_doubles ? coordinate_size_of(node) / gain : 0);
      node.error = max(node.error, frame.error + error_at(reach) * gain);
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

UnitedField::UnitedField(std::span<const FieldObject> objects, const Vector& anchor, bool has_rays_inside,
                         bool in_doubles) {
  std::size_t count = 1;
  for (const FieldObject& object : objects) count += object.compiled->nodes.size();
  nodes.reserve(count);
  nodes.push_back({.finest_detail = 0, .role = Role::combiner, .kernel = Join{}});
  if (in_doubles) nodes.front().doubles = std::make_shared<DoubleNode>();

  for (const auto& [field, first_surface] : objects) {
    const auto first_node = static_cast<std::uint32_t>(nodes.size());
    for (const Node& compiled : field->nodes) {
      Node& node = nodes.emplace_back(compiled);
      node.surface += first_surface;
      if (node.seam == Seam::inside && !has_rays_inside) node.seam = Seam::none;
    }
    place_about(anchor, *field, std::span(nodes).subspan(first_node), in_doubles);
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
  coordinate_size = coordinate_size_of(nodes);
}

void UnitedField::unite(std::vector<std::uint32_t>& code, std::span<const std::uint32_t> part) {
  code.insert(code.end(), part.begin(), part.end());
  if (code.size() > part.size()) code.push_back(hard_union);
}

const UnitedField::Part& UnitedField::part_with(std::uint32_t surface) const {
  return *(std::ranges::upper_bound(parts, surface, {}, &Part::first_surface) - 1);
}

}  // namespace octaray::sdf
