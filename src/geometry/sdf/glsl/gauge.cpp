#include "geometry/sdf/glsl/gauge.h"

#include <algorithm>
#include <numeric>

#include "geometry/limits.h"

namespace octaray::sdf {

std::vector<float> Gauge::values(std::span<const Point> points) const {
  const auto width = static_cast<std::size_t>(lanes);
  const std::size_t packets = (points.size() + width - 1) / width;
  std::vector<float> inputs(3 * width * packets);
  for (std::size_t packet = 0; packet < packets; ++packet) {
    for (std::size_t i = 0; i < width; ++i) {
      const Point& p = points[std::min(packet * width + i, points.size() - 1)];
      float* const x = &inputs[3 * packet * width + i];
      std::tie(x[0], x[width], x[2 * width]) = std::tie(p.x, p.y, p.z);
    }
  }
  std::vector<float> outputs(width * packets);
  function.run(inputs.data(), outputs.data(), static_cast<int>(packets));
  outputs.resize(points.size());
  return outputs;
}

std::vector<float> Gauge::distances(std::span<const Point> points) const {
  std::vector<float> own = values(points);
  for (float& value : own) value = reading.as_number(value);
  for (std::size_t i = 0; reading.longest_step > 0 && i < own.size(); ++i) {
    const float span = reading.span();
    const std::vector<float> beside = values(std::array{
        points[i] + Point{span, 0, 0}, points[i] + Point{0, span, 0}, points[i] + Point{0, 0, span}});
    own[i] = reading.over_slope(own[i], Point{beside[0], beside[1], beside[2]});
  }
  for (float& value : own) value = reading.with_inside(value);
  return own;
}

std::vector<float> Gauge::cast(std::span<const Point> origins, std::span<const Point> directions) const {
  constexpr int most_steps = 256;
  constexpr float hit_share = 2e-3F;
  constexpr float farthest = 1e5F;
  std::vector<float> ends(origins.size(), unlimited);
  std::vector<float> travelled(origins.size());
  std::vector<std::size_t> going(origins.size());
  std::ranges::iota(going, 0);
  for (int step = 0; step < most_steps && !going.empty(); ++step) {
    std::vector<Point> points;
    points.reserve(going.size());
    for (const std::size_t ray : going) points.push_back(origins[ray] + directions[ray] * travelled[ray]);
    const std::vector<float> room = distances(points);
    for (std::size_t i = 0; i < going.size(); ++i) {
      float& t = travelled[going[i]];
      if (room[i] <= hit_share * t) ends[going[i]] = t;
      t += min(room[i] / lipschitz, t + 1 + length(points[i]));
    }
    std::erase_if(going,
                  [&](std::size_t ray) { return ends[ray] < unlimited || !(travelled[ray] < farthest); });
  }
  return ends;
}

}  // namespace octaray::sdf
