#pragma once

#include "octaray/model.h"

namespace octaray::sdf {

struct Winding {
  bool is_closed;                                  ///< Whether every edge has a face on both sides.
  std::vector<std::vector<std::uint32_t>> pieces;  ///< The faces of each that is connected.
};

/// Turns faces over until neighbours agree, with most of each piece as it was. Corners at one place must have
/// one number.
Winding wind_alike(std::vector<Face>& faces);

}  // namespace octaray::sdf
