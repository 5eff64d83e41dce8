#include <cmath>

#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Quadrics);

/// An object as equations: its surface is where `side` is 0 within `clip`, and if it is capped also where
/// `clip` is 0 inside `side`. Both are negative inside.
struct Implicit {
  std::string yaml;
  std::function<double(const Vector&)> side;
  std::function<double(const Vector&)> clip;
  bool capped;

  [[nodiscard]] double operator()(const Vector& p) const { return capped ? max(side(p), clip(p)) : side(p); }
};

std::vector<Implicit> implicit_forms() {
  const auto everywhere = [](const Vector&) { return -1.0; };
  const auto slab = [](const Vector& p) { return abs(p.y) - 0.75; };
  const auto level = [](const Vector& p) { return p.y; };
  const auto radial = [](const Vector& p) { return std::hypot(p.x, p.z); };
  std::vector<Implicit> forms{
      {"type: sphere, radius: 0.8", [](const Vector& p) { return length(p) - 0.8; }, everywhere, false},
      {"type: ellipsoid, radii: [1, 0.4, 0.7]",
       [](const Vector& p) { return length(p / Vector{1, 0.4, 0.7}) - 1; }, everywhere, false},
      {"type: box, size: [2, 1, 0.5]", [](const Vector& p) { return largest(abs(p) - Vector{1, 0.5, 0.25}); },
       everywhere, false},
      {"type: plane, point: [0, 0.2, 0], normal: [1, 2, 0]",
       [](const Vector& p) { return p.x + 2 * (p.y - 0.2); }, everywhere, false},
      {"type: disk, radius: 0.9", level, [=](const Vector& p) { return radial(p) - 0.9; }, false},
      {"type: rectangle, size: [2, 1]", level,
       [](const Vector& p) { return max(abs(p.x) - 1, abs(p.z) - 0.5); }, false}};
  for (const bool capped : {false, true}) {
    const std::string rest = fmt::format(", height: 1.5, radius: 0.8, capped: {}", capped);
    forms.push_back(
        {"type: cylinder" + rest, [=](const Vector& p) { return radial(p) - 0.8; }, slab, capped});
    forms.push_back({"type: cone" + rest,
                     [=](const Vector& p) { return radial(p) - 0.8 * (0.75 - p.y) / 1.5; }, slab, capped});
    forms.push_back({"type: cone, top_radius: 1.1" + rest,
                     [=](const Vector& p) { return radial(p) - 0.95 - 0.2 * p.y; }, slab, capped});
    forms.push_back({"type: paraboloid" + rest,
                     [=](const Vector& p) { return square(radial(p) / 0.8) * 1.5 - 0.75 - p.y; }, slab,
                     capped});
    forms.push_back({"type: hyperboloid, waist_radius: 0.3" + rest,
                     [=](const Vector& p) { return square(radial(p)) - 0.09 - 0.55 * square(p.y / 0.75); },
                     slab, capped});
    forms.push_back(
        {fmt::format("type: quadric, coefficients: [1, -0.5, 2, 0.3, -0.7, 0.4, 0.2, -0.6, 0.1, "
                     "-0.3], min: [-1, -0.5, -0.8], max: [0.6, 1, 0.8], capped: {}",
                     capped),
         [](const Vector& p) {
           const auto [x, y, z] = p;
           return x * x - 0.5 * y * y + 2 * z * z + 0.3 * x * y - 0.7 * x * z + 0.4 * y * z + 0.2 * x -
                  0.6 * y + 0.1 * z - 0.3;
         },
         [](const Vector& p) { return largest(max(Vector{-1, -0.5, -0.8} - p, p - Vector{0.6, 1, 0.8})); },
         capped});
  }
  return forms;
}

