#include "import/gltf/materials.h"

#include <algorithm>

#include "math/vector.h"

namespace octaray::gltf {
namespace {

using material::Principled;
using texture::Channel;

/// The edge of an alpha mask is as soft as one step of a ramp with so many stops.
constexpr int mask_stops = 16;

double number(const Json& parent, const char* key, double usual, Range range = zero_to_one) {
  return clamp(value_or(parent, key, usual), range.lowest, range.highest);
}

Color color(const Json& parent, const char* key, double usual, double highest = 1) {
  const auto [red, green, blue] = value_or(parent, key, std::array{usual, usual, usual});
  return {clamp(red, 0.0, highest), clamp(green, 0.0, highest), clamp(blue, 0.0, highest)};
}

Color grey(double value) { return {value, value, value}; }

texture::Wrap wrap_of(const Json& sampler, const char* key) {
  constexpr int clamp_to_edge = 33071;
  constexpr int mirrored_repeat = 33648;
  if (child(sampler, key) == clamp_to_edge) return texture::Wrap::clamp;
  return child(sampler, key) == mirrored_repeat ? texture::Wrap::mirror : texture::Wrap::repeat;
}

class MaterialReader {
 public:
  MaterialReader(Document& document, const Json& material) : document_(document), material_(material) {}

  Material read() {
    if (const Json& old = extension(material_, "KHR_materials_pbrSpecularGlossiness"); !old.is_null()) {
      read_specular_glossiness(old);
    } else {
      read_base(child(material_, "pbrMetallicRoughness"));
    }
    if (!extension(material_, "KHR_materials_unlit").is_null()) {
      own_.emission_color = own_.base_color;
      own_.emission_luminance = 1.0;
      return {material::Diffuse{static_cast<const material::Surface&>(own_), Color{}}};
    }
    read_emission();
    read_normals(child(material_, "normalTexture"), own_.geometry_normal);
    own_.normal_strength = number(child(material_, "normalTexture"), "scale", 1, any_number);
    read_specular();
    read_interior();
    read_layers();
    return {own_};
  }

 private:
  /// Colours are sRGB and numbers linear, whatever the image's file says.
  texture::Image image(const Json& info, Channel channel, ColorSpace space = ColorSpace::linear) {
    const Json& texture = document_.entry("textures", child(info, "index"));
    texture::Image image = document_.image(
        child(texture.contains("source") ? texture : extension(texture, "EXT_texture_webp"), "source"));
    const Json& sampler = texture.contains("sampler") ? document_.entry("samplers", texture["sampler"])
                                                      : child(texture, "sampler");
    image.channel = channel;
    image.color_space = space;
    image.wrap = wrap_of(sampler, "wrapS");
    image.wrap_v = wrap_of(sampler, "wrapT");
    if (const Json& transform = extension(info, "KHR_texture_transform"); !transform.is_null()) {
      const auto [x, y] = value_or(transform, "offset", std::array{0.0, 0.0});
      const auto [width, height] = value_or(transform, "scale", std::array{1.0, 1.0});
      const double angle = value_or(transform, "rotation", 0.0);
      image.uv_transform = {std::cos(angle) * width,  std::sin(angle) * height, x,
                            -std::sin(angle) * width, std::cos(angle) * height, y};
    }
    return image;
  }

  /// A factor, times a channel of any texture.
  template <class Constant = double>
  Varying<Constant> amount(double factor, const Json& info, Channel channel) {
    if (!info.is_null() && factor > 0)
      return texture::Pattern{.form = image(info, channel), .factor = factor};
    if constexpr (std::is_same_v<Constant, Color>) {
      return grey(factor);
    } else {
      return factor;
    }
  }

  Texture tinted(const Color& factor, const Json& info) {
    if (info.is_null()) return factor;
    return texture::Pattern{.form = image(info, Channel::color, ColorSpace::srgb), .tint = factor};
  }

  /// A channel of a texture, taken to evenly spaced values.
  texture::Pattern ramp(const Json& info, Channel channel, const std::vector<double>& stops) {
    texture::Image own = image(info, channel);
    for (const double stop : stops) own.colors.emplace_back(grey(stop));
    return {own};
  }

