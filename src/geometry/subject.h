#pragma once

#include <optional>

#include "math/bounds.h"
#include "octaray/scene.h"

namespace octaray {

/// A place to see something from.
struct Stance {
  Vector position{};
  Vector direction{};
  Vector up{0, 1, 0};
  double distance = 0;          ///< To what is seen.
  std::optional<double> fov{};  ///< Vertical, in degrees.
  bool is_preferred = false;    ///< To framing whatever has an end.
};

/// What a default camera shows: the bounds of all that has an end or, with none, a view that a shape offers.
struct Subject : Bounds<double> {
  std::optional<Stance> view{};

  void join(const Subject& other) {
    include(other);
    if (!view || (other.view && other.view->is_preferred && !view->is_preferred)) view = other.view;
  }
};

}  // namespace octaray
