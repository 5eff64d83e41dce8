#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "geometry/surface.h"

namespace octaray::sdf {

/// A space that patterns may be laid out in: that of a shape, or the inside of a warp. Of the warps, only a
/// mirror takes patterns with it. They run on through the copies of a repeat, which so differ.
struct PatternSpace {
  static constexpr std::uint32_t scene = 0;

  std::uint32_t parent = scene;
  Transform to_parent{};
  Vec3<bool> mirrors{};
};

struct FieldSurface {
  std::string material;
  std::string name;        ///< Of the nearest named shape above it, if there is one.
  bool is_tinted = false;  ///< By a GLSL function.
  std::uint32_t pattern_space = PatternSpace::scene;
  Bounds<double> bounds{};
  Bounds<double> pattern_bounds{};  ///< The same, in its pattern's space.
  bool has_body = false;            ///< Whether it is on more than what trims other shapes.
};

/// The surfaces of one field, each listed once.
class FieldSurfaces {
 public:
  /// The number of the surface that is like this one, which is added if it is new.
  std::uint32_t number_of(const FieldSurface& surface);
  std::uint32_t add_space(const PatternSpace& space);

  [[nodiscard]] FieldSurface& operator[](std::uint32_t number) { return surfaces_[number]; }
  [[nodiscard]] const std::vector<FieldSurface>& all() const { return surfaces_; }

  /// Takes in a piece that has these bounds in a space of its own, which lies in the space `frame`.
  void include(std::uint32_t surface, std::uint32_t frame, const Transform& to_frame,
               const Bounds<double>& own);
  /// From a space that `to_scene` places, to that of a surface's patterns.
  [[nodiscard]] std::vector<PatternStep> steps_to(const FieldSurface& surface,
                                                  const Transform& to_scene) const;

 private:
  std::vector<FieldSurface> surfaces_;
  std::map<std::tuple<std::string, std::string, bool, std::uint32_t>, std::uint32_t> numbers_;
  std::vector<PatternSpace> spaces_{1};
};

}  // namespace octaray::sdf
