#pragma once

#include <valarray>

#include "scene/document.h"

namespace octaray {

/// The time that a scene is read at.
struct Moment {
  int frame;
  double fps;
  double subframe =
      0;  ///< What changes in steps keeps its value at the frame itself, so that it never blurs.
};

/// Whether the node is a map with `keys`, which stands in for a number, a vector or a colour.
bool has_keyframes(const YamlNode& node);

/// Whether it is one, or has one anywhere within.
bool holds_keyframes(const YamlNode& node);

std::optional<double> last_key_frame_in(const YamlNode& node, double fps);

/// What keyframes give at a moment. It does not overshoot `range`.
std::valarray<double> numbers_at(const YamlNode& node, const Moment& moment, bool whole_numbers, Range range);
/// The same as a plain number or a list, which can be read and checked like any other.
YamlNode value_at(const YamlNode& node, const Moment& moment, bool whole_numbers, Range range);

/// Which types can be keyframed, and which of those are whole numbers.
template <class T>
struct Animated {
  static constexpr bool value = std::is_same_v<T, double> || std::is_same_v<T, int> ||
                                std::is_same_v<T, Color> || std::is_same_v<T, Numbers> || is_varying<T>;
  static constexpr bool whole = std::is_same_v<T, int>;
};
template <class T>
struct Animated<Vec2<T>> : Animated<T> {};
template <class T>
struct Animated<Vec3<T>> : Animated<T> {};
template <class T>
struct Animated<PerAxis<T>> : Animated<T> {};
template <class T>
struct Animated<std::optional<T>> : Animated<T> {};
template <class T, std::size_t size>
struct Animated<std::array<T, size>> : Animated<T> {};

}  // namespace octaray
