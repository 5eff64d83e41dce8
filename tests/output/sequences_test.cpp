#include "cli/program.h"

namespace octaray::test {
namespace {

class Sequences : public Program {
 protected:
  [[nodiscard]] bool is_skipped(const std::string& name, const std::optional<Shard>& shard = {}) const {
    return render_to_files(scene, {folder / name}, {{}, shard, true}).skipped;
  }

  Scene scene =
      parse_scene("image: {size: [64, 48], samples: 1, compression: none}\nobjects: [{type: sphere}]");
};

TEST_F(Sequences, AFrameIsSkippedOnlyIfItIsWhole) {
  for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.exr", "a.shard"}) {
    const auto shard = name == "a.shard" ? std::optional(Shard{1, 1}) : std::nullopt;
    EXPECT_FALSE(is_skipped(name, shard));
    const std::string whole = read_bytes(folder / name);
    for (const std::string& damaged :
         {whole.substr(0, whole.size() - 1), whole.substr(0, whole.size() * 3 / 4),
          std::string(whole).replace(whole.size() * 3 / 5, 16, 16, '\1')}) {
      EXPECT_TRUE(is_skipped(name, shard)) << name;
      folder.write(name, damaged);
      EXPECT_FALSE(is_skipped(name, shard)) << name;
    }
  }
}

TEST_F(Sequences, AShardIsSkippedOnlyForTheSameSettings) {
  for (const int count : {1, 2}) {
    EXPECT_FALSE(is_skipped("a.shard", Shard{1, count}));
    EXPECT_TRUE(is_skipped("a.shard", Shard{1, count}));
    scene.image.exposure += 1;
    EXPECT_FALSE(is_skipped("a.shard", Shard{1, count}));
  }
}

TEST_F(Sequences, AFrameIsSkippedOnlyForTheSameConfigAndTables) {
  const auto write_config = [&](const std::string& exponent, const std::string& top) {
    folder.write("look.spi1d", "Version 1\nFrom 0 1\nLength 2\nComponents 1\n{\n0\n" + top + "\n}\n");
    return folder.write("config.ocio", R"(ocio_profile_version: 2
search_path: .
roles: {default: work, scene_linear: work}
displays: {Monitor: [!<View> {name: Look, colorspace: look}]}
colorspaces:
  - !<ColorSpace> {name: work}
  - !<ColorSpace>
    name: look
    from_scene_reference: !<GroupTransform> {children: [!<FileTransform> {src: look.spi1d}, !<ExponentTransform> {value: )" +
                                           exponent + "}]}\n");
  };
  for (const auto& [exponent, top] : {std::pair("0.5", "0.9"), {"0.4", "0.9"}, {"0.4", "0.8"}}) {
    scene.image.ocio = {write_config(exponent, top)};
    EXPECT_FALSE(is_skipped("a.png"));
    EXPECT_TRUE(is_skipped("a.png"));
  }
  std::filesystem::create_symlink("look.spi1d", folder / "b.png");
  EXPECT_THAT(error_from([&] { return is_skipped("b.png"); }), HasSubstr("look.spi1d', which is read"));
}

TEST_F(Sequences, ADryRunListsWhatIsLeftAndRendersNothing) {
  ASSERT_EQ(octaray("render ball.yaml --frames 2 -o a.#.png"), 0);
  EXPECT_EQ(octaray("render ball.yaml --frames 1-3 -o a.#.png --dry-run"), 0);
  EXPECT_EQ(printed, "1\n3\n");
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.2.png", "ball.yaml"));
  EXPECT_EQ(octaray("render ball.yaml --passes depth --dry-run"), 1);
}

TEST_F(Sequences, NoFrameReplacesWhatAnyFrameReads) {
  for (const char* name : {"sky.01.png", "sky.02.png", "sky.03.png"})
    write_image(folder / name, 1, {1, 0, 0});
  std::filesystem::create_symlink("sky.03.png", folder / "out.02.png");
  folder.write("s.yaml", "image: {size: [4, 4]}\nlights: [{type: environment, file: 'sky.##.png'}]");
  EXPECT_EQ(octaray("render s.yaml --frames 1-3 -o out.##.png"), 1);
  EXPECT_THAT(messages, HasSubstr("it would replace 'sky.03.png'"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.01.png"));
}

}  // namespace
}  // namespace octaray::test
