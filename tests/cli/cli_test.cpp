#include <nlohmann/json.hpp>

#include "cli/program.h"

namespace octaray::test {
namespace {

TEST_F(Program, RendersSeveralFilesAndSaysSoInOneLine) {
  ASSERT_EQ(octaray("render -o a.exr ball.yaml -o 'b c.png' --size 40x30 --spp 3 --seed 5 --crop 1,2,30,20 "
                    "-t 3 --passes depth,albedo"),
            0)
      << messages;
  EXPECT_THAT(messages, testing::MatchesRegex("a.exr, b c.png: 30x20, 3 spp, [^\n]*3 threads\\)\n"));
  EXPECT_EQ(printed, "");
  const StoredImage exr(folder / "a.exr");
  EXPECT_EQ(exr.frame.window, (Rect{1, 2, 30, 20}));
  EXPECT_EQ(exr.spec.nchannels, 8);
  EXPECT_EQ(StoredImage(folder / "b c.png").spec.width, 30);
}

TEST_F(Program, IsQuietWhenAskedAndNamesItsOutputAfterTheScene) {
  EXPECT_EQ(octaray("render ball.yaml -q"), 0);
  EXPECT_EQ(messages, "");
  EXPECT_THAT(folder.names(), testing::ElementsAre("ball.png", "ball.yaml"));
}

TEST_F(Program, CountsRaysThatRunOutOfSteps) {
  EXPECT_EQ(octaray("render ball.yaml --set march.max_steps=2"), 0);
  EXPECT_THAT(messages, HasSubstr("rays ran out of steps"));
}

TEST_F(Program, DrawsAProgressBarOnATerminal) {
  if (run("script -qec true /dev/null </dev/null") != 0)
    GTEST_SKIP() << "this system has no pseudo-terminals";
  EXPECT_EQ(run("script -qec \"'$0' render ball.yaml\" /dev/null </dev/null"), 0);
  EXPECT_THAT(printed, testing::ContainsRegex("\\[#* *\\] +[0-9]+%  .* left"));
}

TEST_F(Program, TellsFailureFromWrongUsage) {
  folder.write("bad.yaml", "objects:\n  - {type: sphere, radius: -1}");
  EXPECT_EQ(octaray("check ball.yaml"), 0);
  EXPECT_EQ(octaray("check bad.yaml"), 1);
  EXPECT_THAT(messages, testing::StartsWith("bad.yaml:2:28: "));
  EXPECT_EQ(octaray("render gone.yaml"), 1);
  for (const char* arguments :
       {"", "render", "render ball.yaml --size 10", "render ball.yaml --spp 0", "render ball.yaml --isa mmx",
        "render ball.yaml --set filter", "render ball.yaml --crop 1,2,3,4,5"}) {
    EXPECT_EQ(octaray(arguments), 2) << arguments;
  }
}

TEST_F(Program, BenchPrintsJsonAndWritesNothing) {
  ASSERT_EQ(octaray("bench ball.yaml --json --repeat 2 -t 1"), 0);
  const auto figures = nlohmann::json::parse(printed);
  EXPECT_EQ(figures["isa"], name_of(supported_isas().back()));
  EXPECT_EQ(figures["threads"], 1);
  EXPECT_EQ(figures["samples"], 64 * 48 * 2);
  for (const char* stage : {"load_seconds", "prepare_seconds", "render_seconds"})
    EXPECT_GT(figures[stage], 0);
  EXPECT_THAT(folder.names(), testing::ElementsAre("ball.yaml"));
}

TEST_F(Program, AFullDiskLeavesTheOldFile) {
  for (const std::string name : {"a.exr", "a.png", "a.tif", "a.jpg"}) {
    folder.write(name, "old");
    EXPECT_EQ(run("ulimit -f 2; \"$0\" render ball.yaml --size 400x300 -o " + name), 1);
    EXPECT_THAT(messages, testing::AnyOf(HasSubstr("cannot write '" + name + "'"),
                                         HasSubstr("cannot write '" + name + ".checkpoint'")));
    EXPECT_EQ(read_bytes(folder / name), "old");
    // A slow machine gets as far as a checkpoint.
    std::filesystem::remove(folder / (name + ".checkpoint"));
  }
  EXPECT_EQ(folder.names().size(), 5);
}

TEST_F(Program, ASignalLeavesTheOldFile) {
  folder.write("a.exr", "old");
  for (const auto& [signal, status] :
       {std::pair("INT", 130), std::pair("TERM", 130), std::pair("KILL", 137)}) {
    // The signal is sent once the program has its output open.
    EXPECT_EQ(run(fmt::format("\"$0\" render ball.yaml --size 4000x4000 --spp 100000 -o a.exr &\n"
                              "until ls -l /proc/$!/fd | grep -qE \"$PWD/(#|.octaray)\"; do kill -0 $! || "
                              "break; sleep 0.02; done\n"
                              "kill -{} $!; wait $!",
                              signal)),
              status);
    EXPECT_EQ(read_bytes(folder / "a.exr"), "old");
  }
  EXPECT_THAT(folder.names(), testing::IsSubsetOf({"a.exr", "a.exr.checkpoint", "ball.yaml"}));
}

TEST_F(Program, GoesOnAfterBeingKilled) {
  const std::string render = "\"$0\" render ball.yaml --size 160x120 --spp 64 -t 1 -o ";
  // Stopping it again and again makes the render long on any machine.
  ASSERT_EQ(run(render +
                "a.exr &\nuntil [ -s a.exr.checkpoint ] && [ $(stat -c %s a.exr.checkpoint) -gt 3000 ]; do\n"
                "  kill -CONT $! || break; sleep 0.002; kill -STOP $!; ls -l /proc/$!/fd | grep -qE "
                "\"$PWD/(#|.octaray)\" && sleep 0.4\n"
                "done; kill -KILL $!; wait $!"),
            137);
  ASSERT_EQ(run(render + "a.exr"), 0);
  EXPECT_THAT(messages, HasSubstr(", resumed "));
  EXPECT_EQ(run(render + "b.exr && cmp a.exr b.exr"), 0);
}

TEST_F(Program, RendersOnlyTheFramesThatAreMissingOrStale) {
  for (const std::string extension : {"exr", "png", "tif", "jpg"}) {
    const std::string sequence =
        "render ball.yaml --set camera.turntable=8 -o 'shot.###." + extension + "' --frames ";
    ASSERT_EQ(octaray(sequence + "9-11"), 0) << messages;
    EXPECT_NE(read_bytes(folder / ("shot.009." + extension)), read_bytes(folder / ("shot.010." + extension)));
    folder.write("shot.010." + extension,
                 read_bytes(folder / ("shot.010." + extension)).substr(0, extension == "jpg" ? 9 : 900));
    // OpenImageIO leaks its message about a PNG that is cut short.
    ASSERT_EQ(run("ASAN_OPTIONS=detect_leaks=0 \"$0\" " + sequence + "9-11,13"), 0);
    EXPECT_THAT(messages,
                testing::ContainsRegex("009.{4}: already complete\n.*010.{4}: 64x48[^\n]*\n[^\n]*011.{4}: "
                                       "already complete\n[^\n]*013.{4}: 64x48"));
    ASSERT_EQ(octaray(sequence + "9 --spp 3"), 0);
    EXPECT_THAT(messages, HasSubstr("3 spp"));
  }
  EXPECT_EQ(octaray("render ball.yaml --frames 1-2 -o a.exr"), 2);
}

TEST_F(Program, RendersShardsAndMergesThem) {
  ASSERT_EQ(run("for i in 1 2; do \"$0\" render ball.yaml --spp 64 --shard $i/2 || exit; done; \"$0\" merge "
                "ball.*.shard -o a.exr"),
            0)
      << messages;
  EXPECT_EQ(run("\"$0\" render ball.yaml --spp 64 -t 256 -o b.exr && cmp a.exr b.exr"), 0);
  EXPECT_EQ(octaray("merge ball.2of2.shard -o a.exr"), 1);
  EXPECT_EQ(octaray("render ball.yaml --shard 3/2"), 2);
}

TEST_F(Program, BenchSweepsThreadsAndInstructionSets) {
  ASSERT_EQ(octaray("bench ball.yaml --json --sweep -t 3"), 0);
  const auto sweep = nlohmann::json::parse(printed)["sweep"];
  ASSERT_EQ(sweep.size(), 2 + supported_isas().size());
  EXPECT_EQ(sweep[0]["efficiency"], 1);
  EXPECT_EQ(sweep[2]["threads"], 3);
}

// The sanitizers' shadow memory does not fit under qemu.
#if defined(__x86_64__) && !OCTARAY_SANITIZED
TEST_F(Program, RunsOnOlderProcessors) {
  const std::string scene =
      " render " OCTARAY_SOURCE_DIR
      "/scenes/mixed.yaml --size 48x27 --spp 2 --set integrator.type=path --passes cryptomatte,light -o ";
  ASSERT_EQ(octaray(scene + "native.exr"), 0);
  for (const auto& [cpu, isa] : {std::pair("Nehalem", "sse4.2"), std::pair("Haswell", "avx2")}) {
    ASSERT_EQ(run(fmt::format("qemu-x86_64 -cpu {} \"$0\" {} emulated.exr", cpu, scene)), 0) << messages;
    EXPECT_THAT(messages, HasSubstr(isa));
    EXPECT_LT(share_differing(StoredImage(folder / "native.exr"), StoredImage(folder / "emulated.exr"), 0.02),
              0.03);
  }
  EXPECT_EQ(
      run("qemu-x86_64 -cpu Nehalem \"$0\" render " OCTARAY_SOURCE_DIR "/scenes/lanterns.glsl --size 16x8"),
      0);
  EXPECT_EQ(run("qemu-x86_64 -cpu Haswell \"$0\" render ball.yaml --isa avx512"), 1);
  EXPECT_THAT(messages, HasSubstr("this CPU does not have avx512"));
}
#endif

}  // namespace
}  // namespace octaray::test
