#include <algorithm>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

constexpr auto small_scene = "image: {size: [201, 150], samples: 2}\nobjects: [{type: sphere}]";

TEST(Files, HoldThePixelsOfTheRender) {
  const Picture exact = draw(small_scene);
  EXPECT_TRUE(render_and_read(small_scene, ".exr", {{"image.exr_type", "float"}}, {.threads = 5}).values ==
              exact.values);
  const StoredImage half = render_and_read(small_scene, ".exr");
  EXPECT_EQ(half.spec.format, OIIO::TypeHalf);
  EXPECT_EQ(half.frame.channels, (std::vector<std::string>{"R", "G", "B", "A"}));
  EXPECT_EQ(share_differing(half, exact, 5e-4), 0);
}

TEST(Files, ACropIsTheDataWindowOfAnExrAndAllOfAPng) {
  const Rect crop{31, 61, 100, 70};
  const StoredImage exr = render_and_read(small_scene, ".exr", {}, {.crop = crop});
  EXPECT_EQ(exr.frame.window, crop);
  EXPECT_EQ(exr.frame.size, (Vec2{201, 150}));
  EXPECT_EQ(share_differing(exr, render_and_read(small_scene, ".exr"), 0), 0);
  const StoredImage png = render_and_read(small_scene, ".png", {}, {.crop = crop});
  const StoredImage whole = render_and_read(small_scene, ".png");
  EXPECT_EQ(png.frame.window, (Rect{0, 0, 100, 70}));
  for_each_pixel(png.frame.window,
                 [&](int x, int y) { ASSERT_EQ(color_at(png, x, y), color_at(whole, x + 31, y + 61)); });
  EXPECT_EQ(render_and_read(small_scene, ".png", {{"image.overscan", "9"}}).frame.window, whole.frame.window);
}

TEST(Files, AnUnwritableOutputIsFoundBeforeRenderingAndHarmsNoOther) {
  const Scratch folder;
  folder.write("old.png", "old");
  folder.write("folder.exr/inside", "");
  for (const auto& [name, cause] :
       {std::pair("old.png/a.exr", "Not a directory"), std::pair("folder.exr", "it is a folder"),
        std::pair("a.bmp", "the extension must be")}) {
    bool started = false;
    const auto attempt = [&, name = name] {
      render_to_files(parse_scene(small_scene), {folder / "old.png", folder / name},
                      {{.on_progress = [&](double) { started = true; }}});
    };
    EXPECT_THAT(error_from(attempt), HasSubstr(cause));
    EXPECT_FALSE(started);
  }
  EXPECT_EQ(read_bytes(folder / "old.png"), "old");
  EXPECT_THAT(folder.names(), testing::ElementsAre("folder.exr", "old.png"));
}

TEST(Files, MissingFoldersAreMade) {
  const Scratch folder;
  render_to_files(parse_scene(small_scene), {folder / "shots/010/a.png"});
  EXPECT_EQ(StoredImage(folder / "shots/010/a.png").spec.width, 201);
}

TEST(Files, NoneReplacesWhatTheRenderReadsByAnySpellingOrLink) {
  namespace fs = std::filesystem;
  const Scratch folder;
  write_image(folder / "wood.png", 1, {1, 0, 0});
  folder.write("dust.ply",
               "ply\nformat ascii 1.0\nelement vertex 0\nproperty float x\nproperty float y\nproperty float "
               "z\nend_header\n");
  const Scene scene =
      load_scene(folder.write("wood.yaml",
                              "materials: {w: {color: {type: image, file: wood.png}}}\nobjects: [{type: "
                              "spheres, file: dust.ply, material: w}]"));
  fs::create_symlink("wood.png", folder / "soft.png");
  fs::create_hard_link(folder / "wood.png", folder / "hard.png");
  fs::create_directory_symlink(".", folder / "here");
  const std::string before = read_bytes(folder / "wood.png");
  for (const char* name :
       {"wood.png", "soft.png", "hard.png", "here/wood.png", "new/../wood.png", "new/../soft.png"}) {
    EXPECT_THAT(error_from([&] { render_to_files(scene, {folder / "a.png", folder / name}); }),
                HasSubstr("it would replace"))
        << name;
  }
  for (const char* name : {"wood.png", "wood.yaml", "dust.ply"}) {
    EXPECT_THAT(error_from([&] { render_to_files(scene, {folder / name}, {{}, Shard{1, 2}}); }),
                HasSubstr("it would replace"));
  }
  EXPECT_EQ(read_bytes(folder / "wood.png"), before);
}

TEST(Files, HaveNoDateAndAnExactRate) {
  const Scratch folder;
  for (const auto& [fps, ratio] : {std::pair("23.976", "24000/1001"),
                                   {"29.97", "30000/1001"},
                                   {"59.94", "60000/1001"},
                                   {"25", "25/1"},
                                   {"12.5", "25/2"}}) {
    render_to_files(parse_scene(small_scene, "s.yaml", {{"image.fps", fps}}),
                    {folder / "a.exr", folder / "a.tif"});
    EXPECT_EQ(StoredImage(folder / "a.exr").spec.find_attribute("FramesPerSecond")->get_string(), ratio);
  }
  EXPECT_EQ(read_bytes(folder / "a.exr").find("capDate"), std::string::npos);
  EXPECT_EQ(StoredImage(folder / "a.tif").spec.find_attribute("DateTime"), nullptr);
}

TEST(Files, DwaKeepsDataPassesExact) {
  const Override passes{"image.passes", "[depth, normal, position, cryptomatte]"};
  const StoredImage exact = render_and_read(small_scene, ".exr", {passes});
  for (const char* compression : {"dwaa", "dwab", "b44"}) {
    const StoredImage lossy =
        render_and_read(small_scene, ".exr", {passes, {"image.compression", compression}});
    for_each_pixel(exact.frame.window, [&](int x, int y) {
      for (int channel = 4; channel < exact.spec.nchannels; ++channel)
        ASSERT_EQ(lossy.at(x, y, channel), exact.at(x, y, channel)) << exact.frame.channels[channel];
    });
  }
}

TEST(Files, HoldSixtyFourLightGroups) {
  Scene scene =
      parse_scene("image: {size: [8, 8], samples: 1, passes: light_groups}\nobjects: [{type: sphere}]");
  while (scene.lights.size() < 64)
    scene.lights.push_back({.light_group = fmt::format("lamp{}", scene.lights.size())});
  EXPECT_EQ(render_to_memory(scene).frame.channels.size(), 4 + 3 * 65);
  scene.lights.push_back({.light_group = "more"});
  EXPECT_THAT(error_from([&] { check(scene); }), HasSubstr("65 light groups, but the limit is 64"));
}

TEST(Files, ReplacingKeepsALinkAndThePermissions) {
  namespace fs = std::filesystem;
  const Scratch folder;
  fs::permissions(folder.write("real.png", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.png", folder / "link.png");
  render_to_files(parse_scene(small_scene), {folder / "link.png"});
  EXPECT_TRUE(fs::is_symlink(folder / "link.png"));
  EXPECT_EQ(StoredImage(folder / "real.png").spec.width, 201);
  EXPECT_EQ(fs::status(folder / "real.png").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace octaray::test
