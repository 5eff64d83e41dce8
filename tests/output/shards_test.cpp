#include "output/recipe.h"
#include "session/renderer.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

using Paths = std::vector<std::filesystem::path>;

Scene shard_scene(const std::vector<Override>& changes = {}) {
  return parse_scene(R"(
image: {size: [90, 70], samples: 8, overscan: 3, color_space: acescg, view: aces, passes: [depth, position, light, light_groups, cryptomatte]}
lights: [{type: sun, light_group: "sün \"1\""}]
objects: [{type: sphere, name: "it's: {odd}"}, {type: plane}])",
                     "s.yaml", changes);
}

Paths render_shards(const Scratch& folder, const std::string& prefix, const Scene& scene, int count) {
  Paths parts;
  for (int index = 1; index <= count; ++index) {
    render_to_files(scene, {parts.emplace_back(folder / fmt::format("{}{}", prefix, index))},
                    {{}, Shard{index, count}});
  }
  return parts;
}

TEST(Shards, MergeToTheSameBytesAsOneRender) {
  const Scratch folder;
  const Scene scene = shard_scene({{"image.denoise", OCTARAY_HAS_DENOISER ? "true" : "false"}});
  render_to_files(scene, {folder / "one.exr", folder / "one.png"});
  // The second count is more than there are tiles.
  for (const int count : {3, 30}) {
    Paths parts = render_shards(folder, "part", scene, count);
    std::swap(parts.front(), parts.back());
    merge(parts, {folder / "merged.exr", folder / "merged.png"});
    EXPECT_TRUE(read_bytes(folder / "merged.exr") == read_bytes(folder / "one.exr"));
    EXPECT_TRUE(read_bytes(folder / "merged.png") == read_bytes(folder / "one.png"));
  }
}

TEST(Shards, AMergeNeitherDropsPassesNorReplacesAShard) {
  const Scratch folder;
  render_to_files(shard_scene(), {folder / "shard.exr"}, {{}, Shard{1, 1}});
  EXPECT_THAT(error_from([&] { merge({folder / "shard.exr"}, {folder / "a.png"}); }),
              HasSubstr("only an EXR can hold"));
  EXPECT_THAT(error_from([&] { merge({folder / "shard.exr"}, {folder / "shard.exr"}); }),
              HasSubstr("would replace"));
}

TEST(Shards, ShareAnyPartOfThePictureEvenly) {
  const Recipe recipe =
      Recipe::of(Renderer(shard_scene({{"image.size", "[2048, 1024]"}, {"image.samples", "64"}})).prepare({}),
                 0, {{}, Shard{1, 16}});
  for (const Rect& costly : {Rect{0, 0, 64, 1024}, Rect{900, 300, 500, 500}}) {
    std::vector<double> tiles(16);
    double total = 0;
    for (std::size_t i = 0; i < recipe.grid().size(); ++i) {
      const Rect shared = recipe.grid()[i].overlap(costly);
      if (shared.width < 1 || shared.height < 1) continue;
      tiles[recipe.shard_of(i) - 1] += 1;
      total += 1;
    }
    EXPECT_THAT(tiles, testing::Each(testing::DoubleNear(total / 16, 3 * std::sqrt(total / 16))));
  }
}

TEST(Shards, AMissingDoubledCutOrForeignOneIsRefusedByName) {
  const Scratch folder;
  const Paths parts = render_shards(folder, "part", shard_scene(), 3);
  const auto complaint_with = [&](const Paths& more) {
    Paths all{parts[0], parts[1]};
    all.insert(all.end(), more.begin(), more.end());
    return error_from([&] { merge(all, {folder / "merged.exr"}); });
  };
  const std::string third = read_bytes(parts[2]);
  const auto changed_at = [&](std::size_t at) {
    return third.substr(0, at) + static_cast<char>(third[at] + 1) + third.substr(at + 1);
  };
  EXPECT_EQ(complaint_with({}), "shard 3 of 3 is missing");
  EXPECT_THAT(complaint_with({folder / "gone"}), HasSubstr("gone': No such file"));
  EXPECT_THAT(complaint_with({parts[2], folder.write("copy", third)}),
              testing::ContainsRegex("copy' and '.*part3' are both shard 3"));
  EXPECT_THAT(complaint_with({folder.write("cut", third.substr(0, third.size() - 9))}),
              HasSubstr("cut' is cut short"));
  EXPECT_THAT(complaint_with({folder.write("flipped", changed_at(third.size() - 9))}),
              HasSubstr("flipped' is damaged"));
  EXPECT_THAT(complaint_with({folder.write("newer", changed_at(12))}),
              HasSubstr("newer' has format version 2"));
  EXPECT_THAT(complaint_with({folder.write("text", std::string(99, 'x'))}),
              HasSubstr("text' is not a shard"));
  EXPECT_THAT(complaint_with({render_shards(folder, "seed", shard_scene({{"image.seed", "1"}}), 3)[2]}),
              HasSubstr("seed3' is not of the same render"));
  EXPECT_THAT(complaint_with({render_shards(folder, "four", shard_scene(), 4)[2]}),
              HasSubstr("another number of shards"));
  EXPECT_FALSE(std::filesystem::exists(folder / "merged.exr"));
}

TEST(Shards, OfFormatVersionOneStillMerge) {
  // Written by version 0.1.0: the normals of the default sphere, in two parts.
  const Scratch folder;
  merge({OCTARAY_SOURCE_DIR "/tests/output/version1.1of2.shard",
         OCTARAY_SOURCE_DIR "/tests/output/version1.2of2.shard"},
        {folder / "a.exr"});
  const StoredImage image(folder / "a.exr");
  EXPECT_EQ(image.frame.size, (Vec2{129, 3}));
  EXPECT_EQ(color_at(image, 64, 1), (Vector{0, 0, 1}));
  EXPECT_EQ(image.at(64, 1, channel_number(image, "Z")), 4);
  EXPECT_EQ(image.at(128, 1, channel_number(image, "Z")), 1e10F);
}

}  // namespace
}  // namespace octaray::test
