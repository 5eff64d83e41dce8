#pragma once

#include <optional>

#include "materials/kernels/albedo_tables.h"
#include "materials/kernels/fuzz.h"
#include "materials/kernels/microfacet.h"
#include "materials/kernels/rough_diffuse.h"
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
  Mask crosses{false};
  Mask enters{false};  ///< Whether it has crossed into a solid that scatters beneath its surface.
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
          const Sides& /*sides*/, const std::optional<ShadingFrame>& /*coat_frame*/ = {})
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

/// OpenPBR's layers: fuzz over a coat over a mix of metal, glass, subsurface and glossy diffuse. Each layer
/// gets the light that the one above does not return, so a white material neither gains nor loses any.
///
/// What it carries is radiance over the square of the index, which refraction leaves as it is.
class Principled {
 public:
  Principled() = default;
  Principled(const MaterialValues<Float>& material, const AlbedoTables& tables, const Float3& wo,
             const Sides& sides, const std::optional<ShadingFrame>& coat_frame = {});

  [[nodiscard]] Scattering evaluate(const Float3& wi) const;
  [[nodiscard]] ScatterSample sample(const ShadingFrame& frame, const Vec2<Float>& u, Float choice,
                                     const GivenDirection& given = {}) const;
  [[nodiscard]] Float diffuse_share() const { return diffuse_probability_; }
  [[nodiscard]] Gloss gloss() const;
  /// Whether it scatters any light other than as a mirror or clear glass does.
  [[nodiscard]] Mask has_wide_lobe() const;
  /// Whether it is a skin that light gets through diffusely.
  [[nodiscard]] Mask is_translucent() const { return (beneath_probability_ > 0.0F) & (is_thin_ > 0.0F); }
  /// The share that goes through a polished surface, or 0 for a rough one.
  [[nodiscard]] Float3 clear_transmittance() const;

 private:
  /// What one facet of the base does with the light.
  struct Split {
    Float3 reflected;
    Float3 refracted;
    Float reflection_probability;
  };

  struct Coat {
    ShadingFrame frame;
    Float3 wo;  ///< In that.
    Ggx ggx;
    Float eta;
    Float weight;
  };

  struct Film {
    Float weight;
    Float eta;
    Float thickness;
  };

  /// These set a layer and the share of the light that it returns, and take that from what is `left`.
  void add_fuzz(const MaterialValues<Float>& material, Float weight, Float3& left);
  void add_coat(const MaterialValues<Float>& material, const AlbedoTables& tables, Float weight,
                Float3& left);
  void add_base(const MaterialValues<Float>& material, const AlbedoTables& tables, const Sides& sides,
                const Float3& left);
  /// By how much a film changes the albedo of the gloss.
  [[nodiscard]] Float3 film_gain() const;

  [[nodiscard]] Split split_at(Float cosine) const;
  void evaluate_base(const Float3& wi, Scattering& total) const;
  void evaluate_coat(const Float3& wi, Scattering& total) const;

  Float3 wo_;
  Ggx base_;
  Float eta_;
  Float reflecting_eta_;
  Float faces_;  ///< 1, or 2 for a pane.
  Float least_reflection_;
  Metal metal_;
  Float3 metal_weight_;
  Float3 gloss_weight_;
  Float3 refraction_weight_;
  Float3 diffuse_weight_;
  RoughDiffuse diffuse_;
  Float base_probability_;
  Float diffuse_probability_;

  /// Each of the rest is set only if a lane has its probability, or its weight.
  Float beneath_probability_;
  Float3 beneath_weight_;  ///< Of what enters a solid, or gets through a skin.
  Float is_thin_;
  Float coat_probability_;
  Coat coat_;
  Float fuzz_probability_;
  Float3 fuzz_weight_;
  Fuzz fuzz_;
  Film film_;
};

}  // namespace octaray