/// By bisection from small steps; 0 if there is none before `far`.
double first_root(const Implicit& form, const Vector& origin, const Vector& direction, double far) {
  const auto is_inside = [&](double t) { return form(origin + direction * t) < 0; };
  constexpr int steps = 600;
  for (int step = 0; step < steps; ++step) {
    double before = far * step / steps;
    double after = far * (step + 1) / steps;
    if (is_inside(before) == is_inside(after)) continue;
    for (int halving = 0; halving < 40; ++halving)
      (is_inside((before + after) / 2) == is_inside(before) ? before : after) = (before + after) / 2;
    if (form.capped || form.clip(origin + direction * after) <= 0) return after;
  }
  return 0;
}

std::vector<Ray> rays_from_outside_and_inside() {
  Random random(5);
  std::vector<Ray> rays;
  for (int i = 0; i < 300; ++i) {
    const Vector origin = random.in_cube(i % 2 == 0 ? 2.5 : 0.6);
    Vector direction = normalize(random.in_cube(0.8) - origin);
    if (i % 5 == 0) component(direction = {}, i % 3) = i % 4 < 2 ? 1 : -1;
    rays.push_back({cast<float>(origin), cast<float>(direction), 6});
  }
  return rays;
}

TEST_P(Quadrics, MatchTheirEquationsFromOutsideAndInside) {
  const std::vector<Ray> rays = rays_from_outside_and_inside();
  const Transform placement =
      translation({0.2, -0.1, 0.3}) * rotation({20, -35, 50}) * scaling({1.2, 0.8, -1});
  for (const Implicit& form : implicit_forms()) {
    for (const bool placed : {false, true}) {
      const std::string yaml =
          form.yaml +
          (placed ? ", scale: [1.2, 0.8, -1], rotate: [20, -35, 50], translate: [0.2, -0.1, 0.3]" : "");
      const std::vector<RayHit> hits = trace("objects: [{" + yaml + "}]", rays);
      const Transform to_local = placed ? inverse(placement) : Transform{};
      int agreeing = 0;
      for (std::size_t i = 0; i < rays.size(); ++i) {
        const Vector origin = to_local.point(cast<double>(rays[i].origin));
        const Vector direction = to_local.vector(cast<double>(rays[i].direction));
        const double t = first_root(form, origin, direction, 6);
        if (abs((hits[i].found ? hits[i].t : 0) - t) > 1e-4) continue;
        const Vector p = origin + direction * t;
        const Vector gradient =
            each(Vec3{Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}},
                 [&](const Vector& axis) { return form(p + axis * 1e-7) - form(p - axis * 1e-7); });
        const double turned = length(normalize(to_local.transposed(gradient)) - cast<double>(hits[i].normal));
        agreeing += static_cast<int>(t == 0 || turned < 1e-3);
      }
      // The reference steps over the shortest chords.
      EXPECT_GE(agreeing, 297) << yaml;
    }
  }
}

TEST_P(Quadrics, KeepSmallDistantSpheresRoundUpToTheirEdge) {
  std::vector<Ray> rays;
  for (const double offset : {0.0, 0.5, 0.99, 1.01})
    rays.push_back({{}, cast<float>(normalize(Vector{offset * 0.01, 0, -10000}))});
  const std::vector<RayHit> hits =
      trace("objects: [{type: sphere, center: [0, 0, -10000], radius: 0.01}]", rays);
  EXPECT_THAT((std::array{hits[0].found, hits[1].found, hits[2].found, hits[3].found}),
              testing::ElementsAre(true, true, true, false));
  EXPECT_NEAR(hits[1].normal.x, 0.5, 0.03);
}

