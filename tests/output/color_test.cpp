#include "image/linear_image.h"
#include "import/image_reader.h"
#include "math/srgb.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

/// The levels that a flat colour is stored as.
Vector stored_color(const std::string& color, const std::string& extension,
                    const std::vector<Override>& changes = {}) {
  const StoredImage image =
      render_and_read("image: {size: [16, 16], samples: 1}\nbackground: " + color, extension, changes);
  for_each_pixel(image.frame.window,
                 [&](int x, int y) { ASSERT_EQ(color_at(image, x, y), color_at(image, 0, 0)); });
  return color_at(image, 0, 0);
}

TEST(Colour, DisplayFormatsHoldSrgb) {
  for (const char* extension : {".png", ".tif", ".PNG"}) {
    EXPECT_LT(length(stored_color("'#c86432'", extension) * 255.0 - Vector{200, 100, 50}), 1e-3) << extension;
    const Vector deep = stored_color("[0.001, 0.2, 7]", extension, {{"image.bit_depth", "16"}});
    EXPECT_LT(largest(abs(deep - Vector{0.01292, 0.4845292, 1})), 0.6 / 65535) << extension;
  }
  EXPECT_LT(largest(abs(stored_color("'#c86432'", ".jpg") * 255.0 - Vector{200, 100, 50})), 1.5);
}

TEST(Colour, ViewsAndExposureAffectOnlyDisplayFormats) {
  const Override deep{"image.bit_depth", "16"};
  EXPECT_NEAR(stored_color("0.1", ".png", {deep, {"image.view", "raw"}, {"image.exposure", "2"}}).x, 0.4,
              1e-5);
  EXPECT_NEAR(stored_color("0.18", ".png", {deep, {"image.view", "aces"}}).y, 0.35595, 2e-4);
  EXPECT_EQ(stored_color("0.125", ".exr", {{"image.view", "aces"}, {"image.exposure", "2"}}).x, 0.125);
}

TEST(Colour, ExrConvertsToAcescgAndSaysSo) {
  EXPECT_LT(length(stored_color("[1, 0, 0]", ".exr", {{"image.color_space", "acescg"}}) -
                   Vector{0.6131, 0.0702, 0.0206}),
            1e-3);
  const StoredImage image =
      render_and_read("image: {size: [1, 1], samples: 3, frame: 42, color_space: acescg}", ".exr");
  EXPECT_FLOAT_EQ(image.spec.find_attribute("chromaticities")->get_float_indexed(0), 0.713F);
  EXPECT_EQ(image.spec.get_int_attribute("octaray/frame"), 42);
  EXPECT_EQ(image.spec.get_int_attribute("octaray/samples"), 3);
}

TEST(Colour, UsesAViewFromTheUsersConfig) {
  const Scratch folder;
  const std::string config = folder.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: work, scene_linear: work}
displays: {Monitor: [!<View> {name: Plain, colorspace: work}, !<View> {name: Root, colorspace: root}]}
colorspaces:
  - !<ColorSpace> {name: work}
  - !<ColorSpace> {name: root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
)");
  const auto viewed = [&](const char* view) {
    return stored_color("0.16", ".png", {{"image.ocio.config", config}, {"image.ocio.view", view}}).x;
  };
  EXPECT_NEAR(viewed("Root"), 0.4, 1e-3);
  EXPECT_THAT(error_from([&] { viewed("Rot"); }), HasSubstr("unknown view 'Rot'; did you mean 'Root'?"));
}

/// What a reader that heeds the file's tags makes of it.
Vector shown_color(const std::filesystem::path& file) {
  const auto pixels = read_image({file}, "");
  return cast<double>(LinearImage(pixels, pixels->encoding).row(0)[0]);
}

TEST(Colour, DisplayFormatsSayWhatTheyHold) {
  const Scratch folder;
  const std::string config = folder.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: lin_rec709}
