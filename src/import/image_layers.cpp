#include "import/image_layers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>

#include "octaray/error.h"
#include "text/plain_text.h"
#include "text/suggest.h"

namespace octaray {
namespace {

constexpr int absent = ImageLayer::absent;

/// The channels whose names differ only after the last dot.
struct Group {
  std::string name;
  int part;
  bool is_plain;                         ///< Whether the names have no dot.
  std::map<std::string, int> numbers{};  ///< By what follows the dot, in lower case.

  [[nodiscard]] int find(std::initializer_list<const char*> spellings) const {
    for (const char* spelling : spellings) {
      if (numbers.contains(spelling)) return numbers.at(spelling);
    }
    return absent;
  }

  [[nodiscard]] ImageLayer layer() const {
    const int alpha = find({"a", "alpha"});
    const auto of = [&](int red, int green, int blue, bool is_color) {
      return ImageLayer{part, {red, green, blue, alpha}, is_color};
    };
    const std::array colors{find({"r", "red"}), find({"g", "green"}), find({"b", "blue"})};
    const auto missing = std::ranges::count(colors, absent);
    if (missing < 2) return of(colors[0], colors[1], colors[2], true);
    if (find({"x", "u"}) != absent) return of(find({"x", "u"}), find({"y", "v"}), find({"z", "w"}), false);
    const int grey = missing == 2 ? std::ranges::max(colors) : find({"y"});
    if (grey != absent) return of(grey, grey, grey, true);
    const int last = numbers.rbegin()->second;
    return {part, {last, last, last, absent}, false};
  }
};

std::string after_last_dot(const std::string& name) { return lower_case(name.substr(name.rfind('.') + 1)); }

std::vector<Group> groups_in(const std::vector<ImagePart>& parts) {
  std::vector<Group> groups;
  for (int part = 0; const auto& [part_name, channels] : parts) {
    std::map<std::string, std::size_t> places;
    for (int number = 0; const std::string& channel : channels) {
      const bool is_plain = !channel.contains('.');
      const std::string prefix = is_plain ? "" : channel.substr(0, channel.rfind('.'));
      const auto [place, is_new] = places.try_emplace(prefix, groups.size());
      if (is_new) groups.push_back({is_plain ? part_name : prefix, part, is_plain});
      groups[place->second].numbers.emplace(after_last_dot(channel), number++);
    }
    ++part;
  }
  return groups;
}

/// What Blender, Arnold, RenderMan, Houdini and V-Ray call it.
bool is_beauty(const Group& group) {
  static constexpr std::array names{"combined", "beauty", "rgba", "rgb", "ci", "c", "rgb_color"};
  const auto is_listed = [](const std::string& word) { return std::ranges::count(names, word) > 0; };
  const std::string first_word = lower_case(group.name.substr(0, group.name.find_first_of("._")));
  return is_listed(after_last_dot(group.name)) || (group.is_plain && is_listed(first_word));
}

std::optional<ImageLayer> obvious_layer(const std::vector<Group>& groups) {
  if (groups.size() == 1) return groups.front().layer();
  std::vector<const Group*> beauties;
  for (const Group& group : groups) {
    if (!group.layer().is_color) continue;
    if (group.name.empty() || (group.is_plain && is_beauty(group))) return group.layer();
    if (is_beauty(group)) beauties.push_back(&group);
  }
  if (beauties.size() == 1) return beauties.front()->layer();
  // Most readers show the first part's plain colours, whatever the part is called.
  const bool starts_with_colors =
      beauties.empty() && groups.front().is_plain && groups.front().layer().is_color;
  return starts_with_colors ? std::optional(groups.front().layer()) : std::nullopt;
}

/// Layers may also go by the last word of their names, as Blender's passes do.
std::optional<ImageLayer> named_layer(const std::vector<ImagePart>& parts, const std::vector<Group>& groups,
                                      const std::string& wanted) {
  if (const auto same = std::ranges::find(groups, wanted, &Group::name); same != groups.end())
    return same->layer();
  for (int part = 0; const ImagePart& searched : parts) {
    const auto found = std::ranges::find(searched.channels, wanted);
    const auto number = static_cast<int>(found - searched.channels.begin());
    if (found != searched.channels.end()) return {{part, {number, number, number, absent}, false}};
    ++part;
  }
  const auto ends_so = [&](const Group& group) { return after_last_dot(group.name) == lower_case(wanted); };
  if (std::ranges::count_if(groups, ends_so) != 1) return std::nullopt;
  return std::ranges::find_if(groups, ends_so)->layer();
}

}  // namespace

ImageLayer layer_by_order(int channels, bool has_alpha) {
  if (channels < 3) return {.channels = {0, 0, 0, channels == 2 ? 1 : absent}};
  return {.channels = {0, 1, 2, channels > 3 && has_alpha ? 3 : absent}};
}

ImageLayer layer_by_name(const std::vector<ImagePart>& parts, const std::string& wanted) {
  const std::vector<Group> groups = groups_in(parts);
  if (const auto layer = wanted.empty() ? obvious_layer(groups) : named_layer(parts, groups, wanted))
    return *layer;
  std::vector<std::string_view> names;
  for (const Group& group : groups) {
    if (!group.name.empty()) {
      names.emplace_back(group.name);
      continue;
    }
    const std::vector<std::string>& channels = parts[static_cast<std::size_t>(group.part)].channels;
    for (const auto& entry : group.numbers)
      names.emplace_back(channels[static_cast<std::size_t>(entry.second)]);
  }
  if (!wanted.empty()) throw Error(unknown("layer", wanted, names));
  throw Error(fmt::format("it has no plain colours, so give a 'layer', one of: {}", fmt::join(names, ", ")));
}

}  // namespace octaray
