#include "materials/material_data.h"

#include <algorithm>
#include <map>

#include "math/overloaded.h"
#include "scene/key_visitor.h"

namespace octaray {
namespace {

using Values = MaterialValues<float>;
using Role = TextureUse::Role;

/// The ranges of a material's keys, by the addresses of their values.
struct KeyRanges : KeyVisitor {
  std::map<const void*, Range> ranges;

  void operator()(std::string_view /*name*/, const auto& value, std::string_view /*meaning*/,
                  Range range = any_number) {
    ranges[&value] = range;
  }
};

void multiply(Values& values, const TextureBinding::Target& target, const Vec3<float>& factor,
              bool is_number) {
  const float number = factor == splat(factor.x) ? factor.x : mean(factor);
  std::visit(Overloaded{[&](float Values::* member) { values.*member *= number; },
                        [&](Vec3<float> Values::* member) {
                          values.*member = values.*member * (is_number ? splat(number) : factor);
                        }},
             target);
}

std::optional<MajorantGrid> majorants_of(const PreparedTexture& density) {
  const auto* grid =
      density.pattern != nullptr ? std::get_if<texture::Grid>(&density.pattern->form) : nullptr;
  const auto is_pattern = [](const PreparedTexture& stop) { return stop.pattern != nullptr; };
  if (grid == nullptr || std::ranges::any_of(density.colors, is_pattern)) return std::nullopt;
  MajorantGrid majorants = grid->voxels->majorants();
  majorants.to_cells = majorants.to_cells.after(density.to_pattern.value_or(Affine<float>{}));
  for (float& value : majorants.values)
    value = max(
        (density.colors.empty() ? value : density.highest_of_colors(value, 0)) * largest(density.constant),
        0.0F);
  return majorants;
}

class MaterialBuilder {
 public:
  MaterialBuilder(TexturePreparer& preparer, MaterialData& data) : preparer_(preparer), data_(data) {}

  template <class Form>
  void build(const Form& form) {
    Form::declare(form, keys_);
    set(form);
  }

 private:
  [[nodiscard]] Parameter parameter(const auto& key, Role role) const {
    const auto [lowest, highest] = keys_.ranges.at(&key);
    return {preparer_.prepare(key, {role}), static_cast<float>(lowest), static_cast<float>(highest)};
  }

  template <class Value, class Key>
  void multiply_by(Value Values::* target, const Key& key, Role role) {
    constexpr bool is_number = !is_vector<Value> || std::is_same_v<Key, Amount>;
    Parameter own = parameter(key, is_number ? Role::number : role);
    if (!own.varies()) return multiply(data_.constants, target, own.texture.constant, is_number);
    data_.textures.push_back({target, std::move(own), is_number});
  }

  template <class Value>
  void bind(Value Values::* target, const auto& key, Role role = Role::color) {
    if constexpr (is_vector<Value>) {
      data_.constants.*target = splat(1.0F);
    } else {
      data_.constants.*target = 1;
    }
    multiply_by(target, key, role);
  }

  /// A lobe with no weight costs nothing, whatever its other keys say.
  bool bind_weight(float Values::* target, const Amount& weight) {
    if (weight.is(0)) return false;
    bind(target, weight);
    data_.members = all_members;
    return true;
  }

  void set_surface(const material::Surface& surface) {
    if (!surface.emission_luminance.is(0)) {
      bind(&Values::emission, surface.emission_color);
      multiply_by(&Values::emission, surface.emission_luminance, Role::number);
    }
    if (!surface.geometry_opacity.is(1)) data_.opacity = parameter(surface.geometry_opacity, Role::opacity);
    if (!surface.geometry_normal.is(material::Surface::no_tilt))
      data_.normal_map = parameter(surface.geometry_normal, Role::direction);
    if (surface.bump.pattern() != nullptr) data_.bump = parameter(surface.bump, Role::number);
    data_.bump_height = static_cast<float>(surface.bump_height);
    data_.normal_strength = static_cast<float>(surface.normal_strength);
  }

  void set(const material::Diffuse& diffuse) {
    bind(&Values::color, diffuse.color);
    set_surface(diffuse);
  }

  void set_glossy(MaterialModel model) {
    data_.model = model;
    data_.members = plain_members;
    data_.constants.specular = 1;
  }

  void set(const material::Phong& phong) {
    set(static_cast<const material::Diffuse&>(phong));
    set_glossy(MaterialModel::phong);
    bind(&Values::highlight, phong.specular);
    bind(&Values::shininess, phong.shininess);
    bind(&Values::metalness, phong.reflectivity);
  }

  void set(const material::Principled& own) {
    set_surface(own);
    set_glossy(MaterialModel::principled);
    bind(&Values::color, own.base_color);
    multiply_by(&Values::color, own.base_weight, Role::number);
    bind_weight(&Values::diffuse_roughness, own.base_diffuse_roughness);
    bind(&Values::metalness, own.base_metalness);
    bind(&Values::roughness, own.specular_roughness);
    bind(&Values::ior, own.specular_ior);
    bind(&Values::specular_weight, own.specular_weight);
    bind(&Values::specular_color, own.specular_color);
    data_.constants.is_thin = own.geometry_thin_walled ? 1 : 0;
    if (!own.specular_weight.is(1) || !own.specular_color.is({1, 1, 1}) || own.geometry_thin_walled)
      data_.members = all_members;
    set_interior(own);
    set_layers(own);
    set_directions(own);
  }

