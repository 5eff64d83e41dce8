#pragma once

#include <vector>

#include "simd/simd.h"

namespace octaray {

/// The light that a single scattering off GGX facets returns, by angle and roughness. What is missing went
/// on to other facets, and the materials put it back (Turquin, 2019).
class AlbedoTables {
 public:
  enum class Kind { perfect_mirror, dielectric_reflection, glass };

  /// Integrates one set of tables for each of these `index_steps`, which are in order.
  explicit AlbedoTables(const std::vector<int>& steps);

  /// By the set for the nearest ratio of indices. There must be one.
  [[nodiscard]] Float at(Kind kind, Float eta, const Float3& wo, Float roughness, Float anisotropy) const;

 private:
  /// Tables by angle and roughness, for each step, each anisotropy and each azimuth.
  class Sets {
   public:
    Sets(const std::vector<int>& steps, int side, int slices_across);

    [[nodiscard]] bool empty() const { return values_.empty(); }
    [[nodiscard]] Float at(Kind kind, Float eta, Float slice, Float cosine, Float roughness) const;

   private:
    int side_;
    int slices_;
    std::vector<float> values_;
    std::vector<float> sets_of_steps_;
  };

  Sets even_;
  Sets stretched_;
};

}  // namespace octaray
