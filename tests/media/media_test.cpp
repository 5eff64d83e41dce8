#include <algorithm>

#include "geometry/conformance_cases.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Media);

constexpr auto polished = "type: principled, transmission_weight: 1, specular_roughness: 0";

/// The mean of a narrow view along -Z, under a white sky.
Vector seen_through(const std::string& materials, const std::string& objects, double distance = 9,
                    int samples = 256) {
  return mean_color(
      draw(fmt::format("image: {{size: [4, 4], samples: {}}}\ncamera: {{position: [0, 0, {}], look_at: [0, "
                       "0, -1], fov: 0.2}}\n"
                       "background: 1\nmaterials: {{{}}}\nobjects: [{}]",
                       samples, distance, materials, objects)));
}

/// Of a material that bends no ray.
std::string dye(const Vector& color, double depth = 1, double priority = 0) {
  return fmt::format("{{{}, specular_ior: 1, transmission_color: {}, transmission_depth: {}, priority: {}}}",
                     polished, text(color), depth, priority);
}

/// An object of random kind and place, whose solid is known.
struct Piece {
  std::string yaml;
  std::function<bool(const Vector&)> contains;
};

std::vector<ConformanceCase> pieces_to_choose(bool marched) {
  using P = const Vector&;
  if (!marched) {
    return {{"type: sphere", {}, [](P p) { return length(p) < 1; }},
            {"type: ellipsoid", {}, [](P p) { return length(p / Vector{1, 0.5, 0.5}) < 1; }},
            {"type: box, size: 1.6", {}, [](P p) { return solid::in_box(p, splat(0.8)); }},
            {"type: quadric", {}, [](P p) { return length(p) < 1; }},
            {"type: cylinder, radius: 1, height: 2",
             {},
             [](P p) { return abs(p.y) < 1 && solid::radial(p) < 1; }},
            {"type: cone, radius: 1, height: 2",
             {},
             [](P p) { return p.y > -1 && 2 * solid::radial(p) < 1 - p.y; }},
            {"type: paraboloid, radius: 1, height: 2",
             {},
             [](P p) { return p.y < 1 && 2 * square(solid::radial(p)) < 1 + p.y; }},
            {"type: hyperboloid, radius: 1, height: 2, waist_radius: 0.5", {}, [](P p) {
               return abs(p.y) < 1 && square(solid::radial(p)) < 0.25 + 0.75 * square(p.y);
             }}};
  }
  std::vector<ConformanceCase> cases = primitive_cases();
  std::ranges::copy(operator_cases(), std::back_inserter(cases));
  std::erase_if(cases, [](const ConformanceCase& one) {
    return !one.contains || one.promise == ConformanceCase::estimate || one.yaml.starts_with("type: use");
  });
  return cases;
}

/// Within a cube of 2 `scale` about the origin, if it is marched. Each index is another kind.
Piece random_piece(Random& random, std::size_t index, bool marched, double scale,
                   const std::string& material) {
  const std::vector<ConformanceCase> cases = pieces_to_choose(marched);
  const ConformanceCase& chosen = cases[index % cases.size()];
  const Placement placement{
      {}, {splat(scale * random.between(0.5, 1))}, random.in_cube(180), random.in_cube(0.3 * scale)};
  const std::string placed =
      fmt::format("material: {}, scale: {}, rotate: {}, translate: {}", material, placement.scale.x,
                  text(placement.rotate), text(placement.translate));
  const auto contains = [chosen, marched, to_own = inverse(to_transform(placement))](const Vector& p) {
    return chosen.contains(to_own.point(p)) && (!marched || solid::in_box(to_own.point(p), splat(1.0)));
  };
  return {marched ? fmt::format("type: intersection, of: [{{{}}}, {{type: box, size: 2}}], {}", chosen.yaml,
                                placed)
                  : chosen.yaml + ", " + placed,
          contains};
}

/// Three that overlap: one analytic and two marched, which every other time are parts of one union.
std::pair<std::vector<Piece>, std::string> random_heap(Random& random, std::size_t round, double scale) {
  const std::vector<Piece> pieces{random_piece(random, round, false, scale, "m0"),
                                  random_piece(random, 2 * round, true, scale, "m1"),
                                  random_piece(random, 2 * round + 1, true, scale, "m2")};
  const auto field = [](const std::string& shape) { return "{type: sdf, shape: {" + shape + "}}"; };
  const std::string marched =
      round % 2 == 0 ? field(pieces[1].yaml) + ", " + field(pieces[2].yaml)
                     : field("type: union, of: [{" + pieces[1].yaml + "}, {" + pieces[2].yaml + "}]");
  return {pieces, "objects: [{" + pieces[0].yaml + "}, " + marched + "]"};
}