displays:
  P3: [!<View> {name: Plain, view_transform: to_xyz, display_colorspace: P3}]
  Old: [!<View> {name: Plain, colorspace: rec2020}]
view_transforms:
  - !<ViewTransform> {name: to_xyz, from_scene_reference: !<MatrixTransform> {matrix: [0.41239, 0.35758, 0.18048, 0, 0.21264, 0.71517, 0.07219, 0, 0.01933, 0.11919, 0.95053, 0, 0, 0, 0, 1]}}
display_colorspaces:
  - !<ColorSpace> {name: P3, from_display_reference: !<BuiltinTransform> {style: DISPLAY - CIE-XYZ-D65_to_G2.6-P3-D65}}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace> {name: rec2020, from_scene_reference: !<GroupTransform> {children: [!<MatrixTransform> {matrix: [0.6274, 0.3293, 0.0433, 0, 0.0691, 0.9195, 0.0114, 0, 0.0164, 0.088, 0.8956, 0, 0, 0, 0, 1]}, !<ExponentTransform> {value: 2.4, direction: inverse}]}}
)");
  const Vector color{0.7, 0.2, 0.1};
  for (const Override& view : {Override{"image.view", "raw"},
                               {"image.ocio", "{display: P3, config: " + config + "}"},
                               {"image.ocio", "{display: Old, config: " + config + "}"}}) {
    const Scene scene =
        parse_scene("image: {size: [8, 8], samples: 1}\nbackground: " + text(color), "s.yaml", {view});
    render_to_files(scene, {folder / "a.png", folder / "a.tif", folder / "a.jpg"});
    for (const char* name : {"a.png", "a.tif", "a.jpg"})
      EXPECT_LT(length(shown_color(folder / name) - color), 0.015) << name << view.value;
    EXPECT_THAT(read_bytes(folder / "a.png"), HasSubstr(view.value == "raw" ? "gAMA" : "iCCP"));
  }
}

TEST(Colour, ABuiltInConfigIsNoFile) {
  const auto attempt = [] { stored_color("0.18", ".png", {{"image.ocio.config", "ocio://default"}}); };
  EXPECT_THAT(error_from(attempt),
              testing::AnyOf("no error", HasSubstr("'ocio://default' needs OpenColorIO 2.2")));
}

TEST(Colour, PngEdgesKeepTheirColourAtAnyAlpha) {
  const StoredImage image = render_and_read(R"(
image: {size: [64, 64], samples: 64, transparent: true}
integrator: {type: flat}
materials: {grey: {color: 0.2}}
objects: [{type: sphere, material: grey}])",
                                            ".png");
  int partial = 0;
  for_each_pixel(image.frame.window, [&](int x, int y) {
    if (image.at(x, y, 3) == 0) return;
    partial += image.at(x, y, 3) < 1 ? 1 : 0;
    ASSERT_NEAR(image.at(x, y, 0) * 255, 123.55, 0.6);
  });
  EXPECT_GT(partial, 100);
}

TEST(Colour, DitherKeepsTheMeanOfAShallowGradient) {
  const StoredImage image = render_and_read(R"(
image: {size: [128, 4], samples: 1}
camera: {type: orthographic, position: [0, 0, 5], height: 4}
integrator: {type: flat}
materials: {m: {color: {type: gradient, from: [-64, 0, 0], to: [64, 0, 0], colors: [0.2, 0.21]}}}
objects: [{type: plane, normal: [0, 0, 1], material: m}])",
                                            ".png");
  for (int left = 0; left < 128; left += 4) {
    double level = 0;
    for_each_pixel({left, 0, 4, 4}, [&](int x, int y) { level += image.at(x, y, 0) / 16; });
    EXPECT_NEAR(level, linear_to_srgb(0.2 + 0.01 * (left + 2) / 128), 0.15 / 255);
  }
}

}  // namespace
}  // namespace octaray::test
