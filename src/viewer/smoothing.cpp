#include "viewer/smoothing.h"

#include <algorithm>

#include "math/vector.h"
#include "parallel/parallel.h"

namespace octaray::viewer {
namespace {

/// Each pass reads nine pixels, twice as far apart as the last did (Dammertz et al., 2010).
constexpr int smoothing_passes = 3;
/// Keeps a dark texture from magnifying its gloss.
constexpr float least_albedo = 0.05F;
/// A neighbour counts for nothing if its normal is turned by more than this, as 1 less the cosine.
constexpr float most_turn = 0.15F;
/// The same for its depth, in shares of it for each pixel between them.
constexpr float most_slope = 0.03F;

struct Guides {
  Vec3<float> albedo;
  Vec3<float> normal;  ///< 0 on a miss.
  float depth;
};

float likeness(const Guides& a, const Guides& b, int step) {
  const float by_normal = 1 - (1 - dot(a.normal, b.normal)) / most_turn;
  const float by_depth = 1 - abs(a.depth - b.depth) / (most_slope * static_cast<float>(step) * a.depth);
  return by_normal > 0 && by_depth > 0 ? by_normal * by_depth : 0;
}

std::vector<Vec3<float>> blurred(const std::vector<Vec3<float>>& light, const std::vector<Guides>& guides,
                                 Vec2<int> size, int step) {
  std::vector<Vec3<float>> result(light.size());
  parallel_for(static_cast<std::size_t>(size.y), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.x; ++x) {
      const int pixel = y * size.x + x;
      Vec3<float> total = light[pixel];
      float weights = 1;
      for (int tap = 0; tap < 9; ++tap) {
        const Vec2 offset{tap % 3 - 1, tap / 3 - 1};
        const Vec2 other{x + offset.x * step, y + offset.y * step};
        if (offset == Vec2{0, 0} || other.x < 0 || other.y < 0 || other.x >= size.x || other.y >= size.y)
          continue;
        const int neighbour = other.y * size.x + other.x;
        const float weight = likeness(guides[pixel], guides[neighbour], step) /
                             static_cast<float>(1 + square(offset.x) + square(offset.y));
        total = total + light[neighbour] * weight;
        weights += weight;
      }
      result[pixel] = total / weights;
    }
  });
  return result;
}

}  // namespace

void add_smoothing_guides(ImageSettings& image) { image.passes = {Pass::albedo, Pass::normal, Pass::depth}; }

Picture smoothed(const Picture& draft) {
  const std::vector<std::string>& names = draft.frame.channels;
  const auto [albedo, normal, depth] = each(Vec3{"albedo.R", "N.x", "Z"}, [&](const char* name) {
    return std::ranges::find(names, name) - names.begin();
  });
  const auto three = [](const float* first) { return Vec3{first[0], first[1], first[2]}; };
  std::vector<Guides> guides;
  std::vector<Vec3<float>> light;
  for (std::size_t first = 0; first < draft.values.size(); first += names.size()) {
    const float* const pixel = &draft.values[first];
    guides.emplace_back(three(pixel + albedo) + splat(least_albedo), three(pixel + normal), pixel[depth]);
    light.push_back(three(pixel) / guides.back().albedo);
  }
  for (int pass = 0; pass < smoothing_passes; ++pass)
    light = blurred(light, guides, draft.frame.size, 1 << pass);

  Picture smooth{draft.frame};
  smooth.frame.channels.resize(4);
  for (std::size_t i = 0; i < light.size(); ++i) {
    const auto [red, green, blue] = light[i] * guides[i].albedo;
    smooth.values.insert(smooth.values.end(), {red, green, blue, draft.values[i * names.size() + 3]});
  }
  return smooth;
}

}  // namespace octaray::viewer
