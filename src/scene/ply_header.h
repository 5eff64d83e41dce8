#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace octaray::ply {

enum class Encoding { text, little_endian, big_endian };
enum class Type { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

constexpr std::size_t size_of(Type type) {
  if (type == Type::float64) return 8;
  return type == Type::float32 ? 4 : std::size_t{1} << (static_cast<int>(type) / 2);
}

struct Property {
  std::string name;
  Type type;
  std::optional<Type> length_type;  ///< Set for a list.
};

struct Element {
  std::string name;
  std::uint64_t count;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding;
  std::vector<Element> elements;
};

/// Leaves the stream at the first byte of data.
Header read_header(std::istream& stream);

}  // namespace octaray::ply
