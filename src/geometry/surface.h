#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "geometry/layers.h"
#include "geometry/surface_samples.h"
#include "motion/trajectory.h"
#include "octaray/objects.h"

namespace octaray {

namespace sdf {
struct CompiledField;
}

/// How an image lies on a surface.
enum class Mapping {
  triplanar,  ///< It has no uv.
  once,       ///< Its uv spans it once.
  around,     ///< The same, but `u` goes round and meets itself.
  endless,
};

/// From the space of a `TexturePoint` towards that of the part which wears the pattern.
struct PatternStep {
  Affine<float> map;
  Vec3<bool> mirrors{};  ///< After the map, the positive side of these axes stands for the negative one.
};

/// Where a surface is, for aiming rays at it if it gives off light.
struct Outline {
  enum class Shape { sphere, disk, rectangle, box, other };

  Bounds<double> bounds{};
  Shape shape = Shape::other;
  /// To the scene, from the cube that spans -1 to 1 and holds it. A flat one lies in X and Z.
  Transform frame = translation(bounds.center()) * scaling(bounds.size() * 0.5);
  Vec3<float> tint{1, 1, 1};
};

/// Where see-through solids overlap, the higher priority wins, then the smaller solid, then the lower order.
struct Precedence {
  static constexpr float hollow = -1;  ///< The order of a skin, which holds nothing of its own.

  float priority;  ///< Minus infinity for an opaque one.
  float order;
};

/// A halo, and the distances that it goes by.
struct HaloField {
  const object::Halo& settings;
  Bounds<double> bounds;  ///< Of the surface.
  Vector anchor;
  /// Points are relative to the anchor. Both lists are packets of the kernels' width.
  std::function<void(const float* points, float* distances, std::size_t packets)> measure;
};

/// A part of an object that has one material and one name. Hits give it by its number.
struct Surface {
  std::string material;
  std::string name;  ///< For a Cryptomatte.
  Visibility visibility = Visibility::visible;
  bool lights_plate = false;  ///< These three are its `PlacedObject`'s.
  std::uint32_t object = 0;
  std::shared_ptr<const Trajectory> trajectory{};
  Outline outline{};
  Mapping mapping = Mapping::triplanar;
  std::vector<PatternStep> to_pattern{};
  /// No point of it is farther along any axis from the origin of its patterns.
  double pattern_reach = infinity;
  Fill fill = Fill::opaque;  ///< Of the solid that it belongs to.
  bool is_open = false;      ///< Whether it has no inside, as a rectangle or a tube.
  bool is_tinted = false;    ///< Whether its points have colours of their own, which multiply the material's.
  bool has_shading_normals = false;
  std::uint32_t copies = 0;  ///< How many there are, if it is in `copies`.
  /// Its copies, or its particles, or those of each copy. Then `outline` is around them all.
  std::uint64_t parts = 0;
  std::function<Outline(std::uint32_t part)> outline_of_part{};
  /// In units a frame, if its parts have velocities.
  std::function<Vector(std::uint32_t part)> velocity_of_part{};
  /// If it can be sampled: up to about so many samples, relative to the middle of its bounds, and a digest of
  /// all that they depend on.
  std::function<std::vector<SurfaceSample>(std::size_t most)> sample{};
  std::uint64_t digest = 0;
  std::shared_ptr<const sdf::CompiledField> field{};  ///< That it belongs to, unless it is a copy.
  std::shared_ptr<const HaloField> halo{};            ///< On the first surface of an object that has one.

  [[nodiscard]] Layers layer() const { return layer_of(visibility, fill, lights_plate); }
};

}  // namespace octaray
