#include <algorithm>
#include <regex>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

std::vector<std::filesystem::path> files_in(const std::string& folder, const std::string& extension) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(OCTARAY_SOURCE_DIR "/" + folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  EXPECT_FALSE(files.empty()) << folder;
  return files;
}

TEST(Examples, EverySceneShowsSomething) {
  for (const char* folder : {"scenes", "bench/scenes"}) {
    std::vector<std::filesystem::path> files = files_in(folder, ".yaml");
    if (folder == std::string("scenes")) files.emplace_back(OCTARAY_SOURCE_DIR "/scenes/lanterns.glsl");
    for (const auto& file : files) {
      const Picture picture =
          render_to_memory(load_scene(file, {{"image.size", "[48, 27]"}, {"image.samples", "2"}}));
      EXPECT_GT(mean(abs(mean_color(picture))), 0.005) << file;
      EXPECT_TRUE(std::ranges::all_of(picture.values, [](float v) { return std::isfinite(v); })) << file;
    }
  }
}

TEST(Examples, TheReferenceIsCurrentAndHasItsPictures) {
  const std::string page = scene_reference();
  EXPECT_TRUE(read_bytes(OCTARAY_SOURCE_DIR "/docs/keys.md") == page) << "run tools/update-docs";
  const std::regex link(R"(\((images/[^)]+)\))");
  for (std::sregex_iterator match(page.begin(), page.end(), link), end; match != end; ++match)
    EXPECT_TRUE(std::filesystem::exists(OCTARAY_SOURCE_DIR "/docs/" + match->str(1))) << match->str(1);
}

TEST(Examples, EverySceneInTheDocsLoads) {
  std::vector<std::filesystem::path> pages = files_in("docs", ".md");
  pages.emplace_back(OCTARAY_SOURCE_DIR "/README.md");
  int found = 0;
  for (const auto& page : pages) {
    const std::string markdown = read_bytes(page);
    for (std::size_t start = 0; (start = markdown.find("```yaml\n", start)) != std::string::npos; ++found) {
      start += 8;
      const std::string yaml = markdown.substr(start, markdown.find("```", start) - start);
      EXPECT_EQ(error_from([&] { check(parse_scene(yaml, OCTARAY_SOURCE_DIR "/scenes/example.yaml")); }),
                "no error")
          << page;
    }
  }
  EXPECT_GT(found, 3);
}

}  // namespace
}  // namespace octaray::test
