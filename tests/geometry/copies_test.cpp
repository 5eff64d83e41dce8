#include <bit>
#include <set>

#include "film/cryptomatte.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Groups);
ON_EACH_ISA(Copies);

const std::string stage_for_copies = R"(
image: {size: [96, 72], samples: 1}
camera: {position: [1, 3, 9], look_at: [0, 0, 0]}
integrator: {type: normals}
materials: {red: {type: diffuse, color: [1, 0, 0]}, blue: {type: diffuse, color: [0, 0, 1]}}
)";

/// One of each kind of geometry, none of them symmetric about the origin.
const std::string mixed_parts = R"([
  {type: cylinder, scale: [0.2, 0.5, 0.3], translate: [0.4, 0, 0]},
  {type: sdf, shape: {type: union, smooth: 0.1, of: [{type: torus, scale: 0.4}, {type: sphere, radius: 0.25, translate: [0, 0.3, 0.2]}]}}])";

std::string points_file(const std::string& properties, const std::vector<std::string>& rows) {
  std::string file = fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n", rows.size());
  std::istringstream names("x y z " + properties);
  for (std::string name; names >> name;) file += "property float " + name + "\n";
  file += "end_header\n";
  for (const std::string& row : rows) file += row + "\n";
  return file;
}

Picture draw_beside(const Scratch& folder, const std::string& yaml, Isa isa,
                    const std::vector<Override>& overrides = {}) {
  return render_to_memory(parse_scene(stage_for_copies + yaml, folder / "scene.yaml", overrides),
                          {.isa = isa});
}

TEST_P(Groups, PlaceTheirMembersAsOneAndHandDownAMaterial) {
  // A quarter turn about Y takes +X to -Z.
  const auto hits =
      trace(R"(objects: [{type: group, translate: [0, 0, -10], rotate: [0, 90, 0], scale: 2, of: [
                               {type: group, translate: [1, 0, 0], of: {type: sphere, radius: 0.5}},
                               {type: sdf, translate: [0, 2, 0], shape: {type: sphere, radius: 0.5}}]}])",
            {{{}, {0, 0, -1}}, {{0, 4, 0}, {0, 0, -1}}});
  EXPECT_NEAR(hits[0].t, 11, 1e-4);
  EXPECT_NEAR(hits[1].t, 9, 1e-3);

  const Picture picture =
      draw(stage_for_copies + R"(objects: [{type: group, material: red, of: [{type: group, of: [
      {type: sphere, translate: [-1.5, 0, 0]}, {type: sphere, translate: [1.5, 0, 0], material: blue}]}]}])",
           {{"integrator.type", "flat"}});
  EXPECT_EQ(color_at(picture, 33, 35), (Vector{1, 0, 0}));
  EXPECT_EQ(color_at(picture, 63, 37), (Vector{0, 0, 1}));
}

TEST(GroupErrors, AnEmptyOrCyclicGroupIsRefusedWithItsPlace) {
  EXPECT_THAT(error_from([] { draw("objects:\n- {type: sphere}\n- {type: group, of: []}"); }),
              testing::AllOf(HasSubstr("scene.yaml:3:"), HasSubstr("at least one object")));
  EXPECT_THAT(error_from([] { draw("objects:\n- &loop {type: group, of: [*loop]}"); }),
              HasSubstr("scene.yaml:2:"));
}

TEST_P(Copies, LookLikeGroupsInTheSamePlaces) {
  const Scratch folder;
  std::vector<std::string> rows;
  std::string groups;
  Random random(3);
  for (int i = 0; i < 30; ++i) {
    const Vector place = random.in_cube(3);
    const Vector scale = splat(1.2) + random.in_cube(0.5);
    const Vector turn = random.in_cube(180);
    rows.push_back(fmt::format("{} {} {} {} {} {} {} {} {}", place.x, place.y, place.z, scale.x, scale.y,
                               scale.z, turn.x, turn.y, turn.z));
    groups += fmt::format("{{type: group, translate: {}, scale: {}, rotate: {}, of: {}}},", text(place),
                          text(scale), text(turn), mixed_parts);
  }
  folder.write("points.ply", points_file("scale_x scale_y scale_z rot_x rot_y rot_z", rows));
  const std::string copies =
      "objects: [{type: copies, file: points.ply, rotate: [0, 20, 0], of: " + mixed_parts + "}]";
  const std::string placed = "objects: [{type: group, rotate: [0, 20, 0], of: [" + groups + "]}]";
  const Picture normals = draw_beside(folder, copies, GetParam());
  EXPECT_GT(mean_color(normals).z, 0.1);
  EXPECT_LT(share_differing(normals, draw_beside(folder, placed, GetParam()), 0.1), 0.002);

  const std::vector<Override> lit{{"integrator.type", "path"},
                                  {"image.samples", "8"},
                                  {"background", "[0, 0, 0]"},
                                  {"lights", "[{type: point, position: [0, 6, 2]}]"}};
  const double expected = mean_color(draw_beside(folder, placed, GetParam(), lit)).x;
  EXPECT_NEAR(mean_color(draw_beside(folder, copies, GetParam(), lit)).x, expected, 0.01 * expected);
}

