#include "cli/suite.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "math/vector.h"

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

/// A rippled ring of 131,072 triangles.
Object ring_mesh() {
  constexpr std::uint32_t side = 256;
  Triangles ring;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const auto [along, around] = std::pair(i / side, i % side);
    const double u = 2 * pi * along / side;
    const double v = 2 * pi * around / side;
    const double tube = 0.5 + 0.06 * std::sin(17 * u + 5 * v);
    const double radius = 1.3 + tube * std::cos(v);
    ring.positions.push_back(
        cast<float>(Vector{radius * std::cos(u), radius * std::sin(u), tube * std::sin(v)}));
    const auto corner = [&](std::uint32_t a, std::uint32_t b) {
      return (along + a) % side * side + (around + b) % side;
    };
    ring.faces.insert(ring.faces.end(), {{i, corner(1, 0), corner(1, 1)}, {i, corner(1, 1), corner(0, 1)}});
  }
  return {object::Mesh{.model = std::make_shared<Model>(model_of(std::move(ring)))},
          {.rotate = {-50, 0, 0}},
          "gold"};
}

constexpr const char* smoke = R"(
materials: {smoke: {type: volume, density: {type: noise, frequency: 2, colors: [0, 0, 14]}, albedo: 0.8}}
objects: [{type: sphere, radius: 1.3, material: smoke}, {type: plane, point: [0, -1.3, 0]}])";

constexpr const char* blurred_copies = R"(
camera: {position: [6, 3, 7], shutter: 0.5}
materials: {wax: {type: principled, subsurface_weight: 1, subsurface_color: [0.9, 0.5, 0.3], coat_weight: 1}}
objects:
- {type: plane, name: floor}
- {type: scatter, on: floor, count: 20000, bounds: [[-9, -1, -9], [9, 1, 9]], of: {type: cone, radius: 0.05, height: 0.6}}
- {type: sdf, material: wax, translate: {keys: {0: [-1, 1.5, 0], 2: [1, 1.5, 0]}}, shape: {type: torus}})";

constexpr const char* lattice_code = R"(
  float map(vec3 p) {
    float sheet = abs(dot(sin(7. * p), cos(7. * p.yzx))) / 12. - 0.015;
    return max(sheet, length(p) - 1.3);
  }
  void mainImage(out vec4 color, vec2 pixel) {
    vec3 p = vec3(0, 0, 3), ray = normalize(vec3(pixel - iResolution.xy / 2., -iResolution.y));
    float steps = 0.;
    for (; steps < 100. && map(p) > 1e-3 && p.z > -2.; ++steps) p += ray * map(p);
    color = vec4(steps / 50.);
  })";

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
  const std::string daylight = "background: 0.6\nlights: [{type: sun, angle: 10, intensity: 2}]\n";
  const std::string half = "image: {size: [960, 540], samples: 32}\n" + daylight;
  const std::string small = "image: {size: [640, 360], samples: 12}\n" + daylight;
  const std::string code = yaml_string(lattice_code);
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
      {"path-mesh",
       with(half + near, {ring_mesh(), {object::Plane{}, {.translate = {0, -1.5, 0}}}}),
       {0.64071, 0.63740, 0.79828, 0.69222}},
      {"path-volume", parse_scene(small + near + smoke), {0.56239, 0.59018, 0.56491, 0.61590}},
      {"path-motion", parse_scene(small + blurred_copies), {0.65606, 0.66205, 0.60120, 0.62561}},
      {"path-glsl",
       parse_scene(half + near + "objects: [{type: sdf, shape: {type: glsl, camera: false, code: " + code +
                   "}}]"),
       {0.56336, 0.57792, 0.53199, 0.56225}},
      {"shader",
       parse_scene("image: {size: [1920, 1080], samples: 32}\nshader: {code: " + code + "}"),
       {0.06410, 0.06471, 0.07072, 0.06918}},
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
