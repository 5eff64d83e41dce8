#include <atomic>
#include <thread>
#include <utility>

#include "output/tile_log.h"
#include "session/renderer.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

namespace fs = std::filesystem;

constexpr auto checkpointed_scene =
    "image: {size: [64, 48], samples: 100, passes: [depth, cryptomatte]}\nintegrator: {max_bounces: "
    "1}\nobjects: [{type: sphere}, {type: "
    "plane}]";

class Checkpoints : public testing::Test {
 protected:
  /// Stops a render halfway, after it has run for long enough to keep a checkpoint.
  void interrupt(const Scene& what) {
    std::atomic<bool> cancel = false;
    bool has_waited = false;
    FileOptions options{{.threads = 1, .cancel = &cancel}};
    options.on_progress = [&](double fraction) {
      if (!std::exchange(has_waited, true)) std::this_thread::sleep_for(std::chrono::milliseconds(1050));
      cancel = fraction >= 0.5;
    };
    EXPECT_THROW(render_to_files(what, {output}, options), Cancelled);
  }

  RenderStats finish(const Scene& what) {
    FileOptions options;
    options.on_notice = [this](const std::string& notice) { notices += notice; };
    return render_to_files(what, {output}, options);
  }

  void add_an_hour_of_work() const {
    TileLog log(checkpoint, TileLog::Access::append);
    std::vector<float> values;
    log.append(TileLog::pack(0, *log.load(0, log.recipe()->grid()[0], values), log.recipe()->planes(), 3600));
  }

  [[nodiscard]] std::string uninterrupted(const Scene& what) const {
    const Scratch other;
    render_to_files(what, {other / output.filename()});
    return read_bytes(other / output.filename());
  }

  Scratch folder;
  fs::path output = folder / "a.exr";
  fs::path checkpoint = folder / "a.exr.checkpoint";
  Scene scene = parse_scene(checkpointed_scene);
  std::string notices;
};

TEST_F(Checkpoints, AShaderWithBuffersGoesOnToTheSameBytes) {
  const Scene shader = parse_scene(R"(
image: {size: [64, 48], samples: 100, frame: 6}
shader:
  code: 'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }'
  channels: [{buffer: a}]
  buffers:
    a:
      code: 'void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / 70.) + .1 * sin(p.xyxy); }'
      channels: [{buffer: a}])");
  interrupt(shader);
  EXPECT_GT(finish(shader).resumed_tiles, 0U);
  EXPECT_TRUE(read_bytes(output) == uninterrupted(shader));
}

TEST_F(Checkpoints, AnInterruptedRenderCanBeLookedAtAndGoesOnToTheSameBytes) {
  interrupt(scene);
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.exr.checkpoint"));
  const Scratch previews;
  merge({checkpoint}, {previews / "a.png"}, {{}, true});
  EXPECT_EQ(StoredImage(previews / "a.png").at(0, 0, 3), 1);
  EXPECT_EQ(StoredImage(previews / "a.png").at(0, 47, 3), 0);

  scene.image.compression = Compression::piz;
  const RenderStats stats = finish(scene);
  EXPECT_EQ(stats.resumed_tiles, stats.tiles / 2);
  EXPECT_EQ(stats.samples, 64 * 24 * 100);
  EXPECT_TRUE(read_bytes(output) == uninterrupted(scene));
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.exr"));
  EXPECT_EQ(notices, "");
}

TEST_F(Checkpoints, ATornOrDamagedOneIsUsedAsFarAsItIsSound) {
  interrupt(scene);
  const std::string whole = read_bytes(checkpoint);
  const std::string expected = uninterrupted(scene);
  folder.write("a.exr.checkpoint", whole.substr(0, whole.size() - 1));
  EXPECT_EQ(finish(scene).resumed_tiles, 23);

  Random random(21);
  for (int trial = 0; trial < 24; ++trial) {
    std::string damaged = whole;
    const auto at = static_cast<std::size_t>(random.below(trial < 8 ? 1500 : static_cast<int>(whole.size())));
    if (trial % 2 == 0) damaged.resize(at);
    if (trial % 2 == 1) damaged[at] = static_cast<char>(damaged[at] ^ 1 << random.below(8));
    folder.write("a.exr.checkpoint", damaged);
    EXPECT_LT(finish(scene).resumed_tiles, 24);
    ASSERT_TRUE(read_bytes(output) == expected) << trial;
  }
}

