#pragma once

#include "octaray/scene.h"

namespace octaray::cli {

/// The same scene in a picture of the same shape, with no more than about so many pixels.
Scene shrunk_to(double pixels, Scene scene);

}  // namespace octaray::cli
