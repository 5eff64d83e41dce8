#include "scene/keyframes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "scene/key_curve.h"
#include "scene/scalars.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

/// Frame 1 is at 0 seconds.
double frame_of(const YamlNode& time, double fps) {
  const bool in_seconds = time.text.ends_with('s');
  YamlNode number = time;
  number.kind = Kind::plain;
  if (in_seconds) number.text.pop_back();
  double value = 0;
  read_scalar(number, value);
  return in_seconds ? 1 + value * fps : value;
}

std::vector<double> numbers_of(const YamlNode& value) {
  if (value.text.starts_with('#')) {
    Color color;
    read_scalar(value, color);
    return {color.r, color.g, color.b};
  }
  std::vector<double> numbers;
  if (value.kind != Kind::list) read_scalar(value, numbers.emplace_back());
  for (const auto& entry : value.entries) read_scalar(*entry.value, numbers.emplace_back());
  return numbers;
}

std::vector<Keyframe> read_keys(const YamlNode& map, double fps) {
  if (map.kind != Kind::map || map.entries.empty())
    fail_expecting(map, "a map from frames to values, such as {1: 0, 48: 2}");
  std::map<double, std::vector<double>> by_frame;
  std::size_t width = 1;
  for (const auto& [time, value] : map.entries) {
    const auto [entry, is_new] = by_frame.try_emplace(frame_of(*time, fps), numbers_of(*value));
    if (!is_new) time->fail(fmt::format("a second key at frame {}", entry->first));
    if (entry->second.size() == 1) continue;
    if (entry->second.empty() || (width > 1 && entry->second.size() != width))
      fail_expecting(*value, "as many numbers as the other keys have");
    width = entry->second.size();
  }
  std::vector<Keyframe> keys;
  keys.reserve(by_frame.size());
  // One number stands for all, as it does in a scale or a colour.
  for (const auto& [frame, numbers] : by_frame)
    keys.push_back({frame, numbers.size() == 1 ? std::valarray(numbers[0], width)
                                               : std::valarray<double>(numbers.data(), width)});
  return keys;
}

KeyCurve read_curve(const YamlNode& node, double fps) {
  Interpolation interpolation{};
  Loop loop{};
  for (const auto& [key, value] : node.entries) {
    read_choice(*key, "key", {"keys", "interpolation", "loop"});
    if (key->text == "interpolation") read_name(*value, "interpolation", interpolation);
    if (key->text == "loop") read_name(*value, "loop", loop);
  }
  return {read_keys(*node.find("keys")->value, fps), interpolation, loop, fps};
}

std::shared_ptr<const KeyCurve> curve_of(const YamlNode& node, double fps) {
  // Copies of a scene share its document, and may be on several threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!node.curve || node.curve->fps != fps) node.curve = std::make_shared<KeyCurve>(read_curve(node, fps));
  return node.curve;
}

}  // namespace

bool has_keyframes(const YamlNode& node) { return node.kind == Kind::map && node.find("keys") != nullptr; }

bool holds_keyframes(const YamlNode& node) {
  return has_keyframes(node) ||
         std::ranges::any_of(node.entries, [](const auto& entry) { return holds_keyframes(*entry.value); });
}

std::optional<double> last_key_frame_in(const YamlNode& node, double fps) {
  if (has_keyframes(node)) return curve_of(node, fps)->last_frame();
  std::optional<double> last;
  for (const auto& entry : node.entries) last = std::max(last, last_key_frame_in(*entry.value, fps));
  return last;
}

std::valarray<double> numbers_at(const YamlNode& node, const Moment& moment, bool whole_numbers,
                                 Range range) {
  const auto numbers =
      curve_of(node, moment.fps)->at(moment.frame, whole_numbers ? 0 : moment.subframe, range);
  return whole_numbers ? numbers.apply([](double number) { return std::round(number); }) : numbers;
}

YamlNode value_at(const YamlNode& node, const Moment& moment, bool whole_numbers, Range range) {
  YamlNode list{Kind::list, node.line, node.column, node.source};
  for (const double value : numbers_at(node, moment, whole_numbers, range)) {
    const std::string text = fmt::format("{}", value);
    list.entries.push_back({nullptr, std::make_shared<YamlNode>(
                                         YamlNode{Kind::plain, node.line, node.column, node.source, text})});
  }
  return list.entries.size() == 1 ? *list.entries.front().value : list;
}

}  // namespace octaray
