#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(CoincidentFaces);

constexpr auto paints = R"(
materials:
  red: {color: 0, emission_color: [1, 0, 0], emission_luminance: 1}
  green: {color: 0, emission_color: [0, 1, 0], emission_luminance: 1}
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0, specular_ior: 1.01}
  gel: {type: principled, transmission_weight: 1, specular_roughness: 0, specular_ior: 1, transmission_color: 0.5}
background: [0, 0, 1]
)";

/// A narrow view of the origin from above, with the whole scene turned and scaled at random.
std::string from_above(Random& random, const std::string& objects, double scale, double slant = 0.1) {
  const Placement placement{{}, {splat(scale)}, random.in_cube(180), random.in_cube(3 * scale)};
  const Transform place = to_transform(placement);
  return fmt::format(
      "image: {{size: [16, 16], samples: 1}}\ncamera: {{position: {}, look_at: {}, fov: 1}}{}"
      "objects: [{{type: group, scale: {}, rotate: {}, translate: {}, of: [{}]}}]",
      text(place.point(Vector{slant * 6, 6, 0.1})), text(place.offset), paints, scale, text(placement.rotate),
      text(placement.translate), objects);
}

TEST_P(CoincidentFaces, AFlushCutLeavesNoSkin) {
  const auto cut = [](const std::string& body, const std::string& cutter) {
    return "{type: difference, of: [{" + body + "}, {" + cutter + "}]}";
  };
  const std::string pipe = cut("type: cylinder", "type: cylinder, radius: 0.3");
  Random random(41);
  for (const std::string& shape :
       {pipe, cut("type: box", "type: cylinder, radius: 0.3, height: 1.00001"),
        cut("type: box", "type: prism, radius: 0.4, scale: [1, 1, 0.7]"),
        cut("type: box", "type: cone, radius: 0.3, top_radius: 0.4"),
        cut("type: box", "type: box, size: [0.8, 1, 0.8], rounding: 0.1"),
        cut("type: sphere", "type: intersection, of: [{type: sphere}, {type: cylinder, height: 3}]"),
        cut("type: shell, thickness: 0.2, of: {type: box, size: 2}",
            "type: mirror, axes: y, of: {type: cylinder, height: 0.2, center: [0, 1, 0]}"),
        cut("type: box", "type: mirror, axes: y, of: {type: cylinder, radius: 0.3, center: [0, 0.5, 0]}"),
        cut("type: box",
            "type: repeat, spacing: [0, 0.25, 0], of: {type: cylinder, radius: 0.3, height: 0.25}"),
        cut("type: box",
            "type: cylinder, radius: 0.3, center: [0, 0.5, 0]}, {type: cylinder, radius: 0.3, center: [0, "
            "-0.5, 0]"),
        std::string("{type: intersection, of: [{type: box, center: [0, 0.5, 0]}, {type: box, center: [0, "
                    "-0.5, 0]}]}"),
        "{type: round, radius: 0.05, of: " + pipe + "}", "{type: twist, rate: 30, of: " + pipe + "}"}) {
    for (const double scale : {0.001, 1.0, 1000.0}) {
      EXPECT_EQ(mean_color(draw(
                    from_above(random, "{type: sdf, material: red, shape: " + shape + "}", scale, 0.01))),
                (Vector{0, 0, 1}))
          << shape << scale;
    }
  }
  // What the pipe stands on is seen through it, and a wall that is only thin stays.
  EXPECT_EQ(mean_color(
                draw(from_above(random,
                                "{type: sdf, material: red, shape: {type: union, of: [{type: plane, point: "
                                "[0, -0.5, 0], material: green}, " +
                                    cut("type: cylinder", "type: cone, radius: 0.3, top_radius: 0.4") + "]}}",
                                1))),
            (Vector{0, 1, 0}));
  EXPECT_EQ(
      mean_color(draw(from_above(
          random, "{type: sdf, material: red, shape: " + cut("type: box", "type: box, size: 0.9999") + "}",
          1))),
      (Vector{1, 0, 0}));
}

TEST_P(CoincidentFaces, RoomsThatTouchHaveNoWallBetweenThem) {
  Random random(42);
  for (const std::string rooms :
       {"type: union, of: [{type: box, size: 6, center: [0, 5, 0]}, {type: box, size: 6, center: [0, -1, "
        "0]}]",
        "type: mirror, axes: y, translate: [0, 2, 0], of: {type: box, size: 6, center: [0, 3, 0]}",
        "type: repeat, spacing: [0, 2, 0], of: {type: box, size: [6, 2, 6]}"}) {
    const std::string objects =
        "{type: sdf, material: red, shape: {" + rooms + "}}, {type: sphere, radius: 0.5, material: green}";
    EXPECT_EQ(mean_color(draw(from_above(random, objects, 1))), (Vector{0, 1, 0})) << rooms;
  }
}

