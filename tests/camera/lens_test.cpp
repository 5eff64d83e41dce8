#include <OpenEXR/ImfFloatAttribute.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfVecAttribute.h>

#include <numbers>

#include "camera/viewpoint.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

Viewpoint view_through(const std::string& keys, const std::string& size = "[360, 200]") {
  return {parse_scene("image: {size: " + size + "}\ncamera: {position: [0, 0, 5], " + keys + "}"), {}};
}

/// How many pixels' worth is covered, and where the middle of that is.
struct Coverage {
  explicit Coverage(const Picture& picture) {
    for_each_pixel(picture.frame.window, [&](int x, int y) {
      area += picture.at(x, y, 3);
      middle = middle + Vector{x + 0.5, y + 0.5, 0} * picture.at(x, y, 3);
    });
    middle = middle / area;
  }

  double area = 0;
  Vector middle{};
};

TEST(Lenses, APixelSpansItsPitchOverTheFocalLength) {
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50").pixel_size, 0.1 / 50);
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50, sensor: 18").pixel_size, 0.05 / 50);
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50", "[200, 360]").pixel_size, 0.18 / 50);
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50, sensor_fit: auto", "[200, 360]").pixel_size, 0.1 / 50);
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50, sensor_fit: vertical").pixel_size, 0.12 / 50);
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50, type: orthographic").pixel_size, 5 * 0.1 / 50);
}

TEST(Lenses, AnFStopDividesTheFocalLength) {
  EXPECT_DOUBLE_EQ(view_through("focal_length: 50, f_stop: 2").lens_radius, 0.0125);
  // The sensor is 20 high, so this is a lens of 10.
  EXPECT_DOUBLE_EQ(view_through("fov: 90, f_stop: 2").lens_radius, 0.0025);
}

ON_EACH_ISA(LensPictures);

TEST_P(LensPictures, AShiftMovesTheViewByWidthsOfThePicture) {
  // In each, one unit at the origin is 20 pixels, and the last lens is long enough to move the eye.
  for (const char* lens :
       {"position: [0, 0, 5], focal_length: 45", "position: [0, 0, 5], type: orthographic, height: 3",
        "position: [0, 0, 50000], focal_length: 450000"}) {
    for (const char* form :
         {"type: box, size: [0.5, 0.5, 0.0001]", "type: sdf, shape: {type: box, size: [0.5, 0.5, 0.001]}"}) {
      const Coverage square(draw(fmt::format(R"(
image: {{size: [80, 60], samples: 64, transparent: true, filter: box}}
camera: {{{}, shift: [1.25, -0.5]}}
objects: [{{{}, translate: [5.5, -1.25, 0]}}])",
                                             lens, form)));
      EXPECT_NEAR(square.middle.x, 40 + 110 - 100, 0.02) << lens << form;
      EXPECT_NEAR(square.middle.y, 30 + 25 - 40, 0.02) << lens << form;
      EXPECT_NEAR(square.area, 100, 5) << lens << form;
    }
  }
}

TEST_P(LensPictures, AShiftedOrthographicViewStandsBackFromWhatItWouldCut) {
  const std::string yaml = R"(
image: {size: [20, 20], samples: 1}
integrator: {type: normals}
camera: {type: orthographic, height: 4, position: [0, 0, 0], shift: [2, 1]}
objects: [{type: sphere, center: [8, 4, 0]}])";
  EXPECT_LT(length(color_at(draw(yaml), 10, 10) - Vector{0.1, -0.1, std::sqrt(0.98)}), 1e-4);
}

TEST_P(LensPictures, BladesSpreadAPointEvenlyOverTheirPolygon) {
  // At twice the focus distance, the lens's radius of 0.1 is half that in focus, which is 20 pixels.
  const std::string yaml = R"(
image: {size: [50, 50], samples: 1024, filter: box, transparent: true}
camera: {position: [0, 0, 1], focal_length: 400, sensor: 50, f_stop: 2}
integrator: {type: flat}
objects: [{type: disk, radius: 0.015, normal: [0, 0, 1], center: [0, 0, -1]}])";
  constexpr double radius = 20;
  constexpr double disk_radius = 3;
  for (const auto& [blades, turned] : {std::pair(3, 0), {5, 20}, {6, -400}}) {
    const Picture picture = draw(
        yaml, {{"camera.blades", std::to_string(blades)}, {"camera.blade_rotation", std::to_string(turned)}});
    const double sector = 2 * std::numbers::pi / blades;
    const double even =
        std::numbers::pi * square(disk_radius) / (blades * square(radius) * std::sin(sector) / 2);
    for_each_pixel(picture.frame.window, [&](int x, int y) {
      double outside = -radius;
      for (int blade = 0; blade < blades; ++blade) {
        const double facing = radians(90 + turned) + (blade + 0.5) * sector;
        outside = max(outside, (x - 24.5) * std::cos(facing) + (24.5 - y) * std::sin(facing) -
                                   radius * std::cos(sector / 2));
      }
      if (abs(outside) < disk_radius + 1) return;
      ASSERT_NEAR(picture.at(x, y, 3), outside < 0 ? even : 0, outside < 0 ? 0.012 : 0)
          << blades << ": " << x << ", " << y;
    });
  }
}

