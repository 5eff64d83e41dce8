#pragma once

#include <cstdint>
#include <vector>

#include "geometry/sdf/united_field.h"
#include "world/world.h"

namespace octaray::test {

using Point = Vec3<float>;

struct Ray {
  Point origin;
  Point direction;
  float far = 1e15F;
};

struct RayHit {
  bool found;
  float t;
  Point normal;
  float clearance;
  std::uint32_t surface;
  Vec2<float> uv;  ///< These two are set if its material has a texture.
  Point tangent;
  float stopped_at;  ///< A marched ray stops a little short of `t`.
};

struct FieldValue {
  float distance;
  Point gradient;
};

struct Direction {
  Point direction;
  Point weight;
  float pdf;
};

/// The results of the packet functions on one pair of numbers.
struct Arithmetic {
  float least, greatest, negated, floor, round, exp, log, atan2, cosine, sine, integer, selected, gathered;
  std::uint32_t hashed, lesser_word;
};

/// The same for packets of doubles.
struct DoubleArithmetic {
  double least, greatest, negated, floor, round, signed_root, selected, integer, narrowed, widened;
  double exp, log, exp2, log2, power, atan2, cosine, sine;
};

/// Runs one instruction set's kernels on plain values.
struct Probe {
  int lanes;
  const WorldKernels& kernels;
  std::vector<Arithmetic> (*calculate)(const std::vector<Vec2<float>>& pairs);
  std::vector<DoubleArithmetic> (*calculate_doubles)(const std::vector<Vec2<double>>& pairs);
  /// Runs a distance function in doubles.
  std::vector<double> (*interpret)(const glsl::Routine& routine, const std::vector<Vector>& points);
  /// The positive ones, by way of a `PacketQueue`.
  std::vector<float> (*keep_positive)(const std::vector<float>& values);

  /// With `together`, blocks of rays are followed as cones.
  std::vector<RayHit> (*trace)(const World& world, const std::vector<Ray>& rays, bool together,
                               bool as_shadows);
  std::vector<FieldValue> (*evaluate)(const sdf::FieldCode& field, const std::vector<Point>& points);
  sdf::SampleField sample;
  /// The instructions that its tree stores, and the most that it may.
  std::pair<std::size_t, std::size_t> (*tree_size)(sdf::UnitedField field);

  std::vector<Vec2<float>> (*sobol)(std::uint32_t pixel, std::uint32_t dimension, std::uint32_t count);
  std::vector<Vec2<float>> (*filter)(Filter filter, const std::vector<Vec2<float>>& u);
  /// `u` has three numbers for each sample. Surface 0's material scatters the light that leaves along `out`.
  std::vector<Direction> (*sample_material)(const World& world, const Point& out, bool inside,
                                            const std::vector<Point>& u);
  std::vector<Direction> (*evaluate_material)(const World& world, const Point& out, bool inside,
                                              const std::vector<Point>& in);
  std::vector<Direction> (*sample_phase)(float anisotropy, const Point& ahead, const std::vector<Point>& u);
  /// From the origin, towards a light that is chosen among all.
  std::vector<Direction> (*sample_lights)(const World& world, const std::vector<Point>& u);
  /// The pdf of those directions, found as a scattered ray finds it.
  std::vector<float> (*light_pdf)(const World& world, const std::vector<Point>& directions);
};

}  // namespace octaray::test