  void set_interior(const material::Principled& own) {
    data_.priority = static_cast<float>(own.priority);
    bind(&Values::transmission, own.transmission_weight);
    bind(&Values::transmission_color, own.transmission_color);
    bind(&Values::transmission_depth, own.transmission_depth);
    if (!own.transmission_scatter.is({})) {
      data_.members = all_members;
      bind(&Values::transmission_scatter, own.transmission_scatter);
      bind(&Values::transmission_anisotropy, own.transmission_scatter_anisotropy);
    }
    if (bind_weight(&Values::dispersion_scale, own.transmission_dispersion_scale))
      bind(&Values::abbe_number, own.transmission_dispersion_abbe_number);
    if (bind_weight(&Values::subsurface, own.subsurface_weight)) {
      bind(&Values::subsurface_color, own.subsurface_color);
      bind(&Values::subsurface_radius, own.subsurface_radius);
      multiply_by(&Values::subsurface_radius, own.subsurface_radius_scale, Role::number);
      bind(&Values::subsurface_anisotropy, own.subsurface_scatter_anisotropy);
    }
  }

  void set_layers(const material::Principled& own) {
    if (bind_weight(&Values::fuzz, own.fuzz_weight)) {
      bind(&Values::fuzz_color, own.fuzz_color);
      bind(&Values::fuzz_roughness, own.fuzz_roughness);
    }
    if (bind_weight(&Values::coat, own.coat_weight)) {
      bind(&Values::coat_color, own.coat_color);
      bind(&Values::coat_roughness, own.coat_roughness);
      bind(&Values::coat_anisotropy, own.coat_roughness_anisotropy);
      bind(&Values::coat_ior, own.coat_ior);
      bind(&Values::coat_darkening, own.coat_darkening);
    }
    if (bind_weight(&Values::film, own.thin_film_weight)) {
      bind(&Values::film_thickness, own.thin_film_thickness);
      bind(&Values::film_ior, own.thin_film_ior);
    }
  }

  void set_directions(const material::Principled& own) {
    const bool is_coat_apart = data_.constants.coat_anisotropy > 0 || data_.bump || data_.normal_map ||
                               !own.geometry_coat_normal.is(material::Surface::no_tilt);
    const bool is_brushed = bind_weight(&Values::anisotropy, own.specular_roughness_anisotropy);
    if (!is_brushed && !(data_.constants.coat > 0 && is_coat_apart)) return;
    data_.constants.is_oriented = 1;
    bind(&Values::tangent, own.geometry_tangent, Role::direction);
    bind(&Values::coat_normal, own.geometry_coat_normal, Role::direction);
    bind(&Values::coat_tangent, own.geometry_coat_tangent, Role::direction);
  }

  void set(const material::Volume& volume) {
    // It is seen as a surface only where it is given to a shape that cuts another.
    bind(&Values::color, volume.albedo);
    Parameter density = parameter(volume.density, Role::number);
    std::optional<MajorantGrid> majorants = majorants_of(density.texture);
    data_.volume = {std::move(density),
                    parameter(volume.albedo, Role::color),
                    parameter(volume.anisotropy, Role::number),
                    parameter(volume.emission_color, Role::color),
                    parameter(volume.emission_luminance, Role::number),
                    data_.constants.light_group,
                    std::move(majorants)};
  }

  TexturePreparer& preparer_;
  MaterialData& data_;
  KeyRanges keys_;
};

/// A mask that was painted in black and white often has an alpha too, of 1 everywhere. But an image that also
/// gives the material its colour is no such mask.
void choose_cuts_by_alpha(PreparedTexture& opacity, std::span<const TextureBinding> others) {
  for (PreparedTexture& inner : opacity.colors) choose_cuts_by_alpha(inner, others);
  if (!opacity.image || opacity.use.is_decal) return;
  const Mipmap& pixels = *opacity.image->pixels;
  const auto is_its_color = [&](const TextureBinding& other) {
    return other.parameter.texture.use.role == Role::color && other.parameter.texture.shows(pixels);
  };
  opacity.use.cuts_by_alpha =
      !pixels.is_opaque() || (pixels.has_alpha && std::ranges::any_of(others, is_its_color));
}

}  // namespace

MaterialData::MaterialData(const Material& material, float substance, float light_group,
                           TexturePreparer& preparer) {
  constants.substance = substance;
  constants.light_group = light_group;
  MaterialBuilder builder(preparer, *this);
  std::visit([&](const auto& form) { builder.build(form); }, material.form);
  if (opacity) choose_cuts_by_alpha(opacity->texture, textures);
  typical = constants;
  for (const auto& [target, parameter, is_number] : textures)
    multiply(typical, target, parameter.mean(), is_number);
  derive_values(model, true, typical);
  if (textures.empty()) constants = typical;
}

bool MaterialData::varies(const TextureBinding::Target& target) const {
  return std::ranges::count(textures, target, &TextureBinding::target) > 0;
}

bool MaterialData::emits_evenly() const {
  return !opacity && !varies(&Values::emission) && (textures.empty() || constants.coat == 0);
}

Vec3<float> MaterialData::usual_emission() const {
  constexpr float least_share = 0.01F;
  return emits_evenly() ? constants.emission : max(typical.emission, constants.emission * least_share);
}

bool MaterialData::looks_around() const {
  return normal_map || bump || (opacity && opacity->texture.goes_by_curvature()) ||
         std::ranges::any_of(textures, [](const TextureBinding& binding) {
           const PreparedTexture& texture = binding.parameter.texture;
           return texture.use.role == Role::direction || texture.goes_by_curvature();
         });
}

}  // namespace octaray
