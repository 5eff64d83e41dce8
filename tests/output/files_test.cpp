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
       {std::pair("missing/a.exr", "No such file"), std::pair("folder.exr", "it is a folder"),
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
