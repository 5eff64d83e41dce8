#include <OpenImageIO/imagebuf.h>

#include <locale>
#include <regex>

#include "import/image_reader.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

/// Renders a scene, a shader and a PLY file that are all named after `name` and saved through `save`.
Picture picture_from(const std::string& name, const std::function<std::string(const std::string&)>& save) {
  const Scratch folder;
  std::filesystem::create_directory(folder / name);
  const std::string stem = name + "/" + name;
  folder.write(stem + ".ply",
               save("ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
                    "property float z\nend_header\n1.5 0.25 0\n-1.5 1e-1 0\n"));
  folder.write(stem + ".glsl",
               save("// " + name + "\n#define R \\\n 0.75\nfloat map(vec3 p) { return length(p) - R; }\n"));
  const auto scene =
      folder.write(stem + ".yaml", save(fmt::format(R"(image: {{size: [48, 24], samples: 2, seed: 12345}}
materials:
  {0}: {{color: [0.5, 0.25, 0.125]}}
objects:
  - {{type: spheres, radius: 0.5, file: {0}.ply, material: {0}}}
  - type: sdf
    name: {0}
    shape:
      type: glsl
      file: {0}.glsl
      color: tint
      code: |
        vec3 tint(vec3 p) {{
          return vec3(0.5, 0.75, 1.);
        }}
)",
                                                    name)));
  render_to_files(load_scene(scene), {folder / (stem + ".exr")});
  return StoredImage(folder / (stem + ".exr"));
}

std::string unchanged(const std::string& text) { return text; }

TEST(FilesAsSaved, WindowsAndOtherScriptsGiveTheSamePicture) {
  const Picture clean = picture_from("plain", unchanged);
  const auto windows = [](const std::string& text) {
    return "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\n"), "\r\n");
  };
  const auto unfinished = [](const std::string& text) { return text.substr(0, text.size() - 1); };
  EXPECT_EQ(picture_from("plain", windows).values, clean.values);
  EXPECT_EQ(picture_from("Kopie von 玉 ёж كرة", unfinished).values, clean.values);
}

TEST(FilesAsSaved, APhotoIsTurnedAsItsExifSays) {
  const Scratch folder;
  // Rows of "012" and "345" are stored.
  int orientation = 0;
  for (const std::string wanted :
       {"012 345 ", "210 543 ", "543 210 ", "345 012 ", "03 14 25 ", "30 41 52 ", "52 41 30 ", "25 14 03 "}) {
    OIIO::ImageSpec spec(3, 2, 1, OIIO::TypeFloat);
    spec.attribute("Orientation", ++orientation);
    std::array<float, 6> stored{0, 1, 2, 3, 4, 5};
    ASSERT_TRUE(OIIO::ImageBuf(spec, stored.data()).write((folder / "photo.tif").string()));
    const auto image = read_image({folder / "photo.tif"}, "");
    const int width = image->size().x;
    std::string shown;
    for (int i = 0; i < 6; ++i)
      shown += fmt::format("{}{}", image->texel(i % width, i / width)[0], (i + 1) % width == 0 ? " " : "");
    EXPECT_EQ(shown, wanted);
  }
}

TEST(FilesAsSaved, AShaderCanHaveAnyNameButNeedsItsExtension) {
  const Scratch folder;
  const std::string code = "void mainImage(out vec4 c, vec2 p) {}";
  for (const char* name : {"caf\xE9.glsl", "a\"b\\c\n'\xC2\xA0: #.FRAG"})
    EXPECT_EQ(error_from([&] { check(load_scene(folder.write(name, code))); }), "no error");
  EXPECT_THAT(error_from([&] { load_scene(folder.write("toy.txt", code)); }), HasSubstr("must end in .glsl"));
}

TEST(FilesAsSaved, AnotherKindOfFileIsNotCalledBadYaml) {
  const Scratch folder;
  const auto complaint_about = [&](const char* name) {
    return error_from([&] { load_scene(folder.write(name, "v: 1: 2")); });
  };
  EXPECT_THAT(complaint_about("bunny.FBX"), HasSubstr("export it as GLB"));
  EXPECT_THAT(complaint_about("a.1of2.shard"), HasSubstr("octaray merge"));
}

TEST(FilesAsSaved, TheHostProgramsLocaleChangesNothing) {
  struct German : std::numpunct<char> {
   protected:
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  const Picture clean = picture_from("plain", unchanged);
  const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new German));
  EXPECT_EQ(error_from([&] { EXPECT_EQ(picture_from("plain", unchanged).values, clean.values); }),
            "no error");
  std::locale::global(usual);
}

}  // namespace
}  // namespace octaray::test
