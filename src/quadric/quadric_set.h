#pragma once

#include <vector>

#include "quadric/bvh.h"
#include "quadric/forms.h"
#include "ray/layers.h"

namespace octaray::quadric {

/// The analytic objects of one layer, ready to trace.
struct QuadricSet {
  /// `origin` is the point of the scene that becomes (0, 0, 0), and `width` the number of lanes.
  QuadricSet(const std::vector<Object>& objects, Layer layer, const Vector& origin, int width);

  [[nodiscard]] bool empty() const { return loose.empty() && tree.empty(); }

  /// Tested by every packet: the endless ones, or all when there are too few for a tree to pay.
  std::vector<Analytic> loose;
  /// The forms in the tree that are not balls.
  std::vector<Analytic> others;
  Bvh tree;
};

/// In the space that `to_render` leads to.
Bounds<double> particle_bounds(const object::Spheres& spheres, const Transform& to_render);

}  // namespace octaray::quadric
