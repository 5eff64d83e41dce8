#pragma once

#include "octaray/values.h"

namespace octaray {

/// The place with this number along Morton's curve, in a cube of up to 16 on a side. Each run is compact.
constexpr Vec3<int> morton_place(int number) {
  const auto gathered = [](int bits) {
    return (bits & 1) | (bits >> 2 & 2) | (bits >> 4 & 4) | (bits >> 6 & 8);
  };
  return {gathered(number), gathered(number >> 1), gathered(number >> 2)};
}

}  // namespace octaray
