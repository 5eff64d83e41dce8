#include <fmt/format.h>

#include <ranges>

#include "support/files.h"
#include "support/meshes.h"
#include "support/scenes.h"
#include "text/plain_text.h"

namespace octaray::test {
namespace {

class Freeform : public OnEachIsa {
 protected:
  [[nodiscard]] Scene scene_of_shape(const std::string& shape) const {
    return parse_scene("camera: {position: [0, 0, 9]}\nobjects: {type: sdf, shape: {" + shape + "}}",
                       folder_ / "scene.yaml");
  }

  /// At random points within `reach` of the origin.
  void expect_distances(const std::string& shape, const Vector& reach,
                        const std::function<double(const Vector&)>& wanted, double absolute,
                        double relative) const {
    const sdf::UnitedField field = first_field(scene_of_shape(shape), probe());
    Random random(5);
    std::vector<Point> points(2000);
    for (Point& point : points) point = cast<float>(random.in_cube(1) * reach);
    for (const auto& [point, value] : std::views::zip(points, probe().evaluate(field, points))) {
      const double distance = wanted(cast<double>(point));
      ASSERT_NEAR(value.distance, distance, absolute + relative * abs(distance))
          << shape << " at " << text(cast<double>(point));
    }
  }

  [[nodiscard]] Drawing drawing_of(const std::string& keys) const {
    return *std::get<shape::Text>(
                std::get<object::Sdf>(scene_of_shape("type: text, " + keys).objects[0].form).shape.form)
                .drawing;
  }

  static double to_block(const Vector& p, const Vector& half) {
    return length(max(abs(p) - half, Vector{})) + min(largest(abs(p) - half), 0.0);
  }

