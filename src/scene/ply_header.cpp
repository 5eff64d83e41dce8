#include "scene/ply_header.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>
#include <string_view>

#include "octaray/error.h"
#include "scene/suggest.h"

namespace octaray::ply {
namespace {

constexpr std::size_t longest_header = 1 << 20;

std::size_t position_of(const std::string& word, std::string_view kind,
                        const std::vector<std::string_view>& names) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) throw Error(unknown(kind, word, names));
  return static_cast<std::size_t>(found - names.begin());
}

Type parse_type(const std::string& word) {
  return static_cast<Type>(
      position_of(word, "property type",
                  {"char", "int8", "uchar", "uint8", "short", "int16", "ushort", "uint16", "int", "int32",
                   "uint", "uint32", "float", "float32", "double", "float64"}) /
      2);
}

std::string next_word(std::istream& words) {
  std::string word;
  words >> word;
  return word;
}

Element parse_element(std::istream& words) {
  Element element{next_word(words), 0, {}};
  const std::string digits = next_word(words);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), element.count);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw Error("element " + in_quotes(element.name) + " has the count " + in_quotes(digits));
  }
  return element;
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

Header read_header(std::istream& stream) {
  std::size_t bytes = 0;
  const auto next_line = [&] {
    std::string line;
    for (char letter = 0; stream.get(letter) && letter != '\n'; line += letter) {
      if (bytes + line.size() > longest_header) throw Error("no 'end_header' within the first MiB");
    }
    bytes += line.size() + 1;
    return std::istringstream(line);
  };
  auto first_line = next_line();
  const std::string magic = next_word(first_line);
  if (magic != "ply" && magic != "\xEF\xBB\xBFply")
    throw Error("not a PLY file: the first line is not 'ply'");

  std::optional<Encoding> encoding;
  std::vector<Element> elements;
  while (stream && bytes <= longest_header) {
    auto words = next_line();
    const std::string keyword = next_word(words);
    if (keyword == "end_header") {
      if (!encoding) throw Error("the header has no 'format' line");
      return {*encoding, elements};
    }
    if (keyword == "format") {
      encoding = static_cast<Encoding>(
          position_of(next_word(words), "format", {"ascii", "binary_little_endian", "binary_big_endian"}));
    } else if (keyword == "element") {
      elements.push_back(parse_element(words));
    } else if (keyword == "property" && !elements.empty()) {
      elements.back().properties.push_back(parse_property(words));
    } else if (!keyword.empty() && keyword != "comment" && keyword != "obj_info") {
      throw Error("unexpected " + in_quotes(keyword) + " in the header");
    }
  }
  throw Error("the header is cut short: it has no 'end_header'");
}

}  // namespace octaray::ply
