#pragma once

#include <span>
#include <vector>

#include "math/affine.h"
#include "octaray/scene.h"

namespace octaray {

/// The placements that move whole objects, as a tree. They point into a scene.
struct Skeleton {
  static constexpr std::size_t none = -1;
  struct Joint {
    Placement* placement;
    std::size_t parent;
    Placement at_rest{};
    bool moves = false;
    bool changes_size = false;
  };

  explicit Skeleton(Scene& scene) { add(scene.objects, none); }

  /// The second compares each placement with what it was at the first.
  void mark_rest();
  void note_changes();
  /// Whether it or any above it changes size too much to be built once: tolerances, densities and halos do
  /// not scale.
  [[nodiscard]] bool grows(std::size_t joint) const;
  [[nodiscard]] Transform to_scene(std::size_t joint) const;

  std::vector<Joint> joints;
  std::vector<std::size_t> leaves;  ///< The last joint of each placed object.

 private:
  void add(std::span<Object> objects, std::size_t parent);
};

}  // namespace octaray
