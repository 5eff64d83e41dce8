#include <OpenEXR/ImfEnvmap.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfTiledRgbaFile.h>

#include "image/icc_profile.h"
#include "import/image_source.h"
#include "math/srgb.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

using testing::AllOf;

class Images : public testing::Test {
 protected:
  /// Every pixel has these values.
  void write_flat(const std::string& name, const OIIO::ImageSpec& spec,
                  const std::vector<float>& pixel) const {
    std::vector<float> values;
    for (std::size_t i = 0; i < spec.image_pixels(); ++i)
      values.insert(values.end(), pixel.begin(), pixel.end());
    write_image(folder / name, spec, values);
  }

  /// Across a square that fills the picture.
  [[nodiscard]] Picture as_texture(const std::string& keys, int side = 16) const {
    return render_to_memory(parse_scene(
        fmt::format("image: {{size: [{0}, {0}], samples: 1}}\n", side) +
            "camera: {type: orthographic, height: 1, position: [0, 0, 1]}\nintegrator: {type: flat}\n"
            "objects: [{type: rectangle, normal: [0, 0, 1], material: m}]\n"
            "materials: {m: {color: {type: image, file: " +
            keys + "}}}",
        folder / "s.yaml"));
  }
  [[nodiscard]] Vector color_of(const std::string& keys) const { return mean_color(as_texture(keys)); }
  [[nodiscard]] std::string refusal_of(const std::string& keys) const {
    return error_from([&] { static_cast<void>(as_texture(keys)); });
  }

  /// The value, from 0 to 1, of an expression of `c`, which is the channel's middle.
  [[nodiscard]] double in_shader(const std::string& file, const std::string& expression) const {
    const Scene scene =
        parse_scene("image: {size: [2, 2]}\nshader: {channels: [{file: " + file +
                        "}], code: 'void "
                        "mainImage(out vec4 o, vec2 p) { vec4 c = texture(iChannel0, vec2(.5)); o = vec4(" +
                        expression + "); }'}",
                    folder / "s.yaml");
    return linear_to_srgb(render_to_memory(scene).at(0, 0, 0));
  }

  [[nodiscard]] Picture as_sky(const std::string& file) const {
    return render_to_memory(parse_scene(
        "image: {size: [64, 32], samples: 1}\ncamera: {type: equirectangular, position: [0, 0, 0]}\n"
        "lights: [{type: environment, file: " +
            file + "}]",
        folder / "s.yaml"));
  }

  Scratch folder;
};

OIIO::ImageSpec with_channels(const std::vector<std::string>& names) {
  OIIO::ImageSpec spec(4, 4, static_cast<int>(names.size()), OIIO::TypeFloat);
  spec.channelnames = names;
  spec.alpha_channel = -1;
  return spec;
}

TEST_F(Images, OurOwnExrsReadBackAsTheyWereRendered) {
  const std::string yaml =
      "image: {size: [16, 16], samples: 1, exr_type: float, passes: [normal]}\nintegrator: {type: flat}\n"
      "materials: {m: {color: {type: gradient, colors: [[0.8, 0.1, 0.05], [0, 0.3, 1]]}}}\n"
      "objects: [{type: sphere, material: m}]\nbackground: [0.1, 0.9, 0.2]";
  const Picture rendered = draw(yaml);
  for (const Override& change : {Override{"image.color_space", "acescg"}, Override{"image.overscan", "5"}}) {
    render_to_files(parse_scene(yaml, "s.yaml", {change}), {folder / "own.exr"});
    EXPECT_EQ(share_differing(as_texture("own.exr"), rendered, 1e-5), 0) << change.path;
    EXPECT_NEAR(as_texture("own.exr, layer: N").at(9, 6, 2),
                rendered.at(9, 6, channel_number(rendered, "N.z")), 1e-5);
  }
  const Rect crop{3, 5, 9, 4};
  render_to_files(parse_scene(yaml), {folder / "crop.exr"}, {{.crop = crop}});
  const Picture cropped = as_texture("crop.exr");
  for_each_pixel(cropped.frame.window, [&](int x, int y) {
    const bool is_inside = x >= crop.x && x < crop.right() && y >= crop.y && y < crop.bottom();
    ASSERT_LT(length(color_at(cropped, x, y) - (is_inside ? color_at(rendered, x, y) : Vector{})), 1e-5);
  });
}

