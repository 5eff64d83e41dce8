#pragma once

#include <string>
#include <vector>

#include "glsl/routine.h"
#include "support/scenes.h"

namespace octaray::test {

/// The values of `float f(vec3)` in `code`, which is taken to be the file toy.glsl.
inline std::vector<float> evaluate(const std::string& code, const std::vector<Point>& points, int lanes) {
  const glsl::Routine routine =
      glsl::compile({}, {.code = {code, {"toy.glsl", 1, 1}}}, {glsl::Entry::Kind::distance, "f"}, lanes);
  const auto width = static_cast<std::size_t>(lanes);
  const std::size_t packets = (points.size() + width - 1) / width;
  std::vector<float> inputs(3 * packets * width);
  for (std::size_t i = 0; i < packets * width; ++i) {
    const Point& p = points[i % points.size()];
    float* const x = &inputs[i / width * 3 * width + i % width];
    std::tie(x[0], x[width], x[2 * width]) = std::tuple(p.x, p.y, p.z);
  }
  std::vector<float> values(packets * width);
  routine.run(inputs.data(), values.data(), static_cast<int>(packets));
  values.resize(points.size());
  return values;
}

/// A scene of a shader.
inline std::string shader_scene(const std::string& code, const std::string& more_keys = "") {
  return "image: {size: [32, 16]}\nshader: {code: " + yaml_string(code) + ", " + more_keys + "}";
}

}  // namespace octaray::test
