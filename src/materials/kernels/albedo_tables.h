#pragma once

#include <vector>

#include "simd/simd.h"

namespace octaray {

/// The light that a single scattering off GGX facets returns, by angle and roughness. What is missing went
/// on to other facets, and the materials put it back (Turquin, 2019).
class AlbedoTables {
 public:
  enum class Kind { perfect_mirror, dielectric_reflection, glass_from_outside, glass_from_inside };

  /// Integrates one set of tables for each index of refraction.
  explicit AlbedoTables(const std::vector<float>& iors);

  /// `kind` holds the value of a `Kind` in each lane.
  [[nodiscard]] Float at(Float table, Float kind, Float cosine, Float roughness) const;
  [[nodiscard]] Float at(Float table, Kind kind, Float cosine, Float roughness) const {
    return at(table, static_cast<float>(kind), cosine, roughness);
  }

 private:
  std::vector<float> values_;
};

}  // namespace octaray
