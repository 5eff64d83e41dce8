#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/document.h"

/// Single values of a scene file. Each reader throws a located error on anything else.
namespace octaray {

[[noreturn]] void fail_expecting(const YamlNode& node, std::string_view wanted);

void read_scalar(const YamlNode& node, double& value);
void read_scalar(const YamlNode& node, int& value);
void read_scalar(const YamlNode& node, bool& value);
void read_scalar(const YamlNode& node, std::string& value);
/// One linear number for a grey, or "#rrggbb" in sRGB.
void read_scalar(const YamlNode& node, Color& value);

/// The position in `names` of the node's word.
std::size_t read_choice(const YamlNode& node, std::string_view kind,
                        const std::vector<std::string_view>& names);

void expect_numbers(const YamlNode& node, std::size_t count);

template <class Enum>
void read_name(const YamlNode& node, std::string_view kind, Enum& value) {
  constexpr auto names = names_of(Enum{});
  value = static_cast<Enum>(read_choice(node, kind, {names.begin(), names.end()}));
}

}  // namespace octaray
