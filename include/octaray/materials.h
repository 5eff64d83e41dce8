#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "octaray/textures.h"

namespace octaray {

/// Henyey and Greenstein's g.
inline constexpr Range anisotropy_range{-1, 1};

namespace material {

struct Emitter {
  Texture emission_color = Texture::grey(1);
  Amount emission_luminance = 0.0;
  std::string light_group{};

  static void declare(auto& self, auto& key,
                      std::string_view luminance = "Radiance of white emission, from both sides.") {
    key("emission_color", self.emission_color, "Colour of the light that it gives off.", non_negative);
    key("emission_luminance", self.emission_luminance, luminance, non_negative);
    key("light_group", self.light_group, "The layer that the `light_groups` pass puts its light in.");
  }
};

/// What every material of a surface has.
struct Surface : Emitter {
  /// Directions along the surface are written as a normal map has them: 0.5 is none.
  static constexpr Color no_tilt{0.5, 0.5, 1};

  Amount geometry_opacity = 1.0;
  Texture geometry_normal = no_tilt;
  Amount bump = 0.0;
  double bump_height = 0.01;
  double normal_strength = 1;

  static void declare(auto& self, auto& key) {
    Emitter::declare(self, key);
    key("geometry_opacity", self.geometry_opacity, "Where it is 0, the surface is cut out.", zero_to_one);
    key("geometry_normal", self.geometry_normal, "A normal map, with green towards the top of the image.",
        zero_to_one);
    key("normal_strength", self.normal_strength, "Multiplies that map's slopes.");
    key("bump", self.bump, "Heights that tilt the normal.");
    key("bump_height", self.bump_height, "The length that a `bump` of 1 stands for.");
  }
};

struct Diffuse : Surface {
  static constexpr std::string_view type = "diffuse";
  Texture color = Texture::grey(0.7);

  static void declare(auto& self, auto& key) {
    key("color", self.color, "Albedo.", zero_to_one);
    Surface::declare(self, key);
  }
};

struct Phong : Diffuse {
  static constexpr std::string_view type = "phong";
  Amount specular = 0.5;
  Amount shininess = 30.0;
  Amount reflectivity = 0.0;

  static void declare(auto& self, auto& key) {
    Diffuse::declare(self, key);
    key("specular", self.specular, "Strength of the highlight.", zero_to_one);
    key("shininess", self.shininess, "Exponent of the highlight.", Range{1, 1e5});
    key("reflectivity", self.reflectivity, "Share of the colour that a mirror image replaces.", zero_to_one);
  }
};

/// OpenPBR 1.1.
struct Principled : Surface {
  static constexpr std::string_view type = "principled";
  static constexpr Range ior_range{1, 3};
  static constexpr Color along_u{1, 0.5, 0.5};

  Texture base_color = Texture::grey(0.8);
  Amount base_metalness = 0.0;
  Texture specular_roughness = Texture::grey(0.3);
  Amount specular_ior = 1.5;
  Amount transmission_weight = 0.0;
  Texture transmission_color = Texture::grey(1);
  Amount transmission_depth = 0.0;
  Amount coat_weight = 0.0;
  Texture coat_color = Texture::grey(1);
  Texture coat_roughness = Texture::grey(0);
  Amount coat_ior = 1.6;
  double priority = 0;

  Amount base_weight = 1.0;
  Amount base_diffuse_roughness = 0.0;
  Amount specular_weight = 1.0;
  Texture specular_color = Texture::grey(1);
  Amount specular_roughness_anisotropy = 0.0;
  Texture transmission_scatter = Texture::grey(0);
  Amount transmission_scatter_anisotropy = 0.0;
  Amount transmission_dispersion_scale = 0.0;
  Amount transmission_dispersion_abbe_number = 20.0;
  Amount subsurface_weight = 0.0;
  Texture subsurface_color = Texture::grey(0.8);
  Amount subsurface_radius = 1.0;
  Texture subsurface_radius_scale{1, 0.5, 0.25};
  Amount subsurface_scatter_anisotropy = 0.0;
  Amount fuzz_weight = 0.0;
  Texture fuzz_color = Texture::grey(1);
  Amount fuzz_roughness = 0.5;
  Amount coat_roughness_anisotropy = 0.0;
  Amount coat_darkening = 1.0;
  Amount thin_film_weight = 0.0;
  Amount thin_film_thickness = 0.5;
  Amount thin_film_ior = 1.4;
  bool geometry_thin_walled = false;
  Texture geometry_coat_normal = no_tilt;
  Texture geometry_tangent = along_u;
  Texture geometry_coat_tangent = along_u;

