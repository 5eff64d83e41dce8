#include "geometry/tree_maker.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Proxies);

constexpr float proxy_tolerance = 0.001F;

/// Traces rays from outside a shape, and judges each by the field along it. Returns the share of the hits
/// that lie under the surface, as only those on patches do.
double expect_true_hits(const Probe& probe, const std::string& shape, unsigned seed) {
  SCOPED_TRACE(shape);
  const Scene scene = parse_scene(fmt::format(
      "image: {{size: [1024, 1024], samples: 1}}\ncamera: {{position: [0, 0, 0]}}\n"
      "march: {{epsilon: {}, max_distance: 12}}\nobjects: [{{type: sdf, translate: [0, -3, 0], shape: {}}}]",
      proxy_tolerance, shape));
  const sdf::UnitedField field = first_field(scene, probe);
  Random random(seed);
  std::vector<Ray> rays;
  while (rays.size() < 400) {
    const Point origin = cast<float>(random.in_cube(1.5) + Vector{0, -3, 0});
    const Point target = cast<float>(random.in_cube(1) + Vector{0, -3, 0});
    if (probe.evaluate(field, {origin})[0].distance > 2 * proxy_tolerance || random.below(100) == 0)
      rays.push_back({origin, normalize(target - origin), 3});
  }
  const BuiltScene built(scene, probe);
  const std::vector<RayHit> hits = probe.trace(built.world, rays, false, false);
  const std::vector<RayHit> shadows = probe.trace(built.world, rays, false, true);
  double found = 0;
  double sunk = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    std::vector<Point> points;
    for (int step = 0; step <= 200; ++step)
      points.push_back(rays[i].origin +
                       rays[i].direction * (hits[i].stopped_at * static_cast<float>(step) / 200));
    const std::vector<FieldValue> values = probe.evaluate(field, points);
    if (values.front().distance < proxy_tolerance) continue;
    EXPECT_EQ(shadows[i].found, hits[i].found) << "ray " << i;
    EXPECT_GT(std::ranges::min(values, {}, &FieldValue::distance).distance, -1.5 * proxy_tolerance)
        << "a hole for ray " << i;
    if (!hits[i].found) continue;
    EXPECT_LT(values.back().distance, 1.5 * proxy_tolerance) << "a false surface for ray " << i;
    const Point start = points.back() + hits[i].normal * hits[i].clearance;
    found += 1;
    sunk += values.back().distance < 0 ? 1 : 0;
    EXPECT_GT(probe.evaluate(field, {start})[0].distance, -proxy_tolerance / 2)
        << "a buried start for ray " << i;
  }
  return sunk / max(found, 1.0);
}

TEST_P(Proxies, PatchesStayWithinTheToleranceOfRandomTrees) {
  double sunk = 0;
  constexpr unsigned trees = OCTARAY_SANITIZED == 1 ? 12 : 40;
  for (unsigned seed = 0; seed < trees && !HasFailure(); ++seed)
    sunk += expect_true_hits(probe(), TreeMaker(seed).of_everything(2 + static_cast<int>(seed % 2)), seed) /
            trees;
  EXPECT_GT(sunk, 0.4);
  for (unsigned seed = 0; seed < 2; ++seed)
    EXPECT_GT(expect_true_hits(probe(), TreeMaker(seed).of_slabs(2, 40, ", smooth: 0.05"), seed), 0.4);
}

TEST_P(Proxies, CarvingsAreExact) {
  Random random(5);
  const auto solid = [&] {
    const std::array forms{"box", "sphere, radius: 0.6", "cylinder", "box, scale: [1.5, 0.1, 1]"};
    return fmt::format("{{type: {}, rotate: {}, translate: {}}}", forms.at(random.below(4)),
                       text(random.in_cube(180)), text(random.in_cube(0.6)));
  };
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::array<std::string, 6> parts;
    std::ranges::generate(parts, solid);
    const auto& [a, b, c, d, e, f] = parts;
    const std::string shape = fmt::format(
        "{{type: union, of: [{{type: plane, point: [0, -1, 0]}}, {{type: intersection, of: [{}, {}]}}, "
        "{{type: difference, of: [{{type: union, of: [{}, {}]}}, {}, {}]}}]}}",
        a, b, c, d, e, f);
    EXPECT_LT(expect_true_hits(probe(), shape, seed), 0.02);
  }
}

}  // namespace
}  // namespace octaray::test
