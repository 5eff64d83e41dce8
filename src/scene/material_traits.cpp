#include "scene/material_traits.h"

#include "scene/integrator_traits.h"
#include "scene/key_visitor.h"

namespace octaray {
namespace {

struct PatternFinder : KeyVisitor {
  bool found = false;

  template <class T>
  void operator()(std::string_view /*name*/, const T& value, const auto&... /*rest*/) {
    if constexpr (std::is_same_v<T, Texture>) found = found || !std::holds_alternative<Color>(value.form);
  }
};

}  // namespace

bool is_see_through(const Scene& scene, const std::string& material) {
  if (material.empty() || !IntegratorTraits(scene).scatters_rays) return false;
  const auto* principled = std::get_if<material::Principled>(&scene.materials.at(material).form);
  return principled != nullptr && principled->transmission_weight > 0 && principled->base_metalness < 1;
}

bool glows(const Scene& scene, const std::string& material) {
  return !material.empty() && std::visit([](const auto& form) { return form.emission_luminance > 0; },
                                         scene.materials.at(material).form);
}

bool has_pattern(const Scene& scene, const std::string& material) {
  if (material.empty()) return false;
  PatternFinder finder;
  std::visit([&]<class Form>(const Form& form) { Form::declare(form, finder); },
             scene.materials.at(material).form);
  return finder.found;
}

}  // namespace octaray