TEST_F(Images, AnExrsPrimariesAreConverted) {
  const auto read_as = [&](const Chromaticities& primaries, const std::vector<float>& stored,
                           const char* keys = "") {
    OIIO::ImageSpec spec(4, 4, 3, OIIO::TypeFloat);
    spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), primaries.data());
    write_flat("a.exr", spec, stored);
    return color_of(std::string("a.exr") + keys);
  };
  // The first columns of the published matrices from Rec.709.
  EXPECT_LT(length(read_as(acescg_primaries, {0.6131F, 0.0702F, 0.0206F}) - Vector{1, 0, 0}), 2e-4);
  EXPECT_LT(
      length(read_as({1, 0, 0, 1, 0, 0, 1.F / 3, 1.F / 3}, {0.4124F, 0.2126F, 0.0193F}) - Vector{1, 0, 0}),
      2e-4);
  EXPECT_LT(
      length(read_as(acescg_primaries, {0.5F, 0.25F, 0}, ", color_space: linear") - Vector{0.5, 0.25, 0}),
      1e-6);
}

TEST_F(Images, AnExrsChannelsGoByTheirNames) {
  const std::vector<float> values{0.125F, 0.25F, 0.375F, 0.5F, 0.625F, 0.75F};
  const auto with = [&](const std::vector<std::string>& names, const std::string& keys = "") {
    write_flat("a.exr", with_channels(names), {values.begin(), values.begin() + std::ssize(names)});
    return "a.exr" + keys;
  };
  const std::vector<std::string> blender{"View.AO.R",       "View.AO.G",       "View.AO.B",
                                         "View.Combined.R", "View.Combined.G", "View.Combined.B"};
  EXPECT_EQ(color_of(with(blender)), (Vector{0.5, 0.625, 0.75}));
  EXPECT_EQ(color_of(with(blender, ", layer: View.AO")), (Vector{0.125, 0.25, 0.375}));
  EXPECT_EQ(color_of(with(blender, ", layer: AO")), (Vector{0.125, 0.25, 0.375}));
  EXPECT_EQ(color_of(with(blender, ", layer: View.AO.G")), splat(0.25));
  EXPECT_THAT(refusal_of(with(blender, ", layer: View.A0")), HasSubstr("did you mean 'View.AO'?"));
  EXPECT_EQ(color_of(with({"Z", "beauty.blue", "beauty.green", "beauty.red"})), (Vector{0.5, 0.375, 0.25}));
  EXPECT_EQ(color_of(with({"Z", "Y", "mask.R"})), splat(0.25));
  EXPECT_EQ(color_of(with({"G", "R", "Z"})), (Vector{0.25, 0.125, 0}));
  EXPECT_THAT(refusal_of(with({"key.R", "key.G", "key.B", "fill.R", "fill.G", "fill.B"})),
              AllOf(HasSubstr("s.yaml:5:"), HasSubstr("give a 'layer', one of: fill, key")));
}

TEST_F(Images, AnExrsPartsAreLayers) {
  std::vector specs{with_channels({"Z"}), with_channels({"R", "G", "B"}), with_channels({"R", "G", "B"})};
  for (std::size_t part = 0; const char* name : {"depth", "diffuse", "rgba"})
    specs[part++].attribute("name", name);
  {
    const auto output = OIIO::ImageOutput::create("exr");
    ASSERT_TRUE(output->open((folder / "a.exr").string(), 3, specs.data()));
    for (std::size_t part = 0; part < specs.size(); ++part) {
      if (part > 0) output->open((folder / "a.exr").string(), specs[part], OIIO::ImageOutput::AppendSubimage);
      output->write_image(OIIO::TypeFloat, std::vector(48, static_cast<float>(part + 1) / 4).data());
    }
  }
  EXPECT_EQ(color_of("a.exr"), splat(0.75));
  EXPECT_EQ(color_of("a.exr, layer: diffuse"), splat(0.5));
  EXPECT_EQ(color_of("a.exr, layer: depth"), splat(0.25));
}

