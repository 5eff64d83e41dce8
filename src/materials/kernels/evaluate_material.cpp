#include "materials/kernels/evaluate_material.h"

#include "materials/kernels/textures.h"
#include "math/overloaded.h"
#include "simd/queue.h"

namespace octaray {
namespace {

constexpr MaterialValues<float> plain_form{};

/// The member of the packet form that matches one of the plain form.
template <class Packet, class Value>
Packet& member_of(MaterialValues<Float>& material, Value MaterialValues<float>::* member) {
  const auto offset = reinterpret_cast<const std::byte*>(&(plain_form.*member)) -
                      reinterpret_cast<const std::byte*>(&plain_form);
  return *reinterpret_cast<Packet*>(reinterpret_cast<std::byte*>(&material) + offset * lanes);
}

void apply_texture(const TextureBinding& binding, const TextureContext& at, MaterialValues<Float>& material) {
  const Float3 factor = binding.is_number ? splat(evaluate_number(binding.parameter, at))
                                          : evaluate_color(binding.parameter, at);
  std::visit(Overloaded{[&](Vec3<float> MaterialValues<float>::* target) {
                          auto& value = member_of<Float3>(material, target);
                          value = select(at.chosen, value * factor, value);
                        },
                        [&](float MaterialValues<float>::* target) {
                          auto& value = member_of<Float>(material, target);
                          value = select(at.chosen, value * factor.x, value);
                        }},
             binding.target);
}

}  // namespace

void evaluate_material(const MaterialTable& table, Word surfaces, Mask chosen, const SurfacePoint& point,
                       MaterialValues<Float>& material) {
  const std::size_t members = table.has().members;
  for_each_distinct(surfaces, chosen, [&](std::uint32_t number, Mask same) {
    const MaterialData& data = *table[number].data;
    const Surface& surface = *table[number].surface;
    // With counts that it knows, the compiler unrolls these.
    if (members == diffuse_members) broadcast(same, data.constants, material, diffuse_members);
    if (members == plain_members) broadcast(same, data.constants, material, plain_members);
    if (members == all_members) broadcast(same, data.constants, material);
    if (members == all_members && surface.is_open) material.is_thin = select(same, 1.0F, material.is_thin);
    if (!data.textures.empty()) {
      const TextureContext at = TextureContext::on(surface, point, same);
      for (const TextureBinding& binding : data.textures) apply_texture(binding, at, material);
      derive_values(data.model, same, material);
    }
    if (!surface.is_tinted) return;
    const Float3 tint = select(same, point.mix.tint, splat<Float>(1.0F));
    const Float3 filter = min(tint, splat(1.0F));
    material.color = material.color * filter;
    material.subsurface_color = material.subsurface_color * filter;
    material.emission = material.emission * tint;
    if (surface.copies > 0) material.transmission_color = material.transmission_color * filter;
  });
}

Float evaluate_opacity(const MaterialTable& table, const SurfacePoint& point) {
  Float opacity = 1.0F;
  for_each_distinct(point.surface, point.found(), [&](std::uint32_t number, Mask same) {
    if (const std::optional<Parameter>& own = table[number].data->opacity)
      opacity = select(same, evaluate_number(*own, TextureContext::on(*table[number].surface, point, same)),
                       opacity);
  });
  return opacity;
}

void evaluate_blended_material(const MaterialTable& table, Mask chosen, const SurfacePoint& point,
                               MaterialValues<Float>& material) {
  evaluate_material(table, point.surface, chosen, point, material);
  Float share_so_far = 1.0F - point.mix.weights[0] - point.mix.weights[1];
  for (std::size_t other = 0; other < point.mix.weights.size(); ++other) {
    const Mask blends = chosen & (point.mix.weights[other] > 0.0F);
    if (none(blends)) return;
    MaterialValues<Float> joined = material;
    evaluate_material(table, point.mix.surfaces[other], blends, point, joined);
    share_so_far = share_so_far + point.mix.weights[other];
    const Float share = select(blends, point.mix.weights[other] / share_so_far, 0.0F);
    const Float light_group = select(sum(joined.emission) * share > sum(material.emission) * (1.0F - share),
                                     joined.light_group, material.light_group);
    combine_members(joined, material,
                    [&](Word from, Word& to) { to = as_word(mix(as_float(to), as_float(from), share)); });
    material.light_group = light_group;
  }
}

void pick_blended_material(const MaterialTable& table, Mask chosen, const SurfacePoint& point, Float u,
                           MaterialValues<Float>& material) {
  const auto [second, third] = point.mix.weights;
  const std::array shares{1.0F - second - third, second, third};
  const std::array surfaces{point.surface, point.mix.surfaces[0], point.mix.surfaces[1]};
  std::array<MaterialValues<Float>, shares.size()> all{};
  for (std::size_t i = 0; i < all.size(); ++i)
    evaluate_material(table, surfaces[i], chosen & (shares[i] > 0.0F), point, all[i]);
  material = all[0];
  copy_lanes(u < second + third, all[2], material);
  copy_lanes(u < second, all[1], material);

  Float3 color = splat<Float>(0.0F);
  Float3 subsurface_color = color;
  Float alike = 0.0F;
  Float brightest = 0.0F;
  material.emission = color;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Float likeness = (1.0F - abs(all[i].metalness - material.metalness)) *
                           (1.0F - abs(all[i].transmission - material.transmission)) *
                           (1.0F - abs(all[i].subsurface - material.subsurface));
    color = color + all[i].color * (shares[i] * likeness);
    subsurface_color = subsurface_color + all[i].subsurface_color * (shares[i] * likeness);
    alike = alike + shares[i] * likeness;
    const Float3 emission = all[i].emission * shares[i];
    material.emission = material.emission + emission;
    material.light_group = select(sum(emission) > brightest, all[i].light_group, material.light_group);
    brightest = max(brightest, sum(emission));
  }
  material.color = color / max(alike, tiny);
  material.subsurface_color = subsurface_color / max(alike, tiny);
}

}  // namespace octaray
