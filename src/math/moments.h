#pragma once

#include "math/affine.h"

namespace octaray {

/// The mean and the spread of weighted points.
class Moments {
 public:
  void add(const Vector& point, double weight = 1) {
    if (weight_ == 0) origin_ = point;
    const Vector offset = point - origin_;
    weight_ += weight;
    sum_ = sum_ + offset * weight;
    products_ = {products_.x + offset * (offset.x * weight), products_.y + offset * (offset.y * weight),
                 products_.z + offset * (offset.z * weight)};
  }

  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] Vector mean() const { return origin_ + sum_ / weight_; }

  struct Principal {
    Transform axes;  ///< As rows.
    Vector deviations;
  };
  [[nodiscard]] Principal principal() const;

 private:
  Vector origin_{};  ///< The first point, which keeps the sums small.
  double weight_ = 0;
  Vector sum_{};
  Vec3<Vector> products_{};
};

}  // namespace octaray
