#include "support/scenes.h"

namespace octaray::test {
namespace {

/// The light that a white wall sends back to the middle of the picture.
double wall_lit_by(const std::string& headlamp, const std::string& camera) {
  return color_at(draw(fmt::format(R"(
image: {{size: [33, 33], samples: 4}}
camera: {{{}, fov: 5}}
lights: [{{type: headlamp, {}}}]
materials: {{white: {{type: diffuse, color: 1}}}}
objects: [{{type: plane, normal: [0, 0, 1], material: white}}])",
                                   camera, headlamp)),
                  16, 16)
      .x;
}

TEST(Headlamp, MakesWhatItFacesWhiteFromAnyDistance) {
  for (const char* fades : {"fades: false", "fades: true"}) {
    for (const char* camera : {"position: [0, 0, 0.001]", "position: [0, 0, 700]"})
      EXPECT_NEAR(wall_lit_by(fades, camera), 1, 0.01) << fades << camera;
  }
}

TEST(Headlamp, FadesOnlyIfAsked) {
  const std::string half_way = "position: [0, 0, 4], look_at: [0, 0, 2]";
  EXPECT_NEAR(wall_lit_by("intensity: 0.8", half_way), 0.8, 0.01);
  EXPECT_NEAR(wall_lit_by("intensity: 0.8, fades: true", half_way), 0.2, 0.01);
}

TEST(Headlamp, KeepsItsPlaceBesideTheCamera) {
  // The wall is seen at 45 degrees. One distance to the left of the camera, the lamp is straight before it.
  EXPECT_NEAR(wall_lit_by("offset: [-1, 0, 0]", "position: [3, 0, 3]"), 1, 0.01);
  EXPECT_NEAR(wall_lit_by("offset: [0, 1, 0]", "position: [0, -3, 3]"), 1, 0.01);
  EXPECT_NEAR(wall_lit_by("offset: [0, 0, 1], fades: true", "position: [0, 0, 3]"), 0.25, 0.01);
}

}  // namespace
}  // namespace octaray::test
