#include "scene/animate.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "scene/key_visitor.h"
#include "scene/keyframes.h"

namespace octaray {
namespace {

/// What a struct's `declare` talks to while its keyframes are applied.
class Animator : public KeyVisitor {
 public:
  Animator(const YamlNode& map, const Moment& moment) : map_(map), moment_(moment) {}

  void operator()(std::string_view name, auto& value, std::string_view /*meaning*/,
                  Range range = any_number) {
    range_ = range;
    if (const auto* entry = map_.find(name)) visit(*entry->value, value);
  }
  void form(auto& chosen, std::string_view /*default_type*/ = {}) {
    std::visit([this]<class Form>(Form& form) { Form::declare(form, *this); }, chosen);
  }
  static void asset(const auto&... /*stays as it was loaded*/) {}

 private:
  template <class T>
  void visit(const YamlNode& node, T& value) {
    if (!holds_keyframes(node)) return;
    if constexpr (Animated<T>::value) {
      if (has_keyframes(node)) return set(numbers_at(node, moment_, Animated<T>::whole, range_), value);
    }
    descend(node, value);
  }

  /// Loading has checked that they fit the value.
  template <class T>
  static void set(const std::valarray<double>& keyed, T& value) {
    // One number stands for all.
    const auto number = [&](std::size_t i) { return keyed[std::min(i, keyed.size() - 1)]; };
    if constexpr (requires { value.form; }) {
      if (auto* constant = std::get_if<0>(&value.form)) set(keyed, *constant);
    } else if constexpr (requires { value.has_value(); }) {
      if (value) set(keyed, *value);
    } else if constexpr (std::is_same_v<T, Numbers>) {
      for (std::size_t i = 0; double& own : value) own = number(i++);
    } else if constexpr (requires { numbers_in(value); }) {
      for (std::size_t i = 0; auto* own : numbers_in(value)) set_number(number(i++), *own);
    } else {
      set_number(number(0), value);
    }
  }
  static void set_number(double keyed, double& value) { value = keyed; }
  static void set_number(double keyed, int& value) {
    constexpr double most = std::numeric_limits<int>::max();
    value = static_cast<int>(std::clamp(keyed, -most, most));
  }

  template <class T>
  void descend(const YamlNode& node, T& value) {
    if constexpr (is_varying<T>) {
      std::visit([&](auto& form) { this->descend(node, form); }, value.form);
    } else if constexpr (requires { value.has_value(); }) {
      if (value) descend(node, *value);
    } else if constexpr (requires { numbers_in(value); }) {
      for (const auto& [entry, number] : std::views::zip(node.entries, numbers_in(value)))
        visit(*entry.value, *number);
    } else if constexpr (requires { T::declare(value, *this); }) {
      Animator inner(node, moment_);
      T::declare(value, inner);
    }
  }

  void descend(const YamlNode& node, Numbers& numbers) {
    descend(node, static_cast<std::vector<double>&>(numbers));
  }

  template <class T>
  void descend(const YamlNode& node, std::vector<T>& items) {
    if (node.kind != YamlNode::Kind::list && !items.empty()) return visit(node, items.front());
    for (const auto& [entry, item] : std::views::zip(node.entries, items)) visit(*entry.value, item);
  }

  template <class T>
  void descend(const YamlNode& node, std::map<std::string, T>& items) {
    for (const auto& [name, value] : node.entries) {
      if (const auto item = items.find(name->text); item != items.end()) visit(*value, item->second);
    }
  }

  template <class T>
  static std::array<T*, 2> numbers_in(Vec2<T>& v) {
    return {&v.x, &v.y};
  }
  template <class T>
  static std::array<T*, 3> numbers_in(Vec3<T>& v) {
    return {&v.x, &v.y, &v.z};
  }
  static std::array<double*, 3> numbers_in(Color& color) { return {&color.r, &color.g, &color.b}; }
  template <class T, std::size_t size>
  static std::array<T*, size> numbers_in(std::array<T, size>& numbers) {
    return std::apply([](auto&... number) { return std::array{&number...}; }, numbers);
  }

  const YamlNode& map_;
  const Moment& moment_;
  Range range_ = any_number;  ///< Of the key that is being set.
};

}  // namespace

void KeyedAnimation::operator()(Scene& scene) const {
  const Moment moment{scene.image.frame, scene.image.fps, scene.subframe};
  // These are of the frame as a whole.
  const ImageSettings image = scene.image;
  const double shutter = scene.camera.shutter;
  Animator animator(*root, moment);
  Scene::declare(scene, animator);
  scene.image = image;
  scene.camera.shutter = shutter;
}

}  // namespace octaray
