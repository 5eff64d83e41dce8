#pragma once

#include <array>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "octaray/values.h"

namespace octaray::ply {

enum class Encoding { text, little_endian, big_endian };
enum class Type {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
  unknown
};

constexpr bool is_float(Type type) { return type >= Type::float16 && type <= Type::float64; }

/// In bytes.
constexpr std::size_t size_of(Type type) {
  return std::array<std::size_t, 12>{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 0}[static_cast<std::size_t>(type)];
}

/// Names are in lower case.
struct Property {
  std::string name;
  Type type;
  std::optional<Type> length_type;  ///< Set for a list.
};

struct Element {
  std::string name;
  std::optional<std::uint64_t> count;  ///< Empty if it is no whole number.
  std::vector<Property> properties;

  /// The column of a property that is no list.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& property) const;
  [[nodiscard]] std::optional<Vec3<std::size_t>> find(const Vec3<std::string>& three) const;
};

struct Header {
  Encoding encoding;
  std::vector<Element> elements;
  char line_end;
  std::string texture_file;  ///< As MeshLab names it in a comment.
};

/// Leaves the stream at the first byte of data. A line that starts with no known word is a comment.
Header read_header(std::istream& stream);

}  // namespace octaray::ply
