#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "glsl/double_plan.h"
#include "glsl/evaluate.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(GlslInDoubles);

std::vector<double> interpret(const Probe& probe, const std::string& code,
                              const std::vector<Vector>& points) {
  return probe.interpret(glsl::compile({}, {.code = {code, {"toy.glsl", 1, 1}}},
                                       {glsl::Entry::Kind::distance, "f"}, probe.lanes),
                         points);
}

TEST_P(GlslInDoubles, AgreesWithTheCompiledCode) {
  Random random(5);
  std::vector<Point> points(200);
  std::ranges::generate(points, [&] { return cast<float>(random.in_cube(3)); });
  std::vector<Vector> wide(points.size());
  std::ranges::transform(points, wide.begin(), [](const Point& p) { return cast<double>(p); });
  for (const std::string body : {
           "return min(p.x, p.y) * max(p.z, -p.x) / (4. + p.y) + trunc(p.x) + round(p.y) + abs(p.z) + iTime;",
           "return sin(p.x) + cos(9. * p.y) + acos(p.z / 3.) + atan(p.x, p.y) + exp(p.z / 3.) + log(4. + "
           "p.x);",
           // Lanes leave loops at different times, and by different ways.
           "float s = 0.; for (int i = 0; i < 9; i++) { if (float(i) > p.x + 3.) break; if (p.y > s) { s += "
           ".5; "
           "continue; } for (int k = 0; k < i; k++) { s += .1 * p.z; if (s < -1.) return float(k); } } "
           "return s;",
           "float a = p.x, b = p.y; for (int i = 0; i < int(p.z + 4.); i++) { float t = a; a = b; b = t + "
           "1.; } return a - 2. * b;",
           "float v[7]; int n[7]; for (int i = 0; i < 7; i++) { v[i] = p.x * float(i); n[i] = i * i; } "
           "v[int(p.z + 3.)] = 9.; return v[int(p.y + 3.)] + float(n[int(p.x + 3.)]);",
           "const float v[6] = float[](1., 4., 2., 8., 5., 7.); float w[6] = float[](p.x, p.y, 3., p.z, 0., "
           "1.); "
           "return v[int(p.x + 3.)] + w[int(p.y + 3.)];",
           "switch (int(p.x)) { case 0: p.y += 1.; case 1: return p.y; case -1: break; default: return 7.; } "
           "return p.z;",
           // Whole numbers wrap at 32 bits, and a bit cast sees a float.
           "uint h = floatBitsToUint(p.x) * 747796405u + uint(int(p.y * 9.)); h ^= h >> 13; "
           "return uintBitsToFloat(h >> 9 | 0x3f800000u) + float(int(h) / 7 % 5) + float(h < 99999999u);",
           // A hash magnifies the rounding of floats, and must still give the same shape.
           "return fract(sin(dot(floor(p * 9.), vec3(127.1, 311.7, 74.7))) * 43758.5453);",
       }) {
    const std::string code = "float f(vec3 p) { " + body + " }";
    const std::vector<float> compiled = evaluate(code, points, probe().lanes);
    const std::vector<double> interpreted = interpret(probe(), code, wide);
    // The last bit of a sine may differ, and take a hash round from 1 to 0.
    const auto [margin, period] = body.contains("43758") ? std::pair(0.01, 1.0) : std::pair(1e-4, 1e9);
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_NEAR(std::remainder(interpreted[i] - compiled[i], period), 0, margin) << body;
  }
}

TEST_P(GlslInDoubles, KeepsAllTheDigitsThroughBranchesAndArrays) {
  const Vector p{0.123456789012345, 1.987654321098765, 2.5};
  const double expected = std::sin(p.x) * 0.1 + std::exp(p.y) + std::fmod(p.y * 1e9, 2.0);
  EXPECT_NEAR(interpret(probe(),
                        "float f(vec3 p) { float v[6]; v[int(p.z)] = sin(p.x) * .1; float s = 0.;"
                        "for (int i = 0; i < 6; i++) if (p.z > 1.) s += v[i];"
                        "return s + exp(p.y) + mod(p.y * 1e9, 2.); }",
                        {p})[0],
              expected, 1e-14);
}

TEST_P(GlslInDoubles, RefusesALoopThatDoesNotEnd) {
  EXPECT_THAT(error_from([&] {
                interpret(probe(), "float f(vec3 p) {\nwhile (p.x > 0.) p.y += 1.;\nreturn p.y; }",
                          {{1, 0, 0}});
              }),
              testing::AllOf(testing::StartsWith("toy.glsl:2:"), HasSubstr("has not ended")));
}

TEST(GlslConstants, AreWidenedToWhatWasWritten) {
  EXPECT_EQ(glsl::as_written(-0.1F), -0.1);
  EXPECT_EQ(glsl::as_written(3.14159265F), std::numbers::pi);
  EXPECT_EQ(glsl::as_written(0x1p-20F), 0x1p-20);
  EXPECT_EQ(glsl::as_written(16777215.0F), 16777215);
}

}  // namespace
}  // namespace octaray::test
