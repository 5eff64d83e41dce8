#include "geometry/limits.h"
#include "materials/derived_values.h"
#include "materials/kernels/bsdf.h"
#include "materials/kernels/thin_film.h"

// How `Principled` shares the light out among its layers.
namespace octaray {
namespace {

using Kind = AlbedoTables::Kind;

/// At an index of exactly 1, every facet of a rough surface would refract the same way.
constexpr float least_ior = 1.0002F;

/// Polished surfaces, and lobes that no lane has, skip the tables.
Float lobe_albedo(Float weight, const Ggx& ggx, Float polished, auto from_table) {
  const Mask rough = (weight > 0.0F) & ~ggx.is_mirror();
  return any(rough) ? select(rough, from_table(), polished) : polished;
}

/// What the base loses because the underside of the coat sends its light back to it.
Float3 darkening_under_coat(const MaterialValues<Float>& material, Float cosine, Float base_eta) {
  const Float eta = material.coat_ior;
  const Float mean_reflectance =
      log((10893.0F * eta - 1438.2F) / (-774.4F * square(eta) + 10212.0F * eta + 1.0F));
  const Float of_gloss = mix(Float(1.0F), material.roughness, square((base_eta - 1.0F) / (base_eta + 1.0F)));
  const Float sent_back =
      mix(dielectric_reflectance(cosine, eta), 1.0F - (1.0F - mean_reflectance) / square(eta),
          mix(of_gloss, material.roughness, material.metalness));
  const Float3 albedo =
      mix(opaque_color(material), splat(1.0F), material.transmission * (1.0F - material.metalness));
  return splat(1.0F - sent_back) / max(splat(1.0F) - albedo * sent_back, splat(tiny));
}

}  // namespace

Principled::Principled(const MaterialValues<Float>& material, const AlbedoTables& tables, const Float3& wo,
                       const Sides& sides, const std::optional<ShadingFrame>& coat_frame)
    : wo_{wo.x, wo.y, max(wo.z, rounding_error)},
      base_(Ggx::from_roughness(material.roughness, material.anisotropy)),
      reflecting_eta_(material.ior),
      faces_(select(sides.is_pane, 2.0F, 1.0F)),
      least_reflection_(select(base_.is_mirror(), sides.least_reflection, 0.0F)),
      metal_(Metal::of(material.color, material.specular_color, material.specular_weight)),
      diffuse_(material.color, material.diffuse_roughness, wo_.z),
      beneath_probability_(0.0F),
      is_thin_(material.is_thin),
      coat_probability_(0.0F),
      fuzz_probability_(0.0F),
      film_{material.film, material.film_ior, material.film_thickness} {
  // Light that is inside glass meets only the glass.
  const Float fuzz = select(sides.is_leaving, 0.0F, material.fuzz);
  const Float coat = select(sides.is_leaving, 0.0F, material.coat);
  if (any((coat > 0.0F) | ~equal(material.specular_weight, 1.0F))) {
    reflecting_eta_ = reflecting_ior(material, coat);
    film_.eta = ior_under_coat(film_.eta, coat, material.coat_ior);
  }
  Float3 left = splat<Float>(1.0F);
  if (any(fuzz > 0.0F)) add_fuzz(material, fuzz, left);
  if (any(coat > 0.0F)) {
    coat_.frame = coat_frame.value_or(ShadingFrame::unturned());
    add_coat(material, tables, coat, left);
  }
  add_base(material, tables, sides, left);

  const std::array probabilities{&coat_probability_, &base_probability_, &fuzz_probability_,
                                 &beneath_probability_, &diffuse_probability_};
  Float total = tiny;
  for (const Float* probability : probabilities) total = total + *probability;
  const Float per_return = 1.0F / total;
  for (Float* probability : probabilities) *probability = *probability * per_return;
}

void Principled::add_fuzz(const MaterialValues<Float>& material, Float weight, Float3& left) {
  const Float albedo = weight * Fuzz::albedo(wo_.z, material.fuzz_roughness);
  fuzz_ = {wo_, material.fuzz_roughness};
  fuzz_weight_ = material.fuzz_color * albedo;
  fuzz_probability_ = mean(fuzz_weight_);
  left = splat(1.0F - albedo);
}

void Principled::add_coat(const MaterialValues<Float>& material, const AlbedoTables& tables, Float weight,
                          Float3& left) {
  coat_.wo = coat_.frame.to_local(wo_);
  const Float cosine = coat_.wo.z = max(coat_.wo.z, rounding_error);
  coat_.ggx = Ggx::from_roughness(material.coat_roughness, material.coat_anisotropy);
  coat_.eta = material.coat_ior;
  coat_.weight = weight * left.x;
  const Float albedo = lobe_albedo(weight, coat_.ggx, dielectric_reflectance(cosine, coat_.eta), [&] {
    return tables.at(Kind::dielectric_reflection, coat_.eta, coat_.wo, material.coat_roughness,
                     material.coat_anisotropy);
  });
  coat_probability_ = coat_.weight * albedo;

  // The way through the coat is longer at a slant.
  const Float way = 1.0F / max(refracted_cosine(cosine, coat_.eta), least_cosine);
  const Float3 tint =
      any(smallest(material.coat_color) < 1.0F)
          ? each(material.coat_color, [&](Float x) { return select(x < 1.0F, pow(x, way), 1.0F); })
          : splat<Float>(1.0F);
  const Float3 white = splat<Float>(1.0F);
  const Float3 passed =
      mix(white, tint * (1.0F - albedo), weight) *
      mix(white, darkening_under_coat(material, cosine, reflecting_eta_), weight * material.coat_darkening);
  left = select(weight > 0.0F, left * passed, left);
}

void Principled::add_base(const MaterialValues<Float>& material, const AlbedoTables& tables,
                          const Sides& sides, const Float3& left) {
  const Float3 white = splat<Float>(1.0F);
  const Float clear = (1.0F - material.metalness) * material.transmission;
  const Mask in_glass = sides.is_leaving & (clear > 0.0F);
  const Float metal = select(in_glass, 0.0F, material.metalness);
  const Float glass = select(in_glass, 1.0F, clear);
  const Float opaque = max(1.0F - metal - glass, 0.0F);
  eta_ = select(glass > 0.0F, material.ior, max(material.ior, least_ior));

  const auto albedo = [&](Float weight, Float polished, Kind kind, Float eta) {
    return lobe_albedo(weight, base_, polished,
                       [&] { return tables.at(kind, eta, wo_, material.roughness, material.anisotropy); });
  };
  const Float gloss = select(sides.is_leaving, 0.0F, opaque * material.specular);
  Float3 gloss_albedo = splat(gloss * albedo(gloss, dielectric_reflectance(wo_.z, reflecting_eta_),
                                             Kind::dielectric_reflection, reflecting_eta_));
  if (const Mask has_film = film_.weight * gloss > 0.0F; any(has_film))
    gloss_albedo =
        select(has_film, clamp(gloss_albedo + film_gain() * gloss, splat(0.0F), splat(gloss)), gloss_albedo);
  const Float pane = glass * (faces_ - 1.0F);
  const Float metal_albedo = albedo(metal + pane, 1.0F, Kind::perfect_mirror, eta_);
  const Float glass_gain =
      glass / select(sides.is_pane, metal_albedo, albedo(glass - pane, 1.0F, Kind::glass, eta_));

  const Float3 gloss_tint = select(sides.is_leaving, white, min(material.specular_color, white));
  metal_weight_ =
      left * (white + min(material.color * metal_.gain, white) * (1.0F / metal_albedo - 1.0F)) * metal;
  gloss_weight_ = left * gloss_tint * (gloss + glass_gain);
  refraction_weight_ = left * material.transmission_color * glass_gain;
  // A film can make a dark metal about this bright.
  constexpr float film_reflectance = 0.25F;
  base_probability_ =
      mean(left * ((metal_.reflectance(wo_.z) + splat(film_.weight * film_reflectance)) * metal +
                   gloss_albedo * gloss_tint + splat(glass)));

  const Float3 under_gloss = left * (splat(opaque) - gloss_albedo);
  diffuse_weight_ = under_gloss * material.color;
  if (const Mask has_subsurface = material.subsurface > 0.0F; any(has_subsurface)) {
    const Float3 scattered = under_gloss * material.subsurface;
    const Float3 by_skin = scattered * material.subsurface_color * (0.5F * is_thin_);
    diffuse_weight_ = select(
        has_subsurface,
        diffuse_weight_ * (1.0F - material.subsurface) + by_skin * (1.0F - material.subsurface_anisotropy),
        diffuse_weight_);
    beneath_weight_ = select(is_thin_ > 0.0F, by_skin * (1.0F + material.subsurface_anisotropy), scattered);
    beneath_probability_ = mean(beneath_weight_ * select(is_thin_ > 0.0F, white, material.subsurface_color));
  }
  diffuse_probability_ = mean(diffuse_weight_);
}

Float3 Principled::film_gain() const {
  constexpr int facets = 8;
  Float3 total{};
  for (int facet = 0; facet < facets; ++facet) {
    // A Fibonacci lattice.
    const Float3 wm = base_.sample_visible(
        wo_, {(static_cast<float>(facet) + 0.5F) / facets, static_cast<float>(facet * 5 % facets) / facets});
    const Float cosine = dot(wo_, wm);
    const Float3 wi = reflect(-wo_, wm);
    const Float3 change = ThinFilm(cosine, film_.eta, film_.thickness).reflectance(splat(reflecting_eta_)) -
                          splat(dielectric_reflectance(cosine, reflecting_eta_));
    total = total + change * select(wi.z > 0.0F, base_.shadowing_given_masking(wo_, wi), 0.0F);
  }
  return total * (film_.weight / facets);
}

}  // namespace octaray
