#pragma once

#include <optional>
#include <span>
#include <vector>

#include "import/ply_header.h"
#include "octaray/objects.h"

namespace octaray::ply {

/// The scales and the rotations of an element's rows, under the names that writers give them.
class Placements {
 public:
  explicit Placements(const Element& element);

  /// All that it reads.
  [[nodiscard]] std::vector<std::size_t> columns() const;
  void add(std::span<const double> row, object::Particles& points) const;

 private:
  std::optional<Vec3<std::size_t>> scale_;
  std::optional<Vec3<std::size_t>> rotation_;
  std::optional<std::size_t> real_part_;  ///< Without it, the rotation is in degrees about X, then Y, then Z.
};

}  // namespace octaray::ply
