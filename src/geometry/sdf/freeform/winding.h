#pragma once

#include "octaray/model.h"

namespace octaray::sdf {

/// Turns faces over until neighbours agree, with most of each connected piece as it was. Corners at one place
/// must have one number. Returns whether every edge then has a face on both sides.
bool wind_alike(std::vector<Face>& faces);

}  // namespace octaray::sdf
