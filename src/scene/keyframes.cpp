#include "scene/keyframes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "math/vector.h"
#include "scene/scalars.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

struct Key {
  double frame;
  std::vector<double> numbers;
};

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

std::vector<Key> read_keys(const YamlNode& map, double fps) {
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
  std::vector<Key> keys;
  keys.reserve(by_frame.size());
  // One number stands for all, as it does in a scale or a colour.
  for (const auto& [frame, numbers] : by_frame)
    keys.push_back({frame, numbers.size() == 1 ? std::vector(width, numbers[0]) : numbers});
  return keys;
}

/// Fritsch and Butland's slope at a key, which never lets the curve overshoot. The ends are at rest.
double slope_at(const std::vector<Key>& keys, std::size_t key, std::size_t number) {
  if (key == 0 || key + 1 == keys.size()) return 0;
  const auto chord = [&](std::size_t first) {
    return (keys[first + 1].numbers[number] - keys[first].numbers[number]) /
           (keys[first + 1].frame - keys[first].frame);
  };
  return chord(key - 1) * chord(key) > 0 ? 2 / (1 / chord(key - 1) + 1 / chord(key)) : 0;
}

double interpolate(const std::vector<Key>& keys, std::size_t number, double frame,
                   Interpolation interpolation) {
  const auto next = std::ranges::upper_bound(keys, frame, {}, &Key::frame);
  if (next == keys.begin() || next == keys.end())
    return (next == keys.begin() ? keys.front() : keys.back()).numbers[number];
  const auto after = static_cast<std::size_t>(next - keys.begin());
  const double from = keys[after - 1].numbers[number];
  const double to = keys[after].numbers[number];
  const double duration = keys[after].frame - keys[after - 1].frame;
  const double t = (frame - keys[after - 1].frame) / duration;
  if (interpolation == Interpolation::linear) return mix(from, to, t);
  const double hermite =
      mix(from, to, t * t * (3 - 2 * t)) +
      duration * t * (1 - t) *
          ((1 - t) * slope_at(keys, after - 1, number) - t * slope_at(keys, after, number));
  return clamp(hermite, min(from, to), max(from, to));
}

}  // namespace

bool has_keyframes(const YamlNode& node) { return node.kind == Kind::map && node.find("keys") != nullptr; }

bool holds_keyframes(const YamlNode& node) {
  return has_keyframes(node) ||
         std::ranges::any_of(node.entries, [](const auto& entry) { return holds_keyframes(*entry.value); });
}

YamlNode value_at(const YamlNode& node, const Moment& moment, bool whole_numbers) {
  Interpolation interpolation{};
  for (const auto& [key, value] : node.entries) {
    if (read_choice(*key, "key", {"keys", "interpolation"}) == 1)
      read_name(*value, "interpolation", interpolation);
  }
  const std::vector<Key> keys = read_keys(*node.find("keys")->value, moment.fps);
  YamlNode list{Kind::list, node.line, node.column, node.source};
  for (std::size_t number = 0; number < keys.front().numbers.size(); ++number) {
    const double value =
        interpolate(keys, number, moment.frame + (whole_numbers ? 0 : moment.subframe), interpolation);
    const std::string text = fmt::format("{}", whole_numbers ? std::round(value) : value);
    list.entries.push_back({nullptr, std::make_shared<YamlNode>(
                                         YamlNode{Kind::plain, node.line, node.column, node.source, text})});
  }
  return list.entries.size() == 1 ? *list.entries.front().value : list;
}

}  // namespace octaray
