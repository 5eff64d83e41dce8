#include "octaray/video.h"

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/program.h"
#include "video/color_tags.h"

namespace octaray::test {
namespace {

using testing::ElementsAre;
using testing::Not;

class Video : public Program {
 protected:
  /// In sRGB, the four frames are red, (128, 188, 64), black and white.
  Video() {
    folder.write("flash.yaml", R"(image: {size: [32, 16], samples: 1}
background: {keys: {1: [1, 0, 0], 2: [0.2159, 0.5029, 0.0513], 3: [0, 0, 0], 4: [1, 1, 1]}})");
  }

  /// Through the library. Gives the frames that were rendered.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most tests want only the files
  std::vector<int> make(const std::string& scene, const std::vector<int>& frames,
                        const std::vector<std::string>& names, const std::vector<Override>& overrides = {},
                        SequenceOptions options = {}) const {
    std::vector<std::filesystem::path> files;
    files.reserve(names.size());
    for (const std::string& name : names) files.push_back(folder / name);
    std::vector<int> rendered;
    options.on_frame = [&](const Scene& frame, const auto& /*files*/, const RenderStats& stats) {
      if (!stats.skipped) rendered.push_back(frame.image.frame);
    };
    SceneFile file(folder / scene, overrides);
    render_sequence([&](int frame) { return file.at_frame(frame); }, frames, files, options);
    return rendered;
  }

  /// What ffprobe says of a clip's stream, with the `duration` of the whole.
  nlohmann::json probe(const std::string& name) {
    EXPECT_EQ(run("ffprobe -v error -count_frames -show_streams -show_format -of json " + name), 0)
        << messages;
    const auto all = nlohmann::json::parse(printed);
    nlohmann::json stream = all["streams"][0];
    stream["duration"] = std::stod(all["format"].value("duration", "0"));
    return stream;
  }

  /// The samples of all its frames.
  template <class Sample = std::uint8_t>
  std::vector<int> decode(const std::string& name, const std::string& pixel_format) {
    // ffmpeg's own VP9 decoder ignores alpha.
    EXPECT_EQ(run(fmt::format("ffmpeg -v error {} -i {} -sws_flags accurate_rnd+full_chroma_int -pix_fmt {} "
                              "-fps_mode passthrough -f rawvideo -",
                              name.ends_with("webm") ? "-c:v libvpx-vp9" : "", name, pixel_format)),
              0);
    EXPECT_EQ(messages, "");
    std::vector<Sample> samples(printed.size() / sizeof(Sample));
    std::memcpy(samples.data(), printed.data(), printed.size());
    return {samples.begin(), samples.end()};
  }

  /// Puts an ffmpeg in `bin` that passes the rehearsal, and runs the script for the real frames.
  void break_ffmpeg(const std::string& script) const {
    write_program("ffmpeg", "[ -e a.mp4.frames/0001.png ] || PATH=${PATH#*:} exec ffmpeg \"$@\"\n" + script);
  }