TEST_F(Images, LuminanceAndChromaAreColours) {
  {
    const std::vector pixels(256, Imf::Rgba(0.6F, 0.3F, 0.1F));
    Imf::RgbaOutputFile file((folder / "a.exr").c_str(), 16, 16, Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, 16);
    file.writePixels(16);
  }
  EXPECT_LT(length(color_of("a.exr") - Vector{0.6, 0.3, 0.1}), 0.01);
}

TEST_F(Images, ACutFileOfAnyFormatIsRefused) {
  Random random(8);
  std::vector<float> noise(std::size_t{64} * 64 * 3);
  for (float& value : noise) value = static_cast<float>(random.between(0, 1));
  for (const std::string format :
       {"jpg", "png", "tif", "exr", "hdr", "tga", "bmp", "gif", "webp", "ppm", "sgi"}) {
    write_image(folder / ("a." + format), 64, noise);
    EXPECT_EQ(refusal_of("a." + format), "no error");
    const std::string whole = read_bytes(folder / ("a." + format));
    for (const std::size_t tenths : {2, 5, 9}) {
      // OpenImageIO leaks its message where libpng gives up.
      if (format == "png" && OCTARAY_SANITIZED) continue;
      folder.write("cut." + format, whole.substr(0, whole.size() * tenths / 10));
      EXPECT_THAT(refusal_of("cut." + format), HasSubstr("s.yaml:5:44: cannot read the image"))
          << format << tenths;
    }
  }
}

TEST_F(Images, AStatedGammaOrProfileIsObeyed) {
  const double grey = 128.0 / 255;
  const auto read_with = [&](const std::string& name, const std::function<void(OIIO::ImageSpec&)>& state) {
    OIIO::ImageSpec spec(8, 8, 3, OIIO::TypeUInt8);
    state(spec);
    write_flat(name, spec, std::vector(3, static_cast<float>(grey)));
    return color_of(name).y;
  };
  for (const auto& [gamma, wanted] :
       {std::pair(1.8F, std::pow(grey, 1.8)), {1.0F, grey}, {2.2F, srgb_to_linear(grey)}}) {
    EXPECT_NEAR(read_with("a.png",
                          [gamma = gamma](OIIO::ImageSpec& spec) {
                            spec.attribute("oiio:ColorSpace", fmt::format("Gamma{:.1f}", gamma));
                            spec.attribute("oiio:Gamma", gamma);
                          }),
                wanted, 1e-5);
  }
  const std::vector<std::uint8_t> profile = make_icc_profile(ColorEncoding::gamma(1.8));
  const OIIO::TypeDesc bytes(OIIO::TypeDesc::UINT8, static_cast<int>(profile.size()));
  for (const char* name : {"a.png", "a.jpg", "a.tif"}) {
    EXPECT_NEAR(
        read_with(name, [&](OIIO::ImageSpec& spec) { spec.attribute("ICCProfile", bytes, profile.data()); }),
        std::pow(grey, 1.8), 2e-4)
        << name;
  }
}

constexpr std::string_view straight_webp(
    "\x52\x49\x46\x46\x1e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x11\x00\x00\x00"
    "\x2f\x01\x40\x00\x10\x07\x50\xb3\x32\x77\xa6\x99\x81\x88\xe8\x7f\x00\x00",
    38);

TEST_F(Images, StraightAndPremultipliedFilesGiveTheSameColour) {
  const Vector stored{0.8, 0.4, 0.2};
  for (const auto& [name, is_straight] : {std::pair("a.png", true),
                                          {"a.tga", true},
                                          {"a.tif", true},
                                          {"b.tif", false},
                                          {"a.webp", false},
                                          {"a.exr", false}}) {
    const bool is_linear = name == std::string("a.exr");
    OIIO::ImageSpec spec(8, 8, 4, is_linear ? OIIO::TypeHalf : OIIO::TypeUInt8);
    if (is_straight) spec.attribute("oiio:UnassociatedAlpha", 1);
    const auto [red, green, blue] = cast<float>(stored * (is_straight ? 1 : 0.6));
    write_flat(name, spec, {red, green, blue, 0.6F});
    // OpenImageIO's versions differ in how they write a WebP's alpha too.
    if (name == std::string("a.webp")) folder.write(name, {straight_webp.begin(), straight_webp.end()});
    EXPECT_LT(length(color_of(name) - (is_linear ? stored : each(stored, srgb_to_linear))), 0.02) << name;
    EXPECT_NEAR(in_shader(name, "c.a"), 0.6, 1e-3) << name;
  }
  write_flat("a.gif", {8, 8, 3, OIIO::TypeUInt8}, {0.8F, 0.4F, 0.2F});
  EXPECT_NEAR(in_shader("a.gif", "c.a"), 1, 1e-6);
}

