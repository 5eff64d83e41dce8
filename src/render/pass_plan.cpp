#include "render/pass_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "octaray/error.h"
#include "render/cryptomatte.h"
#include "shading/light_groups.h"

namespace octaray {

std::string light_group_layer(std::string_view group) {
  constexpr std::size_t longest = 40;
  std::string plain(group.substr(0, longest));
  const auto is_unusual = [](char c) {
    return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'));
  };
  std::replace_if(plain.begin(), plain.end(), is_unusual, '_');
  return plain == group ? "light_" + plain : fmt::format("light_{}_{:08x}", plain, cryptomatte_id(group));
}

PassPlan::PassPlan(const Scene& scene) {
  using Kind = Channel::Kind;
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
  for (const Pass lobe : {Pass::diffuse, Pass::specular, Pass::transmission}) {
    for (const char* length : {"_direct", "_indirect"})
      *path++ = add_if(lobe, std::string(name_of(lobe)) + length, "RGB", Kind::color);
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
  sorts_light = channels.size() > 4;
  albedo = add_if(Pass::albedo, "albedo", "RGB", Kind::color);
  occlusion = add_if(Pass::ao, "ao", "RGB", Kind::amount);
  end_of_means = static_cast<int>(channels.size());

  depth = add_if(Pass::depth, "", "Z", Kind::exact);
  normal = add_if(Pass::normal, "N", "xyz", Kind::exact);
  position = add_if(Pass::position, "P", "xyz", Kind::exact);
  steps = add_if(Pass::steps, "steps", "Y", Kind::exact);
  has_centre_ray = static_cast<int>(channels.size()) > end_of_means;
  samples = add_if(Pass::samples, "samples", "Y", Kind::exact);
  for (std::size_t kind = 0; kind < mattes.size() && image.has(Pass::cryptomatte); ++kind) {
    mattes[kind] = static_cast<int>(channels.size());
    for (int layer = 0; layer < matte_ranks / 2; ++layer)
      add(fmt::format("{}{:02}", matte_layers[kind], layer), "rgba", Kind::exact);
  }

  planes = static_cast<int>(channels.size());
  if (image.denoise) guides = std::exchange(planes, planes + guide_planes);
  has_plates = std::any_of(scene.objects.begin(), scene.objects.end(), [](const Object& object) {
    return object.camera == Visibility::holdout || object.camera == Visibility::shadow_catcher;
  });
  records_hits =
      has_plates || end_of_means > 4 || samples != absent || mattes[0] != absent || guides != absent;
}

}  // namespace octaray
