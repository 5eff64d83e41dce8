#pragma once

#include "glsl/evaluate.h"
#include "math/srgb.h"

namespace octaray::test {

inline std::string showing(const std::string& color) {
  return "void mainImage(out vec4 c, in vec2 p) { c.rgb = vec3(" + color + "); }";
}

/// Expects what a browser would show at each place, whose y runs upwards.
inline void expect_shown(const Picture& picture, const std::function<Vector(double x, double y)>& shown,
                         double tolerance = 2e-5) {
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    if (testing::Test::HasFatalFailure()) return;
    const Vector wanted = shown(x + 0.5, picture.frame.size.y - y - 0.5);
    const Vector linear = each(wanted, [](double value) { return srgb_to_linear(clamp(value, 0.0, 1.0)); });
    ASSERT_LT(length(color_at(picture, x, y) - linear), tolerance) << x << ", " << y << ": " << text(wanted);
    ASSERT_EQ(picture.at(x, y, 3), 1);
  });
}

inline void expect_flat(const Picture& picture, const Vector& shown) {
  expect_shown(picture, [&](double, double) { return shown; });
}

}  // namespace octaray::test