TEST_F(Images, AChannelKeepsNegativeValuesAndAMaterialDoesNot) {
  for (const OIIO::TypeDesc& type : {OIIO::TypeHalf, OIIO::TypeFloat}) {
    write_flat("a.exr", {4, 4, 3, type}, {-0.25F, 0x1p-20F, std::nanf("")});
    EXPECT_NEAR(in_shader("a.exr", "-c.r"), 0.25, 1e-5);
    EXPECT_NEAR(in_shader("a.exr", "c.g * 524288."), 0.5, 1e-5);
    EXPECT_EQ(color_of("a.exr"), (Vector{0, 0x1p-20, 0}));
  }
}

TEST_F(Images, EveryDepthAndNumberOfChannelsIsHeldAsItIsAndReadsAlike) {
  Random random(2);
  for (const auto& [name, type] : {std::pair("a.png", OIIO::TypeUInt8),
                                   {"a.png", OIIO::TypeUInt16},
                                   {"a.exr", OIIO::TypeHalf},
                                   {"a.exr", OIIO::TypeFloat}}) {
    for (const int channels : {1, 3, 4}) {
      std::vector<float> values(static_cast<std::size_t>(49 * channels));
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = channels == 4 && i % 4 == 3 ? 1 : static_cast<float>(random.below(256)) / 255;
      write_image(folder / name, {7, 7, channels, type}, values);
      EXPECT_EQ(read_image({folder / name}, "")->format().bits(), 8 * type.size());
      const Picture picture = as_texture(name + std::string(", color_space: linear"), 7);
      for_each_pixel(picture.frame.window, [&](int x, int y) {
        const int green = (7 * y + x) * channels + (channels > 1 ? 1 : 0);
        ASSERT_NEAR(picture.at(x, y, 1), values[static_cast<std::size_t>(green)], 3e-4);
      });
      EXPECT_NEAR(in_shader(name, "texelFetch(iChannel0, ivec2(3, 6), 0).r"),
                  values[std::size_t{3} * channels], 3e-4);
    }
  }
}

