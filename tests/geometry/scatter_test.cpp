#include "geometry/copies/layout.h"
#include "support/files.h"
#include "support/meshes.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

class Scatter : public OnEachIsa {
 protected:
  struct Copy {
    Transform place;
    Vec3<float> tint;
  };

  [[nodiscard]] std::vector<Copy> scattered(const std::string& ground, const std::string& keys) const {
    const Scene scene = parse_scene("objects: [{name: ground, " + ground +
                                        "}, {type: scatter, on: ground, of: {type: box}, " + keys + "}]",
                                    folder_ / "scene.yaml");
    BuildCache cache;
    SceneDigests digests(scene);
    const std::vector<PlacedObject> all = place_objects(scene.objects);
    const auto layout =
        copies::Layout::of(all.back(), all, {scene, probe().kernels.geometry, cache, digests});
    std::vector<Copy> copies;
    copies.reserve(layout->size());
    for (std::size_t i = 0; i < layout->size(); ++i)
      copies.push_back({layout->to_scene(i), layout->tint_of(i)});
    return copies;
  }

  static Vector up_of(const Copy& copy) { return normalize(copy.place.vector(Vector{0, 1, 0})); }

  Scratch folder_;
};
INSTANTIATE_TEST_SUITE_P(, Scatter, testing::ValuesIn(supported_isas()));

TEST_P(Scatter, CopiesStandEvenlyOnEveryKindOfSurface) {
  folder_.write("box.obj", box_as_obj({1, 2, 3}));
  for (const char* ground : {"type: box, size: [1, 2, 3]", "type: sdf, shape: {type: box}, scale: [1, 2, 3]",
                             "type: mesh, file: box.obj"}) {
    Vector counts{};
    for (const Copy& copy : scattered(ground, "count: 4400")) {
      EXPECT_NEAR(largest(abs(copy.place.offset) - Vector{0.5, 1, 1.5}), 0, 1e-3) << ground;
      EXPECT_GT(dot(up_of(copy), copy.place.offset), 0.499) << ground;
      counts = counts + abs(up_of(copy));
    }
    // Four standard deviations.
    EXPECT_LT(largest(abs(counts - Vector{2400, 1200, 800})), 140) << ground;
  }
}

TEST_P(Scatter, KeepsToItsRangesAndLimits) {
  const auto copies = scattered("type: sphere, radius: 2, translate: [0, 1, 0]",
                                "count: 500, align: 0, slopes: [30, 180], heights: [2, 9], scales: [2, 3], "
                                "scale: 0.1, turns: [0, 90], colors: [[1, 0, 0], [0, 0, 1]]");
  ASSERT_EQ(copies.size(), 500);
  Bounds<double> ranges;
  for (const auto& [place, tint] : copies) {
    EXPECT_GT(up_of({place, tint}).y, 0.9999);
    EXPECT_NEAR(tint.x + tint.z, 1, 1e-6);
    const Vector x = place.vector(Vector{1, 0, 0});
    ranges.include(Vector{place.offset.y, length(x), std::atan2(-x.z, x.x)});
  }
  EXPECT_LT(largest(abs(ranges.low - Vector{2, 0.2, 0})), 0.015);
  EXPECT_LT(largest(abs(ranges.high - Vector{1 + std::numbers::sqrt3, 0.3, pi / 2})), 0.015);
}

TEST_P(Scatter, CopiesGoWithTheirGroundAndFollowTheSeed) {
  const std::string torus = "type: sdf, shape: {type: torus}";
  const auto still = scattered(torus, "count: 50");
  const auto moved = scattered(torus + ", rotate: [30, 0, 0], translate: [5, 0, 0]", "count: 60");
  for (std::size_t i = 0; i < still.size(); ++i) {
    const Transform wanted = translation({5, 0, 0}) * rotation({30, 0, 0}) * still[i].place;
    EXPECT_LT(length(moved[i].place.point(Vector{1, 1, 0}) - wanted.point(Vector{1, 1, 0})), 0.01);
  }
  EXPECT_NE(scattered(torus, "seed: 1")[0].place.offset, still[0].place.offset);
}

TEST_P(Scatter, SaysWhyItHasNoPlace) {
  const auto complaint = [&](const char* ground, const char* keys) {
    return error_from([&] { static_cast<void>(scattered(ground, keys)); });
  };
  EXPECT_THAT(complaint("type: plane", "count: 5"), HasSubstr("needs 'bounds'"));
  EXPECT_EQ(scattered("type: plane", "count: 5, bounds: [[-1, 0, -1], [1, 0, 1]]").size(), 5);
  EXPECT_THAT(complaint("type: sphere", "heights: [5, 6]"), HasSubstr("too little of 'ground'"));
  EXPECT_THAT(complaint("type: scatter, on: ground, of: {type: box}", "count: 5"),
              HasSubstr("cannot be a scatter"));
  EXPECT_THAT(error_from([] {
                draw("objects: [{type: box, name: hill}, {type: scatter, on: hil, of: {type: box}}]");
              }),
              HasSubstr("'hill'"));
}

}  // namespace
}  // namespace octaray::test
