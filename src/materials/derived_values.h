#pragma once

#include "materials/index_steps.h"
#include "materials/material_values.h"

/// What follows from a material's other values. These run on plain numbers if it has no textures, and on
/// packets if it has.
namespace octaray {

inline float select(bool condition, float yes, float no) { return condition ? yes : no; }

enum class MaterialModel { diffuse, phong, principled };

template <class T>
void derive_values(MaterialModel model, auto chosen, MaterialValues<T>& values) {
  const auto set = [&](T& value, const T& to) { value = select(chosen, to, value); };
  const auto set_color = [&](Vec3<T>& color, const Vec3<T>& to) {
    for (int axis = 0; axis < 3; ++axis) set(component(color, axis), component(to, axis));
  };
  if (model == MaterialModel::phong) {
    // In `path` it becomes a plastic of about the same gloss, or a partial mirror.
    set(values.ior, 1.0F + values.highlight);
    set(values.roughness,
        select(values.metalness > 0.0F, 0.0F, sqrt(sqrt(1.0F / (2.0F * values.shininess + 1.0F)))));
    set_color(values.mirror, splat(values.metalness));
  }
  if (model != MaterialModel::principled) return;

  // Light gets to the base through the coat, and from it.
  const T blurred =
      sqrt(sqrt(min(square(square(values.roughness)) + 2.0F * square(square(values.coat_roughness)), 1.0F)));
  set(values.roughness, mix(values.roughness, blurred, values.coat));
  set_color(values.emission, values.emission * mix(splat<T>(1.0F), values.coat_color, values.coat));

  // For a preview in `phong`, whose exponent gives a highlight about as wide as the GGX one.
  constexpr float brightest_highlight = 0.6F;
  constexpr float highest_shininess = 2000;
  const T gloss = 1.0F - values.roughness;
  set(values.highlight, brightest_highlight * gloss * min(values.specular_weight, 1.0F));
  set(values.shininess, clamp(0.5F / max(square(square(values.roughness)), tiny), 1.0F, highest_shininess));
  set_color(values.mirror, values.color * (values.metalness * square(gloss)));
}

/// The one colour that it is seen to have.
template <class T>
Vec3<T> opaque_color(const MaterialValues<T>& values) {
  return mix(values.color, values.subsurface_color, values.subsurface * (1.0F - values.metalness));
}

template <class T>
Vec3<T> albedo_of(const MaterialValues<T>& values) {
  return mix(opaque_color(values), values.transmission_color,
             values.transmission * (1.0F - values.metalness));
}

/// The ratio of indices that reflects `weight` times as much head on.
template <class T>
T weighted_ior(const T& eta, const T& weight) {
  const T contrast = min((eta - 1.0F) / (eta + 1.0F) * sqrt(weight), index_steps::most_contrast);
  return select(abs(weight - 1.0F) > 0.0F, (1.0F + contrast) / (1.0F - contrast), eta);
}

/// The ratio of an index to that of the coat over it. A lower one is turned over, since the coat has bent the
/// light too steeply for it to be reflected wholly.
template <class T>
T ior_under_coat(const T& eta, const T& coat, const T& coat_eta) {
  return select(eta < 1.0F, eta, mix(eta, max(eta / coat_eta, coat_eta / eta), coat));
}

/// The ratio that the base reflects by. The weight of a see-through material is in its index already.
template <class T>
T reflecting_ior(const MaterialValues<T>& values, const T& coat) {
  return weighted_ior(ior_under_coat(values.ior, coat, values.coat_ior),
                      select(values.substance > 0.0F, 1.0F, values.specular_weight));
}

}  // namespace octaray
