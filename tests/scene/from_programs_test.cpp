#include "glsl/shown.h"
#include "octaray/meshing.h"
#include "octaray/uniforms.h"

namespace octaray::test {
namespace {

SceneValue scene_of_one(SceneValue::Map object) {
  return {SceneValue::Map{{"objects", {SceneValue::List{{std::move(object)}}}}}};
}

TEST(SceneValues, AreCheckedWithTheirPathForAPlace) {
  try {
    static_cast<void>(SceneFile(scene_of_one({{"type", {"sphere"}}, {"radius", {-1.0}}})).at_frame());
    FAIL();
  } catch (const SceneError& error) {
    EXPECT_EQ(error.location().source, "objects.0.radius");
    EXPECT_THAT(error.what(), HasSubstr("must be positive"));
  }
}

TEST(SceneValues, HoldDataInPlaceOfAFileOfItsKind) {
  const auto points = std::make_shared<const object::Particles>(object::Particles{{{0, 0, 0}}, {0.5F}, {}});
  const auto scene_with = [&](const char* type, const char* key) {
    return SceneFile(scene_of_one({{"type", {type}}, {key, {FileData(points)}}})).at_frame();
  };
  EXPECT_EQ(std::get<object::Spheres>(scene_with("spheres", "file").objects[0].form).particles, points);
  EXPECT_THAT(error_from([&] { scene_with("mesh", "file"); }),
              HasSubstr("objects.0.file: points cannot stand"));
  EXPECT_THAT(error_from([&] { scene_with("sphere", "name"); }), HasSubstr("expected text, found data"));
}

TEST(OwnUniforms, AreListedWithTheirValuesAndCanBeSetOverKeyframes) {
  const std::string code =
      "uniform float a = .1, b; uniform ivec2 n = ivec2(2, -3); uniform bool on; uniform mat2 m; // uniform "
      "float no;\n" +
      showing("a, b, on");
  Scene scene = parse_scene(shader_scene(code, "uniforms: {b: {keys: {1: 0.25, 9: 1}}}"), "s.yaml",
                            {{"camera.shutter", "1"}, {"image.size", "[8, 8]"}});
  EXPECT_THAT(uniforms_of(scene), testing::UnorderedElementsAre(Uniform{"a", Uniform::Kind::real, {{0.1}}},
                                                                Uniform{"b", Uniform::Kind::real, {{0.25}}},
                                                                Uniform{"n", Uniform::Kind::whole, {{2, -3}}},
                                                                Uniform{"on", Uniform::Kind::flag, {{0}}}));
  set_uniform(scene, "b", {{0.5}});
  set_uniform(scene, "on", {{1}});
  expect_flat(render_to_memory(scene), {0.1, 0.5, 1});
}

TEST(Distances, AreThoseOfTheNearestSolidAlsoFarFromTheOrigin) {
  const Scene scene = parse_scene(R"(objects:
- {type: sphere, radius: 2, center: [1e6, 0, 0]}
- {type: sdf, translate: [1e6, 5, 0], shape: {type: torus, major_radius: 1, minor_radius: 0.25}})");
  Random random(4);
  std::vector<Vector> points(5001);
  for (Vector& p : points) p = random.in_cube(8) + Vector{1e6, 0, 0};
  for (const Isa isa : supported_isas()) {
    const std::vector<float> found = distances(scene, points, {.isa = isa});
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vector p = points[i] - Vector{1e6, 0, 0};
      ASSERT_NEAR(found[i], min(length(p) - 2, length(length(p.x, p.z) - 1, p.y - 5) - 0.25), 1e-4);
    }
  }
}

}  // namespace
}  // namespace octaray::test