TEST(Lenses, AMatrixPlacesTheCameraWithEitherAxisUp) {
  for (const char* keys : {"matrix: [0, 0, 2, 5, 0, 2, 0, 1, -2, 0, 0, 3, 0, 0, 0, 1]",
                           "matrix: [0, 0, 1, 5, 1, 0, 0, -3, 0, 1, 0, 1, 0, 0, 0, 1], up_axis: z"}) {
    const Viewpoint view(parse_scene(fmt::format("camera: {{{}}}", keys)), {});
    EXPECT_EQ(view.position, (Vector{5, 1, 3}));
    EXPECT_EQ(view.forward, (Vector{-1, 0, 0}));
    EXPECT_EQ(view.right, (Vector{0, 0, -1}));
    EXPECT_EQ(view.focus_distance, 5);
  }
}

TEST(Lenses, ContradictionsAreLocated) {
  const std::string unturned = "matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5, 0, 0, 0, 1]";
  for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"focal_length: 50, fov: 45", "1:24: 'focal_length' cannot go with 'fov'"},
           {"focal_length: 50, type: orthographic, height: 2",
            "1:24: 'focal_length' cannot go with the 'height'"},
           {"f_stop: 2, aperture: 0.1", "1:18: 'f_stop' cannot go with 'aperture'"},
           {"blades: 2", "1:18: 'blades' must not be 1 or 2"},
           {"shift: [0, 1], type: equirectangular", "1:17: 'shift' has no meaning"},
           {"position: [0, 0, 1], " + unturned, "1:20: 'position' contradicts the 'matrix'"},
           {"turntable: 10, " + unturned, "1:21: 'turntable' contradicts the 'matrix'"},
           {"matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]",
            "1:18: 'matrix' must end in 0, 0, 0, 1"},
           {"matrix: [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5, 0, 0, 0, 1]", "1:18: 'matrix' must not mirror"},
           {"up_axis: z", "1:19: 'up_axis' needs a 'matrix' or a 'file'"},
           {"name: Shot", "1:16: 'name' needs a 'file'"}}) {
    EXPECT_THAT(error_from([&] { parse_scene("camera: {" + keys + "}"); }),
                HasSubstr("scene.yaml:" + complaint));
  }
}

TEST(Lenses, GoIntoTheHeaderUnderTheStandardNamesEvenThroughShards) {
  const Scratch folder;
  const Scene scene = parse_scene(R"(
image: {size: [18, 12], samples: 1, fps: 25, overscan: 2}
camera: {position: [0, 3, 4], focal_length: 85, f_stop: 2.8, shift: [0.25, 0.125], shutter: 0.5})");
  render_to_files(scene, {folder / "a.shard"}, {{}, Shard{1, 1}});
  merge({folder / "a.shard"}, {folder / "a.exr"});
  const Imf::Header header = Imf::InputFile((folder / "a.exr").c_str()).header();
  for (const auto& [name, number] : {std::pair("nominalFocalLength", 85.0F),
                                     {"pinholeFocalLength", 85},
                                     {"effectiveFocalLength", 85},
                                     {"aperture", 2.8F},
                                     {"focus", 5},
                                     {"sensorPhotositePitch", 2000},
                                     {"expTime", 0.02F},
                                     {"shutterAngle", 180}})
    EXPECT_FLOAT_EQ(header.typedAttribute<Imf::FloatAttribute>(name).value(), number) << name;
  EXPECT_EQ(header.typedAttribute<Imf::V2fAttribute>("sensorOverallDimensions").value(), Imath::V2f(36, 24));
  EXPECT_EQ(header.typedAttribute<Imf::V2fAttribute>("sensorCenterOffset").value(), Imath::V2f(9000, -4500));
}

}  // namespace
}  // namespace octaray::test
