#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "octaray/values.h"

namespace octaray {

/// What a struct's `declare` talks to. Each visitor adds `operator()`, `form` and `asset`, and hides those of
/// these that concern it.
struct KeyVisitor {
  static void require(bool /*condition*/, std::string_view /*name*/, std::string_view /*cause*/) {}
  static void expects(std::string_view /*name*/) {}
  static void refers_to_material(std::string_view /*name*/, const std::string& /*material*/) {}
  static void refers_to_shape(std::string_view /*name*/, const std::string& /*shape*/) {}
  static void locate(const Location& /*location*/) {}
  static void note_keyframes(const bool& /*are_keyframed*/,
                             std::initializer_list<std::string_view> /*names*/) {}
  static void open_shadertoy(const auto& /*source*/) {}
  static void note_stated(const bool& /*is_stated*/, std::string_view /*name*/) {}
};

struct Object;
struct Shape;

/// Whether one of these can be written in place of a list of one.
template <class T>
inline constexpr bool may_stand_for_list = std::is_enum_v<T> || std::is_same_v<T, octaray::Shape> ||
                                           std::is_same_v<T, Object> || std::is_same_v<T, Light>;

}  // namespace octaray
