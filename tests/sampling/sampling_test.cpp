#include <set>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Sampling);

constexpr int sample_count = 60'000;

/// Pearson's test, as a normal deviate by Wilson and Hilferty's transform. Sparse cells are pooled.
double chi_square_deviate(const std::vector<double>& observed, const std::vector<double>& expected) {
  double statistic = 0;
  double cells = 0;
  double pooled_observed = 10;
  double pooled_expected = 10;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (expected[i] < 10) {
      pooled_observed += observed[i];
      pooled_expected += expected[i];
    } else {
      statistic += square(observed[i] - expected[i]) / expected[i];
      cells += 1;
    }
  }
  statistic += square(pooled_observed - pooled_expected) / pooled_expected;
  return (std::cbrt(statistic / cells) - 1 + 2 / (9 * cells)) / std::sqrt(2 / (9 * cells));
}

std::vector<Point> uniform_triples() {
  Random random(18);
  std::vector<Point> u(sample_count);
  for (Point& triple : u) triple = cast<float>(random.in_cube(0.49999) + splat(0.5));
  return u;
}

/// Compares sampled directions with a density, on a grid of latitudes and longitudes.
double direction_deviate(const std::vector<Direction>& samples,
                         const std::function<std::vector<float>(const std::vector<Point>&)>& pdf) {
  constexpr int rows = 12;
  constexpr int columns = 16;
  constexpr int fine = 32;
  const auto cell_of = [](const Point& d) {
    return std::min(static_cast<int>(std::acos(clamp(d.z, -1.0F, 1.0F)) / pi * rows), rows - 1) * columns +
           std::min(static_cast<int>((std::atan2(d.y, d.x) / (2 * pi) + 0.5) * columns), columns - 1);
  };
  std::vector<double> observed(std::size_t{rows} * columns);
  std::vector<double> expected = observed;
  for (const Direction& sample : samples)
    observed[cell_of(sample.direction)] += sum(sample.weight) > 0 ? 1 : 0;
  std::vector<Point> grid;
  for_each_pixel({0, 0, columns * fine, rows * fine}, [&](int x, int y) {
    grid.push_back(cast<float>(rotation({0, (y + 0.5) * 180 / rows / fine, (x + 0.5) * 360 / columns / fine})
                                   .vector(Vector{0, 0, 1})));
  });
  const std::vector<float> densities = pdf(grid);
  for (std::size_t i = 0; i < grid.size(); ++i) {
    expected[cell_of(grid[i])] += densities[i] * length(grid[i].x, grid[i].y) * 2 * pi * pi /
                                  static_cast<double>(grid.size()) * sample_count;
  }
  return chi_square_deviate(observed, expected);
}

TEST(ChiSquare, RejectsTheWrongDensity) {
  Random random(19);
  std::vector<Direction> uniform(sample_count);
  for (Direction& sample : uniform) sample = {cast<float>(random.direction()), {1, 1, 1}, 0};
  const auto tilted_by = [&](float tilt) {
    return direction_deviate(uniform, [=](const std::vector<Point>& grid) {
      std::vector<float> densities;
      densities.reserve(grid.size());
      for (const Point& direction : grid) densities.push_back((1 + tilt * direction.z) / (4 * pi));
      return densities;
    });
  };
  EXPECT_LT(tilted_by(0), 4);
  EXPECT_GT(tilted_by(0.1F), 4);
}

TEST_P(Sampling, MaterialsDrawDirectionsWithTheirStatedDensity) {
  for (const std::string material :
       {"color: 0.5", "type: principled, specular_roughness: 0.5",
        "type: principled, base_metalness: 1, specular_roughness: 0.45",
        "type: principled, transmission_weight: 1, specular_roughness: 0.6",
        "type: principled, base_color: 0.1, specular_weight: 0, fuzz_weight: 1, fuzz_roughness: 0.6, "
        "specular_roughness: 1",
        "type: principled, base_metalness: 1, specular_roughness: 0.7, specular_roughness_anisotropy: 0.6",
        "type: principled, base_color: 0, specular_roughness: 1, coat_weight: 1, coat_roughness: 0.7, "
        "coat_roughness_anisotropy: 0.5",
        "type: principled, base_diffuse_roughness: 1, specular_roughness: 0.6, thin_film_weight: 1",
        "type: principled, transmission_weight: 0.5, subsurface_weight: 1, specular_roughness: 0.6, "
        "geometry_thin_walled: true",
        ("type: principled, base_metalness: 0.3, transmission_weight: 0.5, "
         "specular_roughness: 0.7, coat_weight: 1, coat_roughness: 0.4")}) {
    const Scene scene =
        scene_at_origin("materials: {m: {" + material + "}}\nobjects: [{type: sphere, material: m}]");
    const BuiltScene built(scene, probe());
    for (const auto& [out, inside] :
         {std::pair(Point{0.28F, 0, 0.96F}, false), std::pair(Point{0, 0.96F, 0.28F}, false),
          std::pair(Point{0.6F, 0, 0.8F}, true)}) {
      const auto pdf = [&, out = out, inside = inside](const std::vector<Point>& grid) {
        std::vector<float> densities;
        for (const Direction& value : probe().evaluate_material(built.world, out, inside, grid))
          densities.push_back(value.pdf);
        return densities;
      };
      EXPECT_LT(direction_deviate(probe().sample_material(built.world, out, inside, uniform_triples()), pdf),
                4)
          << material << out.z;
    }
  }
}