  static constexpr std::size_t pixels = std::size_t{32} * 16;
  const std::vector<std::string> clips{"a.mp4", "a.mov", "a.webm", "a.gif"};
  const std::string mocked = "PATH=$PWD/bin:$PATH \"$0\" render flash.yaml --frames 1-4 -o a.mp4 ";
};

/// The largest difference between `wanted` and the samples from `first` on, which are `stride` apart.
int worst_miss(const std::vector<int>& samples, std::size_t first, const std::vector<int>& wanted,
               std::size_t stride = 1) {
  int worst = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i)
    worst = std::max(worst, std::abs(samples.at(first + i * stride) - wanted[i]));
  return worst;
}

TEST_F(Video, EveryFormatHasTheColoursTheRateAndTheFrames) {
  make("flash.yaml", {1, 2, 3, 4}, clips, {{"image.fps", "23.976"}});
  EXPECT_THAT(folder.names(), ElementsAre("a.gif", "a.mov", "a.mp4", "a.webm", "ball.yaml", "flash.yaml"));
  for (const std::string& name : clips) {
    SCOPED_TRACE(name);
    const std::vector<int> rgb = decode(name, "rgb24");
    ASSERT_EQ(rgb.size(), 4 * pixels * 3);
    const std::vector<std::vector<int>> colors{{255, 0, 0}, {128, 188, 64}, {0, 0, 0}, {255, 255, 255}};
    for (std::size_t frame = 0; frame < colors.size(); ++frame)
      EXPECT_LE(worst_miss(rgb, frame * pixels * 3, colors[frame]), 2) << frame;

    const nlohmann::json stream = probe(name);
    EXPECT_NEAR(stream["duration"], 4 / 23.976, 0.02);
    if (name == "a.gif") continue;
    EXPECT_EQ(stream["r_frame_rate"], "24000/1001");
    EXPECT_EQ(stream["color_space"], "bt709");
    EXPECT_EQ(stream["color_primaries"], "bt709");
    // ProRes has only the one range, and no tag for it.
    EXPECT_EQ(stream.value("color_range", name == "a.mov" ? "tv" : ""), "tv");
    EXPECT_EQ(stream["color_transfer"], "iec61966-2-1");
  }
}

TEST_F(Video, StoresTheNumbersThatBt709Gives) {
  make("flash.yaml", {1, 4}, {"a.mp4", "a.mov"});
  const std::vector<int> shallow = decode("a.mp4", "yuv444p");
  EXPECT_LE(worst_miss(shallow, 0, {63, 102, 240, 235, 128, 128}, pixels), 1);
  const std::vector<int> deep = decode<std::uint16_t>("a.mov", "yuv444p10");
  EXPECT_LE(worst_miss(deep, 0, {250, 409, 960, 940, 512, 512}, pixels), 1);
}

TEST_F(Video, KeepsAlphaWhereTheFormatHasItAndIsOverBlackElsewhere) {
  // The card ends a quarter of the way across column 16, and on its second frame has left.
  folder.write("card.yaml", R"(
image: {size: [32, 16], samples: 256, filter: box, transparent: true}
camera: {type: orthographic, position: [0, 0, 5], height: 16}
integrator: {type: flat}
materials: {white: {color: 1}}
objects:
  - {type: rectangle, size: [40, 40], normal: [0, 0, 1], material: white,
     center: {keys: {1: [-19.75, 0, 0], 2: [-99, 0, 0]}}})");
  make("card.yaml", {1, 2}, clips);
  const auto at = [](std::size_t frame, std::size_t x) {
    return 4 * (frame * pixels + std::size_t{8} * 32 + x);
  };
  for (const std::string name : {"a.mov", "a.webm", "a.gif"}) {
    SCOPED_TRACE(name);
    const std::vector<int> rgba = decode(name, "rgba");
    EXPECT_LE(worst_miss(rgba, at(0, 4), {255, 255, 255, 255}), 2);
    EXPECT_LE(rgba.at(at(0, 28) + 3), 1);
    EXPECT_LE(rgba.at(at(1, 4) + 3), 1);
    if (name != "a.gif") {
      EXPECT_LE(worst_miss(rgba, at(0, 16), {255, 255, 255, 64}), 6);
    }
  }
  EXPECT_EQ(probe("a.mov")["profile"], "4444");
  // A quarter of white is 137 in sRGB.
  const std::vector<int> over_black = decode("a.mp4", "rgba");
  EXPECT_LE(worst_miss(over_black, at(0, 16), {137, 137, 137, 255}), 6);
  EXPECT_LE(worst_miss(over_black, at(0, 28), {0, 0, 0, 255}), 2);
}

TEST_F(Video, FollowsTheViewAndTheExposureAndSaysSo) {
  make("flash.yaml", {2}, {"a.mp4"}, {{"image.view", "raw"}, {"image.exposure", "-1"}});
  EXPECT_LE(worst_miss(decode("a.mp4", "rgb24"), 0, {28, 64, 7}), 2);
  EXPECT_EQ(probe("a.mp4")["color_transfer"], "linear");

  const std::string config = folder.write("config.ocio", R"(ocio_profile_version: 2
roles: {default: lin_rec709}
displays: {Television: [!<View> {name: Plain, colorspace: wide}]}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace>
    name: wide
    from_scene_reference: !<GroupTransform>
      children:
        - !<MatrixTransform> {matrix: [0.6274, 0.3293, 0.0433, 0, 0.0691, 0.9195, 0.0114, 0, 0.0164, 0.088, 0.8956, 0, 0, 0, 0, 1]}
        - !<ExponentTransform> {value: 2.4, direction: inverse})");
  make("flash.yaml", {1}, {"a.mp4"}, {{"image.ocio.config", config}});
  EXPECT_LE(worst_miss(decode("a.mp4", "rgb24"), 0, {210, 84, 46}), 2);
  const nlohmann::json stream = probe("a.mp4");
  EXPECT_EQ(stream["color_primaries"], "bt2020");
  EXPECT_EQ(stream["color_transfer"], "bt709");
}

TEST_F(Video, ClaimsNoColourThatVideoHasNoWordFor) {
  EXPECT_EQ(color_tags(std::nullopt), (ColorTags{"unknown", "unknown"}));
  EXPECT_EQ(color_tags(ColorEncoding::gamma(1.8)), (ColorTags{"bt709", "unknown"}));
  EXPECT_EQ(color_tags(ColorEncoding::srgb().with_primaries(rgb_to_rec709(acescg_primaries))),
            (ColorTags{"unknown", "iec61966-2-1"}));
}

TEST_F(Video, OnlyAnMp4IsPaddedToEvenSides) {
  SequenceOptions options;
  options.crop = {1, 2, 17, 9};
  make("flash.yaml", {2}, clips, {}, options);
  for (const std::string& name : clips) {
    const std::vector<int> rgb = decode(name, "rgb24");
    ASSERT_EQ(rgb.size(), name == "a.mp4" ? 18 * 10 * 3 : 17 * 9 * 3) << name;
    EXPECT_LE(worst_miss(rgb, rgb.size() - 3, {128, 188, 64}), 2) << name;
  }
}

TEST_F(Video, AStepKeepsTheSpeed) {
  ASSERT_EQ(octaray("render flash.yaml --frames 1-8x3 --set image.fps=29.97 -o a.mp4 -o 'f.##.exr'"), 0)
      << messages;
  EXPECT_THAT(messages, HasSubstr("a.mp4: 3 frames of 32x16 at 9.99 fps, H.264"));
  EXPECT_THAT(folder.names(),
              ElementsAre("a.mp4", "ball.yaml", "f.01.exr", "f.04.exr", "f.07.exr", "flash.yaml"));
  const nlohmann::json stream = probe("a.mp4");
  EXPECT_EQ(stream["r_frame_rate"], "10000/1001");
  EXPECT_EQ(stream["nb_read_frames"], "3");
}

TEST_F(Video, AFastGifDropsFramesToKeepItsSpeed) {
  make("flash.yaml", {1, 2, 3, 4, 5, 6, 7, 8}, {"a.gif"}, {{"image.fps", "100"}});
  const nlohmann::json stream = probe("a.gif");
  EXPECT_EQ(stream["nb_read_frames"], "4");
  EXPECT_NEAR(stream["duration"], 0.08, 0.001);
}

TEST_F(Video, ReadsListsOfFramesWithSteps) {
  ASSERT_EQ(octaray("render flash.yaml --dry-run --frames=-3--1x2,4,10-15:5,20-21X9 -o a.mp4"), 0)
      << messages;
  EXPECT_EQ(printed, "-3\n-1\n4\n10\n15\n20\n");
  EXPECT_THAT(folder.names(), ElementsAre("ball.yaml", "flash.yaml"));
  for (const std::string wrong : {"1-9x0", "1-9x-1", "1-9x", "5x2", "1-9x2x2", "9-1x2"})
    EXPECT_EQ(octaray("render flash.yaml --frames " + wrong), 2) << wrong;
}

TEST_F(Video, RefusesWhatCannotMakeAClip) {
  for (const auto& [arguments, cause] :
       {std::pair("render flash.yaml", "needs frames"),
        {"render flash.yaml --watch", "make one image"},
        {"merge a.shard", "make one image"},
        {"render flash.yaml --frames 1 --shard 1/2", "a part of one frame"}}) {
    EXPECT_EQ(octaray(std::string(arguments) + " -o a.mp4"), 2);
    EXPECT_THAT(messages, HasSubstr(cause));
  }
  EXPECT_THAT(error_from([&] { render_to_files({}, {folder / "a.mp4"}); }),
              HasSubstr("made from a sequence"));
  EXPECT_THAT(error_from([&] { make("flash.yaml", {1}, {"a.mp4", "./a.mp4"}); }),
              HasSubstr("being written already"));
  EXPECT_THAT(folder.names(), ElementsAre("ball.yaml", "flash.yaml"));
  const Override growing{"image.size", "{keys: {1: [8, 8], 2: [16, 16]}}"};
  EXPECT_THAT(error_from([&] { make("flash.yaml", {1, 2}, {"a.mp4"}, {growing}); }),
              HasSubstr("frame 2 differs from frame 1"));
}

TEST_F(Video, NeverReplacesOrRemovesAnInput) {
  std::filesystem::create_symlink("flash.yaml", folder / "a.gif");
  EXPECT_THAT(error_from([&] { make("flash.yaml", {1}, {"a.gif"}); }), HasSubstr("which is read to make it"));
  std::filesystem::create_directory(folder / "a.mp4.frames");
  write_image(folder / "a.mp4.frames/0099.png", 2, {1, 1, 1, 1, 1, 1});
  const Override sky{"lights", "[{type: environment, file: a.mp4.frames/0099.png}]"};
  EXPECT_THAT(error_from([&] { make("ball.yaml", {1}, {"a.mp4"}, {sky}); }),
              HasSubstr("lies where its frames go"));

  folder.write("a.mp4.frames/notes.png", "mine");
  make("flash.yaml", {1}, {"a.mp4"});
  EXPECT_FALSE(std::filesystem::exists(folder / "a.mp4.frames/0099.png"));
  EXPECT_EQ(read_bytes(folder / "a.mp4.frames/notes.png"), "mine");
}

TEST_F(Video, TakesAnyNameAsText) {
  const std::string name = "-i pipe:%03d '$(touch x)' \"#2\"?a=b;.MP4";
  folder.write("name", name);
  ASSERT_EQ(octaray("render flash.yaml --frames 1-2 \"--output=$(<name)\" -o 'new:%d/a.gif'"), 0) << messages;
  EXPECT_THAT(folder.names(), ElementsAre(name, "ball.yaml", "flash.yaml", "name", "new:%d"));
  std::filesystem::rename(folder / name, folder / "a.mp4");
  EXPECT_EQ(probe("a.mp4")["nb_read_frames"], "2");
}

TEST_F(Video, GoesOnFromItsFinishedFramesUnlessTheSceneHasChanged) {
  const auto stop_after_first_frame = [&](const std::vector<Override>& overrides) {
    std::atomic<bool> stop = false;
    SequenceOptions options;
    options.cancel = &stop;
    options.on_progress = [&](double /*fraction*/) {
      stop = std::filesystem::exists(folder / "a.mov.frames/0001.png");
    };
    EXPECT_THROW(make("flash.yaml", {1, 2, 3, 4}, {"a.mov"}, overrides, options), Cancelled);
  };
  folder.write("a.mov", "old");
  stop_after_first_frame({});
  EXPECT_EQ(read_bytes(folder / "a.mov"), "old");
  EXPECT_THAT(make("flash.yaml", {1, 2, 3, 4}, {"a.mov"}), Not(testing::Contains(1)));
  const std::string resumed = read_bytes(folder / "a.mov");

  stop_after_first_frame({{"image.exposure", "-1"}});
  std::filesystem::remove(folder / "a.mov");
  EXPECT_THAT(make("flash.yaml", {1, 2, 3, 4}, {"a.mov"}), ElementsAre(1, 2, 3, 4));
  EXPECT_TRUE(read_bytes(folder / "a.mov") == resumed);
}

TEST_F(Video, AClipIsSkippedOnlyIfItIsWholeAndOfTheSameFrames) {
  make("flash.yaml", {1, 2}, clips);
  EXPECT_THAT(make("flash.yaml", {1, 2}, clips), ElementsAre());
  EXPECT_THAT(make("flash.yaml", {1, 3}, {"a.mp4"}), ElementsAre(1, 3));
  EXPECT_THAT(make("flash.yaml", {1, 3}, {"a.mp4"}, {{"background", "[1, 0, 0]"}}), ElementsAre(1, 3));
  std::filesystem::resize_file(folder / "a.mov", std::filesystem::file_size(folder / "a.mov") - 1);
  EXPECT_THAT(make("flash.yaml", {1, 2}, {"a.mov"}), ElementsAre(1, 2));
}

TEST_F(Video, FindsAMissingOrUnfitFfmpegBeforeRendering) {
  EXPECT_EQ(run("PATH=$PWD/bin \"$0\" render flash.yaml --frames 1-2 -o 'f.#.png' -o a.webm"), 1);
  EXPECT_EQ(messages,
            "octaray: cannot write 'a.webm': a clip needs the ffmpeg program, which is not on the PATH\n");
  write_program("ffmpeg", "PATH=${PATH#*:} exec ffmpeg \"${@/libx264/libnone}\"");
  for (const char* more : {"-o 'f.#.png'", "--dry-run"}) {
    EXPECT_EQ(run(mocked + more), 1);
    EXPECT_THAT(messages, HasSubstr("Unknown encoder 'libnone'"));
  }
  EXPECT_THAT(folder.names(), ElementsAre("ball.yaml", "bin", "flash.yaml"));
}

TEST_F(Video, AFailingFfmpegLeavesTheOldClipAndTheFrames) {
  folder.write("a.mp4", "old");
  // The frames are more than the way to ffmpeg holds, so one that does not read is noticed while sending.
  const std::string large = "--size 512x256";
  for (const auto& [script, cause] :
       {std::pair("echo cut >\"${!#}\"; echo why >&2; exit 3", "status 3:\nwhy\n"),
        {"echo cut >\"${!#}\"", "stopped before the last frame"},
        {"cat >\"${!#}\"; kill -KILL $$", "killed by signal 9"},
        {"cat >/dev/null", "wrote nothing"}}) {
    break_ffmpeg(script);
    std::filesystem::remove(folder / "a.mp4.frames/0001.png");
    EXPECT_EQ(run(mocked + large), 1);
    EXPECT_THAT(messages, testing::AllOf(HasSubstr(cause), HasSubstr("kept in 'a.mp4.frames'")));
    EXPECT_EQ(read_bytes(folder / "a.mp4"), "old");
  }
  ASSERT_EQ(octaray("render flash.yaml --frames 1-4 -o a.mp4 " + large), 0) << messages;
  EXPECT_THAT(messages, Not(HasSubstr(" spp")));
  EXPECT_THAT(folder.names(), ElementsAre("a.mp4", "ball.yaml", "bin", "flash.yaml"));
}

TEST_F(Video, ASignalWhileEncodingLeavesTheOldClip) {
  folder.write("a.mp4", "old");
  for (const auto& [signal, status] : {std::pair("INT", 130), std::pair("KILL", 137)}) {
    break_ffmpeg(fmt::format("echo cut >\"${{!#}}\"; kill -{} $PPID; exec cat >/dev/null", signal));
    std::filesystem::remove(folder / "a.mp4.frames/0001.png");
    EXPECT_EQ(run(mocked + "--size 512x256; exit $?"), status);
    EXPECT_EQ(read_bytes(folder / "a.mp4"), "old");
    EXPECT_THAT(folder.names(), ElementsAre("a.mp4", "a.mp4.frames", "ball.yaml", "bin", "flash.yaml"));
  }
}

TEST_F(Video, AFullDiskWhileEncodingLeavesTheOldClip) {
  folder.write("a.mp4", "old");
  break_ffmpeg("ulimit -f 1; PATH=${PATH#*:} exec ffmpeg \"$@\"");
  EXPECT_EQ(run(mocked), 1);
  EXPECT_THAT(messages, HasSubstr("File too large"));
  EXPECT_EQ(read_bytes(folder / "a.mp4"), "old");
}

TEST_F(Video, AStaticSceneIsReadAndBuiltOnce) {
  folder.write("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  SceneFile file(folder.write("leaf.yaml", R"(image: {size: [8, 8], samples: 1}
camera: {position: [0, 0, 4], turntable: 100}
objects: [{type: mesh, file: leaf.obj}])"));
  std::vector<std::size_t> parts_built;
  SequenceOptions options;
  options.on_frame = [&](const Scene& /*scene*/, const auto& /*files*/, const RenderStats& stats) {
    parts_built.push_back(stats.parts_built);
    folder.write("leaf.obj", "f 7 8 9\n");
  };
  render_sequence([&](int frame) { return file.at_frame(frame); }, {1, 2, 3}, {folder / "#.png"}, options);
  EXPECT_THAT(parts_built, ElementsAre(testing::Gt(0), 0, 0));
}

}  // namespace
}  // namespace octaray::test
