#include "octaray/session.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

constexpr const char* picked_scene = R"(image: {size: [48, 32], samples: 1, passes: [position]}
integrator: {type: normals}
materials: {red: {color: [1, 0, 0]}}
shapes:
  ear: {type: sphere, name: ear, radius: 0.5}
objects:
- {type: sphere, name: ball, material: red}
- type: sdf
  shape:
    type: union
    of:
    - {type: box, center: [-2, 0, 0]}
    - {type: use, shape: ear, translate: [2, 0, 0]})";

Scene picked_from(const std::string& camera) {
  return parse_scene(picked_scene, "s.yaml", {{"camera", camera}, {"image.frame", "3"}});
}

constexpr std::array picking_cameras{"{}",
                                     "{position: [1, 2, 6], shift: [0.1, -0.05], focal_length: 30}",
                                     "{position: [0, 1, 5], turntable: 20, up: [1, 2, 0]}",
                                     "{position: [0, 0, 4000], fov: 0.06}",
                                     "{type: orthographic, facing: [1, -1, -2]}",
                                     "{type: equirectangular, position: [0.5, 0.5, 1.5]}",
                                     "{matrix: [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 7, 0, 0, 0, 1]}",
                                     "{position: [0, 7, 0]}"};

TEST(Picking, GivesTheNameAndTheLineOfWhatIsSeen) {
  Session session(picked_from("{position: [0, 0, 5], type: orthographic, height: 4}"));
  const Pick ball = session.pick({24, 16});
  EXPECT_NEAR(*ball.distance, 4, 1e-5);
  EXPECT_EQ(std::tie(ball.name, ball.material, ball.location.line), std::tuple("ball", "red", 7));
  EXPECT_EQ(session.pick({8, 16}).location.line, 8);
  const Pick ear = session.pick({40, 16});
  EXPECT_EQ(std::tie(ear.name, ear.location.source, ear.location.line), std::tuple("ear", "s.yaml", 5));
  EXPECT_FALSE(session.pick({1, 1}).distance);
}

TEST(Picking, MeetsWhatThePositionPassShowsThroughAnyCamera) {
  for (const char* camera : picking_cameras) {
    const Picture picture = render_to_memory(picked_from(camera));
    Session session(picked_from(camera));
    int hits = 0;
    int agreeing = 0;
    for_each_pixel(picture.frame.window, [&](int x, int y) {
      const Vector shown = color_at(picture, x, y, channel_number(picture, "P.x"));
      const Pick pick = session.pick({x + 0.5, y + 0.5});
      hits += shown != Vector{} ? 1 : 0;
      agreeing +=
          pick.distance && length(pick.origin + pick.direction * *pick.distance - shown) < 0.05 ? 1 : 0;
    });
    EXPECT_GT(hits, 50) << camera;
    EXPECT_GT(agreeing, 0.95 * hits) << camera;
  }
}

TEST(Picking, TheStatedCameraGivesTheSamePictureFromItsYaml) {
  for (const char* camera : picking_cameras) {
    std::string stated;
    for (const std::string& line : yaml_lines(Session(picked_from(camera)).camera())) stated += line + "\n";
    EXPECT_THAT(stated, HasSubstr("look_at"));
    EXPECT_LT(
        share_differing(render_to_memory(picked_from(stated)), render_to_memory(picked_from(camera)), 0.01),
        0.003)
        << stated;
  }
}

TEST(Picking, ClearanceIsTheDistanceToTheNearestSurface) {
  EXPECT_NEAR(*Session(picked_from("{position: [0, 0, 1.25]}")).clearance(), 0.25, 0.01);
  EXPECT_FALSE(Session(Scene()).clearance());
}

TEST(EncodedPictures, HaveThePixelsOfTheFile) {
  const Scene scene = parse_scene(
      "image: {size: [70, 90], samples: 2, exposure: 0.5, transparent: true}\nobjects: [{type: sphere}]");
  const Scratch folder;
  render_to_files(scene, {folder / "a.png"});
  const auto encoded =
      folder.write("b.png", encode(render_to_memory(scene), scene.image, DisplayFormat::png));
  EXPECT_EQ(StoredImage(encoded).values, StoredImage(folder / "a.png").values);
}

}  // namespace
}  // namespace octaray::test
