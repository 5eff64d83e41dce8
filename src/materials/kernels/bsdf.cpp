#include "materials/kernels/bsdf.h"

#include "geometry/limits.h"

namespace octaray {

namespace {

using Kind = AlbedoTables::Kind;

/// At an index of exactly 1, every facet of a rough surface would refract the same way.
constexpr float least_ior = 1.0002F;
/// Where `wo` and `wi` cancel, the half vector has no direction, and this stands in for its length.
constexpr float least_length = 1e-15F;

}  // namespace

Principled::Principled(const MaterialValues<Float>& material, const AlbedoTables& tables, const Float3& wo,
                       const Sides& sides)
    : wo_{wo.x, wo.y, max(wo.z, rounding_error)},
      base_(Ggx::from_roughness(material.roughness)),
      coat_(Ggx::from_roughness(material.coat_roughness)),
      faces_(select(sides.is_pane, 2.0F, 1.0F)),
      least_reflection_(select(base_.is_mirror(), sides.least_reflection, 0.0F)),
      coat_eta_(material.coat_ior),
      metal_color_(material.color) {
  const Float3 white = splat<Float>(1.0F);
  // Light that is inside glass meets only the glass.
  const Mask in_glass = sides.is_leaving;
  const Float metal = select(in_glass, 0.0F, material.metalness);
  const Float glass = select(in_glass, 1.0F, (1.0F - metal) * material.transmission);
  const Float opaque = max(1.0F - metal - glass, 0.0F);
  eta_ = select(glass > 0.0F, material.ior, max(material.ior, least_ior));
  coat_weight_ = select(in_glass, 0.0F, material.coat);

  // Polished surfaces, and lobes that no lane has, skip the tables.
  const auto albedo = [&](Float weight, const Ggx& ggx, Float polished, auto from_table) {
    const Mask rough = (weight > 0.0F) & ~ggx.is_mirror();
    return any(rough) ? select(rough, from_table(), polished) : polished;
  };
  const auto base_albedo = [&](Float weight, Float polished, Kind kind) {
    return albedo(weight, base_, polished,
                  [&] { return tables.at(material.ior_table, kind, wo_.z, material.roughness); });
  };
  const Float coat_albedo =
      coat_weight_ * albedo(coat_weight_, coat_, dielectric_reflectance(wo_.z, coat_eta_), [&] {
        return tables.at(material.coat_table, Kind::dielectric_reflection, wo_.z, material.coat_roughness);
      });
  const Float gloss = opaque * material.specular;
  const Float gloss_albedo =
      gloss * base_albedo(gloss, dielectric_reflectance(wo_.z, eta_), Kind::dielectric_reflection);
  const Float pane = glass * (faces_ - 1.0F);
  const Float metal_albedo = base_albedo(metal + pane, 1.0F, Kind::perfect_mirror);
  const Float glass_albedo =
      select(sides.is_pane, metal_albedo, base_albedo(glass - pane, 1.0F, Kind::glass));

  const Float3 under_coat = mix(white, material.coat_color, coat_weight_) * (1.0F - coat_albedo);
  metal_weight_ = under_coat * (white + material.color * (1.0F / metal_albedo - 1.0F)) * metal;
  gloss_weight_ = under_coat * (gloss + glass / glass_albedo);
  refraction_weight_ = under_coat * material.transmission_color * (glass / glass_albedo);
  diffuse_weight_ = under_coat * material.color * (opaque - gloss_albedo);

  const Float base_returns =
      mean(under_coat * (metal_reflectance(wo_.z, material.color) * metal + splat(gloss_albedo + glass)));
  const Float per_return = 1.0F / max(coat_albedo + base_returns + mean(diffuse_weight_), tiny);
  coat_probability_ = coat_albedo * per_return;
  base_probability_ = base_returns * per_return;
  diffuse_probability_ = mean(diffuse_weight_) * per_return;
}

Principled::Split Principled::split_at(Float cosine) const {
  // Light bounces to and fro between the faces of a pane.
  const Float at_one_face = dielectric_reflectance(cosine, eta_);
  const Float fresnel = select(faces_ > 1.0F, 2.0F * at_one_face / (1.0F + at_one_face), at_one_face);
  const Float3 reflected = metal_weight_ * metal_reflectance(cosine, metal_color_) + gloss_weight_ * fresnel;
  const Float3 refracted = refraction_weight_ * (1.0F - fresnel);
  const Float share = (sum(reflected) + tiny) / (sum(reflected + refracted) + tiny);
  return {reflected, refracted, select(share > rounding_error, max(share, least_reflection_), share)};
}

Float3 Principled::clear_transmittance() const {
  return split_at(wo_.z).refracted * select(base_.is_mirror(), 1.0F, 0.0F);
}

Scattering Principled::evaluate(const Float3& wi) const {
  const Mask reflects = wi.z > 0.0F;
  const Float cosine_pdf = max(wi.z, 0.0F) * (1 / pi);
  const Float3 diffuse = diffuse_weight_ * cosine_pdf;
  Scattering total{diffuse, diffuse, diffuse_probability_ * cosine_pdf};

  // What goes through a pane is the mirror image of what it reflects.
  const Mask turns_back = reflects | (faces_ > 1.0F);
  const Float3 image{wi.x, wi.y, select(turns_back, abs(wi.z), wi.z)};
  const Float3 halfway = wo_ + image * select(turns_back, 1.0F, eta_);
  const Float3 wm = halfway * times_sign(1.0F / max(length(halfway), least_length), halfway.z);
  const Float cos_o = dot(wo_, wm);
  const Float cos_i = dot(image, wm);
  const Mask possible = (cos_o > 0.0F) & (cos_i * image.z > 0.0F);
  const Float facets_per_direction =
      select(turns_back, 0.25F / cos_o, -square(eta_) * cos_i / square(cos_o + eta_ * cos_i));
  const auto add_lobe = [&](const Ggx& ggx, Mask present, const Float3& weight, Float probability) {
    const Float pdf = select(present, ggx.visible_pdf(wo_, wm) * facets_per_direction, 0.0F);
    total.value = total.value +
                  select(present, weight * (pdf * ggx.shadowing_given_masking(wo_, wi)), splat<Float>(0.0F));
    total.pdf = total.pdf + select(present, pdf * probability, 0.0F);
  };

  if (const Mask rough = possible & ~base_.is_mirror() & (base_probability_ > 0.0F); any(rough)) {
    const auto [reflected, refracted, reflection_probability] = split_at(cos_o);
    add_lobe(base_, rough, select(reflects, reflected, refracted),
             base_probability_ * select(reflects, reflection_probability, 1.0F - reflection_probability));
  }
  if (const Mask rough = possible & reflects & ~coat_.is_mirror() & (coat_probability_ > 0.0F); any(rough)) {
    add_lobe(coat_, rough, splat(coat_weight_ * dielectric_reflectance(cos_o, coat_eta_)), coat_probability_);
  }
  return total;
}

ScatterSample Principled::sample(const ShadingFrame& frame, const Vec2<Float>& u, Float choice,
                                 const GivenDirection& given) const {
  const Mask by_coat = choice < coat_probability_;
  const Mask by_facet = ~given.is_given & (choice < coat_probability_ + base_probability_);
  const Ggx ggx{select(by_coat, coat_.alpha, base_.alpha)};
  const Mask by_mirror = by_facet & ggx.is_mirror();
  const Float3 wm = select(by_mirror, Float3{0.0F, 0.0F, 1.0F}, ggx.sample_visible(wo_, u));
  const auto [reflected, refracted, reflection_probability] = split_at(dot(wo_, wm));
  const Mask refracts = by_facet & (reflection_probability < 1.0F) &
                        (choice >= coat_probability_ + base_probability_ * reflection_probability);
  const Float3 back = reflect(-wo_, wm);
  const Float3 through = select(faces_ > 1.0F, Float3{back.x, back.y, -back.z}, refract(wo_, wm, eta_));
  const Float3 wi = select(by_facet, select(refracts, through, back),
                           select(given.is_given, given.wi, sample_cosine(frame, u)));

  const Scattering smooth = evaluate(wi);
  // A facet can send the ray to the wrong side of the surface, where it is lost.
  const Mask usable = (select(refracts, -wi.z, wi.z) > 0.0F) & (smooth.pdf > 0.0F) & ~by_mirror;
  const Float inverse_pdf = select(usable, 1.0F / smooth.pdf, 0.0F);
  const Float3 mirrored = select(
      by_coat, splat(coat_weight_ * dielectric_reflectance(wo_.z, coat_eta_) / coat_probability_),
      select(refracts, refracted / (1.0F - reflection_probability), reflected / reflection_probability) /
          base_probability_);
  return {wi,
          {select(by_mirror, mirrored, smooth.value * inverse_pdf), smooth.diffuse * inverse_pdf,
           select(by_mirror, vast, smooth.pdf)}};
}

}  // namespace octaray
