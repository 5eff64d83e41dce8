#include "scene/ply.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <span>
#include <utility>

#include "math/srgb.h"
#include "math/vector.h"
#include "scene/input_file.h"
#include "scene/ply_header.h"
#include "scene/suggest.h"

namespace octaray {
namespace {

using ply::Type;

constexpr std::string_view blanks = " \t\r\n";

class TextRows {
 public:
  explicit TextRows(std::istream& stream) : stream_(stream) {}

  void begin_row() {
    if (!has_more()) throw Error("the file is cut short");
  }
  double next(Type /*type*/) {
    skip_blanks();
    if (rest_.empty()) throw Error(stream_.eof() ? "the file is cut short" : "too few values on the line");
    if (rest_.front() == '+') rest_.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const auto used = static_cast<std::size_t>(end - rest_.data());
    if (error != std::errc() || (used < rest_.size() && rest_[used] > ' ')) {
      const std::string_view word = rest_.substr(0, rest_.find_first_of(blanks));
      const bool has_comma = word.find(',') != std::string_view::npos;
      throw Error(in_quotes(word) + " is not a number" +
                  (has_comma ? ": decimals take a point, not a comma" : ""));
    }
    rest_.remove_prefix(used);
    return value;
  }
  void end_row() {
    skip_blanks();
    if (!rest_.empty()) throw Error("more values on the line than the header lists");
  }
  bool has_more() {
    while (rest_.empty() && std::getline(stream_, line_)) {
      rest_ = line_;
      skip_blanks();
    }
    return !rest_.empty();
  }

 private:
  void skip_blanks() {
    while (!rest_.empty() && static_cast<unsigned char>(rest_.front()) <= ' ') rest_.remove_prefix(1);
  }

  std::istream& stream_;
  std::string line_;
  std::string_view rest_;
};

class BinaryRows {
 public:
  BinaryRows(std::istream& stream, std::endian order)
      : stream_(stream), swapped_(order != std::endian::native) {}

  void begin_row() {}
  void end_row() {}
  double next(Type type) {
    switch (type) {
      case Type::int8: return take<std::int8_t>();
      case Type::uint8: return take<std::uint8_t>();
      case Type::int16: return take<std::int16_t>();
      case Type::uint16: return take<std::uint16_t>();
      case Type::int32: return take<std::int32_t>();
      case Type::uint32: return take<std::uint32_t>();
      case Type::float32: return take<float>();
      default: return take<double>();
    }
  }
  /// Some writers end a binary file with a line break.
  bool has_more() {
    refill();
    return std::string_view(buffer_.data(), end_).find_first_not_of("\r\n") != std::string_view::npos;
  }

 private:
  template <class T>
  T take() {
    if (end_ - next_ < sizeof(T)) refill();
    if (end_ - next_ < sizeof(T)) throw Error("the file is cut short");
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), buffer_.data() + next_, sizeof(T));
    next_ += sizeof(T);
    if (swapped_) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<T>(bytes);
  }

  void refill() {
    end_ -= next_;
    std::memmove(buffer_.data(), buffer_.data() + next_, end_);
    next_ = 0;
    stream_.read(buffer_.data() + end_, static_cast<std::streamsize>(buffer_.size() - end_));
    end_ += static_cast<std::size_t>(stream_.gcount());
  }

  std::istream& stream_;
  bool swapped_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

/// Picks a particle out of each row of the vertex element.
class VertexColumns {
 public:
  VertexColumns(const ply::Element& vertices, object::Particles& particles)
      : properties_(vertices.properties), particles_(particles) {
    if (vertices.count > limits::particles) {
      throw Error(fmt::format("{} vertices, but the limit is {}", vertices.count, limits::particles));
    }
    const auto center = find_three({"x", "y", "z"});
    if (!center) throw Error("the vertices need the properties x, y and z");
    center_ = *center;
    radius_ = find("radius") ? find("radius") : find("pscale");
    color_ = find_three({"red", "green", "blue"});
    if (!color_) color_ = find_three({"diffuse_red", "diffuse_green", "diffuse_blue"});
    particles.centers.reserve(vertices.count);
    particles.radii.reserve(radius_ ? vertices.count : 0);
    particles.colors.reserve(color_ ? vertices.count : 0);
    for (std::size_t code = 0; code < decoded_.size(); ++code) {
      decoded_[code] = srgb_to_linear(static_cast<double>(code) / 255);
    }
  }