TEST_F(Checkpoints, OneFromAnotherSceneIsNeverMixedInAndLongWorkIsKept) {
  Scene changed = scene;
  changed.objects[0].placement.translate.x = 1e-3;
  interrupt(scene);
  const std::string brief = read_bytes(checkpoint);
  EXPECT_EQ(finish(changed).resumed_tiles, 0);
  EXPECT_THAT(notices, HasSubstr("was made from another scene, frame or setting: dropping"));

  folder.write("a.exr.checkpoint", brief);
  add_an_hour_of_work();
  EXPECT_EQ(finish(changed).resumed_tiles, 0);
  EXPECT_THAT(notices, HasSubstr("it is kept as"));
  EXPECT_EQ(finish(scene).resumed_tiles, 24);
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.exr"));
}

TEST_F(Checkpoints, OneThatAnotherBuildSetAsideIsFoundAgain) {
  const std::string program =
      fmt::format("'{}' render '{}' -o '{}' 2>/dev/null", OCTARAY_PROGRAM,
                  folder.write("s.yaml", checkpointed_scene).string(), output.string());
  const auto run_another_build = [&] {
    return std::system(program.c_str());  // NOLINT(concurrency-mt-unsafe)
  };
  interrupt(scene);
  add_an_hour_of_work();
  ASSERT_EQ(run_another_build(), 0);
  ASSERT_EQ(run_another_build(), 0);
  EXPECT_FALSE(fs::exists(checkpoint));
  EXPECT_EQ(finish(scene).resumed_tiles, 24);
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.exr", "s.yaml"));
}

TEST_F(Checkpoints, OneThatAnotherRenderHoldsIsLeftAlone) {
  interrupt(scene);
  const std::string before = read_bytes(checkpoint);
  const TileLog held(checkpoint, TileLog::Access::append);
  EXPECT_EQ(finish(scene).resumed_tiles, 0);
  EXPECT_TRUE(read_bytes(output) == uninterrupted(scene));
  EXPECT_TRUE(read_bytes(checkpoint) == before);
}

TEST(Recipes, TellApartScenesAssetsCropsAndBuilds) {
  const Scratch folder;
  const auto recipe = [&](const std::string& name, float sky, const FileOptions& options = {}) {
    write_image(folder / name, 1, {sky, sky, sky});
    const Scene scene = parse_scene("lights: [{type: environment, file: " + name + "}]", folder / "s.yaml");
    return Recipe::of(Renderer(scene).prepare({}), SceneDigests(scene).of_all().digest, options);
  };
  const Recipe first = recipe("a.exr", 1);
  EXPECT_EQ(recipe("moved.exr", 1).difference_from(first), "");
  EXPECT_EQ(Recipe::from_json(first.to_json()).to_json(), first.to_json());
  EXPECT_THAT(recipe("a.exr", 2).difference_from(first), HasSubstr("another scene"));
  EXPECT_THAT(recipe("a.exr", 1, {{.crop = Rect{0, 0, 9, 9}}}).difference_from(first),
              HasSubstr("another scene"));
  EXPECT_THAT(
      recipe("a.exr", 1, {{.isa = first.isa == "avx2" ? Isa::sse42 : Isa::avx2}}).difference_from(first),
      HasSubstr("another instruction set"));
  Recipe rebuilt = first;
  rebuilt.build = 1;
  EXPECT_THAT(rebuilt.difference_from(first), HasSubstr("another build"));
}

}  // namespace
}  // namespace octaray::test
