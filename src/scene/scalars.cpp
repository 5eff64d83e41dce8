#include "scene/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "math/srgb.h"
#include "text/suggest.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

std::string description(const YamlNode& node) {
  if (node.kind == Kind::nothing) return "nothing";
  if (node.kind == Kind::list) return fmt::format("a list of {}", node.entries.size());
  if (node.kind == Kind::map) return "a map";
  if (node.kind == Kind::data) return "data that belongs under 'file'";
  return (node.kind == Kind::quoted ? "the quoted text " : "") + in_quotes(node.text);
}

template <class Number, class... Base>
bool parse_whole(std::string_view text, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

void fail_expecting(const YamlNode& node, std::string_view wanted) {
  node.fail(fmt::format("expected {}, found {}", wanted, description(node)));
}

void read_scalar(const YamlNode& node, double& value) {
  const std::string_view digits = std::string_view(node.text).substr(node.text.starts_with('+') ? 1 : 0);
  if (node.kind == Kind::plain && parse_whole(digits, value) && std::isfinite(value)) return;
  fail_expecting(node,
                 !node.text.contains(',') ? "a finite number" : "a number with a decimal point and no comma");
}

void read_scalar(const YamlNode& node, int& value) {
  double number = 0;
  read_scalar(node, number);
  if (number != std::floor(number)) fail_expecting(node, "a whole number");
  if (std::abs(number) > std::numeric_limits<int>::max())
    fail_expecting(node, "a number of at most 2147483647");
  value = static_cast<int>(number);
}

void read_scalar(const YamlNode& node, bool& value) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
    return node.kind == Kind::plain && std::ranges::find(words, node.text) != words.end();
  };
  value = is_one_of({"true", "True", "TRUE", "yes", "on"});
  if (!value && !is_one_of({"false", "False", "FALSE", "no", "off"})) fail_expecting(node, "true or false");
}

void read_scalar(const YamlNode& node, std::string& value) {
  if (!node.is_scalar()) fail_expecting(node, "text");
  value = node.text;
}

void read_scalar(const YamlNode& node, Color& value) {
  if (node.kind == Kind::plain && parse_whole(node.text, value.r) && std::isfinite(value.r)) {
    value.g = value.b = value.r;
    return;
  }
  unsigned code = 0;
  if (node.text.size() != 7 || node.text[0] != '#' || !parse_whole(node.text.substr(1), code, 16)) {
    fail_expecting(node, "a colour: [r, g, b], a number, or \"#rrggbb\" in quotes");
  }
  const auto channel = [&](int shift) { return srgb_to_linear((code >> shift & 0xffU) / 255.0); };
  value = {channel(16), channel(8), channel(0)};
}

std::size_t read_choice(const YamlNode& node, std::string_view kind,
                        const std::vector<std::string_view>& names) {
  if (!node.is_scalar()) fail_expecting(node, fmt::format("a {} such as '{}'", kind, names.front()));
  const auto found = std::ranges::find(names, node.text);
  if (found == names.end()) node.fail(unknown(kind, node.text, names));
  return static_cast<std::size_t>(found - names.begin());
}

void expect_numbers(const YamlNode& node, std::size_t count) {
  if (node.kind == Kind::list && node.entries.size() == count) return;
  const bool may_have_commas = node.kind == Kind::list && node.entries.size() > count;
  fail_expecting(node, fmt::format("a list of {} numbers{}", count,
                                   may_have_commas ? " (decimals take a point, not a comma)" : ""));
}

}  // namespace octaray
