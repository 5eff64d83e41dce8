#include <fmt/format.h>

#include "octaray/session.h"
#include "support/files.h"
#include "support/meshes.h"
#include "support/scenes.h"
#include "text/plain_text.h"

/// Triangles beside the analytic objects that they stand for.
namespace octaray::test {
namespace {

class MeshObjects : public OnEachIsa {
 protected:
  MeshObjects() {
    const std::string cube = box_as_obj({1, 1, 1});
    folder_.write("cube.obj", cube);
    folder_.write("inside-out.obj", box_as_obj({-1, 1, 1}));
    folder_.write("flipped.obj",
                  replace_all(replace_all(cube, "f 5 6 8 7", "f 7 8 6 5"), "f 1 2 6 5", "f 5 6 2 1"));
    folder_.write("two-parts.obj", replace_all(cube, "f 1 5 7 3", "s 1\nf 1 5 7 3"));
    folder_.write("pane.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    folder_.write("ball.obj", ball_as_obj(16));
    folder_.write("points.ply",
                  "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty "
                  "float z\nend_header\n-0.7 0 0\n0.7 0 0\n");
  }

  [[nodiscard]] Scene scene_with(const std::string& yaml, const std::string& form) const {
    return parse_scene(replace_all(yaml, "FORM", form), folder_ / "scene.yaml");
  }
  [[nodiscard]] Picture draw_with(const std::string& yaml, const std::string& form) const {
    return render_to_memory(scene_with(yaml, form), {.isa = GetParam()});
  }

  Scratch folder_;
};
INSTANTIATE_TEST_SUITE_P(, MeshObjects, testing::ValuesIn(supported_isas()));

constexpr const char* cube_on_floor = R"(
image: {size: [24, 24], samples: 128}
camera: {position: [1.5, 1.5, 3], look_at: [0, 0, 0], fov: 35}
background: [0.3, 0.3, 0.4]
lights: [{type: sun, angle: 20, intensity: 1}]
materials:
  paint: {type: principled, base_color: {type: checker, size: 0.3}, coat_weight: 1, bump: {type: noise}}
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0, transmission_color: [0.9, 0.4, 0.1], transmission_depth: 1}
  lamp: {emission_luminance: 3}
  smoke: {type: volume, density: 2, albedo: [0.9, 0.5, 0.2]}
  wax: {type: principled, subsurface_weight: 1, subsurface_radius: 0.2}
  veil: {geometry_opacity: 0.5}
objects: [{type: plane, point: [0, -0.5, 0]}, {FORM}])";

TEST_P(MeshObjects, ACubeLooksLikeABoxInEveryKindOfMaterial) {
  for (const std::string material : {"paint", "glass", "lamp", "smoke", "wax", "veil"}) {
    const std::string keys = ", rotate: [0, 20, 0], scale: [-1.2, 1, 0.8], material: " + material;
    const Picture box = draw_with(cube_on_floor, "type: box" + keys);
    const Picture cube = draw_with(cube_on_floor, "type: mesh, file: cube.obj" + keys);
    EXPECT_LT(largest(abs(mean_color(cube) / mean_color(box) - splat(1.0))), 0.01) << material;
    EXPECT_LT(share_differing(cube, box, 0.08), 0.03) << material;
  }
}

TEST_P(MeshObjects, GlassIsSolidHoweverItIsWoundOrDivided) {
  const Vector wanted = mean_color(draw_with(cube_on_floor, "type: box, material: glass"));
  for (const std::string file : {"inside-out.obj", "flipped.obj", "two-parts.obj"})
    EXPECT_LT(largest(abs(mean_color(draw_with(cube_on_floor, "type: mesh, material: glass, file: " + file)) /
                              wanted -
                          splat(1.0))),
              0.01)
        << file;
}

TEST_P(MeshObjects, OpenGlassIsAPane) {
  const Picture pane = draw_with(cube_on_floor, "type: mesh, file: pane.obj, material: glass");
  EXPECT_LT(
      share_differing(
          pane, draw_with(cube_on_floor, "type: rectangle, size: [2, 2], normal: [0, 0, 1], material: glass"),
          0.05),
      0.02);
}

TEST_P(MeshObjects, CanBeCopied) {
  const std::string copies = "type: copies, file: points.ply, material: glass, of: ";
  EXPECT_LT(share_differing(draw_with(cube_on_floor, copies + "{type: mesh, file: cube.obj}"),
                            draw_with(cube_on_floor, copies + "{type: box}"), 0.08),
            0.03);
}

TEST_P(MeshObjects, ALowBallIsShadedAsARoundOneUpToItsTerminator) {
  const std::string yaml = R"(
image: {size: [48, 48], samples: 4}
camera: {type: orthographic, position: [0, 0, 5], height: 1.3}
lights: [{type: directional, direction: [-1, -0.3, 0]}]
objects: {FORM})";
  EXPECT_EQ(
      share_differing(draw_with(yaml, "type: mesh, file: ball.obj"), draw_with(yaml, "type: sphere"), 0.025),
      0);
}

