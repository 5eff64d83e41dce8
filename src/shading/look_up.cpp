#include "shading/look_up.h"

#include "math/overloaded.h"
#include "shading/textures.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// The member of the packet form that matches one of the plain form.
template <class Packet, class Value>
Packet& member_of(Appearance<Float>& look, Value Appearance<float>::*member) {
  static constexpr Appearance<float> plain{};
  const auto offset =
      reinterpret_cast<const std::byte*>(&(plain.*member)) - reinterpret_cast<const std::byte*>(&plain);
  return *reinterpret_cast<Packet*>(reinterpret_cast<std::byte*>(&look) + offset * lanes);
}

void apply_texture(const TextureBinding& binding, const Float3& color, Mask chosen, Appearance<Float>& look) {
  std::visit(Overloaded{[&](Vec3<float> Appearance<float>::*target) {
                          auto& value = member_of<Float3>(look, target);
                          // An image may be brighter than white, which only a light can be.
                          const float brightest = target == &Appearance<float>::emission ? vast : 1;
                          value = select(chosen, value * min(color, splat(brightest)), value);
                        },
                        [&](float Appearance<float>::*target) {
                          auto& value = member_of<Float>(look, target);
                          value = select(chosen, min(mean(color), 1.0F), value);
                        }},
             binding.target);
}

}  // namespace

void look_up(const MaterialTable& table, Word surfaces, Mask chosen, const Float3& position,
             const HitPacket& hit, Appearance<Float>& look) {
  for_each_distinct(surfaces, chosen, [&](std::uint32_t number, Mask same) {
    const auto& [object, material, frame, particle_colors, is_tinted] = table[number];
    if (table.all_diffuse()) {
      broadcast(same, material->constants, look, diffuse_members);
    } else {
      broadcast(same, material->constants, look);
    }
    for (const TextureBinding& binding : material->textures) {
      apply_texture(binding, evaluate_texture(binding, *frame, position, hit), same, look);
    }
    if (particle_colors == nullptr && !is_tinted) return;
    const Float3 own =
        is_tinted ? hit.paint.tint : gather(particle_colors, select(same, hit.particle, Word(0U)));
    const Float3 tint = select(same, own, splat<Float>(1.0F));
    look.color = look.color * min(tint, splat(1.0F));
    look.emission = look.emission * tint;
  });
}

void look_up_blended(const MaterialTable& table, Mask chosen, const Float3& position, const HitPacket& hit,
                     Appearance<Float>& look) {
  look_up(table, hit.surface, chosen, position, hit, look);
  Float share_so_far = 1.0F - hit.paint.weights[0] - hit.paint.weights[1];
  for (std::size_t other = 0; other < hit.paint.weights.size(); ++other) {
    const Mask blends = chosen & (hit.paint.weights[other] > 0.0F);
    if (none(blends)) return;
    Appearance<Float> joined = look;
    look_up(table, hit.paint.surfaces[other], blends, position, hit, joined);
    share_so_far = share_so_far + hit.paint.weights[other];
    const Float share = select(blends, hit.paint.weights[other] / share_so_far, 0.0F);
    const Float light_group = select(sum(joined.emission) * share > sum(look.emission) * (1.0F - share),
                                     joined.light_group, look.light_group);
    combine_members(joined, look,
                    [&](Word from, Word& to) { to = as_word(mix(as_float(to), as_float(from), share)); });
    look.light_group = light_group;
  }
}

}  // namespace octaray
