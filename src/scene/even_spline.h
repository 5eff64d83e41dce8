#pragma once

#include <array>
#include <valarray>
#include <vector>

namespace octaray {

/// Any number of numbers at a frame.
struct Keyframe {
  double frame;
  std::valarray<double> value;
};

/// A smooth path through keys, which is travelled as evenly as their frames allow. Keys that lie on a circle
/// give that circle.
class EvenSpline {
 public:
  enum class Ends { open, joined, at_rest };

  /// There are two keys or more, in order. With `joined` ends, the path leaves the last as it did the first.
  EvenSpline(const std::vector<Keyframe>& keys, Ends ends);

  /// The way from a key, at a share of the time to the next.
  [[nodiscard]] std::valarray<double> offset_at(std::size_t key, double t) const;

 private:
  /// From one key to the next, as `u` goes from 0 to 1.
  struct Span {
    void shape(const std::valarray<double>& chord, const std::valarray<double>& first_tangent,
               const std::valarray<double>& last_tangent);
    [[nodiscard]] double stretch_at(double u) const;
    [[nodiscard]] double length_to(double u) const;
    [[nodiscard]] double u_at(double distance) const;

    std::valarray<double> a{}, b{}, c{};      ///< The offset is `a u + b u^2 + c u^3`.
    std::array<double, 5> stretch_squared{};  ///< Of its derivative, by powers of `u`.
    double length = 0;
    double duration = 0;
    double first_speed = 0, last_speed = 0;
  };

  std::vector<Span> spans_;
};

}  // namespace octaray
