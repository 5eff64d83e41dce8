#include "import/gltf/hierarchy.h"

#include <fmt/format.h>

#include <set>

#include "octaray/error.h"

namespace octaray::gltf {
namespace {

Transform to_parent(const Json& node) {
  if (node.contains("matrix")) return from_matrix(node["matrix"].get<std::array<double, 16>>());
  const auto [imaginary, real] = rotation_of(node);
  return translation(vector_or(node, "translation", 0)) * rotation(imaginary, real) *
         scaling(vector_or(node, "scale", 1));
}

std::vector<const Json*> with_descendants(const Document& document, std::vector<const Json*> nodes) {
  std::set<const Json*> listed;
  std::erase_if(nodes, [&](const Json* node) { return !listed.insert(node).second; });
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Json& index : child(*nodes[i], "children")) {
      if (const Json* inner = &document.entry("nodes", index); listed.insert(inner).second)
        nodes.push_back(inner);
    }
  }
  return nodes;
}

}  // namespace

Transform from_matrix(std::span<const double, 16> columns) {
  const auto column = [&](std::size_t first) {
    return Vector{columns[first], columns[first + 1], columns[first + 2]};
  };
  return translation(column(12)) * from_columns(column(0), column(4), column(8));
}

Quaternion rotation_of(const Json& node) {
  const auto [x, y, z, w] = value_or(node, "rotation", std::array{0.0, 0.0, 0.0, 1.0});
  return {{x, y, z}, w};
}

Hierarchy::Hierarchy(const Document& document) {
  const Json& root = document.root();
  for (const Json& node : child(root, "nodes")) {
    for (const Json& index : child(node, "children")) {
      if (!parents_.emplace(&document.entry("nodes", index), &node).second)
        throw Error(fmt::format("node {} has two parents", index.dump()));
    }
  }
  std::vector<const Json*> tops;
  for (const Json& node : child(root, "nodes")) {
    if (!parents_.contains(&node)) tops.push_back(&node);
  }
  scene_nodes_ = with_descendants(document, tops);
  if (scene_nodes_.size() != child(root, "nodes").size()) throw Error("a node is its own descendant");
  for (const Json* node : scene_nodes_) {
    const Json* const parent = parent_of(*node);
    to_model_[node] = parent != nullptr ? to_model(*parent) * to_parent(*node) : to_parent(*node);
  }
  if (child(root, "scenes").empty()) return;
  tops.clear();
  for (const Json& index : child(document.entry("scenes", size_in(root, "scene")), "nodes"))
    tops.push_back(&document.entry("nodes", index));
  scene_nodes_ = with_descendants(document, tops);
}

const Json* Hierarchy::parent_of(const Json& node) const {
  const auto found = parents_.find(&node);
  return found == parents_.end() ? nullptr : found->second;
}

}  // namespace octaray::gltf
