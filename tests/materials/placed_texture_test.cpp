#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

constexpr auto facing_wall = "type: plane, normal: [0, 0, 1]";
constexpr auto marched_ball = "type: sdf, shape: {type: sphere}";
constexpr auto marched_can = "type: sdf, shape: {type: cylinder, radius: 1, height: 4}";

/// What the ray along -Z through a point shows.
Vector shown_at(double x, double y, const std::string& keys, const std::string& object,
                const char* integrator = "flat") {
  return mean_color(draw(
      fmt::format("image: {{size: [1, 1], samples: 1}}\ncamera: {{type: orthographic, position: [{0}, {1}, "
                  "5], look_at: [{0}, {1}, 0], height: 0.001}}\n"
                  "integrator: {{type: {2}}}\nmaterials: {{m: {{{3}}}}}\nobjects: [{{material: m, {4}}}]",
                  x, y, integrator, keys, object)));
}

void expect_shown(const Vector& seen, const Vector& expected, double tolerance = 0.01) {
  EXPECT_LT(largest(abs(seen - expected)), tolerance) << text(seen) << " is not " << text(expected);
}

class PlacedTextures : public testing::Test {
 protected:
  /// The start of a texture whose red and green are its own place, from the top left. It is twice as wide as
  /// high, and its alpha is 0 in its lowest quarter.
  PlacedTextures() {
    std::vector<float> values;
    for_each_pixel({0, 0, 128, 64}, [&](int x, int y) {
      const float alpha = y < 48 ? 1 : 0;
      values.insert(values.end(), {alpha * (static_cast<float>(x) + 0.5F) / 128,
                                   alpha * (static_cast<float>(y) + 0.5F) / 64, 0, alpha});
    });
    write_image(folder / "map.exr", OIIO::ImageSpec(128, 64, 4, OIIO::TypeDesc::FLOAT), values);
  }

  [[nodiscard]] std::string image(const std::string& more, const std::string& name = "map.exr") const {
    return fmt::format("{{type: image, file: {}, {}}}", yaml_string((folder / name).string()), more);
  }

  Scratch folder;
};

TEST_F(PlacedTextures, ProjectionsLayImagesOut) {
  const auto at = [&](double x, double y, const std::string& keys, const char* object) {
    return shown_at(x, y, "color: " + image(keys), object);
  };
  expect_shown(at(0.5, 0.25, "projection: planar, size: 2", marched_ball), {0.75, 0.25, 0});
  expect_shown(at(0.5, 0.25, "projection: planar, size: 2, translate: [1, 0.25, 0]", marched_ball),
               {0.25, 0.5, 0});
  expect_shown(at(0, 0.5, "projection: planar, size: 2, rotate: [0, 0, 90]", facing_wall), {0.75, 0.5, 0});
  expect_shown(at(0.5, 0.5, "projection: cylindrical, size: 2", marched_can), {0.5 + 1.0 / 12, 0.25, 0});
  expect_shown(at(0.5, 0, "projection: cylindrical, angle: 120", marched_can), {0.75, 0.5, 0});
  expect_shown(at(0, 0, "projection: cylindrical, rotate: [0, 90, 0]", marched_can), {0.25, 0.5, 0});
  expect_shown(at(0, 0.5, "projection: spherical", marched_ball), {0.5, 1.0 / 3, 0});
  expect_shown(at(0, 0.5, "projection: uv, rotate: [0, 90, 0]", "type: sphere"), {0.25, 1.0 / 3, 0});
  expect_shown(at(0.2, 0.1, "projection: triplanar, scale: 2", facing_wall), {0.6, 0.45, 0});

  const std::string beyond = "projection: planar, wrap: ";
  expect_shown(at(0.75, 0, beyond + "repeat", facing_wall), {0.25, 0.5, 0});
  expect_shown(at(0.75, 0, beyond + "mirror", facing_wall), {0.75, 0.5, 0});
  expect_shown(at(0.75, 0, beyond + "clamp", facing_wall), {1, 0.5, 0});
  expect_shown(at(0.75, 0, beyond + "clip", facing_wall), {});
}

TEST_F(PlacedTextures, AlphaLayersADecalOrCutsOut) {
  const std::string label =
      "color: {type: layers, of: [[0, 0, 1], " + image("projection: planar, size: 1.6") + "]}";
  expect_shown(shown_at(0.4, 0, label, marched_ball), {0.75, 0.5, 0});
  expect_shown(shown_at(0, -0.3, label, marched_ball), {0, 0, 1});
  expect_shown(shown_at(0, 0.6, label, marched_ball), {0, 0, 1});
  expect_shown(shown_at(0.4, 0, label, std::string(marched_ball) + ", rotate: [0, 180, 0]"), {0, 0, 1});

  const std::string leaf = "color: 1, geometry_opacity: " + image("size: 1");
  expect_shown(shown_at(0, 0, leaf, "type: rectangle, size: [2, 2], normal: [0, 0, 1]"), {1, 1, 1});
  EXPECT_NE(shown_at(0, -0.8, leaf, "type: rectangle, size: [2, 2], normal: [0, 0, 1]").x, 1);
}

