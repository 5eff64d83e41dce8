#include "cli/preview_size.h"

#include <algorithm>
#include <cmath>

namespace octaray::cli {

Scene shrunk_to(double pixels, Scene scene) {
  const Vec2<int> whole = scene.image.size;
  const double factor = std::max(std::sqrt(1.0 * whole.x * whole.y / pixels), 1.0);
  for (int* side : {&scene.image.size.x, &scene.image.size.y})
    *side = std::max(1, static_cast<int>(std::lround(*side / factor)));
  if (!scene.shader) return scene;
  for (std::size_t i = 0; double& place : scene.shader->mouse)
    place *= i++ % 2 == 0 ? 1.0 * scene.image.size.x / whole.x : 1.0 * scene.image.size.y / whole.y;
  return scene;
}

}  // namespace octaray::cli
