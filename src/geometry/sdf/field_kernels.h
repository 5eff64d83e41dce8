#pragma once

#include "geometry/geometry.h"
#include "geometry/sdf/freeform/triangle_soup.h"
#include "geometry/sdf/program.h"

namespace octaray::sdf {

struct UnitedField;
struct TreeSettings;

/// Evaluates a field at points that are relative to the anchor.
using SampleField = std::vector<FieldSample> (*)(const FieldCode& field, std::span<const Vec3<float>> points);

/// What the kernels of one instruction set offer for building fields.
struct FieldKernels {
  std::shared_ptr<const Geometry> (*to_geometry)(UnitedField field, const TreeSettings& settings);
  SampleField sample;
  /// The same with no gradients, and on one thread.
  void (*evaluate)(const FieldCode& field, std::span<const Vec3<float>> points, std::span<float> values);
  /// For a `HaloField`. The field may understate distances by up to `slack` times.
  void (*measure)(const FieldCode& field, float slack, const float* points, float* distances,
                  std::size_t packets);
  /// For two fields of the same instructions: takes points on the first to where the primitives that they are
  /// on have gone in the second. `moved` starts as a guess.
  void (*follow_parts)(const FieldCode& now, const FieldCode& then, std::span<const Vec3<float>> points,
                       std::span<Vec3<float>> moved);
  /// These two are fastest if points that follow each other are close. No distance is above `farthest`.
  void (*soup_distances)(const TriangleSoup& soup, std::span<const Vec3<float>> points, float farthest,
                         std::span<float> distances);
  void (*soup_windings)(const TriangleSoup& soup, std::span<const Vec3<float>> points,
                        std::span<float> windings);
  /// At Y = 0, and at each whole X from 0.
  void (*noise_row)(const Noise& noise, bool is_ridged, float z, std::span<float> values);
};

}  // namespace octaray::sdf
