#pragma once

#include <cstddef>
#include <string>

/// The small values that scenes are made of.
///
/// Every scene struct lists its keys in a static `declare`, as `key(name, field, meaning, range)` and
/// `key.require(condition, name, cause)`. Loading, validation, the schema and the reference all read that
/// list.
namespace octaray {

template <class T>
struct Vec2 {
  T x, y;
  bool operator==(const Vec2&) const = default;
};

template <class T>
struct Vec3 {
  T x, y, z;
  bool operator==(const Vec3&) const = default;
};

template <class T>
Vec2(T, T) -> Vec2<T>;
template <class T>
Vec3(T, T, T) -> Vec3<T>;

using Vector = Vec3<double>;

/// Linear Rec.709.
struct Color {
  double r = 0, g = 0, b = 0;
  bool operator==(const Color&) const = default;
};

/// Three numbers that a scene file may give as one.
template <class T>
struct PerAxis : Vec3<T> {};

/// The values that a key accepts.
struct Range {
  double lowest;
  double highest;
};

/// Squares of these still fit the floats that rays are traced in.
inline constexpr Range any_number{-1e12, 1e12};
inline constexpr Range positive{1e-12, any_number.highest};
/// For lengths that shrink with a deep zoom.
inline constexpr Range fine_length{1e-18, any_number.highest};
inline constexpr Range non_negative{0, any_number.highest};
inline constexpr Range zero_to_one{0, 1};

/// Each enumeration has a `names_of`, which lists its names in order.
template <class Enum>
constexpr const char* name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

/// Where a value was written. A scene built in code leaves it empty.
struct Location {
  std::string source;
  int line = 0;
  int column = 0;
};

/// Where an object or a shape stands. The steps apply in the order of the fields.
struct Placement {
  Vector center{};
  PerAxis<double> scale{{1, 1, 1}};
  Vector rotate{};
  Vector translate{};

  static void declare(auto& self, auto& key) {
    key("center", self.center, "Centre, before the other three steps.");
    key("scale", self.scale, "One factor, or one for each axis. A negative factor mirrors.");
    key("rotate", self.rotate, "Degrees about X, then Y, then Z.");
    key("translate", self.translate, "The last step.");
    key.require(self.scale.x != 0 && self.scale.y != 0 && self.scale.z != 0, "scale", "must not be zero");
  }
  static void note_keyframes(auto& moves, auto& key) {
    key.note_keyframes(moves, {"center", "scale", "rotate", "translate"});
  }
};

}  // namespace octaray