TEST_P(Quadrics, AreWatertightAndNeverHitThemselvesAtAnyScale) {
  for (const double scale : {0.001, 1.0, 1000.0}) {
    for (const std::string form : {"sphere", "ellipsoid", "box", "cylinder", "cone", "paraboloid"}) {
      const Vector center = Vector{30, 20, -50} * scale;
      const std::string yaml =
          fmt::format("objects: [{{type: {}, scale: {}, rotate: [10, 20, 30], translate: {}}}]", form, scale,
                      text(center));
      Random random(6);
      std::vector<Ray> rays(3000);
      for (Ray& ray : rays)
        ray = {cast<float>(center + random.in_cube(0.1 * scale)), cast<float>(random.direction())};
      const std::vector<RayHit> hits = trace(yaml, rays);
      for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(hits[i].found) << yaml;
        const Vector normal = cast<double>(hits[i].normal);
        // Half of them graze the surface.
        const Vector onward = normalize(normalize(cross(normal, random.direction())) +
                                        normal * random.between(1e-4, i % 2 == 0 ? 1e-2 : 3));
        rays[i] = {rays[i].origin + rays[i].direction * hits[i].t + hits[i].normal * hits[i].clearance,
                   cast<float>(onward)};
      }
      for (const RayHit& again : trace(yaml, rays)) ASSERT_FALSE(again.found) << yaml;
    }
  }
}

std::vector<std::string> scattered_objects(int count) {
  Random random(7);
  const std::array types{"sphere", "sphere", "sphere", "box", "cone", "disk", "ellipsoid"};
  std::vector<std::string> objects;
  objects.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    objects.push_back(fmt::format("{{type: {}, scale: {}, rotate: {}, translate: {}}}",
                                  types[i % types.size()], random.between(0.02, 0.3),
                                  text(random.in_cube(180)), text(random.in_cube(2))));
  }
  return objects;
}

TEST_P(Quadrics, TreeFindsWhatTestingEachObjectFinds) {
  const std::vector<std::string> objects = scattered_objects(360);
  const std::vector<Ray> rays = Random(8).beams(12, 2, 0.02);
  std::vector<float> nearest(rays.size(), rays[0].far);
  std::string all;
  // So few objects get no tree.
  for (std::size_t first = 0; first < objects.size(); first += 12) {
    std::string few;
    for (std::size_t i = first; i < first + 12; ++i) few += objects[i] + ",";
    all += few;
    const std::vector<RayHit> hits = trace("objects: [" + few + "]", rays);
    for (std::size_t i = 0; i < rays.size(); ++i) nearest[i] = min(nearest[i], hits[i].t);
  }
  for (const bool together : {false, true}) {
    const std::vector<RayHit> hits = trace("objects: [" + all + "]", rays, together);
    const std::vector<RayHit> shadows = trace("objects: [" + all + "]", rays, together, true);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_NEAR(hits[i].t, nearest[i], 2e-4) << i;
      ASSERT_EQ(shadows[i].found, hits[i].found) << i;
    }
  }
}

TEST_P(Quadrics, TreeHoldsManyParticlesInOnePlace) {
  auto particles = std::make_shared<object::Particles>();
  particles->centers.assign(5000, {0, 0, -5});
  Scene scene = scene_at_origin("image: {}");
  scene.objects = {{.form = object::Spheres{.radius = 1, .particles = particles}}};
  const BuiltScene built(scene, probe());
  EXPECT_NEAR(probe().trace(built.world, {{{}, {0, 0, -1}}}, false, false)[0].t, 4, 1e-5);
}

TEST_P(Quadrics, RaysThatAreNotNumbersMissAndLeaveTheirNeighboursAlone) {
  std::string objects = "{type: plane, point: [0, -3, 0]}, {type: sdf, shape: {type: torus}},";
  for (const std::string& object : scattered_objects(100)) objects += object + ",";
  const std::vector<Ray> clean = Random(9).beams(2, 2, 0.01);
  std::vector<Ray> rays = clean;
  for (std::size_t i = 0; i < rays.size(); i += 5)
    component(i % 2 == 0 ? rays[i].origin : rays[i].direction, static_cast<int>(i % 3)) = std::nanf("");
  const std::vector<RayHit> expected = trace("objects: [" + objects + "]", clean);
  for (const bool together : {false, true}) {
    const std::vector<RayHit> hits = trace("objects: [" + objects + "]", rays, together);
    for (std::size_t i = 0; i < rays.size(); ++i)
      ASSERT_EQ(hits[i].found, i % 5 != 0 && expected[i].found) << i;
  }
}

}  // namespace
}  // namespace octaray::test
