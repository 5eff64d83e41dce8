#pragma once

#include "glsl/evaluate.h"
#include "math/srgb.h"
#include "support/files.h"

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

/// For a picture of 150x70.
inline void expect_same_bits_from_crops_and_shards(const Scene& scene) {
  const Picture crop = render_to_memory(scene, {.crop = Rect{61, 3, 9, 65}});
  EXPECT_EQ(share_differing(crop, render_to_memory(scene), 0), 0);
  const Scratch folder;
  render_to_files(scene, {folder / "whole.exr"});
  for (const int index : {1, 2})
    render_to_files(scene, {folder / std::to_string(index)}, {{}, Shard{index, 2}});
  merge({folder / "1", folder / "2"}, {folder / "merged.exr"});
  EXPECT_TRUE(read_bytes(folder / "whole.exr") == read_bytes(folder / "merged.exr"));
}

inline void expect_flat(const Picture& picture, const Vector& shown) {
  expect_shown(picture, [&](double, double) { return shown; });
}

}  // namespace octaray::test
