// Builds a scene in code, renders it into memory, reads its pixels, and cancels a second render.

#include <octaray/render.h>

#include <iostream>

namespace {

octaray::Scene red_ring_and_ball() {
  namespace shape = octaray::shape;
  shape::Union blend;
  blend.smooth = 0.4;
  blend.of = {{.form = shape::Torus{.major_radius = 1.2}, .placement = {.rotate = {20, 0, 0}}},
              {.form = shape::Sphere{.radius = 0.8}}};
  octaray::material::Diffuse red;
  red.color = {octaray::Color{0.8, 0.1, 0.1}};

  octaray::Scene scene;
  scene.image.size = {320, 180};
  scene.image.transparent = true;
  scene.materials["red"] = {red};
  scene.objects.push_back({.form = octaray::object::Sdf{{.form = blend}}, .material = "red"});
  return scene;
}

}  // namespace

int main() try {
  octaray::Scene scene = red_ring_and_ball();
  double progress = 0;
  const octaray::Picture picture =
      octaray::render_to_memory(scene, {.on_progress = [&](double done) { progress = done; }});
  const bool is_red = picture.at(160, 90, 0) > 4 * picture.at(160, 90, 1);
  std::cout << "progress " << progress << ", the middle is " << (is_red ? "red" : "not red")
            << ", the corner has alpha " << picture.at(0, 0, 3) << "\n";

  // Any thread may set the flag.
  std::atomic<bool> cancel = false;
  scene.image.samples = 4096;
  try {
    octaray::render_to_memory(scene,
                              {.on_progress = [&](double /*done*/) { cancel = true; }, .cancel = &cancel});
  } catch (const octaray::Cancelled&) {
    std::cout << "cancelled\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
