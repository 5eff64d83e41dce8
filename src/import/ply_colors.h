#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "import/ply_header.h"
#include "octaray/objects.h"

namespace octaray::ply {

/// The colours of an element's rows. Writers agree on neither their names nor their range.
class Colors {
 public:
  /// Nothing if the element has none.
  static std::optional<Colors> of(const Element& element);

  [[nodiscard]] const Vec3<std::size_t>& columns() const { return columns_; }
  /// As they are stored.
  [[nodiscard]] Vector in_row(std::span<const double> row) const;
  /// Turns all that `in_row` gave into linear Rec.709. Returns what it had to guess, if anything.
  [[nodiscard]] std::string decode(std::span<Vec3<float>> colors, const object::PointColors& stated) const;

 private:
  enum class Packing { separate, one_word, spherical_harmonic };

  Colors(const Vec3<std::size_t>& columns, Type type, Packing packing)
      : columns_(columns), type_(type), packing_(packing) {}

  Vec3<std::size_t> columns_;
  Type type_;
  Packing packing_;
};

}  // namespace octaray::ply
