#pragma once

#include <map>
#include <set>
#include <string>

#include "octaray/scene.h"

namespace octaray::sdf {

/// What the parts of a shape are filled with. A union has no surface inside it, but light must see where one
/// of its see-through parts ends and another begins, so each substance is compiled as a field of its own. A
/// substance is the name of a see-through material, or empty for all that is opaque.
///
/// The shapes must have been compiled once, which finds those that use themselves.
class Substances {
 public:
  struct Contents {
    std::set<std::string> names;
    bool has_fillets = false;  ///< Whether a smooth join between them adds to their union.
    /// Of an intersection or a difference: the operand that it is made of. The others only trim that.
    std::optional<std::size_t> body{};

    [[nodiscard]] bool is_opaque() const { return names.rbegin()->empty(); }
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
