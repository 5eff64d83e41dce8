#include "cli/suite.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace octaray::cli {
namespace {

/// The engine's output is fixed by the standard, and the distributions' is not.
class Dice {
 public:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_()) / 0x1p32;
  }
  Vector in_box(double x, double y, double z) { return {between(-x, x), between(-y, y), between(-z, z)}; }

 private:
  std::mt19937 engine_;
};

Object blend(int count) {
  Dice dice;
  const double size = 0.9 / std::cbrt(count);
  const std::array<shape::Form, 4> forms{shape::Sphere{1}, shape::Box{{{1.8, 1.4, 1.2}}, 0.15},
                                         shape::Torus{1, 0.3}, shape::Capsule{{{0, -1, 0}, {0, 1, 0}}, 0.4}};
  shape::Union all;
  all.smooth = size / 2;
  for (int i = 0; i < count; ++i) {
    all.of.push_back({forms[static_cast<std::size_t>(i) % forms.size()],
                      {.scale = {{size, size, size}},
                       .rotate = dice.in_box(180, 180, 180),
                       .translate = dice.in_box(2.4, 1.2, 1.2)}});
  }
  return {object::Sdf{{all}}};
}

Object cloud(int count) {
  Dice dice;
  auto particles = std::make_shared<object::Particles>();
  for (int i = 0; i < count; ++i) {
    const auto [x, y, z] = dice.in_box(3.2, 1.7, 1.2);
    particles->centers.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  }
  return {object::Spheres{.radius = 0.7 / std::cbrt(count), .particles = particles}};
}

Scene with(const std::string& settings, std::vector<Object> objects) {
  Scene scene = parse_scene(
      "materials: {glass: {type: principled, transmission_weight: 1, specular_roughness: 0.1},\n"
      "  gold: {type: principled, base_metalness: 1, base_color: [1, 0.8, 0.3]}}\n" +
      settings);
  scene.objects = std::move(objects);
  return scene;
}

std::vector<Object> marbles() {
  Dice dice;
  std::vector<Object> objects{{object::Plane{}}};
  const std::array materials{"", "glass", "", "gold"};
  for (int row = 0; row < 22; ++row) {
    for (int column = 0; column < 22; ++column) {
      const Vector center{0.8 * (column - 11 + dice.between(0.3, 0.7)), 0.2,
                          0.8 * (row - 11 + dice.between(0.3, 0.7))};
      objects.push_back(
          {object::Sphere{0.2}, {.center = center}, materials[objects.size() % materials.size()]});
    }
  }
  return objects;
}

}  // namespace

std::vector<SuiteScene> suite_scenes() {
  const std::string full = "image: {size: [1920, 1080], samples: 32}\n";
  const std::string half =
      "image: {size: [960, 540], samples: 32}\nbackground: 0.6\nlights: [{type: sun, angle: 10, intensity: "
      "2}]\n";
  const std::string near = "camera: {position: [0.5, 0.7, 3.3]}\n";
  return {
      {"march-blend",
       with(full + near + "integrator: {type: normals}", {blend(500)}),
       {0.36848, 0.36912, 0.31315, 0.34283}},
      {"march-fractal",
       with(full + near + "integrator: {type: phong}", {{object::Sdf{{shape::Mandelbulb{}}}}}),
       {0.32447, 0.31358, 0.32457, 0.30859}},
      {"quadric-cloud",
       with(full + "camera: {position: [0.8, 1.2, 5.2]}\nintegrator: {type: phong}", {cloud(100'000)}),
       {0.22898, 0.23719, 0.25001, 0.23512}},
      {"path-marbles",
       with(half + "camera: {position: [9, 2.5, 3], fov: 30}", marbles()),
       {0.70946, 0.70379, 0.66058, 0.67280}},
      {"path-blend",
       with(half + near + "integrator: {max_bounces: 4}", {blend(100)}),
       {0.59342, 0.55237, 0.59811, 0.57156}},
  };
}

Quarters quarters_of(const Picture& picture) {
  const auto [width, height] = picture.frame.size;
  Quarters means{};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      double& mean = means[(2 * y < height ? 0 : 2) + (2 * x < width ? 0 : 1)];
      for (int channel = 0; channel < 3; ++channel)
        mean += std::abs(picture.at(x, y, channel)) * 4.0 / 3 / width / height;
    }
  }
  return means;
}

bool matches(const Quarters& found, const Quarters& reference) {
  constexpr double noise_share = 0.005;  // Instruction sets differ by far less, and a wrong picture by more.
  return std::equal(found.begin(), found.end(), reference.begin(),
                    [](double a, double b) { return std::abs(a - b) <= noise_share * b; });
}

}  // namespace octaray::cli