TEST_P(Copies, NestAndHaveTheirOwnColoursAndMattes) {
  const Scratch folder;
  folder.write("outer.ply", points_file("red green blue", {"-2 0 0 1 1 0", "2 0 0 0 1 1"}));
  folder.write("inner.ply", points_file("red green blue", {"0 -1 0 1 0 1", "0 1 0 0 1 0"}));
  const Picture picture = draw_beside(folder,
                                      "objects: [{type: copies, name: bead, file: outer.ply, of: {type: "
                                      "copies, file: inner.ply, of: {type: sphere, radius: 0.7}}}]",
                                      GetParam(),
                                      {{"integrator.type", "flat"},
                                       {"image.passes", "[cryptomatte]"},
                                       {"camera", "{type: orthographic, height: 7.2, position: [0, 0, 9]}"}});
  const std::array<std::pair<Vec2<int>, Vector>, 4> expected{
      {{{28, 46}, {1, 0, 0}}, {{68, 46}, {0, 0, 1}}, {{28, 26}, {0, 1, 0}}, {{68, 26}, {0, 1, 0}}}};
  for (int number = 0; const auto& [pixel, color] : expected) {
    EXPECT_LT(length(color_at(picture, pixel.x, pixel.y) - color), 1e-5);
    EXPECT_EQ(std::bit_cast<std::uint32_t>(
                  picture.at(pixel.x, pixel.y, channel_number(picture, "CryptoObject00.r"))),
              cryptomatte_id(fmt::format("bead/{}", ++number)));
  }
}

TEST_P(Copies, TurnByQuaternionsAndTakeTheirTexturesWithThem) {
  const Scratch folder;
  const std::string part = "{type: box, material: cubes, scale: [2, 1, 0.5]}";
  const std::vector<Override> textured{
      {"integrator.type", "flat"}, {"materials.cubes", "{type: diffuse, color: {type: checker, size: 0.3}}"}};
  folder.write("points.ply",
               points_file("pscale orient1 orient2 orient3 orient4", {"1 0.5 0 1.5 0 0.5 0 0.8660254"}));
  const Picture copy = draw_beside(folder, "objects: [{type: copies, file: points.ply, of: " + part + "}]",
                                   GetParam(), textured);
  const Picture placed = draw_beside(
      folder,
      "objects: [{type: group, translate: [1, 0.5, 0], scale: 1.5, rotate: [0, 60, 0], of: " + part + "}]",
      GetParam(), textured);
  EXPECT_GT(mean_color(placed).x, 0.01);
  EXPECT_LT(share_differing(copy, placed, 0.01), 0.002);
}

/// Three copies beside the same three as groups, on a floor.
class CopiesAndGroups : public testing::Test {
 protected:
  /// Where `keys` has several, there are that many sets, a little apart.
  std::pair<Picture, Picture> draw_both(const std::string& parts, const std::vector<Override>& overrides,
                                        const std::vector<std::string>& keys = {"scale: 1"}) {
    folder_.write("points.ply", points_file("scale", {"-3 0 0 1", "0 1 -2 1.5", "3 0 1 0.7"}));
    std::string copies = "objects: [{type: plane, point: [0, -1, 0]}";
    std::string groups = copies;
    for (const std::string& own : keys) {
      copies += fmt::format(", {{type: copies, file: points.ply, {}, of: {}}}", own, parts);
      groups += fmt::format(
          ", {{type: group, {0}, of: [{{type: group, translate: [-3, 0, 0], of: {1}}}, {{type: group, "
          "translate: [0, 1, -2], scale: 1.5, of: {1}}}, "
          "{{type: group, translate: [3, 0, 1], scale: 0.7, of: {1}}}]}}",
          own, parts);
    }
    const Isa isa = supported_isas().back();
    return {draw_beside(folder_, copies + "]", isa, overrides),
            draw_beside(folder_, groups + "]", isa, overrides)};
  }

  void expect_same(const std::string& parts, const std::vector<Override>& overrides,
                   const std::vector<std::string>& keys = {"scale: 1"}) {
    const auto [copies, groups] = draw_both(parts, overrides, keys);
    EXPECT_LT(share_differing(copies, groups, 0.15), 0.003) << parts;
  }

 private:
  Scratch folder_;
};