  void read_color(const Json& parent, const char* factor, const char* texture) {
    const Json& info = child(parent, texture);
    own_.base_color = tinted(color(parent, factor, 1), info);
    const double alpha =
        child(parent, factor).size() > 3 ? clamp(parent[factor][3].get<double>(), 0.0, 1.0) : 1;
    const Json& mode = child(material_, "alphaMode");
    if (mode == "BLEND") own_.geometry_opacity = amount(alpha, info, Channel::alpha);
    if (mode != "MASK") return;
    const double cutoff = value_or(material_, "alphaCutoff", 0.5);
    own_.geometry_opacity = alpha >= cutoff ? 1.0 : 0.0;
    if (info.is_null() || alpha < cutoff || cutoff <= 0) return;
    std::vector<double> stops(mask_stops);
    for (int i = 1; i < mask_stops; ++i)
      stops[i] = clamp(i - cutoff / alpha * (mask_stops - 1) + 0.5, 0.0, 1.0);
    stops.back() = 1;
    own_.geometry_opacity = ramp(info, Channel::alpha, stops);
  }

  void read_base(const Json& base) {
    read_color(base, "baseColorFactor", "baseColorTexture");
    const Json& info = child(base, "metallicRoughnessTexture");
    own_.base_metalness = amount(number(base, "metallicFactor", 1), info, Channel::blue);
    own_.specular_roughness = amount<Color>(number(base, "roughnessFactor", 1), info, Channel::green);
  }

  void read_specular_glossiness(const Json& old) {
    read_color(old, "diffuseFactor", "diffuseTexture");
    const Json& info = child(old, "specularGlossinessTexture");
    const double gloss = number(old, "glossinessFactor", 1);
    own_.specular_roughness =
        info.is_null() ? Texture(grey(1 - gloss)) : ramp(info, Channel::alpha, {1, 1 - gloss});
    // In that model, a metal is black under a bright gloss.
    if (!own_.base_color.is({})) return;
    own_.base_color = tinted(color(old, "specularFactor", 1), info);
    own_.base_metalness = 1.0;
  }

  void read_emission() {
    const Color factor = color(material_, "emissiveFactor", 0, any_number.highest);
    if (factor == Color{}) return;
    own_.emission_color = tinted(factor, child(material_, "emissiveTexture"));
    own_.emission_luminance =
        number(extension(material_, "KHR_materials_emissive_strength"), "emissiveStrength", 1, non_negative);
  }

  void read_normals(const Json& info, Texture& key) {
    if (!info.is_null()) key = texture::Pattern{image(info, Channel::color)};
  }

  void read_specular() {
    own_.specular_ior = number(extension(material_, "KHR_materials_ior"), "ior", 1.5, Principled::ior_range);
    // In glTF this leaves a metal as it is.
    if (const Json& specular = extension(material_, "KHR_materials_specular"); own_.base_metalness.is(0)) {
      own_.specular_weight =
          amount(number(specular, "specularFactor", 1), child(specular, "specularTexture"), Channel::alpha);
      own_.specular_color =
          tinted(color(specular, "specularColorFactor", 1, 2), child(specular, "specularColorTexture"));
    }
    const Json& brushed = extension(material_, "KHR_materials_anisotropy");
    const Json& info = child(brushed, "anisotropyTexture");
    own_.specular_roughness_anisotropy =
        amount(number(brushed, "anisotropyStrength", 0), info, Channel::blue);
    const double angle = value_or(brushed, "anisotropyRotation", 0.0);
    own_.geometry_tangent = Color{0.5 + 0.5 * std::cos(angle), 0.5 + 0.5 * std::sin(angle), 0.5};
    read_normals(info, own_.geometry_tangent);
  }