constexpr std::array heap_scales{0.001, 0.03, 1.0, 40.0, 1000.0};

TEST_P(Media, RandomHeapsVanishInAWhiteFurnace) {
  Random random(31);
  for (std::size_t round = 0; 2 * round < pieces_to_choose(true).size(); ++round) {
    const double scale = heap_scales[round % heap_scales.size()];
    std::string materials;
    for (int i = 0; i < 3; ++i) {
      materials += fmt::format("m{}: {{{}, specular_ior: {}, priority: {}}}, ", i, polished,
                               random.between(1.1, 2.4), random.below(2));
    }
    const std::string objects = random_heap(random, round, scale).second;
    const Picture picture = draw(fmt::format(
        "image: {{size: [12, 12], samples: 4}}\ncamera: {{position: [0, 0, {}], fov: 20}}\nbackground: 1\n"
        "materials: {{{}}}\n{}",
        5 * scale, materials, objects));
    EXPECT_NEAR(mean_color(picture).y, 1, 0.002) << objects;
    EXPECT_EQ(picture.stats.out_of_steps, 0) << objects;
  }
}

TEST_P(Media, RandomHeapsFollowBeersLaw) {
  Random random(32);
  for (std::size_t round = 0; 2 * round < pieces_to_choose(true).size(); ++round) {
    const double scale = heap_scales[round % heap_scales.size()];
    const auto [pieces, objects] = random_heap(random, round, scale);
    // Each has a channel of its own, in which it halves the light over a unit.
    const std::array<Vector, 3> colors{{{0.5, 1, 1}, {1, 0.5, 1}, {1, 1, 0.5}}};
    std::string materials;
    const auto rank = [&](std::size_t i) { return static_cast<double>((i + round) % 3); };
    for (std::size_t i = 0; i < 3; ++i)
      materials += fmt::format("m{}: {}, ", i, dye(colors[i], scale, rank(i)));
    const Picture picture =
        draw(fmt::format("image: {{size: [6, 6], samples: 1}}\ncamera: {{type: orthographic, position: [0, "
                         "0, {}], height: {}}}\n"
                         "background: 1\nmaterials: {{{}}}\n{}",
                         3 * scale, 1.2 * scale, materials, objects));
    int wrong = 0;
    for_each_pixel(picture.frame.window, [&, &pieces = pieces](int x, int y) {
      constexpr int steps = 1000;
      Vector lengths{};
      for (int step = 0; step < steps; ++step) {
        const Vector p = Vector{0.2 * x - 0.5, 0.5 - 0.2 * y, 4.0 * (step + 0.5) / steps - 2} * scale;
        std::optional<std::size_t> winner;
        for (std::size_t i = 0; i < 3; ++i) {
          if ((!winner || rank(i) > rank(*winner)) && pieces[i].contains(p)) winner = i;
        }
        if (winner) component(lengths, static_cast<int>(*winner)) += 4.0 / steps;
      }
      const Vector expected = each(lengths, [](double length) { return std::exp2(-length); });
      wrong += largest(abs(color_at(picture, x, y) - expected)) < 0.01 ? 0 : 1;
    });
    EXPECT_EQ(wrong, 0) << objects;
  }
}

TEST_P(Media, FractalsAndRoughGlassVanishInAWhiteFurnace) {
  for (const auto& [shape, roughness] : {std::pair("type: mandelbulb, iterations: 4", 0.0),
                                         {"type: mandelbox, scale: 0.2", 0},
                                         {"type: julia", 0},
                                         {"type: menger, size: 2", 0},
                                         {"type: box, size: 2", 0.3},
                                         {"type: shell, thickness: 1e-7, of: {type: sphere}", 0.4}}) {
    const Picture picture = draw(fmt::format(
        "image: {{size: [8, 8], samples: {}}}\ncamera: {{position: [1, 2, 4], fov: 15}}\nbackground: 1\n"
        "materials: {{m: {{type: principled, transmission_weight: 1, specular_roughness: {}}}}}\n"
        "objects: [{{type: sdf, material: m, shape: {{{}}}}}]",
        roughness > 0 ? 64 : 4, roughness, shape));
    EXPECT_NEAR(mean_color(picture).y, 1, 0.02) << shape;
  }
}

