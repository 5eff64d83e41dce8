#include "shading/bsdf.h"

namespace octaray {

using Kind = AlbedoTables::Kind;

Principled::Principled(const Appearance<Float>& look, const AlbedoTables& tables, const Float3& out,
                       Mask inside)
    : out_{out.x, out.y, max(out.z, 1e-6F)},
      base_(Ggx::from_roughness(look.roughness)),
      coat_(Ggx::from_roughness(look.coat_roughness)),
      coat_eta_(look.coat_ior),
      metal_color_(look.color) {
  const Float3 white = splat<Float>(1.0F);
  // Light that is inside glass meets only the glass.
  const Mask in_glass = inside & (look.transmission > 0.0F) & (look.metalness < 1.0F);
  const Float metal = select(in_glass, 0.0F, look.metalness);
  const Float glass = select(in_glass, 1.0F, (1.0F - metal) * look.transmission);
  const Float opaque = max(1.0F - metal - glass, 0.0F);
  // At exactly 1, every facet would refract the same way.
  const Float ior = max(look.ior, 1.0002F);
  eta_ = select(in_glass, 1.0F / ior, ior);
  coat_weight_ = select(in_glass, 0.0F, look.coat);

  // Polished surfaces, and lobes that no lane has, skip the tables.
  const auto albedo = [&](Float weight, const Ggx& ggx, Float polished, auto from_table) {
    const Mask rough = (weight > 0.0F) & ~ggx.is_mirror();
    return any(rough) ? select(rough, from_table(), polished) : polished;
  };
  const auto base_albedo = [&](Float weight, Float polished, auto kind) {
    return albedo(weight, base_, polished,
                  [&] { return tables.at(look.ior_table, kind, out_.z, look.roughness); });
  };
  const Float coat_albedo =
      coat_weight_ * albedo(coat_weight_, coat_, dielectric_reflectance(out_.z, coat_eta_), [&] {
        return tables.at(look.coat_table, Kind::dielectric_reflection, out_.z, look.coat_roughness);
      });
  const Float gloss = opaque * look.specular;
  const Float gloss_albedo =
      gloss * base_albedo(gloss, dielectric_reflectance(out_.z, eta_), Kind::dielectric_reflection);
  const Float metal_albedo = base_albedo(metal, 1.0F, Kind::perfect_mirror);
  const Float glass_albedo = base_albedo(glass, 1.0F,
                                         select(in_glass, static_cast<float>(Kind::glass_from_inside),
                                                static_cast<float>(Kind::glass_from_outside)));

  const Float3 under_coat = mix(white, look.coat_color, coat_weight_) * (1.0F - coat_albedo);
  // With no depth the colour tints the surface, half on the way in and half on the way out.
  const Float3 tint =
      select(look.transmission_depth > 0.0F, white, each(look.transmission_color, sqrt_or_zero));
  metal_weight_ = under_coat * (white + look.color * (1.0F / metal_albedo - 1.0F)) * metal;
  gloss_weight_ = under_coat * (gloss + glass / glass_albedo);
  refraction_weight_ = under_coat * tint * (glass / glass_albedo);
  diffuse_weight_ = under_coat * look.color * (opaque - gloss_albedo);

  const Float base_returns =
      mean(under_coat * (metal_reflectance(out_.z, look.color) * metal + splat(gloss_albedo + glass)));
  const Float per_return = 1.0F / max(coat_albedo + base_returns + mean(diffuse_weight_), tiny);
  coat_chance_ = coat_albedo * per_return;
  base_chance_ = base_returns * per_return;
  diffuse_chance_ = mean(diffuse_weight_) * per_return;
}

Principled::Split Principled::split_at(Float cosine) const {
  const Float fresnel = dielectric_reflectance(cosine, eta_);
  const Float3 reflected = metal_weight_ * metal_reflectance(cosine, metal_color_) + gloss_weight_ * fresnel;
  const Float3 refracted = refraction_weight_ * (1.0F - fresnel);
  // Radiance is denser in a denser medium.
  return {reflected, refracted / square(eta_), (sum(reflected) + tiny) / (sum(reflected + refracted) + tiny)};
}

Scattering Principled::evaluate(const Float3& in) const {
  const Mask reflects = in.z > 0.0F;
  const Float cosine_density = max(in.z, 0.0F) * (1 / pi);
  const Float3 diffuse = diffuse_weight_ * cosine_density;
  Scattering total{diffuse, diffuse, diffuse_chance_ * cosine_density};

  const Float3 halfway = out_ + in * select(reflects, 1.0F, eta_);
  const Float3 facet = halfway * times_sign(1.0F / max(length(halfway), 1e-15F), halfway.z);
  const Float cos_out = dot(out_, facet);
  const Float cos_in = dot(in, facet);
  const Mask possible = (cos_out > 0.0F) & (cos_in * in.z > 0.0F);
  const Float facets_per_direction =
      select(reflects, 0.25F / cos_out, -square(eta_) * cos_in / square(cos_out + eta_ * cos_in));
  const auto add_lobe = [&](const Ggx& ggx, Mask present, const Float3& weight, Float chance) {
    const Float density = select(present, ggx.visible_density(out_, facet) * facets_per_direction, 0.0F);
    total.value =
        total.value + select(present, weight * (density * ggx.unshadowed(out_, in)), splat<Float>(0.0F));
    total.density = total.density + select(present, density * chance, 0.0F);
  };

  if (const Mask rough = possible & ~base_.is_mirror() & (base_chance_ > 0.0F); any(rough)) {
    const auto [reflected, refracted, reflection_chance] = split_at(cos_out);
    add_lobe(base_, rough, select(reflects, reflected, refracted),
             base_chance_ * select(reflects, reflection_chance, 1.0F - reflection_chance));
  }
  if (const Mask rough = possible & reflects & ~coat_.is_mirror() & (coat_chance_ > 0.0F); any(rough)) {
    add_lobe(coat_, rough, splat(coat_weight_ * dielectric_reflectance(cos_out, coat_eta_)), coat_chance_);
  }
  return total;
}

ScatterSample Principled::sample(const Basis& basis, const Vec2<Float>& u, Float choice) const {
  const Mask by_coat = choice < coat_chance_;
  const Mask by_facet = choice < coat_chance_ + base_chance_;
  const Ggx ggx{select(by_coat, coat_.alpha, base_.alpha)};
  const Mask by_mirror = by_facet & ggx.is_mirror();
  const Float3 facet = select(by_mirror, Float3{0.0F, 0.0F, 1.0F}, ggx.sample_visible(out_, u));
  const auto [reflected, refracted, reflection_chance] = split_at(dot(out_, facet));
  const Mask refracts =
      by_facet & (reflection_chance < 1.0F) & (choice >= coat_chance_ + base_chance_ * reflection_chance);
  const Float3 in = select(by_facet, select(refracts, refract(out_, facet, eta_), reflect(-out_, facet)),
                           sample_cosine(basis, u));

  const Scattering smooth = evaluate(in);
  // A facet can send the ray to the wrong side of the surface, where it is lost.
  const Mask usable = (select(refracts, -in.z, in.z) > 0.0F) & (smooth.density > 0.0F) & ~by_mirror;
  const Float per_density = select(usable, 1.0F / smooth.density, 0.0F);
  const Float3 mirrored = select(
      by_coat, splat(coat_weight_ * dielectric_reflectance(out_.z, coat_eta_) / coat_chance_),
      select(refracts, refracted / (1.0F - reflection_chance), reflected / reflection_chance) / base_chance_);
  return {in,
          {select(by_mirror, mirrored, smooth.value * per_density), smooth.diffuse * per_density,
           select(by_mirror, vast, smooth.density)}};
}

}  // namespace octaray
