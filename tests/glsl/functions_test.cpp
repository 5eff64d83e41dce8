#include <cmath>

#include "glsl/evaluate.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(GlslFunctions);

TEST_P(GlslFunctions, TranscendentalsMatchTheStandardLibrary) {
  struct Case {
    std::string expression;
    double low, high;
    double (*exact)(double x, double y);
    double tolerance;  ///< Relative to the result, or to 1 if that is larger.
  };
  const std::vector<Case> cases{
      {"sin(p.x)", -300, 300, [](double x, double) { return std::sin(x); }, 4e-7},
      {"cos(p.x)", -300, 300, [](double x, double) { return std::cos(x); }, 4e-7},
      {"sin(p.x) * 43758.5", -300, 300, [](double x, double) { return std::sin(x) * 43758.5; }, 1e-3},
      {"tan(p.x)", -1.4, 1.4, [](double x, double) { return std::tan(x); }, 3e-6},
      {"asin(p.x)", -1, 1, [](double x, double) { return std::asin(x); }, 2e-6},
      {"acos(p.x)", -1, 1, [](double x, double) { return std::acos(x); }, 2e-6},
      {"atan(p.x, p.y)", -9, 9, [](double x, double y) { return std::atan2(x, y); }, 2e-6},
      {"exp(p.x)", -20, 20, [](double x, double) { return std::exp(x); }, 2e-6},
      {"exp2(p.x)", -100, 100, [](double x, double) { return std::exp2(x); }, 4e-7},
      {"log(p.x)", 1e-3, 50, [](double x, double) { return std::log(x); }, 4e-7},
      {"pow(p.x, p.y)", 1e-3, 5, [](double x, double y) { return std::pow(x, y); }, 3e-6},
      {"pow(p.x, 7.0)", -3, 3, [](double x, double) { return std::pow(x, 7); }, 1e-6},
      {"inversesqrt(p.x)", 1e-3, 50, [](double x, double) { return 1 / std::sqrt(x); }, 3e-7},
      {"sinh(p.x)", -9, 9, [](double x, double) { return std::sinh(x); }, 2e-6},
      {"tanh(p.x)", -200, 200, [](double x, double) { return std::tanh(x); }, 2e-6},
      {"asinh(p.x)", -9, 9, [](double x, double) { return std::asinh(x); }, 2e-6},
      {"acosh(p.x)", 1.1, 9, [](double x, double) { return std::acosh(x); }, 2e-6},
      {"atanh(p.x)", -0.9, 0.9, [](double x, double) { return std::atanh(x); }, 2e-6}};
  Random random(70);
  for (const auto& [expression, low, high, exact, tolerance] : cases) {
    std::vector<Point> points(2000);
    for (Point& p : points) p = cast<float>(Vector{random.between(low, high), random.between(low, high), 0});
    const auto values = evaluate("float f(vec3 p) { return " + expression + "; }", points, probe().lanes);
    double worst = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double wanted = exact(points[i].x, points[i].y);
      worst = max(abs(values[i] - wanted) / max(abs(wanted), 1.0), worst);
      ASSERT_FALSE(std::isnan(values[i])) << expression;
    }
    EXPECT_LT(worst, tolerance) << expression;
  }
}

/// Each runs on p = (3, -4, 0.5): as an input, as a constant, and as a value that changes with the frame.
void expect_values(int lanes, const std::vector<std::pair<std::string, double>>& cases) {
  for (const char* point : {"q", "vec3(3, -4, 0.5)", "vec3(3, -4, 0.5) + iTime"}) {
    std::string code = fmt::format("float f(vec3 q) {{ vec3 p = {}; ivec3 i = ivec3(p);\n", point);
    std::vector<Point> points;
    // The case's number rides on z, and leaves it again exactly.
    code.insert(code.find("vec3 p"), "int which = int(q.z); q.z = fract(q.z); ");
    for (const auto& [expression, value] : cases) {
      code += fmt::format("if (which == {}) {{ {}; }}\n", points.size(),
                          !expression.contains("return") ? "return float(" + expression + ")" : expression);
      points.push_back({3, -4, static_cast<float>(points.size()) + 0.5F});
    }
    const std::vector<float> values = evaluate(code + "}", points, lanes);
    for (std::size_t i = 0; i < cases.size(); ++i)
      EXPECT_NEAR(values[i], cases[i].second, 2e-5) << cases[i].first << " with p = " << point;
  }
}

