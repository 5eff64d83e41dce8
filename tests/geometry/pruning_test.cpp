#include "geometry/tree_maker.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Pruning);

constexpr float epsilon = 0.0002F;

/// Its rays may start inside, and all of them march.
std::string field_scene(const std::string& shape, bool prune) {
  return fmt::format(
      "camera: {{section: true}}\nmarch: {{epsilon: {}, max_steps: 20000, max_distance: 12, prune: "
      "{}}}\nobjects: [{{type: sdf, "
      "shape: {}}}]",
      epsilon, prune, shape);
}

/// Judges each ray by the whole field, and not by whether it agrees with another marcher.
class Judge {
 public:
  Judge(const Probe& probe, const std::string& shape)
      : probe_(probe),
        scene_(scene_at_origin(field_scene(shape, false))),
        field_(first_field(scene_, probe)) {}

  /// Where two marchers part, the nearer hit must be on the surface, and the other ray must only graze it.
  void expect_only_a_graze(const Ray& ray, const RayHit& a, const RayHit& b) const {
    const float nearer = min(a.stopped_at, b.stopped_at);
    std::vector<Point> points{ray.origin};
    for (int step = 0; step < 50 && (step == 0 || nearer + 0.002F * step < max(a.stopped_at, b.stopped_at));
         ++step)
      points.push_back(ray.origin + ray.direction * (nearer + 0.002F * step));
    const std::vector<FieldValue> values = probe_.evaluate(field_, points);
    ASSERT_LT(abs(values[1].distance), 5 * epsilon) << "a false surface";
    for (const FieldValue& value : std::span(values).subspan(1))
      ASSERT_GT(values[0].distance > 0 ? value.distance : -value.distance, -2 * epsilon) << "a hole";
  }

  /// The share of hits whose normal is not the whole field's at the same point.
  [[nodiscard]] double wrong_normals(const std::vector<Ray>& rays, const std::vector<RayHit>& hits) const {
    std::vector<Point> points(rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i)
      points[i] = rays[i].origin + rays[i].direction * (hits[i].found ? hits[i].stopped_at : 0);
    const std::vector<FieldValue> values = probe_.evaluate(field_, points);
    double wrong = 0;
    for (std::size_t i = 0; i < rays.size(); ++i)
      wrong += hits[i].found && length(normalize(values[i].gradient) - hits[i].normal) > 0.02 ? 1 : 0;
    return wrong / static_cast<double>(rays.size());
  }

 private:
  const Probe& probe_;
  Scene scene_;
  sdf::UnitedField field_;
};

/// Rays that graze a surface within the tolerance may go either way. No other ray may differ.
void expect_same_surface(const Probe& probe, const std::string& shape, unsigned seed, auto trace,
                         bool is_smooth = true) {
  SCOPED_TRACE(shape);
  const std::vector<Ray> rays = Random(seed).beams(6, 1.5, seed % 2 == 0 ? 0.004 : 0.03);
  const std::vector<RayHit> expected = trace(field_scene(shape, false), rays, false, false);
  const Judge judge(probe, shape);
  for (const bool together : {false, true}) {
    const std::vector<RayHit> hits = trace(field_scene(shape, true), rays, together, false);
    const std::vector<RayHit> shadows = trace(field_scene(shape, true), rays, together, true);
    double grazes = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (shadows[i].found != hits[i].found) ++grazes;
      if (abs(hits[i].t - expected[i].t) < 0.01) continue;
      ++grazes;
      ASSERT_NO_FATAL_FAILURE(judge.expect_only_a_graze(rays[i], hits[i], expected[i])) << "ray " << i;
    }
    EXPECT_LT(grazes / static_cast<double>(rays.size()), is_smooth ? 0.004 : 0.015);
    // A point that rounding moves across a crease has the other side's normal, and a fractal is all creases.
    EXPECT_LT(is_smooth ? judge.wrong_normals(rays, hits) : 0, 0.002);
  }
}

TEST_P(Pruning, KeepsTheSurfaceOfRandomTrees) {
  // Sanitized kernels are 30 times slower.
  constexpr unsigned trees = OCTARAY_SANITIZED == 1 ? 8 : 60;
  for (unsigned seed = 0; seed < trees && !HasFailure(); ++seed) {
    expect_same_surface(probe(), TreeMaker(seed).of_everything(2 + static_cast<int>(seed % 3)), seed, trace);
  }
}

TEST_P(Pruning, KeepsTheSurfaceOfGyroidsAndGlsl) {
  const std::vector<std::string> extras{
      "intersection, of: [{type: gyroid, period: 0.8, thickness: 0.1}, {type: sphere}]",
      "glsl, code: 'float map(vec3 p) { return length(p) - 0.8 + 0.05 * sin(9. * p.x) * sin(9. * p.y); }'"};
  for (unsigned seed = 0; seed < 12 && !HasFailure(); ++seed)
    expect_same_surface(probe(), TreeMaker(seed, extras).of_everything(2), seed, trace);
}

TEST_P(Pruning, KeepsTheSurfaceOfFractals) {
  const std::vector<std::string> extras{"mandelbulb, iterations: 4", "julia, iterations: 5",
                                        "union, of: {type: mandelbox, iterations: 6, scale: 0.4}"};
  for (unsigned seed = 0; seed < 16 && !HasFailure(); ++seed)
    expect_same_surface(probe(), TreeMaker(seed, extras).of_everything(2), seed, trace, /*is_smooth=*/false);
}

TEST_P(Pruning, KeepsTheSurfaceOfManySimpleShapes) {
  for (unsigned seed = 0; seed < 8 && !HasFailure(); ++seed) {
    expect_same_surface(
        probe(),
        TreeMaker(seed).of_slabs(1 + static_cast<int>(seed % 4), 100, seed < 4 ? "" : ", smooth: 0.05"), seed,
        trace);
  }
}

TEST_P(Pruning, StaysWithinItsMemoryWhenNothingComesApart) {
  Scene scene =
      scene_at_origin("objects: [{type: sdf, shape: {type: union, smooth: 0.05, of: {type: box}}}]");
  auto& shapes = std::get<shape::Union>(std::get<object::Sdf>(scene.objects[0].form).shape.form).of;
  Random random(16);
  for (int i = 0; i < 1500; ++i) shapes.push_back({shape::Torus{1, 0.01}, {.rotate = random.in_cube(180)}});
  const auto [stored, budget] = probe().tree_size(first_field(scene, probe()));
  EXPECT_GT(stored, 0);
  EXPECT_LE(stored, budget);
}

TEST(ManyShapes, FiftyThousandMatchTheirAnalyticTwins) {
  Scene marched = parse_scene(
      "image: {size: [160, 90], samples: 1}\ncamera: {position: [0, 0, 4]}\nintegrator: {type: normals}");
  Scene analytic = marched;
  shape::Union all;
  Random random(17);
  for (int i = 0; i < 50'000; ++i) {
    const Placement placement{.center = random.in_cube(1.5)};
    all.of.push_back({shape::Sphere{0.02}, placement});
    analytic.objects.push_back({shape::Sphere{0.02}, placement});
  }
  marched.march.epsilon = 1e-5;
  marched.objects.push_back({object::Sdf{{all}}});
  EXPECT_LT(share_differing(render_to_memory(marched), render_to_memory(analytic), 0.05), 0.005);
}

}  // namespace
}  // namespace octaray::test