TEST_P(CoincidentFaces, WhatLiesOnAFaceIsSeenInEitherOrder) {
  const Scratch folder;
  const std::string file = folder
                               .write("one.ply",
                                      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n"
                                      "property float y\nproperty float z\nend_header\n0 0 0\n")
                               .string();
  std::string crowd;
  for (int i = 0; i < 20; ++i) crowd += fmt::format(", {{type: sphere, center: [{}, -9, 0]}}", i);
  const std::string slab = "size: 4, center: [0, -2, 0]";
  Random random(43);
  for (const std::string& floor :
       {std::string("type: plane"), std::string("type: rectangle, size: [2.1, 2.1]"), "type: box, " + slab,
        std::string("type: sdf, shape: {type: plane}"), "type: sdf, shape: {type: box, " + slab + "}",
        fmt::format("type: copies, file: {}, of: {{type: sdf, shape: {{type: box, {}}}}}", file, slab)}) {
    for (const auto& [thing, expected] :
         {std::pair<std::string, Vector>("{type: disk, radius: 0.5, material: green}", {0, 1, 0}),
          {"{type: rectangle, normal: [0, -1, 0], material: green}", {0, 1, 0}},
          {"{type: disk, material: gel}", {0.5, 0, 0}},
          {"{type: box, size: [4, 1, 4], center: [0, 0.5, 0], material: glass}", {1 / square(1.01), 0, 0}},
          {"{type: sdf, material: glass, shape: {type: box, size: [4, 1, 4], center: [0, 0.5, 0]}}",
           {1 / square(1.01), 0, 0}}}) {
      const std::string ground = "{material: red, " + floor + "}";
      for (const std::string& objects :
           {fmt::format("{}, {}", ground, thing), fmt::format("{}, {}{}", thing, ground, crowd)}) {
        const double scale = std::pow(10.0, random.below(7) - 3);
        EXPECT_LT(
            length(mean_color(draw(from_above(random, objects, scale, random.between(0, 1.5)))) - expected),
            1e-6)
            << objects << scale;
      }
    }
    if (floor.starts_with("type: copies")) continue;
    const std::string leaves =
        fmt::format("{{material: red, {}}}, {{type: copies, material: green, of: {{type: disk}}, file: {}}}",
                    floor, file);
    EXPECT_EQ(mean_color(draw(from_above(random, leaves, 1, 1))), (Vector{0, 1, 0})) << floor;
  }
}

TEST_P(CoincidentFaces, ALampInAMarchedCeilingLightsARugOnAMarchedFloor) {
  const Picture picture = draw(R"(
image: {size: [8, 8], samples: 64}
camera: {position: [0, 1, 2], look_at: [0, 0, 0], fov: 0.1}
integrator: {max_bounces: 1}
materials: {white: {color: 1}, lamp: {color: 0, emission_luminance: 5}}
objects:
  - {type: sdf, shape: {type: box, size: [6, 2, 6], center: [0, 1, 0]}}
  - {type: disk, center: [0, 2, 0], material: lamp}
  - {type: rectangle, material: white})");
  EXPECT_NEAR(mean_color(picture).x, 1, 0.005);
}

TEST_P(CoincidentFaces, AnInlayIsSeenInEitherOrder) {
  const std::string slab = "{type: box, size: [4, 1, 4], center: [0, -0.5, 0], material: red}";
  Random random(47);
  for (const std::string inlay :
       {"{type: box, center: [0, -0.5, 0], material: green}",
        "{type: cylinder, height: 0.1, translate: [0, -0.05, 0], material: green}"}) {
    for (const auto& [a, b] : {std::pair(slab, inlay), std::pair(inlay, slab)}) {
      for (const std::string& objects :
           {fmt::format("{}, {}", a, b),
            fmt::format("{{type: sdf, shape: {{type: union, of: [{}, {}]}}}}", a, b),
            fmt::format("{{type: sdf, shape: {}}}, {{type: sdf, shape: {}}}", a, b)}) {
        const double scale = std::pow(10.0, random.below(7) - 3);
        EXPECT_EQ(mean_color(draw(from_above(random, objects, scale))), (Vector{0, 1, 0}))
            << objects << scale;
      }
    }
  }
}

}  // namespace
}  // namespace octaray::test
