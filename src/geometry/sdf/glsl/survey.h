#pragma once

#include <optional>
#include <random>
#include <vector>

#include "geometry/sdf/glsl/gauge.h"
#include "geometry/sdf/glsl_field.h"

namespace octaray::sdf {

/// Walks downhill from a point, or straight on, until it finds the surface.
struct SurfaceProbe {
  using Point = Vec3<float>;
  struct Visit {
    Point place;
    float value;
    float slope;
  };
  enum class End { lost, landed, on_zero, on_plateau, on_nan };

  Point place;
  /// Only a straight walk crosses the seams of a function that sees just the cell that it is in.
  std::optional<Point> heading{};
  std::vector<Visit> path{};  ///< In the open.
  Visit last{};
  End end = End::lost;

  [[nodiscard]] float precision() const;
  /// On the surface, or under it.
  [[nodiscard]] bool has_landed() const { return end == End::landed || end == End::on_zero; }
  /// Some functions never quite reach 0.
  [[nodiscard]] bool is_near_surface() const;
  /// Returns whether it is still under way.
  bool step(const glsl::Routine& function);
  /// Sets `end` if the last visit, with this gradient, is the last of all.
  bool ends_here(const glsl::Routine& function, const Point& rise);
};

/// What probes find out about a function.
class Survey {
 public:
  using Point = Vec3<float>;
  /// A surface that is found beyond this is taken to go on for ever.
  static constexpr float endless = 2048;
  /// No probe starts beyond this.
  static constexpr float farthest = 4 * endless;

  /// The function is compiled for the narrowest kernels, so that what is found is the same on every CPU.
  explicit Survey(glsl::Routine function) : function_(std::move(function)) {}

  /// From every direction, at all distances.
  void send_from_around();
  /// If the box is endless, from near `middle`.
  void send_from_within(const Bounds<float>& box, const Point& middle);
  void send_from(std::span<const Point> places);

  [[nodiscard]] const std::vector<SurfaceProbe>& probes() const { return probes_; }
  /// Of all that is solid. From afar, probes end at the outermost points.
  [[nodiscard]] Bounds<float> found() const;
  /// Of the probes that started in a box, the share that ended so.
  [[nodiscard]] double share(SurfaceProbe::End end, const Bounds<float>& box) const;
  [[nodiscard]] float least_value() const;
  /// The least value that the function keeps to over much of space, as `min(d, 0.5)` does, or `vast`.
  [[nodiscard]] float plateau() const;
  /// The median at the surface, or 1 with none.
  [[nodiscard]] float usual_slope() const;
  /// By how much the function overstates the way that a probe had left to go, but for this share of the
  /// worst.
  [[nodiscard]] double overstatement(const Fence& fence, double share_left_out) const;

 private:
  Point around(int nearest, int farthest_octave);
  void send(std::size_t count, auto start);

  glsl::Routine function_;
  std::mt19937 random_{1};
  std::vector<SurfaceProbe> probes_;
};

/// Evenly in the cube from -1 to 1, and the same with every library.
Vec3<float> in_cube(std::mt19937& random);

}  // namespace octaray::sdf
