#include "film/film_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "film/cryptomatte.h"
#include "lights/light_groups.h"
#include "octaray/error.h"
#include "scene/material_traits.h"

namespace octaray {

std::string light_group_layer(std::string_view group) {
  constexpr std::size_t longest = 40;  // With the hash, it fits the 63 characters that Blender shows.
  std::string plain(group.substr(0, longest));
  const auto is_unusual = [](char c) {
    return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'));
  };
  std::ranges::replace_if(plain, is_unusual, '_');
  return plain == group ? "light_" + plain : fmt::format("light_{}_{:08x}", plain, cryptomatte_id(group));
}

FilmLayout::FilmLayout(const Scene& scene, bool with_plates)
    : is_transparent(scene.image.transparent), has_plates(with_plates) {
  using Kind = FilmChannel::Kind;
  const ImageSettings& image = scene.image;
  const auto add = [&](const std::string& layer, std::string_view suffixes, Kind kind) {
    for (const char suffix : suffixes)
      channels.push_back({layer + (layer.empty() ? "" : ".") + suffix, kind});
    return static_cast<int>(channels.size() - suffixes.size());
  };
  const auto add_if = [&](Pass pass, const std::string& layer, std::string_view suffixes, Kind kind) {
    return image.has(pass) ? add(layer, suffixes, kind) : absent;
  };
  add("", "RGB", Kind::color);
  add("", "A", Kind::amount);

  auto* path = light_paths.begin();
  const bool is_in_vacuum =
      !has_scattering_medium(scene) && std::ranges::count(image.passes, Pass::volume) == 0;
  for (const Pass lobe : {Pass::diffuse, Pass::specular, Pass::transmission, Pass::volume}) {
    for (const char* length : {"_direct", "_indirect"}) {
      *path++ = lobe == Pass::volume && is_in_vacuum
                    ? absent
                    : add_if(lobe, std::string(name_of(lobe)) + length, "RGB", Kind::color);
    }
  }
  for (const Pass seen : {Pass::emission, Pass::background})
    *path++ = add_if(seen, name_of(seen), "RGB", Kind::color);
  if (image.has(Pass::light_groups)) {
    const LightGroups groups(scene);
    // The default group does not count.
    if (const std::size_t named = groups.names().size() - 1; named > most_light_groups)
      throw SceneError({scene.file},
                       fmt::format("{} light groups, but the limit is {}", named, most_light_groups));
    light_groups = static_cast<int>(channels.size());
    for (const std::string_view group : groups.names()) add(light_group_layer(group), "RGB", Kind::color);
  }
  sorts_light = channels.size() > beauty_planes;
  albedo = add_if(Pass::albedo, "albedo", "RGB", Kind::color);
  occlusion = add_if(Pass::ao, "ao", "RGB", Kind::amount);
  shadow_catcher = add_if(Pass::shadow_catcher, "shadow_catcher", "RGB", Kind::amount);
  end_of_means = static_cast<int>(channels.size());

  depth = add_if(Pass::depth, "", "Z", Kind::exact);
  normal = add_if(Pass::normal, "N", "xyz", Kind::exact);
  position = add_if(Pass::position, "P", "xyz", Kind::exact);
  steps = add_if(Pass::steps, "steps", "Y", Kind::exact);
  motion = add_if(Pass::motion, "forward", "uv", Kind::exact);
  add_if(Pass::motion, "backward", "uv", Kind::exact);
  end_of_centres = static_cast<int>(channels.size());
  has_centre_ray = end_of_centres > end_of_means;
  samples = add_if(Pass::samples, "samples", "Y", Kind::exact);
  for (std::size_t kind = 0; kind < mattes.size() && image.has(Pass::cryptomatte); ++kind) {
    mattes[kind] = static_cast<int>(channels.size());
    for (int layer = 0; layer < matte_ranks / 2; ++layer)
      add(fmt::format("{}{:02}", matte_layers[kind], layer), "rgba", Kind::exact);
  }

  planes = static_cast<int>(channels.size());
  add_sums(scene);
}

void FilmLayout::add_sums(const Scene& scene) {
  sum_planes = end_of_centres;
  if (scene.image.denoise) {
    guides = std::exchange(planes, planes + guide_planes);
    guide_sums = std::exchange(sum_planes, sum_planes + guide_planes);
  }
  if (has_plates) {
    const LightGroups groups(scene);
    backdrop_groups = {light_groups};
    for (const Light& light : scene.lights) {
      if (std::holds_alternative<light::Environment>(light.form) ||
          std::holds_alternative<light::Sky>(light.form))
        backdrop_groups.push_back(
            light_groups == absent ? absent
                                   : light_groups + 3 * static_cast<int>(groups.number(light.light_group)));
    }
    catcher_sums =
        std::exchange(sum_planes, sum_planes + backdrops + 3 * static_cast<int>(backdrop_groups.size()));
  }
  records_hits = has_plates || end_of_means > beauty_planes || mattes[0] != absent || guides != absent;
}

}  // namespace octaray
