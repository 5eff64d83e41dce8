#include "scene/material_traits.h"

#include <algorithm>

#include "math/overloaded.h"
#include "scene/integrator_traits.h"
#include "scene/key_visitor.h"

namespace octaray {
namespace {

struct PatternFinder : KeyVisitor {
  bool found = false;

  template <class T>
  void operator()(std::string_view /*name*/, const T& value, const auto&... /*rest*/) {
    if constexpr (is_varying<T>) found = found || value.pattern() != nullptr;
  }
};

}  // namespace

Fill fill_of(const Scene& scene, const std::string& material) {
  if (material.empty()) return Fill::opaque;
  const IntegratorTraits integrator(scene);
  const auto of_surface = [](const material::Surface& surface) {
    return surface.geometry_opacity.is(1) ? Fill::opaque : Fill::translucent;
  };
  const auto of_principled = [&](const material::Principled& principled) {
    if (principled.base_metalness.is(1)) return of_surface(principled);
    if (integrator.scatters_rays && !principled.transmission_weight.is(0)) return Fill::glass;
    if (integrator.is_physical && !principled.subsurface_weight.is(0)) return Fill::translucent;
    return of_surface(principled);
  };
  return std::visit(
      Overloaded{of_surface, of_principled, [](const material::Volume& /*volume*/) { return Fill::volume; }},
      scene.materials.at(material).form);
}

bool has_scattering_medium(const Scene& scene) {
  return scene.fog || std::ranges::any_of(scene.materials, [](const auto& named) {
           const auto* principled = std::get_if<material::Principled>(&named.second.form);
           return principled != nullptr ? !principled->transmission_scatter.is({})
                                        : std::holds_alternative<material::Volume>(named.second.form);
         });
}

bool glows(const Scene& scene, const std::string& material) {
  return !material.empty() && fill_of(scene, material) != Fill::volume &&
         std::visit([](const auto& form) { return !form.emission_luminance.is(0); },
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