TEST_F(PlacedTextures, AnAlphaOfOneEverywhereCutsNothingFromALabelButDoesNotSpoilAMask) {
  write_image(folder / "grey.exr", OIIO::ImageSpec(1, 1, 4, OIIO::TypeDesc::FLOAT), {0.5, 0.5, 0.5, 1});
  const std::string grey = image("size: 1", "grey.exr");
  const auto alpha_with = [&](const std::string& color) {
    return draw(fmt::format(
                    "image: {{size: [1, 1], samples: 64, transparent: true}}\ncamera: {{position: [0, 0, 5], "
                    "fov: 1}}\n"
                    "materials: {{m: {{color: {}, geometry_opacity: {}}}}}\nobjects: {{material: m, {}}}",
                    color, grey, facing_wall))
        .at(0, 0, 3);
  };
  EXPECT_EQ(alpha_with(grey), 1);
  EXPECT_NEAR(alpha_with("1"), 0.5, 0.05);
}

TEST_F(PlacedTextures, ALabelOnGlassIsOpaqueWhereItCovers) {
  const std::string place = "projection: planar, size: 1.6";
  const std::string glass = fmt::format(
      "type: principled, specular_ior: 1, base_color: {{type: layers, of: [1, {}]}}, "
      "transmission_weight: {{type: layers, of: [1, {}]}}",
      image(place), image(place + ", colors: [0, 0]"));
  const auto alpha_at = [&](double y) {
    return draw(fmt::format("image: {{size: [1, 1], samples: 16, transparent: true}}\n"
                            "camera: {{type: orthographic, position: [0, {0}, 5], look_at: [0, {0}, 0], "
                            "height: 0.01}}\n"
                            "materials: {{m: {{{1}, specular_roughness: 0}}}}\nobjects: {{material: m, {2}}}",
                            y, glass, marched_ball))
        .at(0, 0, 3);
  };
  EXPECT_NEAR(alpha_at(0), 1, 0.01);
  EXPECT_NEAR(alpha_at(-0.3), 0, 0.01);
}

TEST_F(PlacedTextures, FarImagesFadeToTheMeanOfTheirLight) {
  std::vector<float> stripes;
  for_each_pixel({0, 0, 64, 64},
                 [&](int x, int /*y*/) { stripes.insert(stripes.end(), 3, static_cast<float>(x % 2)); });
  write_image(folder / "stripes.png", 64, stripes);
  for (const char* projection : {"uv", "triplanar"}) {
    const Picture picture =
        draw(fmt::format("image: {{size: [24, 24], samples: 1}}\ncamera: {{position: [0, 3, 9], fov: "
                         "20}}\nintegrator: {{type: flat}}\n"
                         "materials: {{m: {{color: {}}}}}\nobjects: [{{type: plane, material: m}}]",
                         image(std::string("projection: ") + projection, "stripes.png")));
    for_each_pixel(picture.frame.window,
                   [&](int x, int y) { ASSERT_NEAR(picture.at(x, y, 0), 0.5, 0.01) << projection; });
  }
}

TEST_F(PlacedTextures, BumpsAndNormalMapsTiltTheNormal) {
  const std::string slope =
      "bump_height: 0.75, bump: {type: gradient, from: [-0.5, 0, 0], to: [0.5, 0, 0], colors: [0, 1]}";
  write_image(folder / "tilted.exr", 1, {0.5F, 0.8F, 0.9F});
  for (const std::string object :
       {facing_wall, "type: sdf, shape: {type: box, size: 2}", marched_ball, "type: sphere"}) {
    SCOPED_TRACE(object);
    expect_shown(shown_at(0, 0, slope, object, "normals"), {-0.6, 0, 0.8});
    expect_shown(shown_at(0, 0, slope, object + ", rotate: [0, 0, 90]", "normals"), {0, -0.6, 0.8});
    expect_shown(shown_at(0, 0, "geometry_normal: " + image("size: 1", "tilted.exr"), object, "normals"),
                 {0, 0.6, 0.8});
    expect_shown(
        shown_at(0, 0, "geometry_normal: " + image("projection: planar, rotate: [0, 0, 90]", "tilted.exr"),
                 object, "normals"),
        {-0.6, 0, 0.8});
  }
}