  Scratch folder_;
};
INSTANTIATE_TEST_SUITE_P(, Freeform, testing::ValuesIn(supported_isas()));

TEST_P(Freeform, AMeshHasTrueDistancesHoweverItIsWound) {
  const std::string box = box_as_obj({2, 1, 1.4});
  for (const std::string& obj : {box, box_as_obj({-2, 1, 1.4}), replace_all(box, "f 5 6 8 7", "f 7 8 6 5")}) {
    folder_.write("a.obj", obj);
    expect_distances(
        "type: mesh, file: a.obj, cell: 0.02", splat(1.5),
        [](const Vector& p) { return to_block(p, {1, 0.5, 0.7}); }, 0.012, 0.05);
  }
}

TEST_P(Freeform, SmallHolesInAMeshAreClosed) {
  std::string holed;
  for (int line = 0; const auto row : std::views::split(ball_as_obj(24), '\n')) {
    if (!std::string_view(row).starts_with('f') || ++line % 101 != 0)
      holed += std::string(std::string_view(row)) + "\n";
  }
  folder_.write("a.obj", holed);
  expect_distances(
      "type: mesh, file: a.obj, cell: 0.03", splat(1.2), [](const Vector& p) { return length(p) - 1; }, 0.025,
      0.05);
}

TEST_P(Freeform, AGroundPlaneAndOtherPartsOfAModelCanBeLeftOut) {
  const std::string ground = "o Ground\nv -50 -1 -50\nv 50 -1 -50\nv 50 -1 50\nv -50 -1 50\nf -1 -2 -3 -4\n";
  const std::string spike =
      "o Spike\nv 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n";
  folder_.write("a.obj", ball_as_obj(24) + ground);
  folder_.write("b.obj", "o Ball\n" + ball_as_obj(24) + spike);
  for (const std::string file : {"a.obj", "b.obj, part: Ball"})
    expect_distances(
        "type: mesh, cell: 0.03, file: " + file, splat(1.2), [](const Vector& p) { return length(p) - 1; },
        0.02, 0.05);
}

TEST_P(Freeform, AClosedTubeThroughACircleIsATorus) {
  std::string points;
  for (int i = 0; i < 16; ++i)
    points += fmt::format("[{}, 0, {}], ", std::cos(i * pi / 8), std::sin(i * pi / 8));
  expect_distances(
      "type: tube, closed: true, radius: 0.2, points: [" + points + "]", {1.5, 0.5, 1.5},
      [](const Vector& p) { return length(length(p.x, p.z) - 1, p.y) - 0.2; }, 0.001, 0);
}

TEST_P(Freeform, APointThatIsGivenTwiceIsACorner) {
  const auto to_arms = [](const Vector& p) {
    return min(to_block(p - Vector{0.5, 0, 0}, {0.5, 0, 0}), to_block(p - Vector{0, 0.5, 0}, {0, 0.5, 0})) -
           0.1;
  };
  expect_distances("type: tube, points: [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 1, 0]]", splat(1.2), to_arms,
                   1e-5, 0);
}

TEST_P(Freeform, OneCliffInAHeightmapDoesNotShortenEveryDistance) {
  std::vector<float> pixels;
  for (int i = 0; i < 256 * 256; ++i) pixels.insert(pixels.end(), 3, i / 256 < 64 ? 1.0F : 0.0F);
  write_image(folder_ / "step.exr", 256, pixels);
  // The top of the image is towards -Z.
  const auto to_step = [](const Vector& p) { return min(p.y, to_block(p - Vector{0, 0, -6}, {99, 1, 5})); };
  const auto outside = [&](const Vector& p) { return to_step(p + Vector{0, 1, 0.6}); };
  expect_distances("type: heightmap, file: step.exr, size: [4, 4], height: 1, center: [0, -1, -0.6]",
                   {1, 0.99, 0.3}, outside, 0.01, 0.35);
}

TEST_P(Freeform, AnSvgIsAllThatItPaintsButWhite) {
  folder_.write(
      "a.svg",
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297">
    <style>.pale { fill: #eee8aa }</style><rect width="210" height="297" fill="white"/>
    <g transform="translate(40 30)"><rect class="pale" x="-20" y="-10" width="25" height="20"/><path d="M0-10h20v20H0z"/>
    <circle cx="10" cy="-2" r="4" fill="white"/></g></svg>)svg");
  const auto to_plate = [](const Vector& p) {
    return max(to_block(p, {2, 1, 99}), 0.4 - length(p.x - 1, p.y - 0.2));
  };
  expect_distances("type: extrude, depth: 99, profile: {type: svg, file: a.svg, width: 4}", {2.5, 1.5, 1},
                   to_plate, 0.001, 0);
}

TEST_P(Freeform, CurvesOfADrawingAreShadedAsSmooth) {
  folder_.write(
      "a.svg",
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 4 4"><circle r="1" fill="none" stroke="white" stroke-width="1.8"/></svg>)");
  const sdf::UnitedField field =
      first_field(scene_of_shape("type: extrude, profile: {type: svg, file: a.svg, width: 3.8}"), probe());
  std::vector<Point> points(500);
  for (int i = 0; i < 500; ++i) points[i] = cast<float>(Vector{std::cos(i), std::sin(i), 0} * 0.0995);
  for (const auto& [point, value] : std::views::zip(points, probe().evaluate(field, points)))
    ASSERT_LT(length(value.gradient + normalize(point)), 0.025);
}

TEST_P(Freeform, TextIsLaidOutFromSharedGlyphs) {
  const Drawing lines = drawing_of(
      R"(text: "oo\ni", font: Monospace, align: left, vertical_align: baseline, line_spacing: 2, letter_spacing: 0.5)");
  ASSERT_EQ(lines.places.size(), 4);
  EXPECT_EQ(lines.figures.size(), 3);
  EXPECT_EQ(lines.figures[lines.places[0].figure].size(), 2) << "an o has a hole";
  EXPECT_NEAR(lines.places[1].offset.x - lines.places[0].offset.x, 1.1, 0.06);
  EXPECT_EQ(lines.places[0].offset.y, 2);
  EXPECT_EQ(lines.places[3].offset.y, 0);
  const Bounds<double> capital =
      first_field(scene_of_shape("type: text, text: H, size: 10, depth: 3"), probe()).bounds;
  EXPECT_LT(length(capital.center()), 0.05);
  EXPECT_NEAR(capital.size().y, 7, 0.5);
  EXPECT_EQ(capital.size().z, 3);
}

TEST_P(Freeform, WhatCannotBeASolidIsRefusedAtItsPlace) {
  folder_.write("arc.svg",
                "<svg xmlns='http://www.w3.org/2000/svg'><text><textPath>a</textPath></text></svg>");
  folder_.write("sheet.obj", "o Floor\nv 0 0 0\nv 1 0 0\nv 0 1 0.3\nf 1 2 3\n");
  folder_.write("cut.svg", "<svg xmlns='http://www.w3.org/2000/svg'><rect");
  for (const auto& [shape, cause] : std::vector<std::pair<std::string, std::string>>{
           {"type: mesh, file: sheet.obj, cell: 0.05", "no inside"},
           {"type: mesh, cell: 1e-6, file: " OCTARAY_SOURCE_DIR "/scenes/rook.obj", "the limit is"},
           {"type: mesh, file: sheet.obj, part: Flor", "'Floor'"},
           {"type: extrude, profile: {type: svg, file: arc.svg}", "along a path"},
           {"type: text, text: a, font: No Such Family", "'No Such Family'"},
           {"type: text, text: a, file: cut.svg", "not a font"},
           {"type: text, text: ' '", "no letters"},
           {R"(type: text, text: "\U0010FFF0")", "U+10FFF0"},
           {"type: extrude, profile: {type: svg, file: cut.svg}", "cut.svg"},
           {"type: grid, file: " OCTARAY_SOURCE_DIR "/tests/media/ramp.vdb", "is empty"}}) {
    EXPECT_THAT(error_from([&] { check(scene_of_shape(shape)); }),
                testing::AllOf(HasSubstr("scene.yaml:2:"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace octaray::test