  void read_interior() {
    const Json& clear = extension(material_, "KHR_materials_transmission");
    const Json& leafy = extension(material_, "KHR_materials_diffuse_transmission");
    const Json& volume = extension(material_, "KHR_materials_volume");
    own_.transmission_weight =
        amount(number(clear, "transmissionFactor", 0), child(clear, "transmissionTexture"), Channel::red);
    own_.subsurface_weight = amount(number(leafy, "diffuseTransmissionFactor", 0),
                                    child(leafy, "diffuseTransmissionTexture"), Channel::alpha);
    if (!own_.subsurface_weight.is(0)) {
      own_.subsurface_color = tinted(color(leafy, "diffuseTransmissionColorFactor", 1),
                                     child(leafy, "diffuseTransmissionColorTexture"));
      own_.subsurface_scatter_anisotropy = 1.0;
      own_.geometry_thin_walled = true;
    }
    if (own_.transmission_weight.is(0)) return;
    // Blender's glass is always solid, but it writes no volume unless it is told to.
    own_.geometry_thin_walled = number(volume, "thicknessFactor", 0) == 0 && !document_.is_from_blender();
    own_.transmission_color = own_.base_color;
    if (!own_.geometry_thin_walled && volume.contains("attenuationDistance")) {
      own_.transmission_color = color(volume, "attenuationColor", 1);
      own_.transmission_depth = number(volume, "attenuationDistance", 0, non_negative);
    }
    // It is 20 over the Abbe number.
    if (const double dispersion =
            number(extension(material_, "KHR_materials_dispersion"), "dispersion", 0, {0, 10});
        dispersion > 1e-3) {
      own_.transmission_dispersion_scale = 1.0;
      own_.transmission_dispersion_abbe_number = 20 / dispersion;
    }
  }

  void read_layers() {
    const Json& coat = extension(material_, "KHR_materials_clearcoat");
    own_.coat_weight =
        amount(number(coat, "clearcoatFactor", 0), child(coat, "clearcoatTexture"), Channel::red);
    own_.coat_roughness = amount<Color>(number(coat, "clearcoatRoughnessFactor", 0),
                                        child(coat, "clearcoatRoughnessTexture"), Channel::green);
    own_.coat_ior = 1.5;
    own_.coat_darkening = 0.0;
    read_normals(child(coat, "clearcoatNormalTexture"), own_.geometry_coat_normal);

    const Json& sheen = extension(material_, "KHR_materials_sheen");
    const auto [red, green, blue] = color(sheen, "sheenColorFactor", 0);
    if (const double weight = largest(Vector{red, green, blue}); weight > 0) {
      own_.fuzz_weight = weight;
      own_.fuzz_color =
          tinted({red / weight, green / weight, blue / weight}, child(sheen, "sheenColorTexture"));
      own_.fuzz_roughness = amount(number(sheen, "sheenRoughnessFactor", 0),
                                   child(sheen, "sheenRoughnessTexture"), Channel::alpha);
    }

    const Json& film = extension(material_, "KHR_materials_iridescence");
    const auto micrometres = [&](const char* key, double usual) {
      return number(film, key, usual, non_negative) / 1000;
    };
    const double thickest = micrometres("iridescenceThicknessMaximum", 400);
    own_.thin_film_weight =
        amount(number(film, "iridescenceFactor", 0), child(film, "iridescenceTexture"), Channel::red);
    own_.thin_film_ior = number(film, "iridescenceIor", 1.3, Principled::ior_range);
    own_.thin_film_thickness = thickest;
    if (const Json& info = child(film, "iridescenceThicknessTexture"); !info.is_null())
      own_.thin_film_thickness =
          ramp(info, Channel::green, {micrometres("iridescenceThicknessMinimum", 100), thickest});
  }

  Document& document_;
  const Json& material_;
  Principled own_;
};

}  // namespace

Material read_material(Document& document, const Json& material) {
  return MaterialReader(document, material).read();
}

std::vector<int> uv_sets_of(const Json& material) {
  std::vector<const Json*> parents{&child(material, "pbrMetallicRoughness"), &material};
  for (const Json& more : child(material, "extensions")) parents.push_back(&more);
  std::vector<int> sets;
  for (const Json* parent : parents) {
    for (const auto& item : parent->items()) {
      // Rays find the occlusion themselves.
      if (!item.key().ends_with("Texture") || item.key() == "occlusionTexture") continue;
      const int set = value_or(extension(item.value(), "KHR_texture_transform"), "texCoord",
                               value_or(item.value(), "texCoord", 0));
      if (!std::ranges::contains(sets, set)) sets.push_back(set);
    }
  }
  return sets;
}

}  // namespace octaray::gltf