/// What gets through flat faces between these indices, head on: 1 / T is 1 plus the sum of each face's R / T.
double through_faces(const std::vector<double>& indices) {
  double total = 1;
  for (std::size_t i = 1; i < indices.size(); ++i)
    total += square(indices[i] - indices[i - 1]) / (4 * indices[i] * indices[i - 1]);
  return 1 / total;
}

TEST(Refraction, GoesByTheRatioOfIndices) {
  const std::string materials = fmt::format(
      "a: {{{0}, specular_ior: 1.5}}, b: {{{0}, specular_ior: 2.5}}, air: {{{0}, specular_ior: 1}}, black: "
      "{{color: 0}}",
      polished);
  const auto slab = [](const std::string& material, double middle, double thickness = 1) {
    return fmt::format("{{type: box, size: [4, 4, {}], center: [0, 0, {}], material: {}}}", thickness, middle,
                       material);
  };
  const auto field = [](const std::string& shape) { return "{type: sdf, shape: " + shape + "}"; };
  const std::vector<std::pair<std::string, std::vector<double>>> cases{
      {slab("a", 0.5) + ", " + slab("a", -0.5), {1, 1.5, 1}},
      {slab("a", 0.5) + ", " + slab("b", -0.5), {1, 1.5, 2.5, 1}},
      {slab("b", -0.5) + ", " + field(slab("a", 0.5)), {1, 1.5, 2.5, 1}},
      {slab("a", 0.4) + ", " + slab("b", -0.4), {1, 1.5, 2.5, 1}},
      {slab("a", 0.501) + ", " + slab("b", -0.5), {1, 1.5, 1, 2.5, 1}},
      {slab("b", 0, 2) + ", " + slab("air", 0), {1, 2.5, 1, 2.5, 1}},
      {field("{type: union, of: [" + slab("b", 0.5) + ", " + slab("b", -0.5) + "]}"), {1, 2.5, 1}},
      {field("{type: union, of: [" + slab("a", 0, 2) + ", " + slab("b", 0) + "]}"), {1, 1.5, 2.5, 1.5, 1}},
      {field("{type: repeat, spacing: [0, 0, 1], count: [1, 1, 4], of: " + slab("b", 0) + "}"), {1, 2.5, 1}},
      {field("{type: mirror, axes: z, of: " + slab("b", 0.5) + "}"), {1, 2.5, 1}},
      {field(slab("b", 0, 1e-3)), {1, 2.5, 1}},
      {field(slab("b", 0, 1e-7)), {1, 2.5, 1}},
      {field("{type: shell, thickness: 1e-4, material: b, of: {type: sphere, radius: 2}}"),
       {1, 2.5, 1, 2.5, 1}},
      {"{type: rectangle, normal: [0, 0, -1], material: b}", {1, 2.5, 1}},
      {"{type: disk, normal: [0, 0, 1], material: b}", {1, 2.5, 1}},
      {"{type: cylinder, capped: false, material: b}", {1, 2.5, 1, 2.5, 1}}};
  for (const auto& [objects, indices] : cases) {
    const std::string dark_behind_camera =
        ", {type: plane, point: [0, 0, 10], normal: [0, 0, -1], material: black}";
    EXPECT_NEAR(seen_through(materials, objects + dark_behind_camera, 9, 1024).y, through_faces(indices),
                0.01)
        << objects;
  }
}