TEST_F(CopiesAndGroups, AgreeOnMaterialsThatAreHandedDown) {
  expect_same(
      "{type: sdf, shape: {type: union, of: [{type: sphere, radius: 0.4, material: red}, {type: torus, "
      "scale: 0.7}, "
      "{type: box, size: 0.6, translate: [0, 0.8, 0], material: blue}]}}",
      {{"integrator.type", "flat"}}, {"material: red", "material: blue, translate: [0, 1.5, 0]"});
}

TEST_F(CopiesAndGroups, AgreeOnHowFieldsAreMarched) {
  const std::string ring = "{type: sdf, shape: {type: torus, minor_radius: 0.1}, rotate: [60, 0, 0]";
  expect_same(ring + "}", {{"camera.position", "[100, 300, 900]"}, {"march.epsilon", "0.2"}}, {"scale: 100"});
  expect_same("[" + ring + "}, {type: rectangle, scale: 5000, translate: [0, -9, 0]}]", {});
  for (const std::string& parts : {ring + "}", std::string("{type: sphere}")}) {
    expect_same(parts, {{"march.min_distance", "10.5"}});
    expect_same(parts, {{"march.max_distance", "10.5"}});
  }
  expect_same("[{type: sdf, shape: {type: box, size: 30}}, " + ring +
                  "}, {type: sdf, translate: [200, 0, 0], shape: {type: sphere}}]",
              {});
}

TEST_F(CopiesAndGroups, AgreeOnTheLightThatTheyGiveAndOnItsNoise) {
  for (const char* lamp : {"{type: sphere, scale: 0.1", "{type: rectangle, scale: 0.3",
                           "{type: sdf, scale: 0.4, shape: {type: box}"}) {
    const auto [copies, groups] = draw_both(std::string(lamp) + ", material: lamp, camera: hidden}",
                                            {{"integrator.type", "path"},
                                             {"image.samples", "16"},
                                             {"materials.lamp", "{emission_luminance: 50}"}});
    EXPECT_NEAR(mean_color(copies).x, mean_color(groups).x, 0.02 * mean_color(groups).x) << lamp;
    const auto unlit = [](const Picture& picture) { return std::ranges::count(picture.values, 0.0F); };
    EXPECT_LT(unlit(copies), 1.2 * unlit(groups)) << lamp;
  }
}

TEST(CopyNames, StayWhenAPointIsSkippedAndTellSetsApart) {
  const Scratch folder;
  folder.write("points.ply", points_file("", {"nan 0 0", "0 0 0"}));
  const Picture picture = draw_beside(
      folder, "objects: [{type: copies, name: tree, file: points.ply, of: {type: sphere, name: leaf}}]",
      supported_isas().back(), {{"image.passes", "[cryptomatte]"}});
  EXPECT_EQ(std::bit_cast<std::uint32_t>(picture.at(48, 36, channel_number(picture, "CryptoObject00.r"))),
            cryptomatte_id("tree/leaf/2"));
}

TEST(CopyColors, TintGlass) {
  const Scratch folder;
  folder.write("points.ply", points_file("red green blue", {"0 0 0 1 0 0"}));
  const Picture picture = draw_beside(
      folder,
      "background: 1\nobjects: [{type: copies, material: glass, file: points.ply, of: {type: sphere}}]",
      supported_isas().back(),
      {{"integrator.type", "path"},
       {"image.samples", "64"},
       {"materials.glass", "{type: principled, transmission_weight: 1, specular_roughness: 0}"}});
  EXPECT_NEAR(picture.at(48, 36, 0), 1, 0.1);
  EXPECT_NEAR(picture.at(48, 36, 1), 0.04, 0.03);  // What the front reflects.
}

TEST(CopyErrors, NameTheLineAndTheCause) {
  const Scratch folder;
  folder.write("good.ply", points_file("", {"0 0 0"}));
  folder.write("short.ply", points_file("", {"0 0 0", "1 1"}));
  folder.write("partial.ply", points_file("sx sy", {"0 0 0 1 1"}));
  folder.write("text.ply", "0 0 0\n");
  const std::vector<std::array<std::string, 3>> cases{{"missing.ply", "sphere", "missing.ply"},
                                                      {"short.ply", "sphere", "short.ply"},
                                                      {"text.ply", "sphere", "PLY"},
                                                      {"partial.ply", "sphere", "sx, sy and sz"},
                                                      {"good.ply", "plane", "must have an end"}};
  for (const auto& fault : cases) {
    const std::string yaml =
        fmt::format("objects:\n- {{type: copies, file: {}, of: {{type: {}}}}}", fault[0], fault[1]);
    EXPECT_THAT(error_from([&] { check(parse_scene(yaml, folder / "scene.yaml")); }),
                testing::AllOf(HasSubstr("scene.yaml:2:"), HasSubstr(fault[2])));
  }
}

}  // namespace
}  // namespace octaray::test
