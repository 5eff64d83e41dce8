#include "materials/material_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "import/image_source.h"
#include "lights/light_groups.h"
#include "materials/index_steps.h"
#include "math/overloaded.h"
#include "scene/material_traits.h"

namespace octaray {
namespace {

using Values = MaterialValues<float>;

float single(double value) { return static_cast<float>(value); }

/// The number of the table for a ratio of indices, which is added to the `steps` if it is new.
float table_for(double eta, std::vector<int>& steps) {
  const auto step = static_cast<int>(index_steps::place_of(single(eta)));
  if (std::ranges::count(steps, step) == 0) steps.push_back(step);
  return static_cast<float>(std::ranges::find(steps, step) - steps.begin());
}

Vec3<float> mean_of(const TextureBinding& binding) {
  std::vector<Vec3<float>> colors = binding.ramp;
  constexpr int across = 16;
  for (int i = 0; binding.image && i < across * across; ++i) {
    const auto [width, height] = binding.image->pixels->size();
    colors.push_back(binding.image->color(i % across * width / across, i / across * height / across));
  }
  Vec3<float> total{};
  for (const Vec3<float>& color : colors) total = total + clamp(color, splat(0.0F), splat(1.0F));
  return total / static_cast<float>(colors.size());
}

class MaterialBuilder {
 public:
  MaterialBuilder(const Scene& scene, std::vector<int>& steps) : groups_(scene), steps_(steps) {}

  MaterialData build(const Material& material) {
    data_ = {};
    data_.constants.ior = data_.constants.coat_ior = data_.constants.shininess = 1;
    std::visit([this](const auto& form) { set(form); }, material.form);
    return std::move(data_);
  }

 private:
  template <class Value>
  void bind(Value Values::*target, const Texture& texture) {
    constexpr bool is_color = is_vector<Value>;
    const auto* constant = std::get_if<Color>(&texture.form);
    const Vec3<float> color = constant != nullptr ? to_floats(*constant) : splat(1.0F);
    if constexpr (is_color) {
      data_.constants.*target = color;
    } else {
      data_.constants.*target = mean(color);
    }
    if (constant != nullptr) return;
    TextureBinding& binding =
        data_.textures.emplace_back(TextureBinding{target, &std::get<texture::Pattern>(texture.form)});
    std::visit(Overloaded{[&](const texture::Image& image) { binding.image = linear_image(image, is_color); },
                          [&](const auto& ramp) {
                            for (const Color& stop : ramp.colors) binding.ramp.push_back(to_floats(stop));
                          }},
               binding.pattern->form);
    if (const auto* noise = std::get_if<texture::Noise>(&binding.pattern->form))
      binding.noise.emplace(noise->frequency, noise->octaves, noise->seed);
  }

  std::shared_ptr<const LinearImage> linear_image(const texture::Image& image, bool is_color) {
    const ColorSpace space =
        image.color_space == ColorSpace::automatic && !is_color ? ColorSpace::linear : image.color_space;
    std::shared_ptr<const LinearImage>& linear = images_[{image.bitmap.get(), space}];
    if (linear) return linear;
    const std::shared_ptr<const Mipmap> pixels = pixels_of(*image.bitmap);
    const ColorEncoding overruled = space == ColorSpace::srgb ? ColorEncoding::srgb() : ColorEncoding{};
    return linear = std::make_shared<LinearImage>(
               pixels, space == ColorSpace::automatic ? pixels->encoding : overruled);
  }

  void set_emission(const material::Emitter& emitter) {
    if (emitter.emission_luminance == 0) return;
    data_.constants.light_group = groups_.number(emitter.light_group);
    bind(&Values::emission, emitter.emission_color);
    data_.constants.emission = data_.constants.emission * single(emitter.emission_luminance);
  }

  void set_specular(double ior) {
    data_.constants.specular = 1;
    data_.constants.ior = single(ior);
    data_.constants.ior_table = table_for(ior, steps_);
  }

  void set(const material::Diffuse& diffuse) {
    bind(&Values::color, diffuse.color);
    set_emission(diffuse);
  }

  /// In `path` it becomes a plastic of about the same gloss, or a partial mirror.
  void set(const material::Phong& phong) {
    set(static_cast<const material::Diffuse&>(phong));
    Values& values = data_.constants;
    values.highlight = single(phong.specular);
    values.shininess = single(phong.shininess);
    values.mirror = splat(single(phong.reflectivity));
    set_specular(1 + phong.specular);
    values.metalness = single(phong.reflectivity);
    values.roughness = phong.reflectivity > 0 ? 0 : single(std::pow(1 / (2 * phong.shininess + 1), 0.25));
  }

