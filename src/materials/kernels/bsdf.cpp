#include "materials/kernels/bsdf.h"

#include "geometry/limits.h"
#include "materials/kernels/thin_film.h"

namespace octaray {
namespace {

/// Where `wo` and `wi` cancel, the half vector has no direction, and this stands in for its length.
constexpr float least_length = 1e-15F;

/// The index of the dielectric that reflects as much head on.
Float3 eta_of_metal(const Float3& color) {
  constexpr float most_amplitude = 0.9999F;
  return each(color, [](Float reflectance) {
    const Float amplitude = min(sqrt(reflectance), most_amplitude);
    return (1.0F + amplitude) / (1.0F - amplitude);
  });
}

void add_facets(const Ggx& ggx, const Float3& wo, const Float3& wi, Float pdf, const Float3& weight,
                Float probability, Mask present, Scattering& total) {
  total.value =
      select(present, total.value + weight * (pdf * ggx.shadowing_given_masking(wo, wi)), total.value);
  total.pdf = select(present, total.pdf + pdf * probability, total.pdf);
}

Float3 sample_facet(const Ggx& ggx, const Float3& wo, const Vec2<Float>& u) {
  return select(ggx.is_mirror(), Float3{0.0F, 0.0F, 1.0F}, ggx.sample_visible(wo, u));
}

}  // namespace

Gloss Principled::gloss() const {
  const Float base = select(base_.is_mirror(), 0.0F, base_probability_);
  const Float coat = select(coat_.ggx.is_mirror(), 0.0F, coat_probability_);
  return {(base + coat) / (base + coat + diffuse_probability_ + fuzz_probability_ + tiny),
          select(coat > base, coat_.ggx.alpha, base_.alpha)};
}

Mask Principled::has_wide_lobe() const {
  return (diffuse_probability_ + fuzz_probability_ > 0.0F) | is_translucent() | ~base_.is_mirror() |
         ((coat_probability_ > 0.0F) & ~coat_.ggx.is_mirror());
}

Principled::Split Principled::split_at(Float cosine) const {
  Float3 fresnel = splat(dielectric_reflectance(cosine, reflecting_eta_));
  Float3 metal = metal_.reflectance(cosine);
  if (const Mask has_film = film_.weight > 0.0F; any(has_film)) {
    const ThinFilm film(cosine, film_.eta, film_.thickness);
    fresnel = select(has_film, mix(fresnel, film.reflectance(splat(reflecting_eta_)), film_.weight), fresnel);
    metal = select(has_film,
                   mix(metal, film.reflectance(eta_of_metal(metal_.reflectance(1.0F))), film_.weight), metal);
  }
  // Light bounces to and fro between the faces of a pane.
  if (any(faces_ > 1.0F)) fresnel = select(faces_ > 1.0F, fresnel * 2.0F / (splat(1.0F) + fresnel), fresnel);
  const Float3 reflected = metal_weight_ * metal + gloss_weight_ * fresnel;
  const Float3 refracted = refraction_weight_ * (splat(1.0F) - fresnel);
  const Float share = (sum(reflected) + tiny) / (sum(reflected + refracted) + tiny);
  return {reflected, refracted, select(share > rounding_error, max(share, least_reflection_), share)};
}

Float3 Principled::clear_transmittance() const {
  return split_at(wo_.z).refracted * select(base_.is_mirror(), 1.0F, 0.0F);
}

void Principled::evaluate_base(const Float3& wi, Scattering& total) const {
  const Mask reflects = wi.z > 0.0F;
  // What goes through a pane is the mirror image of what it reflects.
  const Mask turns_back = reflects | (faces_ > 1.0F);
  const Float3 image{wi.x, wi.y, select(turns_back, abs(wi.z), wi.z)};
  const Float3 halfway = wo_ + image * select(turns_back, 1.0F, eta_);
  const Float3 wm = halfway * times_sign(1.0F / max(length(halfway), least_length), halfway.z);
  const Float cos_o = dot(wo_, wm);
  const Float cos_i = dot(image, wm);
  const Mask present =
      (cos_o > 0.0F) & (cos_i * image.z > 0.0F) & ~base_.is_mirror() & (base_probability_ > 0.0F);
  if (none(present)) return;
  const Float facets_per_direction =
      select(turns_back, 0.25F / cos_o, -square(eta_) * cos_i / square(cos_o + eta_ * cos_i));
  const auto [reflected, refracted, reflection_probability] = split_at(cos_o);
  add_facets(base_, wo_, wi, base_.visible_pdf(wo_, wm) * facets_per_direction,
             select(reflects, reflected, refracted),
             base_probability_ * select(reflects, reflection_probability, 1.0F - reflection_probability),
             present, total);
}

void Principled::evaluate_coat(const Float3& wi, Scattering& total) const {
  const auto& [frame, wo, ggx, eta, weight] = coat_;
  const Float3 own = frame.to_local(wi);
  const Float3 wm = (wo + own) / max(length(wo + own), least_length);
  const Float cosine = dot(wo, wm);
  add_facets(ggx, wo, own, ggx.visible_pdf(wo, wm) * 0.25F / cosine,
             splat(weight * dielectric_reflectance(cosine, eta)), coat_probability_,
             (coat_probability_ > 0.0F) & ~ggx.is_mirror() & (own.z > 0.0F) & (cosine > 0.0F), total);
}

Scattering Principled::evaluate(const Float3& wi) const {
  const Float cosine_pdf = max(wi.z, 0.0F) * (1 / pi);
  const Float3 diffuse = diffuse_weight_ * diffuse_.ratio(wo_, wi) * cosine_pdf;
  Scattering total{diffuse, diffuse, diffuse_probability_ * cosine_pdf};
  const auto add_lobe = [&](Mask present, const Float3& weight, Float pdf, Float probability) {
    total.value = select(present, total.value + weight * pdf, total.value);
    total.pdf = select(present, total.pdf + probability * pdf, total.pdf);
  };
  if (any(~base_.is_mirror())) evaluate_base(wi, total);
  if (any((coat_probability_ > 0.0F) & ~coat_.ggx.is_mirror())) evaluate_coat(wi, total);
  if (const Mask present = fuzz_probability_ > 0.0F; any(present))
    add_lobe(present, fuzz_weight_, fuzz_.pdf(wi), fuzz_probability_);
  if (const Mask present = is_translucent(); any(present))
    add_lobe(present, beneath_weight_, max(-wi.z, 0.0F) * (1 / pi), beneath_probability_);
  return total;
}

ScatterSample Principled::sample(const ShadingFrame& frame, const Vec2<Float>& u, Float choice,
                                 const GivenDirection& given) const {
  Mask is_left = ~given.is_given;
  Float so_far = 0.0F;
  const auto takes = [&](Float probability) {
    so_far = so_far + probability;
    const Mask taken = is_left & (choice < so_far);
    is_left = is_left & ~taken;
    return taken;
  };
  const Mask by_coat = takes(coat_probability_);
  const Mask by_base = takes(base_probability_);
  const Mask by_fuzz = takes(fuzz_probability_);
  const Mask goes_beneath = takes(beneath_probability_);

  Float3 wi = select(given.is_given, given.wi, sample_cosine(frame, u));
  if (any(by_fuzz)) wi = select(by_fuzz, fuzz_.transformed(wi), wi);
  wi.z = select(goes_beneath, -wi.z, wi.z);
  const Mask enters = goes_beneath & equal(is_thin_, 0.0F);
  Mask crosses = goes_beneath;
  // No other lobe, and no light sample, can give these directions.
  Mask is_alone = enters;
  Float3 lone_weight = any(enters) ? beneath_weight_ / beneath_probability_ : Float3{};
  if (any(by_base)) {
    const Float3 wm = sample_facet(base_, wo_, u);
    const auto [reflected, refracted, reflection_probability] = split_at(dot(wo_, wm));
    const Mask refracts = by_base & (reflection_probability < 1.0F) &
                          (choice >= coat_probability_ + base_probability_ * reflection_probability);
    const Float3 back = reflect(-wo_, wm);
    const Float3 through = select(faces_ > 1.0F, Float3{back.x, back.y, -back.z}, refract(wo_, wm, eta_));
    wi = select(by_base, select(refracts, through, back), wi);
    crosses = crosses | refracts;
    is_alone = is_alone | (by_base & base_.is_mirror());
    const Float probability =
        base_probability_ * select(refracts, 1.0F - reflection_probability, reflection_probability);
    lone_weight = select(by_base, select(refracts, refracted, reflected) / probability, lone_weight);
  }
  Float height = select(crosses, -wi.z, wi.z);
  if (any(by_coat)) {
    const Float3 back = reflect(-coat_.wo, sample_facet(coat_.ggx, coat_.wo, u));
    wi = select(by_coat, coat_.frame.to_world(back), wi);
    height = select(by_coat, back.z, height);
    is_alone = is_alone | (by_coat & coat_.ggx.is_mirror());
    lone_weight = select(
        by_coat, splat(coat_.weight * dielectric_reflectance(coat_.wo.z, coat_.eta) / coat_probability_),
        lone_weight);
  }

  const Scattering smooth = evaluate(wi);
  // A facet can send the ray to the wrong side of the surface, where it is lost.
  const Float inverse_pdf =
      select((height > 0.0F) & (smooth.pdf > 0.0F) & ~is_alone, 1.0F / smooth.pdf, 0.0F);
  return {wi,
          {select(is_alone, lone_weight, smooth.value * inverse_pdf), smooth.diffuse * inverse_pdf,
           select(is_alone, vast, smooth.pdf)},
          crosses,
          enters};
}

}  // namespace octaray