TEST(Masks, GoByHeightSlopeAndCurvature) {
  const std::string ramp = ", colors: [0, 1]}";
  for (const std::string ball : {"type: sphere", marched_ball}) {
    EXPECT_NEAR(
        shown_at(0, 2.5, "color: {type: height, range: [2, 4]" + ramp, ball + ", translate: [0, 2, 0]").x,
        0.25, 0.005);
    EXPECT_NEAR(
        shown_at(0, 0.5, "color: {type: slope, range: [0, 180]" + ramp, ball + ", rotate: [40, 0, 0]").x,
        1.0 / 3, 0.005);
    EXPECT_NEAR(shown_at(0.1, 0.2, "color: {type: curvature, range: [0, 4]" + ramp, ball + ", scale: 0.5").x,
                0.5, 0.02);
  }
  EXPECT_NEAR(shown_at(0, 0, "color: {type: curvature, range: [-2, 2]" + ramp,
                       "type: sdf, shape: {type: difference, of: [{type: box, size: 2}, {type: sphere, "
                       "center: [0, 0, 1.5]}]}")
                  .x,
              0.25, 0.02);
  EXPECT_NEAR(shown_at(1e5, 0, "color: {type: curvature, range: [0, 4]" + ramp,
                       "type: sphere, translate: [1e5, 0, 0]")
                  .x,
              0.25, 0.01);
  // The stops of a ramp are textures too.
  expect_shown(shown_at(0, 0.5,
                        "color: {type: height, colors: [[1, 0, 0], {type: slope, range: [0, 180], colors: "
                        "[0, [0, 1, 0]]}]}",
                        facing_wall),
               {0.5, 0.25, 0});
}

TEST(Masks, CellsAndRidgesHaveTheirStatistics) {
  const auto view = [](const std::string& keys) {
    return draw(
        "image: {size: [64, 64], samples: 1}\ncamera: {position: [1, 2, 9]}\nintegrator: {type: "
        "flat}\nmaterials: {m: {color: {colors: [0, 1], " +
        keys + "}}}\nobjects: [{type: plane, normal: [1, 2, 9], material: m}]");
  };
  // To the nearest of sites that are jittered in a lattice it is a little less than the 0.554 of random ones.
  EXPECT_NEAR(mean_color(view("type: cellular")).x, 0.52, 0.02);
  EXPECT_NEAR(mean_color(view("type: cellular, by: cell")).x, 0.5, 0.04);
  EXPECT_GT(
      share_differing(view("type: cellular, by: edge"), view("type: cellular, by: edge, seed: 1"), 0.02),
      0.7);

  const Picture noise = view("type: noise, octaves: 1");
  const Picture ridged = view("type: ridged, octaves: 1");
  for_each_pixel(noise.frame.window, [&](int x, int y) {
    if (const double value = (2 * noise.at(x, y, 0) - 1) * 0.625; abs(value) < 0.6) {
      ASSERT_NEAR(ridged.at(x, y, 0), square(1 - abs(value)), 1e-4);
    }
  });
}

TEST(GlslTextures, TakeThePositionAndTheNormal) {
  const auto glsl = [](const std::string& code) { return "{type: glsl, code: '" + code + "'}"; };
  const std::string ball = "type: sphere, radius: 0.5, scale: 2, translate: [0, 0, -3]";
  expect_shown(
      shown_at(0.6, 0, "color: " + glsl("vec3 pattern(vec3 p, vec3 n) { return vec3(p.x, n.x, n.z); }"),
               ball),
      {0.3, 0.6, 0.8});
  expect_shown(shown_at(0.6, 0, "color: " + glsl("float pattern(vec3 p) { return 9. * p.x; }"), ball),
               {1, 1, 1});
  expect_shown(shown_at(0, 0,
                        "color: {type: layers, of: [[1, 0, 0], " +
                            glsl("vec4 pattern(vec3 p) { return vec4(0, 1, 0, .25); }") + "]}",
                        ball),
               {0.75, 0.25, 0});
}

TEST(TexturedNumbers, GiveWhatTheSameConstantGives) {
  const std::vector<std::pair<std::string, double>> keys{
      {"base_weight", 0.9},       {"base_metalness", 0.25},      {"specular_weight", 0.5},
      {"specular_ior", 1.75},     {"coat_weight", 0.5},          {"coat_ior", 1.25},
      {"fuzz_weight", 0.5},       {"transmission_weight", 0.25}, {"thin_film_weight", 1},
      {"subsurface_weight", 0.5}, {"emission_luminance", 0.125}};
  const auto picture = [&](const char* form) {
    std::string material;
    for (const auto& [key, value] : keys) material += fmt::format(fmt::runtime(form), key, value);
    return draw("image: {size: [8, 8], samples: 64}\nbackground: 1\nmaterials: {m: {type: principled" +
                material + "}}\nobjects: [{type: sphere, material: m}]");
  };
  expect_shown(mean_color(picture(", {0}: {{type: noise, colors: [{1}, {1}]}}")),
               mean_color(picture(", {}: {}")), 0.005);
}

}  // namespace
}  // namespace octaray::test
