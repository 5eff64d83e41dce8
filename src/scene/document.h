#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "octaray/scene.h"

namespace octaray {

namespace limits {
inline constexpr std::size_t scene_bytes = std::size_t{64} << 20;
inline constexpr int scene_nesting = 480;
inline constexpr std::size_t scene_values = 10'000'000;
}  // namespace limits

class KeyCurve;

struct YamlSource {
  std::string name;
  std::string text{};
};

/// A piece of YAML with its position. An alias shares the node that it names.
struct YamlNode {
  enum class Kind { nothing, plain, quoted, list, map, data };
  using Pointer = std::shared_ptr<const YamlNode>;
  struct Entry {
    Pointer key;  ///< Null in a list.
    Pointer value;
  };

  Kind kind = Kind::nothing;
  int line = 0;
  int column = 0;
  std::shared_ptr<const YamlSource> source{};
  std::string text{};
  std::vector<Entry> entries{};
  std::size_t offset = 0;  ///< In the source's text.
  /// What `value_at` has made of a map of keyframes, so that they are read once.
  mutable std::shared_ptr<const KeyCurve> curve{};
  std::shared_ptr<const FileData> data{};

  [[nodiscard]] bool is_scalar() const { return kind == Kind::plain || kind == Kind::quoted; }
  [[nodiscard]] Location location() const { return {source->name, line, column}; }
  /// A scalar as it is written, and perhaps more.
  [[nodiscard]] std::string_view spelling() const;
  /// A map's entry by key, or a list's by its number from 0; null if there is none.
  [[nodiscard]] const Entry* find(std::string_view step) const;
  [[noreturn]] void fail(const std::string& cause) const;
};

/// Refuses repeated keys, alias cycles and anything past `limits`.
YamlNode::Pointer parse_yaml(const std::string& text, const std::string& source);

/// The source of each node is its path. Refuses what is nested past `limits`.
YamlNode::Pointer to_yaml(const SceneValue& value, const std::string& path = "");

/// Copies the nodes along the path, so that other users of an alias keep the old value.
YamlNode::Pointer with_value(const YamlNode& node, std::string_view path, const YamlNode::Pointer& value);
YamlNode::Pointer with_override(const YamlNode::Pointer& root, const Override& change);

}  // namespace octaray