TEST_P(MeshObjects, NoFaceShadowsItselfAtAnySizeOrPlace) {
  for (const auto& [size, place] : {std::pair(1e-3, 0.0), {1e4, 0.0}, {1.0, 1e7}}) {
    const Picture picture = draw_with(
        fmt::format("image: {{size: [24, 24], samples: 4}}\nbackground: 1\nmaterials: {{m: {{color: 0.5}}}}\n"
                    "camera: {{position: [{0}, 0, {1}], look_at: [{0}, 0, 0], fov: 5}}\nobjects: {{FORM, "
                    "material: m, rotate: [25, 35, 10], scale: {2}, translate: [{0}, 0, 0]}}",
                    place, min(size, 3.0), size),
        "type: mesh, file: pane.obj");
    EXPECT_NEAR(mean(mean_color(picture)), 0.5, 1e-3) << size << " at " << place;
  }
}

TEST_P(MeshObjects, PixelsHaveTheSameBitsOnAnyThreadsAndInAnyCrop) {
  Scene scene = scene_with(cube_on_floor,
                           "type: group, of: [{type: mesh, file: ball.obj, scale: 0.6}, {type: mesh, file: "
                           "cube.obj, material: glass}]");
  scene.image = {.size = {90, 70}, .samples = 4, .passes = {Pass::normal, Pass::cryptomatte}};
  const Picture whole = render_to_memory(scene, {.threads = 1, .isa = GetParam()});
  const Rect crop{30, 9, 41, 50};
  const Picture part = render_to_memory(scene, {.threads = 5, .isa = GetParam(), .crop = crop});
  for_each_pixel(crop, [&](int x, int y) {
    for (int channel = 0; channel < std::ssize(whole.frame.channels); ++channel)
      ASSERT_EQ(part.at(x, y, channel), whole.at(x, y, channel));
  });
}

TEST_P(MeshObjects, MovingOneBuildsOnlyTheTopOfItsTree) {
  const std::string yaml =
      "image: {size: [16, 16]}\ncamera: {position: [0, 0, 5]}\nobjects: {type: mesh, file: ball.obj, FORM}";
  Session session(scene_with(yaml, "rotate: [0, 0, 0]"));
  const std::size_t at_first = session.add_samples(1, {.isa = GetParam()}).parts_built;
  session.update(scene_with(yaml, "translate: [1, 0, 0]"));
  EXPECT_EQ(session.add_samples(1, {.isa = GetParam()}).parts_built, 1);
  EXPECT_GT(at_first, 2);
  EXPECT_EQ(session.picture().at(8, 8, 3), 1);
}

TEST(MeshesFromPrograms, AreCheckedAndTintedByTheirVertices) {
  const auto model = std::make_shared<Model>();
  model->meshes = {{{.positions = {{-1, -1, 0}, {1, -1, 0}, {0, 2, 0}},
                     .faces = {{0, 1, 2}},
                     .colors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}};
  model->instances = {{}};
  Scene scene =
      parse_scene("image: {size: [1, 1]}\ncamera: {position: [0, 0, 5], fov: 0.1}\nintegrator: {type: flat}");
  scene.objects = {{object::Mesh{.model = model}}};
  EXPECT_LT(length(mean_color(render_to_memory(scene)) - splat(1.0 / 3)), 0.01);
  model->meshes[0][0].faces[0][2] = 3;
  EXPECT_THAT(error_from([&] { check(scene); }), HasSubstr("corner is missing"));
}

}  // namespace
}  // namespace octaray::test