TEST_F(Images, AFileIsHeldOnceAndReadOnlyIfItIsUsed) {
  write_image(folder / "a.png", 1, {1, 0, 0});
  std::filesystem::create_hard_link(folder / "a.png", folder / "same.png");
  write_image(folder / "cut.jpg", 64, std::vector(std::size_t{64} * 64 * 3, 0.5F));
  std::filesystem::resize_file(folder / "cut.jpg", std::filesystem::file_size(folder / "cut.jpg") - 20);
  SceneFile file(folder.write("s.yaml", R"(
image: {size: [4, 4]}
lights: [{type: environment, file: a.png}]
materials: {used: {color: {type: image, file: ./same.png}}, spare: {color: {type: image, file: cut.jpg}}}
objects:
  - type: sdf
    material: used
    shape: {type: glsl, channels: [{file: a.png}, {file: cut.jpg}], code: 'float map(vec3 p) { return length(p) - texture(iChannel0, p.xy).r; }'}
)"));
  const auto sky_pixels = [](const Scene& scene) {
    return pixels_of(*std::get<light::Environment>(scene.lights[0].form).bitmap);
  };
  Scene scene = file.at_frame(1);
  render_to_files(scene, {folder / "out.png"});
  const Texture& color = std::get<material::Diffuse>(scene.materials["used"].form).color;
  EXPECT_EQ(pixels_of(*std::get<texture::Image>(std::get<texture::Pattern>(color.form).form).bitmap),
            sky_pixels(scene));
  EXPECT_EQ(
      pixels_of(
          *std::get<shape::Glsl>(std::get<object::Sdf>(scene.objects[0].form).shape.form).channels[0].bitmap),
      sky_pixels(scene));
  EXPECT_EQ(sky_pixels(file.at_frame(2)), sky_pixels(scene));
  scene.objects[0].material = "spare";
  EXPECT_THAT(error_from([&] { render_to_memory(scene); }), HasSubstr("cut short"));
}

TEST_F(Images, AnExrCubeMapIsTheSameSkyAsItsLatitudeAndLongitude) {
  const auto write_sky = [&](const char* name, Imf::Envmap layout, int width, int height, auto direction_at) {
    Imf::Header header(width, height);
    Imf::addEnvmap(header, layout);
    std::vector<Imf::Rgba> pixels(static_cast<std::size_t>(width * height));
    for_each_pixel({0, 0, width, height}, [&](int x, int y) {
      const auto [place, direction] = direction_at(header.dataWindow(), x, y);
      const Imath::V3f color = direction.normalized() + Imath::V3f(1);
      const int number = static_cast<int>(place.y) * width + static_cast<int>(place.x);
      pixels[static_cast<std::size_t>(number)] = {color.x, color.y, color.z};
    });
    Imf::TiledRgbaOutputFile file((folder / name).c_str(), header, Imf::WRITE_RGB, 32, 32,
                                  Imf::MIPMAP_LEVELS);
    file.setFrameBuffer(pixels.data(), 1, static_cast<std::size_t>(width));
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  };
  write_sky("flat.exr", Imf::ENVMAP_LATLONG, 128, 64, [](const Imath::Box2i& window, int x, int y) {
    const Imath::V2f place(Imath::V2i(x, y));
    return std::pair(place, Imf::LatLongMap::direction(window, place));
  });
  write_sky("cube.exr", Imf::ENVMAP_CUBE, 32, 192, [](const Imath::Box2i& window, int x, int y) {
    const auto face = static_cast<Imf::CubeMapFace>(y / 32);
    const Imath::V2f place(Imath::V2i(x, y % 32));
    return std::pair(Imf::CubeMap::pixelPosition(face, window, place),
                     Imf::CubeMap::direction(face, window, place));
  });
  EXPECT_EQ(share_differing(as_sky("cube.exr"), as_sky("flat.exr"), 0.01), 0);
}

TEST_F(Images, ACubeMapThatDoesNotStateItsFacesIsNoSky) {
  const auto complaint_about = [&](int across, int down, const std::string& squares) {
    std::vector<float> values;
    for_each_pixel({0, 0, 16 * across, 16 * down}, [&](int x, int y) {
      const int square = y / 16 * across + x / 16;
      values.insert(values.end(), 3, squares[static_cast<std::size_t>(square)] == '#' ? 1 : 0);
    });
    write_image(folder / "a.png", 16 * across, values);
    return error_from([&] { static_cast<void>(as_sky("a.png")); });
  };
  EXPECT_THAT(complaint_about(6, 1, "######"), HasSubstr("s.yaml:3:36: cannot read the image"));
  EXPECT_THAT(complaint_about(4, 3, ".#..####.#.."), HasSubstr("it is a cube map"));
  EXPECT_THAT(complaint_about(3, 4, ".#.###.#..#."), HasSubstr("it is a cube map"));
  EXPECT_EQ(complaint_about(4, 3, "######......"), "no error");
}

TEST(Bitmaps, AProgramCanFillItsOwn) {
  Scene scene = parse_scene("image: {size: [2, 2], samples: 1}");
  const auto sky_of = [&](const Bitmap& bitmap) {
    scene.lights = {{light::Environment{.bitmap = std::make_shared<Bitmap>(bitmap)}}};
    return color_at(render_to_memory(scene), 0, 0);
  };
  EXPECT_NEAR(sky_of({1, 1, {{0.5F, 0, 0}}, true}).x, 0.214041, 1e-6);
  EXPECT_THAT(error_from([&] { sky_of({2, 2, {{0.5F, 0, 0}}}); }), HasSubstr("needs a pixel"));
}

}  // namespace
}  // namespace octaray::test
