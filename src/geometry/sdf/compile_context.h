#pragma once

#include <optional>
#include <string>

#include "geometry/sdf/extent.h"
#include "geometry/sdf/field_surfaces.h"
#include "geometry/sdf/substances.h"
#include "octaray/error.h"

namespace octaray::sdf {

/// What the offsets and smooth joins above a shape need of its distances, to reach as far as they say.
struct Measure {
  double finest = infinity;  ///< The least of their widths.
  double farthest = 0;
  bool is_for_offset = false;
  double grids = 1;  ///< About how many shapes need one.

  [[nodiscard]] Measure over(double scale) const {
    return {finest / scale, farthest / scale, is_for_offset, grids};
  }
  void add(double width, bool is_offset) {
    if (width == 0) return;
    *this = {min(finest, width), farthest + width, is_for_offset || is_offset, grids};
  }
};

/// What the nodes above ask of a shape. A frame is the scene, or the inside of a warp.
struct Context {
  Transform to_frame{};
  double gain = 1;        ///< On the shape's distances: the least scale so far, negative if subtracted.
  double anisotropy = 1;  ///< The greatest scale over the least.
  double reach = 0;       ///< The joins and offsets above need exact values within this of 0.
  Measure measure{};
  bool is_flipped = false;  ///< Whether a warp or a modifier above is subtracted, which `gain` does not show.
  bool needs_all_values = false;  ///< However far from 0, as under a morph.
  bool is_hollowed = false;       ///< Then a step that is too long may pass it with no change of sign.
  bool trims = false;             ///< Whether it only takes away from another shape.
  /// If it is cut from a body by a hard difference, the range of that body's boxes.
  std::pair<std::size_t, std::size_t> body{};
  const Substances::Part* part = nullptr;  ///< If set, all others are left out.
  std::uint32_t surface = 0;
  bool wears_material = true;  ///< Whether it is all that there is of the shape that names the material.
  std::uint32_t frame = PatternSpace::scene;
  int depth = 0;
  const Shape* shape = nullptr;
  double copies = 1;  ///< How many times the repeats above place this shape.

  [[nodiscard]] double scale() const { return abs(gain); }
  [[nodiscard]] bool is_warped() const { return frame != PatternSpace::scene; }
  [[nodiscard]] bool is_subtracted() const { return (gain < 0) != is_flipped; }
  [[noreturn]] void fail(const std::string& cause) const { throw SceneError(shape->location, cause); }

  [[nodiscard]] Context moved(const Transform& map, double least_scale, double greatest_scale) const {
    Context inner = *this;
    inner.to_frame = to_frame * map;
    inner.gain *= least_scale;
    inner.anisotropy *= greatest_scale / least_scale;
    return inner;
  }
  [[nodiscard]] Context placed(const Placement& placement) const {
    return moved(to_transform(placement), smallest(abs(placement.scale)), largest(abs(placement.scale)));
  }
  /// For the operands of a warp or a modifier, which applies the sign itself.
  [[nodiscard]] Context unsigned_operands() const {
    Context inner = *this;
    inner.gain = scale();
    inner.is_flipped = is_subtracted();
    inner.body = {};
    return inner;
  }
  [[nodiscard]] Extent lift(const Extent& local) const {
    return {transformed(to_frame, local.bounds), local.slack * anisotropy, local.lipschitz,
            local.volume * abs(to_frame.determinant())};
  }
};

}  // namespace octaray::sdf
