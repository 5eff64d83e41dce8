#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "octaray/scene.h"

namespace octaray {

/// The light groups that a scene names, in order, after "default", which holds all other light.
class LightGroups {
 public:
  explicit LightGroups(const Scene& scene) {
    for (const Light& light : scene.lights) names_.emplace_back(light.light_group);
    for (const auto& entry : scene.materials) {
      names_.emplace_back(
          std::visit([](const auto& form) { return std::string_view(form.light_group); }, entry.second.form));
    }
    add_halos(scene.objects);
    std::erase_if(names_, is_default);
    std::ranges::sort(names_);
    names_.erase(std::ranges::unique(names_).begin(), names_.end());
    names_.insert(names_.begin(), "default");
  }

  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }
  [[nodiscard]] float number(std::string_view name) const {
    return is_default(name) ? 0
                            : static_cast<float>(std::lower_bound(names_.begin() + 1, names_.end(), name) -
                                                 names_.begin());
  }

 private:
  void add_halos(const std::vector<Object>& objects) {
    for (const Object& object : objects) {
      const auto* field = std::get_if<object::Sdf>(&object.form);
      if (field != nullptr && field->halo) names_.emplace_back(field->halo->light_group);
      if (const auto* group = std::get_if<object::Group>(&object.form)) add_halos(group->of);
    }
  }

  static bool is_default(std::string_view name) { return name.empty() || name == "default"; }

  std::vector<std::string_view> names_;
};

}  // namespace octaray
