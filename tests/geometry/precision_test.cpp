#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(FarFromTheOrigin);
ON_EACH_ISA(SurfacePoints);

/// Enough quadrics for a tree, a field and a lamp, with one more of each kind left at the origin.
std::string village_at(const Vector& place) {
  std::string parts = "{type: plane}, {type: sphere, radius: 0.2, translate: [0, 3, 1], material: lamp}";
  Random random(8);
  for (int i = 0; i < 20; ++i) {
    parts += fmt::format(", {{type: ellipsoid, scale: [0.2, 0.3, 0.1], translate: {}}}",
                         text(random.in_cube(1) + Vector{0, 1, 0}));
    parts += fmt::format(", {{type: sdf, shape: {{type: torus}}, scale: 0.2, translate: {}}}",
                         text(random.in_cube(1) + Vector{0, 1, 0}));
  }
  return fmt::format(R"(
image: {{size: [64, 48], samples: 8}}
camera: {{position: {}, look_at: {}}}
materials: {{lamp: {{type: diffuse, emission_luminance: 100}}}}
objects: [{{type: group, translate: {}, of: [{}]}}, {{type: sphere, translate: [0, -9, 0]}}, {{type: sdf, translate: [0, -9, 0], shape: {{type: box}}}}])",
                     text(place + Vector{1, 2, 5}), text(place + Vector{0, 1, 0}), text(place), parts);
}

TEST_P(FarFromTheOrigin, APictureIsTheSameAsNearIt) {
  const std::string near = village_at({});
  const std::string far = village_at({4e7, 6.4e6, -3e7});
  const std::vector<Override> normals{{"integrator.type", "normals"}, {"image.samples", "1"}};
  EXPECT_LT(share_differing(draw(near, normals), draw(far, normals), 0.02), 0.003);
  const double expected = mean_color(draw(near)).x;
  EXPECT_NEAR(mean_color(draw(far)).x, expected, 0.005 * expected);
}

TEST_P(SurfacePoints, HaveATangentAlongRisingU) {
  for (const char* type : {"sphere", "cylinder", "rectangle, rotate: [80, 0, 30]"}) {
    const std::string yaml = fmt::format(
        "materials: {{cubes: {{type: diffuse, color: {{type: checker}}}}}}\n"
        "objects: [{{type: group, translate: [0, 0, -5], rotate: [10, 0, 20], of: {{material: cubes, type: "
        "{}}}}}]",
        type);
    const Point direction = normalize(Point{0.1F, 0.1F, -5});
    const RayHit hit = trace(yaml, {{{}, direction}})[0];
    const RayHit next = trace(yaml, {{{}, normalize(direction * hit.t + hit.tangent * 0.01F)}})[0];
    EXPECT_NEAR(length(hit.tangent), 1, 1e-5) << type;
    EXPECT_NEAR(dot(hit.tangent, hit.normal), 0, 1e-4) << type;
    EXPECT_GT(next.uv.x - hit.uv.x, 1e-3) << type;
    EXPECT_NEAR(next.uv.y, hit.uv.y, 1e-4) << type;
  }
}

TEST(NestedRepeats, TakeNoMoreStepsThanAFlatOne) {
  const auto draw_repeats = [](const std::vector<std::pair<int, int>>& levels) {
    std::string shape = "{type: sphere, radius: 0.3}";
    for (const auto& [spacing, count] : levels)
      shape = fmt::format("{{type: repeat, spacing: {}, count: {}, of: {}}}", spacing, count, shape);
    return draw(
        "image: {size: [48, 36], samples: 1}\nintegrator: {type: normals}\nobjects: [{type: sdf, shape: " +
        shape + "}]");
  };
  const Picture nested = draw_repeats({{1, 3}, {3, 3}, {9, 3}, {27, 3}});
  const Picture flat = draw_repeats({{1, 81}});
  EXPECT_LT(share_differing(nested, flat, 0.1), 0.02);
  EXPECT_LT(nested.stats.march_lanes[0].busy, 2 * flat.stats.march_lanes[0].busy);
}

}  // namespace
}  // namespace octaray::test