  void set(const material::Principled& principled) {
    bind(&Values::color, principled.base_color);
    bind(&Values::roughness, principled.specular_roughness);
    bind(&Values::transmission_color, principled.transmission_color);
    data_.mean_transmission_color = std::holds_alternative<Color>(principled.transmission_color.form)
                                        ? data_.constants.transmission_color
                                        : mean_of(data_.textures.back());
    data_.priority = single(principled.priority);
    bind(&Values::coat_color, principled.coat_color);
    bind(&Values::coat_roughness, principled.coat_roughness);
    set_emission(principled);
    set_specular(principled.specular_ior);
    Values& values = data_.constants;
    values.metalness = single(principled.base_metalness);
    values.transmission = single(principled.transmission_weight);
    values.transmission_depth = single(principled.transmission_depth);
    values.coat = single(principled.coat_weight);
    values.coat_ior = single(principled.coat_ior);
    values.coat_table = values.coat > 0 ? table_for(principled.coat_ior, steps_) : 0;
    // For a preview in `phong`, whose exponent gives a highlight about as wide as the GGX one.
    constexpr float brightest_highlight = 0.6F;
    constexpr float highest_shininess = 2000;
    const float gloss = 1 - values.roughness;
    values.highlight = brightest_highlight * gloss;
    values.shininess = clamp(0.5F / max(square(square(values.roughness)), tiny), 1.0F, highest_shininess);
    values.mirror = values.color * (values.metalness * square(gloss));
  }

  LightGroups groups_;
  std::vector<int>& steps_;
  std::map<std::pair<const Bitmap*, ColorSpace>, std::shared_ptr<const LinearImage>> images_;
  MaterialData data_;
};

}  // namespace

bool MaterialData::emits_evenly() const {
  const decltype(TextureBinding::target) emission = &Values::emission;
  return std::none_of(textures.begin(), textures.end(),
                      [&](const auto& texture) { return texture.target == emission; });
}

MaterialTable::MaterialTable(const Scene& scene, const std::vector<Surface>& surfaces) {
  static const Material grey;
  static const Material white{material::Diffuse{{}, Texture::grey(1)}};
  MaterialBuilder builder(scene, index_steps_);
  // By name, so that no order of the scene's lists has a say.
  std::map<std::string_view, float> substances;
  for (const auto& entry : scene.materials) {
    if (is_see_through(scene, entry.first)) substances.emplace(entry.first, substances.size() + 1);
  }
  std::map<const Material*, const MaterialData*> built;
  surfaces_.reserve(surfaces.size());
  for (const Surface& surface : surfaces) {
    const Material* unnamed = surface.is_tinted ? &white : &grey;
    const Material* material = surface.material.empty() ? unnamed : &scene.materials.at(surface.material);
    const MaterialData*& data = built[material];
    if (data == nullptr) {
      data = materials_.emplace_back(std::make_unique<MaterialData>(builder.build(*material))).get();
      materials_.back()->constants.substance = substances[surface.material];
    }
    surfaces_.push_back({data, &surface});
    is_textured_.push_back(data->textures.empty() ? 0 : 1);
    any_emits_ = any_emits_ || data->emits();
  }
  if (std::ranges::count(is_textured_, 1) == 0) is_textured_.clear();
  if (std::ranges::any_of(surfaces, &Surface::is_see_through)) add_media(surfaces);
}

void MaterialTable::add_media(const std::vector<Surface>& surfaces) {
  for (std::size_t number = 0; number < surfaces.size(); ++number) {
    const MaterialData& data = *surfaces_[number].data;
    precedences_.push_back(
        {surfaces[number].is_see_through ? data.priority : -infinity, data.constants.substance});
    any_hidden_glass_ |= surfaces[number].is_see_through && surfaces[number].visibility == Visibility::hidden;
    any_glowing_glass_ |= surfaces[number].is_see_through && data.emits();
  }
  // Any surface may border on any medium.
  std::set<float> of_media{1};
  std::set<float> of_all{1};
  for (const auto& material : materials_) {
    of_all.insert(material->constants.ior);
    if (material->constants.substance > 0) of_media.insert(material->constants.ior);
  }
  for (const float outside : of_media) {
    for (const float inside : of_all) table_for(inside / outside, index_steps_);
  }
}

}  // namespace octaray
