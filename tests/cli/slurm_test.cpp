#include "cli/program.h"

namespace octaray::test {
namespace {

/// tools/slurm-render, with a stand-in for sbatch that runs each task at once, with no environment but
/// Slurm's and a PATH. tests/farm has the same on a real Slurm.
class Slurm : public Program {
 protected:
  Slurm() {
    write_program("sbatch", R"(echo "$*" >>submitted
while [[ $1 == -* ]]; do [[ $1 != --array=0-* ]] || last=${1#*0-}; shift; done
for task in $(seq 0 "$last"); do env -i PATH="$PATH" SLURM_ARRAY_TASK_ID="$task" SLURM_CPUS_PER_TASK=3 "$@" 2>>log; done
wc -l <submitted)");
    write_program("scontrol", "echo 'MaxArraySize = 3'");
  }

  int submit(const std::string& arguments) {
    return run("PATH=$PWD/bin:$PATH OCTARAY=$0 " OCTARAY_SOURCE_DIR "/tools/slurm-render " + arguments);
  }
};

TEST_F(Slurm, RendersMorePiecesThanAnArrayHoldsAndNoFinishedFrameAgain) {
  const std::string sequence =
      "ball.yaml -o 'out/a.##.exr' --shards 2 --sbatch --dependency=afterok:77 --frames ";
  ASSERT_EQ(submit(sequence + "1,4"), 0) << messages;
  EXPECT_THAT(read_bytes(folder / "submitted"),
              testing::ContainsRegex("afterok:77 --array=0-1 --dependency=afterany:1"));
  EXPECT_THAT(read_bytes(folder / "log"), HasSubstr("3 threads"));
  ASSERT_EQ(octaray("render ball.yaml --frames 4 -o single.exr"), 0);
  EXPECT_TRUE(read_bytes(folder / "out/a.04.exr") == read_bytes(folder / "single.exr"));
  EXPECT_EQ(submit(sequence + "4"), 0);
  EXPECT_EQ(printed, "");
}

TEST_F(Slurm, RendersTheFramesOfAClipInTasksAndEncodesThemInALastJob) {
  const std::string sequence = "ball.yaml --set camera.turntable=20 --frames 1-5x2,8 -o ";
  for (const std::string shards : {"1", "2"}) {
    const std::string clip = "take#" + shards + ".mov";
    ASSERT_EQ(submit(fmt::format("{}{} --shards {}", sequence, clip, shards)), 0) << messages;
    const std::string log = read_bytes(folder / "log");
    for (const char* frame : {"0001", "0003", "0005", "0008"})
      EXPECT_THAT(log, HasSubstr(clip + ".frames/" + frame + ".png: already complete"));
    EXPECT_FALSE(std::filesystem::exists(folder / (clip + ".frames")));
    EXPECT_EQ(submit(sequence + clip), 0);
    EXPECT_EQ(printed, "");
  }
  EXPECT_THAT(read_bytes(folder / "submitted"),
              testing::ContainsRegex("octaray-encode[^\n]*--array=0-0 --dependency=afterany:4"));
  EXPECT_TRUE(read_bytes(folder / "take#1.mov") == read_bytes(folder / "take#2.mov"));
}

TEST_F(Slurm, SubmitsOnlyTheEncodingIfEveryFrameIsKept) {
  ASSERT_EQ(octaray("render ball.yaml --frames 1-2 -o 'a.mp4.frames/####.png'"), 0);
  ASSERT_EQ(submit("ball.yaml --frames 1-2 -o a.mp4"), 0) << messages;
  EXPECT_EQ(printed, "1\n");
  EXPECT_THAT(read_bytes(folder / "log"), HasSubstr("a.mp4: 2 frames"));
}

TEST_F(Slurm, ChecksTheVeryCommandBeforeSubmitting) {
  for (const char* wrong :
       {"-o a.exr --sp 4", "-o a.bmp", "-o a.png --passes depth", "-o a.exr --frames 1-2", "-o a.mp4"})
    EXPECT_NE(submit(std::string("ball.yaml ") + wrong), 0) << wrong;
  EXPECT_FALSE(std::filesystem::exists(folder / "submitted"));
  folder.write("common.glsl", "const float red = 1.;");
  folder.write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(red); }");
  EXPECT_EQ(submit("--size 8x8 toy.glsl --common common.glsl -o toy.png --shards 1"), 0) << messages;
  EXPECT_EQ(StoredImage(folder / "toy.png").at(0, 0, 0), 1);
}

}  // namespace
}  // namespace octaray::test