TEST(Priority, GoesToTheSmallerAmongEqualsAndAlwaysToTheOpaque) {
  const std::string outer = "{type: box, size: 4, material: red}";
  const std::string inner = "{type: sphere, material: blue}";
  const auto dyes = [](double red_priority) {
    return "black: {color: 0}, red: " + dye({1, 0.5, 0.5}, 1, red_priority) + ", blue: " + dye({0.5, 0.5, 1});
  };
  const auto in_union = [](const std::string& a, const std::string& b, double smooth) {
    return fmt::format("{{type: sdf, shape: {{type: union, smooth: {}, of: [{}, {}]}}}}", smooth, a, b);
  };
  const Scratch folder;
  const std::string file = folder
                               .write("one.ply",
                                      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                                      "property float y\nproperty float z\nend_header\n0 0 0\n")
                               .string();
  const auto listed = [](const std::string& a, const std::string& b) { return a + ", " + b; };
  const std::string particle = "{type: spheres, radius: 1, material: blue, file: " + file + "}";
  const std::string copy =
      "{type: copies, scale: 0.1, of: {type: sphere, radius: 10, material: blue}, file: " + file + "}";
  for (const std::string& objects :
       {listed(outer, inner), listed(inner, outer), in_union(outer, inner, 0), in_union(inner, outer, 0.2),
        listed(outer, particle), listed(outer, copy)}) {
    EXPECT_LT(length(seen_through(dyes(0), objects, 9, 1) - Vector{0.25, 0.0625, 0.25}), 0.002) << objects;
    EXPECT_LT(length(seen_through(dyes(1), objects, 9, 1) - Vector{1, 0.0625, 0.0625}), 0.002) << objects;
  }
  EXPECT_EQ(seen_through(dyes(9), in_union(outer, "{type: sphere, material: black}", 0.1), 9, 1), Vector{});
}

TEST(Absorption, StartsAtTheCamera) {
  for (const std::string ball : {"type: sphere, radius: 3", "type: sdf, shape: {type: sphere, radius: 3}"}) {
    const std::string objects = "{material: m, " + ball + "}";
    EXPECT_NEAR(seen_through("m: " + dye(splat(0.5)), objects, 1, 1).x, 0.0625, 1e-4);
    // Radiance is denser in a denser medium.
    EXPECT_NEAR(seen_through(fmt::format("m: {{{}}}", polished), objects, 0, 16).x, 2.25, 1e-3);
  }
}

TEST(Absorption, ADrinkIsTheSameWhetherItFitsItsGlassOrReachesIntoIt) {
  const auto drink = [](double radius) {
    return mean_color(draw(fmt::format(R"(
image: {{size: [16, 16], samples: 32}}
camera: {{position: [0, 1.6, 7], look_at: [0, 0.8, 0], fov: 11}}
background: 1
materials: {{glass: {{{0}}}, wine: {{{0}, specular_ior: 1.34, transmission_color: [1, 0.5, 0.1], transmission_depth: 0.8}}}}
objects:
  - {{type: sdf, material: glass, shape: {{type: difference, of: [{{type: cylinder, radius: 0.8, height: 2, center: [0, 1, 0]}}, {{type: cylinder, radius: 0.62, height: 2, center: [0, 1.25, 0]}}]}}}}
  - {{type: sdf, material: wine, shape: {{type: cylinder, radius: {1}, height: 1.12, center: [0, 0.8, 0]}}}})",
                                       polished, radius)));
  };
  EXPECT_NEAR(drink(0.62).x, 1, 0.005);
  EXPECT_LT(drink(0.62).z, 0.35);
  EXPECT_LT(length(drink(0.62) - drink(0.625)), 0.015);
}

TEST(Substances, StayApartWithinOneShape) {
  const std::string dyes = "red: " + dye({1, 0.5, 0.5}) + ", blue: " + dye({0.5, 0.5, 1});
  const std::vector<std::pair<std::string, Vec2<double>>> shapes_and_lengths{
      {"type: union, of: [{type: box, size: 3, material: red}, {type: box, size: 2, material: blue}, {type: "
       "box, size: 1.5, material: red}]",
       {2.5, 0.5}},
      {"type: shell, thickness: 0.25, of: [{type: box, center: [0, 0, 1], material: red}, {type: box, "
       "center: [0, 0, -1], material: blue}]",
       {0.5, 0.5}},
      {"type: glsl, materials: {1: red, 2: blue}, code: 'vec2 map(vec3 p) { return vec2(length(vec3(p.xy, "
       "abs(p.z) - 1.)) - .5, p.z > 0. ? 1 : 2); }'",
       {1, 1}},
      // A cutter with no material leaves no lining.
      {"type: difference, of: [{type: box, size: 3, material: red}, {type: box}]", {2, 0}}};
  for (const auto& [shape, lengths] : shapes_and_lengths) {
    const auto [red, blue] = lengths;
    const Vector expected{std::exp2(-blue), std::exp2(-red - blue), std::exp2(-red)};
    EXPECT_LT(length(seen_through(dyes, "{type: sdf, shape: {" + shape + "}}", 9, 1) - expected), 0.005)
        << shape;
  }
}

}  // namespace
}  // namespace octaray::test
