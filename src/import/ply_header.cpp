#include "import/ply_header.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <string_view>

#include "math/vector.h"
#include "octaray/error.h"
#include "text/plain_text.h"
#include "text/suggest.h"

namespace octaray::ply {
namespace {

constexpr std::size_t longest_header = 1 << 20;

Encoding parse_encoding(const std::string& word) {
  const std::vector<std::string_view> names{"ascii", "binary_little_endian", "binary_big_endian"};
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) throw Error(unknown("format", word, names));
  return static_cast<Encoding>(found - names.begin());
}

Type parse_type(const std::string& word) {
  using enum Type;
  static const std::map<std::string, Type> types{
      {"char", int8},       {"int8", int8},     {"uchar", uint8},     {"uint8", uint8},
      {"bool", uint8},      {"short", int16},   {"int16", int16},     {"ushort", uint16},
      {"uint16", uint16},   {"int", int32},     {"int32", int32},     {"uint", uint32},
      {"uint32", uint32},   {"int64", int64},   {"uint64", uint64},   {"half", float16},
      {"float16", float16}, {"float", float32}, {"float32", float32}, {"double", float64},
      {"float64", float64}};
  return types.contains(word) ? types.at(word) : Type::unknown;
}

std::string next_word(std::istream& words) {
  std::string word;
  words >> word;
  return lower_case(word);
}

Element parse_element(std::istream& words) {
  const std::string name = next_word(words);
  const std::string digits = next_word(words);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  const bool is_whole = error == std::errc() && end == digits.data() + digits.size();
  return {name, is_whole ? std::optional(count) : std::nullopt, {}};
}

Property parse_property(std::istream& words) {
  std::string word = next_word(words);
  std::optional<Type> length_type;
  if (word == "list") {
    length_type = parse_type(next_word(words));
    word = next_word(words);
  }
  const Type type = parse_type(word);
  return {next_word(words), type, length_type};
}

}  // namespace

std::optional<std::size_t> Element::find(const std::string& property) const {
  for (std::size_t column = 0; column < properties.size(); ++column) {
    if (properties[column].name == property && !properties[column].length_type) return column;
  }
  return std::nullopt;
}

std::optional<Vec3<std::size_t>> Element::find(const Vec3<std::string>& three) const {
  const auto [x, y, z] = each(three, [this](const std::string& property) { return find(property); });
  return x && y && z ? std::optional(Vec3{*x, *y, *z}) : std::nullopt;
}

namespace {

struct HeaderLines {
  std::istringstream next() {
    std::string line;
    for (char letter = 0; stream.get(letter) && letter != line_end; line += letter) {
      // The first line shows whether lines end in a carriage return alone.
      if (bytes == 0 && letter == '\r' && stream.peek() != '\n') {
        line_end = letter;
        break;
      }
      if (bytes + line.size() > longest_header) throw Error("no 'end_header' within the first MiB");
    }
    bytes += line.size() + 1;
    return std::istringstream(line);
  }

  std::istream& stream;
  std::size_t bytes = 0;
  char line_end = '\n';
};

}  // namespace

Header read_header(std::istream& stream) {
  HeaderLines lines{stream};
  auto first_line = lines.next();
  const std::string magic = next_word(first_line);
  if (magic != "ply" && magic != "\xEF\xBB\xBFply")
    throw Error("not a PLY file: the first line is not 'ply'");

  std::optional<Encoding> encoding;
  std::vector<Element> elements;
  std::string texture_file;
  while (stream && lines.bytes <= longest_header) {
    auto words = lines.next();
    const std::string keyword = next_word(words);
    if (keyword == "end_header") {
      if (!encoding) throw Error("the header has no 'format' line");
      return {*encoding, elements, lines.line_end, texture_file};
    }
    if (keyword == "format") {
      encoding = parse_encoding(next_word(words));
    } else if (keyword == "element") {
      elements.push_back(parse_element(words));
    } else if (keyword == "property" && !elements.empty()) {
      elements.back().properties.push_back(parse_property(words));
    } else if (keyword == "comment" && next_word(words) == "texturefile") {
      std::getline(words >> std::ws, texture_file, '\r');
    }
  }
  throw Error("the header is cut short: it has no 'end_header'");
}

}  // namespace octaray::ply
