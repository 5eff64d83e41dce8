#pragma once

#include <memory>
#include <span>

#include "geometry/sdf/program.h"
#include "simd/dual.h"

namespace octaray::sdf {

/// Runs the programs of a field that is in doubles. Points near the anchor and values near 0 are exact enough
/// as floats, so only what lies between the two is wider.
class DoubleEvaluator {
 public:
  explicit DoubleEvaluator(std::size_t depth);
  /// A copy shares nothing.
  DoubleEvaluator(const DoubleEvaluator& other) : DoubleEvaluator(other.depth_) {}
  DoubleEvaluator& operator=(const DoubleEvaluator&) = delete;
  ~DoubleEvaluator();

  void run(std::span<const Node> nodes, const Program& program, const Float3* points, const Float* seam_rooms,
           Float* values, int packets);
  void run(std::span<const Node> nodes, const Program& program, const Vec3<Dual>* points,
           const Float* seam_rooms, Dual* values, int packets);

  /// Runs one packet, and keeps what the three functions below tell of each instruction.
  void record(std::span<const Node> nodes, const Program& program, const Float3& points, Float seam_room);
  /// It is marked cold so that its callers stay fast for the fields that never get here.
  [[nodiscard, gnu::cold]] Float value(std::size_t position) const;
  /// For a fractal: the square of how near its orbit came to the origin.
  [[nodiscard, gnu::cold]] Float least_norm_squared(std::size_t position) const;
  /// For GLSL: runs another of its functions at the same points.
  void run_at(std::size_t position, const glsl::Routine& routine, Float* results);

 private:
  struct Workspace;

  /// Most fields never need one.
  Workspace& workspace();

  std::size_t depth_;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace octaray::sdf
