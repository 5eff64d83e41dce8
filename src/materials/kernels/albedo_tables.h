#pragma once

#include <vector>

#include "simd/simd.h"

namespace octaray {

/// The light that a single scattering off GGX facets returns, by angle and roughness. What is missing went
/// on to other facets, and the materials put it back (Turquin, 2019).
class AlbedoTables {
 public:
  enum class Kind { perfect_mirror, dielectric_reflection, glass };

  /// Integrates one set of tables for each of these `index_steps`.
  explicit AlbedoTables(const std::vector<int>& steps);

  /// The number of the set for a ratio of indices, which must be among them.
  [[nodiscard]] Float table_for(Float eta) const;
  [[nodiscard]] Float at(Float table, Kind kind, Float cosine, Float roughness) const;

 private:
  std::vector<float> values_;
  std::vector<float> tables_of_steps_;
};

}  // namespace octaray
