#include "math/moments.h"

#include <Imath/ImathMatrixAlgo.h>

namespace octaray {

Moments::Principal Moments::principal() const {
  const Vector offset = sum_ / weight_;
  Imath::M33d covariance;
  for (int row = 0; row < 3; ++row) {
    const Vector values = component(products_, row) / weight_ - offset * component(offset, row);
    for (int column = 0; column < 3; ++column) covariance[row][column] = component(values, column);
  }
  Imath::V3d variances;
  Imath::M33d vectors;
  Imath::jacobiEigenSolver(covariance, variances, vectors);
  const auto axis = [&](int i) { return Vector{vectors[0][i], vectors[1][i], vectors[2][i]}; };
  return {{axis(0), axis(1), axis(2)},
          each(Vec3{0, 1, 2}, [&](int i) { return sqrt(max(variances[i], 0.0)); })};
}

}  // namespace octaray
