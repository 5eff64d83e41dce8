#include <fmt/format.h>

#include "math/overloaded.h"
#include "scene/document.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

YamlNode::Pointer node_of(const SceneValue& value, const std::string& path, int depth) {
  YamlNode node{.source = std::make_shared<YamlSource>(path.empty() ? "scene" : path)};
  if (depth > limits::scene_nesting)
    node.fail(fmt::format("nested more than {} levels deep", limits::scene_nesting));
  const auto child = [&](const auto& step, const SceneValue& inner) {
    return node_of(inner, fmt::format("{}{}{}", path, path.empty() ? "" : ".", step), depth + 1);
  };
  const auto set = [&](Kind kind, std::string text = {}) {
    node.kind = kind;
    node.text = std::move(text);
  };
  std::visit(Overloaded{[](std::monostate /*nothing*/) {},
                        [&](const auto& plain) { set(Kind::plain, fmt::format("{}", plain)); },
                        [&](const std::string& text) { set(Kind::quoted, text); },
                        [&](const SceneValue::List& items) {
                          set(Kind::list);
                          for (const SceneValue& item : items)
                            node.entries.emplace_back(nullptr, child(node.entries.size(), item));
                        },
                        [&](const SceneValue::Map& entries) {
                          set(Kind::map);
                          for (const auto& [key, inner] : entries) {
                            const YamlNode::Pointer own = child(key, inner);
                            node.entries.emplace_back(
                                std::make_shared<YamlNode>(YamlNode{Kind::plain, 0, 0, own->source, key}),
                                own);
                          }
                        },
                        [&](const FileData& data) {
                          set(Kind::data);
                          node.data = std::make_shared<FileData>(data);
                        }},
             value.held);
  return std::make_shared<YamlNode>(std::move(node));
}

}  // namespace

YamlNode::Pointer to_yaml(const SceneValue& value, const std::string& path) {
  return node_of(value, path, 1);
}

}  // namespace octaray
