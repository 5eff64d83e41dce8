#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "octaray/scene.h"

namespace octaray::sdf {

/// What the parts of a shape are filled with. A union has no surface inside it, but light must see where one
/// of its see-through parts ends and another begins, so each substance is compiled as a field of its own. A
/// substance is the name of a material that rays can be in, or empty for all that is opaque.
///
/// The shapes must have been compiled once, which finds those that use themselves.
class Substances {
 public:
  struct Part {
    std::string substance;
    const Shape* shape = nullptr;  ///< Or all that is of the substance.

    bool operator==(const Part&) const = default;
  };
  struct Contents {
    std::set<std::string> names;
    /// The largest shapes that are each of one see-through substance. The list is cut if it gets long.
    std::vector<Part> parts{};
    bool has_fillets = false;  ///< Whether a smooth join between them adds to their union.
    /// Of an intersection or a difference: the operand that it is made of. The others only trim that.
    std::optional<std::size_t> body{};

    [[nodiscard]] bool is_opaque() const { return names.rbegin()->empty(); }
    [[nodiscard]] bool holds(const Part& part) const;
    /// Those that need a field each.
    [[nodiscard]] std::vector<Part> separate_parts(bool may_nest) const;
  };

  explicit Substances(const Scene& scene) : scene_(scene) {}

  /// `material` is the one that the shape inherits.
  const Contents& of(const Shape& shape, const std::string& material);

 private:
  Contents of_form(const shape::Form& form, const std::string& material);
  Contents of_all(const shape::Operator& parent, const std::string& material);
  Contents of_trimmed(const shape::Operator& parent, const std::string& material);
  [[nodiscard]] std::string substance_of(const std::string& material) const;

  const Scene& scene_;
  std::map<std::pair<const Shape*, std::string>, Contents> known_;
};

}  // namespace octaray::sdf