TEST_P(GlslFunctions, BuiltInsGiveWhatTheSpecificationSays) {
  expect_values(probe().lanes, {{"length(p.xy)", 5},
                                {"distance(p.xy, p.yx)", 7 * std::sqrt(2)},
                                {"normalize(p.xy).y", -0.8},
                                {"cross(p, p.yzx).z", -14.5},
                                {"reflect(p, vec3(0, 1, 0)).y", 4},
                                {"refract(normalize(p.xy), vec2(0, 1), p.z).x", 0.3},
                                {"refract(normalize(p.xy), vec2(0, 1), p.x).x", 0},
                                {"faceforward(p, p, p).x", -3},
                                {"mod(p.y, p.x)", 2},
                                {"fract(-p.z * 0.5)", 0.75},
                                {"ceil(p.z) + floor(-p.z) + trunc(-p.z)", 0},
                                {"roundEven(p.x - p.z)", 2},
                                {"sign(p.y) + sign(p.x - 3.0)", -1},
                                {"float whole; return modf(p.y - p.z, whole) * whole", 2},
                                {"mix(p.x, p.y, p.z)", -0.5},
                                {"mix(p.xy, p.yx, bvec2(p.x > 0.0, false)).x", -4},
                                {"step(p.x, 3.0) + step(p.x, p.y)", 1},
                                {"smoothstep(0.0, 2.0, p.z)", 0.15625},
                                {"degrees(p.z)", 28.6478898},
                                {"(mat2(p.x, p.y, p.z, 1) * p.xy).y", -16},
                                {"(p.xy * mat2(p.x, p.y, p.z, 1)).y", -2.5},
                                {"(mat2x3(p, p.zxy) * mat3x2(p, p))[2][1]", 17.5},
                                {"transpose(mat2x3(p, p.zxy))[2][1]", -4},
                                {"outerProduct(p, p.zy)[1][0]", -12},
                                {"determinant(mat3(p, p.yzx, p.zxy))", 18.875},
                                {"(inverse(mat3(p, p.yzx, p.zxy)) * p.yzx).y", 1},
                                {"matrixCompMult(mat2(p, 1), mat2(p, 1))[0][1]", 16},
                                {"any(lessThan(p, vec3(0))) && !all(lessThan(p, vec3(0)))", 1},
                                {"p == p.xyz && p != p.xzy", 1},
                                {"isnan(sqrt(p.y)) && isinf(1.0 / (p.x - 3.0))", 1},
                                {"7 * i.y / i.x", -9},
                                {"(i.x + 8) % i.x", 2},
                                {"uint(i.y) / uint(i.x) == 1431655764u", 1},
                                {"(i.y >> 1) + (i.x << 2) + int(uint(i.y) >> 30)", 13},
                                {"(i.x ^ i.y) + (i.x & 6) + (~i.x | 1)", -2},
                                {"abs(i.y) + sign(i.y) + clamp(i.y, -2, 2) + max(i.x, i.y)", 4},
                                {"floatBitsToUint(p.z) == 0x3f000000u", 1},
                                {"packHalf2x16(p.xy) == 0xc4004200u", 1},
                                {"unpackHalf2x16(packHalf2x16(p.yz)).x", -4},
                                {"unpackSnorm2x16(packSnorm2x16(p.zy)).y", -1},
                                {"p[i.x - 2]", -4},
                                {"p[i.x - 1] = 9.0; return p.z + p.x", 12}});
}

TEST_P(GlslFunctions, WhatIsUndefinedIsAsInABrowser) {
  expect_values(
      probe().lanes,
      {{"smoothstep(2.0, 0.0, p.z)", 0.84375},
       {"clamp(0.0, 1.0, p.z)", 0.5},
       {"max(sqrt(p.y), p.x) + min(p.z, sqrt(p.y))", 3.5},
       {"float unset; vec2 pair[2]; return unset + pair[1].y + p.x", 3},
       {"float sum; for (int k; k < 30; ++k) { float own; own += p.z; sum += own; } return sum", 15},
       {"uint(p.y) == 0xfffffffcu", 1},
       {"i.x / i.z + i.x % i.z", 3},
       {"(i.x << 31) / (i.y + 3) == 1 << 31", 1},
       {"float a[3] = float[](1., 2., 3.); return a[i.x * 99999] * 10. + a[i.y]", 31},
       {"float a[99], b[99]; b[i.x] = 1.; a[i.x * 34] = 2.; a[i.y] = 3.; return b[3] + a[98] * a[0]", 7}});
}

TEST(GlslSource, TakesWhatShadertoyTakes) {
  for (const char* code :
       {"#if HW_PERFORMANCE == 1\nfloat f(vec3 p) { return p.x; }\n#endif",
        "#version 300 es\nprecision highp float; float f(lowp vec3 buffer) { return buffer.x; }",
        "void half_of(out vec2 v) { v.y = 1.; } float f(vec3 p) { half_of(p.xy); return p.x * p.y; }",
        "#define TWICE(a) a + a\nfloat f(vec3 p) { return TWICE() p.x; }",
        "float start = iTime + 1.; float f(vec3 p) { return p.x * start; }",
        ("\xEF\xBB\xBF#define X \\\r\n p.x\r\nfloat\xC2\xA0"
         "f(vec3 p) { return X; } // 影\\")}) {
    EXPECT_EQ(evaluate(code, {{2, 0, 0}}, fewest_lanes)[0], 2) << code;
  }
}

}  // namespace
}  // namespace octaray::test