  void add(std::span<const double> row) {
    const auto checked = [&](std::size_t column, Range range) {
      if (row[column] >= range.lowest && row[column] <= range.highest) return row[column];
      throw Error(fmt::format("'{}' cannot be {}", properties_[column].name, row[column]));
    };
    particles_.centers.push_back(
        cast<float>(each(center_, [&](auto column) { return checked(column, any_number); })));
    if (radius_) particles_.radii.push_back(static_cast<float>(checked(*radius_, non_negative)));
    if (!color_) return;
    // Whole numbers are sRGB, as every writer means them, and floats are linear.
    particles_.colors.push_back(cast<float>(each(*color_, [&](std::size_t column) {
      const Type type = properties_[column].type;
      if (type == Type::uint16) return srgb_to_linear(checked(column, {0, 65535}) / 65535);
      if (type >= Type::float32) return checked(column, non_negative);
      return decoded_[static_cast<std::size_t>(checked(column, {0, 255}))];
    })));
  }

 private:
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    for (std::size_t column = 0; column < properties_.size(); ++column) {
      if (properties_[column].name == name && !properties_[column].length_type) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Vec3<std::size_t>> find_three(const Vec3<std::string_view>& names) const {
    const auto [x, y, z] = each(names, [this](std::string_view name) { return find(name); });
    return x && y && z ? std::optional(Vec3{*x, *y, *z}) : std::nullopt;
  }

  const std::vector<ply::Property>& properties_;
  object::Particles& particles_;
  Vec3<std::size_t> center_{};
  std::optional<std::size_t> radius_;
  std::optional<Vec3<std::size_t>> color_;
  std::array<double, 256> decoded_{};
};

void read_row(auto& rows, const ply::Element& element, std::span<double> row) {
  rows.begin_row();
  for (std::size_t column = 0; column < row.size(); ++column) {
    const ply::Property& property = element.properties[column];
    row[column] = rows.next(property.length_type.value_or(property.type));
    if (!property.length_type) continue;
    if (!(row[column] >= 0 && row[column] <= 4e9))
      throw Error(fmt::format("a list of length {}", row[column]));
    for (auto left = static_cast<std::uint32_t>(row[column]); left > 0; --left) rows.next(property.type);
  }
  rows.end_row();
}

/// Every element is read, wanted or not, so that a cut or a wrong count anywhere is found.
object::Particles read_body(auto rows, const ply::Header& header) {
  object::Particles particles;
  bool has_vertices = false;
  for (const ply::Element& element : header.elements) {
    std::optional<VertexColumns> vertices;
    if (element.name == "vertex" && !std::exchange(has_vertices, true)) vertices.emplace(element, particles);
    std::vector<double> row(element.properties.size());
    for (std::uint64_t number = 1; number <= element.count && !row.empty(); ++number) {
      try {
        read_row(rows, element, row);
        if (vertices) vertices->add(row);
      } catch (const Error& error) {
        throw Error(fmt::format("{} {} of {}: {}", element.name, number, element.count, error.what()));
      }
    }
  }
  if (!has_vertices) throw Error("it has no 'vertex' element");
  if (rows.has_more()) throw Error("it holds more data than its header says");
  return particles;
}

void refuse_impossible_counts(const ply::Header& header, std::uint64_t bytes) {
  for (const ply::Element& element : header.elements) {
    std::uint64_t shortest_row = 0;
    for (const ply::Property& property : element.properties) {
      shortest_row +=
          header.encoding == ply::Encoding::text ? 2 : size_of(property.length_type.value_or(property.type));
    }
    if (shortest_row > 0 && element.count > bytes / shortest_row) {
      throw Error(fmt::format("the file is cut short or its header is wrong: {} bytes cannot hold {} of {}",
                              bytes, element.count, in_quotes(element.name)));
    }
  }
}

}  // namespace

object::Particles read_ply(std::istream& stream, std::uint64_t bytes) {
  const ply::Header header = ply::read_header(stream);
  refuse_impossible_counts(header, bytes);
  if (header.encoding == ply::Encoding::text) return read_body(TextRows(stream), header);
  const std::endian order =
      header.encoding == ply::Encoding::big_endian ? std::endian::big : std::endian::little;
  return read_body(BinaryRows(stream, order), header);
}

object::Particles read_ply(const std::filesystem::path& file) {
  std::ifstream stream = open_input(file);
  try {
    if (!std::filesystem::is_regular_file(file)) throw Error("not a regular file");
    return read_ply(stream, std::filesystem::file_size(file));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace octaray
