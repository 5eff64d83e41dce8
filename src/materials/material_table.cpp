#include "materials/material_table.h"

#include <algorithm>
#include <map>
#include <set>

#include "lights/light_groups.h"
#include "materials/index_steps.h"
#include "scene/material_traits.h"

namespace octaray {
namespace {

/// Where a texture changes an index, there is a table at every so many steps.
constexpr int coarse_steps = 10;
constexpr int coarse_stretched_steps = 50;

void add_index_steps(const MaterialData& data, const std::set<float>& iors_of_media, std::set<int>& steps) {
  using Own = MaterialValues<float>;
  const Own& typical = data.typical;
  if (typical.specular == 0 || (data.textures.empty() && typical.roughness + typical.coat_roughness == 0))
    return;
  const auto add = [&](float eta, float anisotropy) {
    const auto step = static_cast<int>(index_steps::place_of(eta));
    steps.insert(step);
    if (anisotropy > 0) steps.insert(index_steps::first_stretched + step);
  };
  const bool is_glass = typical.substance > 0;
  const float ior = is_glass ? weighted_ior(typical.ior, typical.specular_weight) : typical.ior;
  // Any surface may border on any medium.
  for (const float outside : iors_of_media) {
    Own relative = typical;
    relative.ior = is_glass ? ior / outside : max(ior / outside, 1.0F);
    relative.coat_ior = max(typical.coat_ior / outside, 1.0F);
    add(reflecting_ior(relative, typical.coat), data.constants.anisotropy);
    if (typical.coat > 0) add(relative.coat_ior, data.constants.coat_anisotropy);
    if (!is_glass) continue;
    add(ior / outside, data.constants.anisotropy);
    add(outside / ior, data.constants.anisotropy);
  }
  const std::array changes_ior{&Own::ior, &Own::specular_weight, &Own::coat, &Own::coat_ior, &Own::highlight};
  if (std::ranges::none_of(changes_ior, [&](float Own::* member) { return data.varies(member); })) return;
  for (int step = is_glass ? 0 : index_steps::count / 2; step < index_steps::count; step += coarse_steps) {
    add(index_steps::eta_of(step),
        step % coarse_stretched_steps == 0 ? data.constants.anisotropy + data.constants.coat_anisotropy : 0);
  }
}

}  // namespace

MaterialTable::MaterialTable(const Scene& scene, const std::vector<Surface>& surfaces, int lanes) {
  static const Material grey;
  static const Material white{material::Diffuse{{}, Texture::grey(1)}};
  const LightGroups groups(scene);
  TexturePreparer preparer(scene, lanes);
  // By name, so that no order of the scene's lists has a say.
  std::map<std::string_view, float> substances;
  for (const auto& entry : scene.materials) {
    if (fill_of(scene, entry.first) == Fill::glass) substances.emplace(entry.first, substances.size() + 1);
  }
  std::map<const Material*, const MaterialData*> built;
  std::set<float> iors_of_media{1};
  surfaces_.reserve(surfaces.size());
  for (const Surface& surface : surfaces) {
    const Material* unnamed = surface.is_tinted ? &white : &grey;
    const Material* material = surface.material.empty() ? unnamed : &scene.materials.at(surface.material);
    const MaterialData*& data = built[material];
    if (data == nullptr) {
      const float group =
          std::visit([&](const auto& form) { return groups.number(form.light_group); }, material->form);
      data = materials_
                 .emplace_back(
                     std::make_unique<MaterialData>(*material, substances[surface.material], group, preparer))
                 .get();
      if (data->typical.substance > 0)
        iors_of_media.insert(weighted_ior(data->typical.ior, data->typical.specular_weight));
    }
    add(*data, surface);
    features_.lighting |= data->emits() && !material->only_glimmers;
  }
  if (std::ranges::count(is_textured_, 1) == 0 &&
      std::ranges::none_of(surfaces, &Surface::has_shading_normals))
    is_textured_.clear();
  if (std::ranges::all_of(surfaces, [](const Surface& surface) { return surface.fill == Fill::opaque; }))
    precedences_.clear();

  std::map<std::pair<const MaterialData*, double>, float> majorants;
  for (auto& [data, surface, majorant] : surfaces_) {
    if (!data->volume) continue;
    const auto [known, is_new] = majorants.try_emplace({data, surface->pattern_reach});
    if (is_new) known->second = max(data->volume->density.texture.highest(surface->pattern_reach), 0.0F);
    majorant = known->second;
  }
  std::set<int> steps;
  for (const auto& data : materials_) add_index_steps(*data, iors_of_media, steps);
  index_steps_.assign(steps.begin(), steps.end());
}

void MaterialTable::add(const MaterialData& data, const Surface& surface) {
  const MaterialValues<float>& values = data.constants;
  surfaces_.push_back({&data, &surface});
  const bool is_textured =
      !data.textures.empty() || data.opacity || data.looks_around() || values.is_oriented > 0;
  is_textured_.push_back(is_textured ? 1 : 0);
  precedences_.push_back({surface.fill == Fill::opaque ? -infinity : data.priority,
                          values.is_thin > 0 ? Precedence::hollow : values.substance});

  const bool is_glass = surface.fill == Fill::glass;
  features_.members = std::max(features_.members, data.members);
  features_.emission |= data.emits();
  features_.glass |= is_glass;
  features_.hidden_glass |= is_glass && surface.visibility == Visibility::hidden;
  features_.glowing_glass |= is_glass && data.emits();
  features_.murky_glass |= is_glass && largest(values.transmission_scatter) * values.transmission_depth > 0;
  features_.dispersion |= is_glass && values.dispersion_scale > 0;
  features_.subsurface |= values.subsurface > 0;
  features_.cut_outs |= data.opacity.has_value();
  features_.neighbours |= data.looks_around();
  features_.volumes |= surface.fill == Fill::volume;
  features_.glowing_volumes |= data.volume && data.volume->emits();
}

}  // namespace octaray
