#include <set>

#include "geometry/conformance_cases.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Conformance);

std::vector<ConformanceCase> all_cases() {
  std::vector<ConformanceCase> cases = primitive_cases();
  for (ConformanceCase& more : operator_cases()) cases.push_back(std::move(more));
  cases.append_range(freeform_cases());
  return cases;
}

Scene scene_of(const ConformanceCase& node) {
  return scene_at_origin("shapes: {named: {type: sphere}}\nobjects: [{type: sdf, shape: {" + node.yaml +
                         "}}]");
}

/// Calls `verify(node, field, point, value)` at random points.
void at_random_points(const Probe& probe, auto verify) {
  for (const ConformanceCase& node : all_cases()) {
    SCOPED_TRACE(node.yaml);
    const Scene scene = scene_of(node);
    const sdf::UnitedField field = first_field(scene, probe);
    Random random(10);
    std::vector<Point> points(1500);
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = cast<float>(random.in_cube(i % 3 == 0 ? 2.5 : 1.1));
    const std::vector<FieldValue> values = probe.evaluate(field, points);
    const auto failures = [] {
      return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
    };
    for (std::size_t i = 0, before = failures();
         i < points.size() && static_cast<std::size_t>(failures()) == before; ++i) {
      verify(node, field, cast<double>(points[i]), values[i]);
    }
  }
}

TEST(ConformanceCases, CoverEveryKindOfNode) {
  std::set<std::size_t> kinds;
  for (const ConformanceCase& node : all_cases())
    kinds.insert(std::get<object::Sdf>(scene_of(node).objects[0].form).shape.form.index());
  EXPECT_EQ(kinds.size(), std::variant_size_v<shape::Form>);
}

TEST_P(Conformance, SignTellsInsideFromOutside) {
  at_random_points(probe(), [](const ConformanceCase& node, const sdf::FieldCode&, const Vector& p,
                               const FieldValue& value) {
    if (!node.contains || abs(value.distance) < 1e-4) return;
    EXPECT_EQ(value.distance < 0, node.contains(p)) << text(p);
  });
}

TEST_P(Conformance, AStepNeverCrossesTheSurface) {
  Random random(11);
  at_random_points(probe(), [&](const ConformanceCase& node, const sdf::FieldCode& field, const Vector& p,
                                const FieldValue& value) {
    if (!node.contains || value.distance < 1e-3) return;
    // A fractal's estimate runs long in a few places, where the marcher then finds itself inside and stops.
    const double step = (node.promise == ConformanceCase::estimate ? 0.5 : 0.999) * value.distance *
                        field.whole.inverse_slope;
    for (const Vector& direction :
         {-normalize(cast<double>(value.gradient) + splat(1e-9)), random.direction()}) {
      EXPECT_FALSE(node.contains(p + direction * step)) << text(p);
    }
  });
}

TEST_P(Conformance, AnExactDistanceEndsOnTheSurface) {
  Random random(12);
  at_random_points(probe(), [&](const ConformanceCase& node, const sdf::FieldCode&, const Vector& p,
                                const FieldValue& value) {
    if (node.promise != ConformanceCase::exact_outside || value.distance < 1e-3) return;
    const Vector nearest = p - cast<double>(value.gradient) * double{value.distance};
    bool touches = false;
    for (int attempt = 0; attempt < 2000 && !touches; ++attempt)
      touches = node.contains(nearest + random.in_cube(2e-3));
    EXPECT_TRUE(touches) << text(p);
  });
}

TEST_P(Conformance, SlopeStaysWithinTheBoundAndMatchesTheGradient) {
  Random random(13);
  double compared = 0;
  double matching = 0;
  at_random_points(probe(), [&](const ConformanceCase& node, const sdf::FieldCode& field, const Vector& p,
                                const FieldValue& value) {
    if (node.promise == ConformanceCase::estimate) return;
    const Vector direction = random.direction();
    const double far = random.between(0.01, 0.5);
    const auto others =
        probe().evaluate(field, {cast<float>(p + direction * far), cast<float>(p + direction * 1e-3),
                                 cast<float>(p - direction * 1e-3)});
    // That of noise is only likely to hold, unless it is under a shell.
    const double steepest = node.yaml.starts_with("type: displace") ? 1.5 : 1.001;
    EXPECT_LE(length(value.gradient) * field.whole.inverse_slope, steepest) << text(p);
    EXPECT_LE(abs(others[0].distance - value.distance) * field.whole.inverse_slope, steepest * far)
        << text(p);
    compared += 1;
    matching += abs((others[1].distance - others[2].distance) / 2e-3 -
                    dot(cast<double>(value.gradient), direction)) < 0.01
                    ? 1
                    : 0;
  });
  // A few differences straddle a crease.
  EXPECT_GT(matching / compared, 0.995);
}

TEST_P(Conformance, DoublesAgreeWithFloats) {
  Random random(14);
  std::vector<Point> points(100);
  for (Point& point : points) point = cast<float>(random.in_cube(1.2));
  for (const ConformanceCase& node : all_cases()) {
    const Scene scene = scene_of(node);
    const sdf::FieldObject object = first_object(scene, probe());
    const auto values_in = [&](bool doubles) {
      return probe().evaluate(sdf::UnitedField({&object, 1}, {}, false, doubles), points);
    };
    const std::vector<FieldValue> floats = values_in(false);
    const std::vector<FieldValue> doubles = values_in(true);
    int alike = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point& gradient = floats[i].gradient;
      const bool is_same = abs(doubles[i].distance - floats[i].distance) < 1e-4F &&
                           length(doubles[i].gradient - gradient) < 0.01F * (1 + length(gradient));
      const bool is_on_same_side = (doubles[i].distance < 0) == (floats[i].distance < 0);
      // In doubles, a Mandelbulb has a closer estimate of the same surface.
      if (node.yaml.starts_with("type: mandelbulb") ? is_on_same_side : is_same) ++alike;
    }
    // An orbit may magnify the rounding of floats.
    EXPECT_GE(alike, node.promise == ConformanceCase::estimate ? 95 : 100) << node.yaml;
  }
}

TEST_P(Conformance, ExtentHoldsTheShape) {
  at_random_points(probe(), [](const ConformanceCase& node, const sdf::FieldCode& field, const Vector& p,
                               const FieldValue& value) {
    const double beyond = length(p - clamp(p, field.bounds.low, field.bounds.high));
    if (beyond == 0) return;
    EXPECT_GT(value.distance, 0) << text(p);
    if (node.promise == ConformanceCase::estimate) return;
    EXPECT_LE(beyond, value.distance * field.slack + 1e-4) << text(p);
  });
}

}  // namespace
}  // namespace octaray::test