  static void declare(auto& self, auto& key) {
    key("base_weight", self.base_weight, "Multiplies `base_color`.", zero_to_one);
    key("base_color", self.base_color, "Albedo of the diffuse base, or a metal's reflectance.", zero_to_one);
    key("base_diffuse_roughness", self.base_diffuse_roughness, "1 is as flat as dust or clay.", zero_to_one);
    key("base_metalness", self.base_metalness, "1 is a metal.", zero_to_one);

    key("specular_weight", self.specular_weight, "Multiplies the reflectance head on.", non_negative);
    key("specular_color", self.specular_color, "Tint of the gloss, or of a metal near its rim.", Range{0, 2});
    key("specular_roughness", self.specular_roughness, "0 is polished. A colour counts by its mean.",
        zero_to_one);
    key("specular_roughness_anisotropy", self.specular_roughness_anisotropy,
        "Stretches the highlight along the tangent.", zero_to_one);
    key("specular_ior", self.specular_ior, "Index of refraction.", ior_range);

    key("transmission_weight", self.transmission_weight, "1 is glass.", zero_to_one);
    key("transmission_color", self.transmission_color, "What white turns into at that depth.", zero_to_one);
    key("transmission_depth", self.transmission_depth, "With 0, each face tints instead.", non_negative);
    key("transmission_scatter", self.transmission_scatter, "Scatterings within that depth.", zero_to_one);
    key("transmission_scatter_anisotropy", self.transmission_scatter_anisotropy, "Above 0, forwards.",
        anisotropy_range);
    key("transmission_dispersion_scale", self.transmission_dispersion_scale,
        "At 1, colours spread as the Abbe number says.", zero_to_one);
    key("transmission_dispersion_abbe_number", self.transmission_dispersion_abbe_number,
        "55 for diamond. A lower one spreads them more.", Range{2, any_number.highest});
    key("priority", self.priority,
        "Where see-through solids overlap, the higher wins; among equals, the smaller. Opaque ones always "
        "win.");

    key("subsurface_weight", self.subsurface_weight, "1 is wax, skin or marble.", zero_to_one);
    key("subsurface_color", self.subsurface_color, "How a thick piece of it looks.", zero_to_one);
    key("subsurface_radius", self.subsurface_radius, "How far light goes between scatterings.", non_negative);
    key("subsurface_radius_scale", self.subsurface_radius_scale, "Multiplies that for each colour.",
        non_negative);
    key("subsurface_scatter_anisotropy", self.subsurface_scatter_anisotropy, "Above 0, forwards.",
        anisotropy_range);

    key("fuzz_weight", self.fuzz_weight, "Coverage of fibres or dust.", zero_to_one);
    key("fuzz_color", self.fuzz_color, "Their albedo.", zero_to_one);
    key("fuzz_roughness", self.fuzz_roughness, "0 is a sheen at the rim, and 1 is dust.", zero_to_one);

    key("coat_weight", self.coat_weight, "Coverage of a clear coat.", zero_to_one);
    key("coat_color", self.coat_color, "Tint of what lies or glows under the coat.", zero_to_one);
    key("coat_roughness", self.coat_roughness, "0 is polished. A colour counts by its mean.", zero_to_one);
    key("coat_roughness_anisotropy", self.coat_roughness_anisotropy,
        "Stretches its highlight along its tangent.", zero_to_one);
    key("coat_ior", self.coat_ior, "The coat's index of refraction.", ior_range);
    key("coat_darkening", self.coat_darkening, "At 1 it darkens the base, as water does.", zero_to_one);

    key("thin_film_weight", self.thin_film_weight, "Coverage of an iridescent film.", zero_to_one);
    key("thin_film_thickness", self.thin_film_thickness, "In micrometres.", non_negative);
    key("thin_film_ior", self.thin_film_ior, "The film's index of refraction.", ior_range);

    Surface::declare(self, key);
    key("geometry_thin_walled", self.geometry_thin_walled,
        "Whether it is a skin with nothing inside, as a bubble, a leaf or a lampshade.");
    key("geometry_coat_normal", self.geometry_coat_normal, "A normal map for the coat.", zero_to_one);
    key("geometry_tangent", self.geometry_tangent, "The tangent, written as a normal map's red and green.",
        zero_to_one);
    key("geometry_coat_tangent", self.geometry_coat_tangent, "The same for the coat.", zero_to_one);
  }
};

/// It fills a solid, and has no surface.
struct Volume : Emitter {
  static constexpr std::string_view type = "volume";
  Amount density = 1.0;
  Texture albedo = Texture::grey(0.9);
  Amount anisotropy = 0.0;

  static void declare(auto& self, auto& key) {
    declare_scattering(self, key);
    Emitter::declare(self, key, "Radiance that each unit of length gives off, whatever the density.");
  }

  static void declare_scattering(auto& self, auto& key) {
    key("density", self.density, "Extinction for each unit of the scene's length.", non_negative);
    key("albedo", self.albedo, "The share of that which scatters.", zero_to_one);
    key("anisotropy", self.anisotropy, "Henyey and Greenstein's g: above 0, light scatters forwards.",
        anisotropy_range);
  }
};

}  // namespace material

struct Material {
  std::variant<material::Diffuse, material::Phong, material::Principled, material::Volume> form{};
  /// Set for a model's own material that glows too little to light it, as a screen or an LED does. A scene
  /// that has no other light then keeps the default one.
  bool only_glimmers = false;

  static void declare(auto& self, auto& key) { key.form(self.form, material::Diffuse::type); }
};

/// It fills the air, and thins with height.
struct Fog {
  double density = 0.02;
  Color albedo{0.9, 0.9, 0.9};
  double anisotropy = 0;
  double ground = 0;
  std::optional<double> height{};

  static void declare(auto& self, auto& key) {
    material::Volume::declare_scattering(self, key);
    key("ground", self.ground, "The Y at and below which it has its full density.");
    key("height", self.height,
        "With each such rise it thins to 37%. Left out, `0.5 / density`, so that 61% of a high sun gets "
        "straight through, but no more than 4 times the size of all that stands still.",
        positive);
  }
};

}  // namespace octaray
