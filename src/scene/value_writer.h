#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <utility>

#include "octaray/scene.h"
#include "scene/key_visitor.h"

namespace octaray {

/// Writes any part of a scene as YAML. Whatever holds no map is JSON too.
class ValueWriter : public KeyVisitor {
 public:
  std::string text;
  std::vector<std::string_view> left_out{"file", "common"};

  void operator()(std::string_view name, const auto& value, std::string_view /*meaning*/ = {},
                  Range /*range*/ = {}) {
    if constexpr (requires { value.has_value(); }) {
      if (value) (*this)(name, *value);
    } else if (std::ranges::find(left_out, name) == left_out.end()) {
      print("{}: ", name);
      write(value);
      text += ", ";
    }
  }

  void form(const auto& chosen, std::string_view /*default_type*/ = {}) {
    std::visit(
        [this]<class Form>(const Form& form) {
          print("type: {}, ", Form::type);
          Form::declare(form, *this);
        },
        chosen);
  }

  static void asset(const auto&... /*loaded from a key that is written*/) {}

  template <class T>
  void write(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      print("{}", value);
    } else if constexpr (std::is_enum_v<T>) {
      print("\"{}\"", name_of(value));
    } else if constexpr (requires { value.z; }) {
      print("[{}, {}, {}]", value.x, value.y, value.z);
    } else if constexpr (requires { value.y; }) {
      print("[{}, {}]", value.x, value.y);
    } else if constexpr (requires { value.begin(); }) {
      text += "[";
      for (const char* comma = ""; const auto& item : value) {
        text += std::exchange(comma, ", ");
        write(item);
      }
      text += "]";
    } else {
      text += "{";
      T::declare(value, *this);
      text += "}";
    }
  }

  void write(const SourceText& source) { write(source.text); }
  void write(const Color& color) { write(Vector{color.r, color.g, color.b}); }
  template <class Constant>
  void write(const Varying<Constant>& texture) {
    std::visit([this](const auto& form) { this->write(form); }, texture.form);
  }
  void write(const std::string& name) {
    text += nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  void write(const std::filesystem::path& file) {
    const bool is_path = !file.empty() && !is_builtin_config(file);
    write(is_path ? std::filesystem::absolute(file).lexically_normal().string() : file.string());
  }
  template <class Key, class T>
  void write(const std::pair<const Key, T>& entry) {
    write(entry.first);
    text += ": ";
    write(entry.second);
  }

 private:
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
  }
};

}  // namespace octaray
