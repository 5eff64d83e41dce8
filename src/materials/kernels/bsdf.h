#pragma once

#include "materials/kernels/albedo_tables.h"
#include "materials/kernels/microfacet.h"
#include "materials/material_values.h"

/// How surfaces scatter. Directions are in a frame whose +Z is the normal on the viewer's side, and point
/// away from the surface. Values include the cosine.
namespace octaray {

struct Scattering {
  Float3 value;
  Float3 diffuse;  ///< The part of `value` that is diffuse.
  Float pdf;       ///< Of choosing the direction by `sample`; mirrors count for nothing.
};

struct ScatterSample {
  Float3 direction;
  /// Its value is over the density, which is `vast` for a mirror's direction.
  Scattering weight;
};

/// For the lanes whose direction has been drawn in some other way.
struct GivenDirection {
  Mask is_given{false};
  Float3 wi{};
};

/// The part of a BSDF that is rough but not diffuse, as one lobe.
struct Gloss {
  Float share;
  Float alpha;
};

/// How a surface that is see-through lies between two media. Its material then has their ratio for its `ior`,
/// and what one crossing tints for its `transmission_color`.
struct Sides {
  Mask is_leaving{false};         ///< Whether the ray is in the material's own solid.
  Mask is_pane{false};            ///< Whether it stands for two faces, close together.
  Float least_reflection = 0.0F;  ///< Polished glass is sampled to reflect at least this often.
};

/// All that a scene of diffuse materials needs.
class Lambert {
 public:
  Lambert(const MaterialValues<Float>& material, const AlbedoTables& /*tables*/, const Float3& /*wo*/,
          const Sides& /*sides*/)
      : color_(material.color) {}

  [[nodiscard]] Scattering evaluate(const Float3& wi) const {
    const Float pdf = max(wi.z, 0.0F) * (1 / pi);
    return {color_ * pdf, color_ * pdf, pdf};
  }
  [[nodiscard]] ScatterSample sample(const ShadingFrame& frame, const Vec2<Float>& u, Float /*choice*/,
                                     const GivenDirection& given = {}) const {
    const Float3 wi = select(given.is_given, given.wi, sample_cosine(frame, u));
    const Float3 weight = select(wi.z > 0.0F, color_, splat(0.0F));
    return {wi, {weight, weight, wi.z * (1 / pi)}};
  }
  [[nodiscard]] static Float diffuse_share() { return 1.0F; }
  [[nodiscard]] static Gloss gloss() { return {0.0F, 1.0F}; }

 private:
  Float3 color_;
};

/// OpenPBR's layers: a coat over a mix of metal, glass and glossy diffuse. Each layer gets the light that
/// the one above does not return, so a white material neither gains nor loses any.
///
/// What it carries is radiance over the square of the index, which refraction leaves as it is.
class Principled {
 public:
  Principled() = default;
  Principled(const MaterialValues<Float>& material, const AlbedoTables& tables, const Float3& wo,
             const Sides& sides);

  [[nodiscard]] Scattering evaluate(const Float3& wi) const;
  [[nodiscard]] ScatterSample sample(const ShadingFrame& frame, const Vec2<Float>& u, Float choice,
                                     const GivenDirection& given = {}) const;
  [[nodiscard]] Float diffuse_share() const { return diffuse_probability_; }
  [[nodiscard]] Gloss gloss() const {
    const Float base = select(base_.is_mirror(), 0.0F, base_probability_);
    const Float coat = select(coat_.is_mirror(), 0.0F, coat_probability_);
    return {(base + coat) / (base + coat + diffuse_probability_ + tiny),
            select(coat > base, coat_.alpha, base_.alpha)};
  }
  /// Whether it scatters any light other than as a mirror or clear glass does.
  [[nodiscard]] Mask has_wide_lobe() const {
    return (diffuse_probability_ > 0.0F) | ~base_.is_mirror() |
           ((coat_probability_ > 0.0F) & ~coat_.is_mirror());
  }
  /// The share that goes through a polished surface, or 0 for a rough one.
  [[nodiscard]] Float3 clear_transmittance() const;

 private:
  /// What one facet of the base does with the light.
  struct Split {
    Float3 reflected;
    Float3 refracted;
    Float reflection_probability;
  };
  [[nodiscard]] Split split_at(Float cosine) const;

  Float3 wo_;
  Ggx base_;
  Ggx coat_;
  Float eta_;
  Float faces_;  ///< 1, or 2 for a pane.
  Float least_reflection_;
  Float coat_eta_;
  Float coat_weight_;
  Float3 metal_color_;
  Float3 metal_weight_;
  Float3 gloss_weight_;
  Float3 refraction_weight_;
  Float3 diffuse_weight_;
  Float coat_probability_;
  Float base_probability_;
  Float diffuse_probability_;
};

}  // namespace octaray