TEST_P(Sampling, VolumesScatterByHenyeyAndGreenstein) {
  const Point ahead{0.6F, 0, 0.8F};
  for (const float g : {-0.5F, 0.0F, 0.75F}) {
    const auto pdf = [&](const std::vector<Point>& grid) {
      std::vector<float> densities(grid.size());
      std::ranges::transform(grid, densities.begin(), [&](const Point& direction) {
        return (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * dot(direction, ahead), 1.5F));
      });
      return densities;
    };
    EXPECT_LT(direction_deviate(probe().sample_phase(g, ahead, uniform_triples()), pdf), 4) << g;
  }
}

TEST_P(Sampling, LightsDrawDirectionsWithTheirStatedDensity) {
  const Scratch folder;
  std::vector<float> sky(std::size_t{3} * 32 * 16);
  for (std::size_t i = 0; i < sky.size(); ++i)
    sky[i] = static_cast<float>(0.1 + square(i / 3 % 7) * static_cast<double>(i / 96 % 3));
  write_image(folder / "sky.exr", 32, sky);
  std::string many;
  for (int i = 0; i < 200; ++i)
    many += fmt::format(
        "{{type: rectangle, size: [0.3, 0.6], normal: [0, 0, 1], center: [{}, {}, 2], material: glow}},",
        i % 20 * 0.3 - 3, (i - i % 20) * 0.03 - 3);
  for (const std::string& lights : std::vector<std::string>{
           "objects: [{type: sphere, center: [1, 1, 1], material: glow}]",
           "objects: [{type: disk, radius: 2, center: [0, 1, 0.3], material: glow}]",
           ("objects: [{type: rectangle, size: [3, 2], normal: [1, 1, 0], center: [1, 0, "
            "0.3], material: glow}, {type: sphere, center: [-2, -1, 0], material: glow}]"),
           "objects: [" + many + "]", "lights: [{type: sun, angle: 70}]", "lights: [{type: sky, angle: 40}]",
           fmt::format("lights: [{{type: environment, file: {}, rotate: [30, 50, 10]}}]",
                       (folder / "sky.exr").string())}) {
    const Scene scene = scene_at_origin("materials: {glow: {emission_luminance: 1}}\n" + lights);
    const BuiltScene built(scene, probe());
    EXPECT_LT(direction_deviate(
                  probe().sample_lights(built.world, uniform_triples()),
                  [&](const std::vector<Point>& grid) { return probe().light_pdf(built.world, grid); }),
              4)
        << lights.substr(0, 80);
  }
}

TEST_P(Sampling, FiltersHaveTheirShapes) {
  const std::vector<std::pair<Filter, std::function<double(double, double)>>> shapes{
      {Filter::box, [](double x, double y) { return max(abs(x), abs(y)) < 0.5 ? 1.0 : 0.0; }},
      {Filter::tent, [](double x, double y) { return max(1 - abs(x), 0.0) * max(1 - abs(y), 0.0); }},
      {Filter::gaussian, [](double x, double y) {
         return length(x, y) < 1.5 ? std::exp(-(x * x + y * y) / (2 * 0.42 * 0.42)) / (2 * pi * 0.42 * 0.42)
                                   : 0;
       }}};
  std::vector<Vec2<float>> u;
  for (const Point& triple : uniform_triples()) u.push_back({triple.x, triple.y});
  const auto cell_of = [](double x, double y) {
    return static_cast<int>(4 * y + 8) * 16 + static_cast<int>(4 * x + 8);
  };
  for (const auto& entry : shapes) {
    std::vector<double> observed(256);
    std::vector<double> expected(256);
    for (const auto& [x, y] : probe().filter(entry.first, u)) observed.at(cell_of(x, y)) += 1;
    for_each_pixel({-200, -200, 400, 400}, [&](int x, int y) {
      expected[cell_of((x + 0.5) / 100, (y + 0.5) / 100)] +=
          entry.second((x + 0.5) / 100, (y + 0.5) / 100) * 1e-4 * sample_count;
    });
    EXPECT_LT(chi_square_deviate(observed, expected), 4) << name_of(entry.first);
  }
}

TEST_P(Sampling, SobolPointsFillEveryGridOfTheirCount) {
  for (std::uint32_t trial = 0; trial < 10; ++trial) {
    const std::vector<Vec2<float>> points = probe().sobol(trial * 77, trial, 256);
    for (int columns = 1; columns <= 256; columns *= 2) {
      std::set<std::pair<int, int>> cells;
      for (const auto& [x, y] : points) cells.emplace(1.0 * x * columns, 256.0 * y / columns);
      EXPECT_EQ(cells.size(), 256);
    }
  }
}

TEST_P(Sampling, SobolDimensionsAreIndependent) {
  std::vector<double> observed(256);
  for (std::uint32_t pixel = 0; pixel < 12'800; ++pixel) {
    observed[static_cast<int>(probe().sobol(pixel, 2, 1)[0].x * 16) * 16 +
             static_cast<int>(probe().sobol(pixel, 3, 1)[0].x * 16)] += 1;
  }
  EXPECT_LT(chi_square_deviate(observed, std::vector<double>(256, 50)), 4);
}

}  // namespace
}  // namespace octaray::test
