#include <nlohmann/json.hpp>

#include "camera/viewpoint.h"
#include "math/affine.h"
#include "scene/scene_digest.h"
#include "support/files.h"
#include "support/scenes.h"
#include "text/plain_text.h"

namespace octaray::test {
namespace {

class CameraFiles : public testing::Test {
 protected:
  [[nodiscard]] Scene scene_with(const std::string& keys, int frame = 1) const {
    return SceneFile("image: {size: [320, 180]}\ncamera: {" + keys + "}", folder_ / "s.yaml", {})
        .at_frame(frame);
  }
  [[nodiscard]] Viewpoint view(const std::string& keys, int frame = 1, double subframe = 0) const {
    Scene scene = scene_with(keys, frame);
    scene.subframe = subframe;
    return {scene, {}};
  }
  [[nodiscard]] std::string complaint(const std::string& keys) const {
    return error_from([&] { static_cast<void>(scene_with(keys)); });
  }
  static void expect_turned(const Viewpoint& view, const Transform& turn, double tolerance = 1e-6) {
    EXPECT_LT(length(view.right - turn.vector(Vector{1, 0, 0})), tolerance);
    EXPECT_LT(length(view.forward - turn.vector(Vector{0, 0, -1})), tolerance);
  }

  Scratch folder_;
};

class ChanFiles : public CameraFiles {};

TEST_F(ChanFiles, ReadTheSameHoweverTheyAreSaved) {
  const std::string clean = "1001 1 2 3 0 0 0 90\n1002 2 2 3 0 0 0 90\n";
  for (const std::string& text :
       {clean, replace_all(clean, "\n", "\r\n"), replace_all(clean, " ", "\t"), "\xEF\xBB\xBF" + clean,
        "# shot 4\n\n" + replace_all(clean, "\n", " # fixed\n\n"), clean.substr(0, clean.size() - 1)}) {
    folder_.write("a.chan", text);
    EXPECT_EQ(view("file: a.chan", 1002).position, (Vector{2, 2, 3})) << text;
    EXPECT_DOUBLE_EQ(view("file: a.chan", 1002).pixel_size, 2.0 / 180) << text;
  }
  EXPECT_EQ(view("file: a.chan, frame_offset: -1000", 1, 0.25).position, (Vector{1.25, 2, 3}));
  EXPECT_THAT(scene_with("file: a.chan", 1001).notices, testing::IsEmpty());
  EXPECT_THAT(scene_with("file: a.chan").notices,
              testing::ElementsAre(HasSubstr("it has frames 1001 to 1002")));
}

TEST_F(ChanFiles, TurnInNukesOrderUnlessAnotherIsGiven) {
  folder_.write("a.chan", "1 1 2 3 10 20 30\n");
  expect_turned(view("file: a.chan"), rotation({0, 20, 0}) * rotation({10, 0, 0}) * rotation({0, 0, 30}));
  expect_turned(view("file: a.chan, rotation_order: xyz"), rotation({10, 20, 30}));
  expect_turned(view("file: a.chan, rotation_order: xyz, up_axis: z"),
                rotation({-90, 0, 0}) * rotation({10, 20, 30}));
  EXPECT_EQ(view("file: a.chan, up_axis: z").position, (Vector{1, 3, -2}));
}

TEST_F(ChanFiles, GiveTheLensUnlessTheSceneDoes) {
  // What Blender writes for a lens of 32 on its sensor of 36 by 24, whatever the picture's shape.
  folder_.write("a.chan", "1 0 0 0 0 0 0 41.112090\n");
  EXPECT_NEAR(view("file: a.chan, sensor_height: 24").pixel_size, 36.0 / 320 / 32, 1e-9);
  EXPECT_DOUBLE_EQ(view("file: a.chan, focal_length: 50").pixel_size, 36.0 / 320 / 50);
  EXPECT_EQ(view("file: a.chan, fov: 45").pixel_size, view("").pixel_size);
  folder_.write("a.chan", "1 0 0 0 0 0 0\n");
  EXPECT_EQ(view("file: a.chan").pixel_size, view("").pixel_size);
}

TEST_F(ChanFiles, FollowAnOrbitBetweenFramesThoughItsAnglesFlip) {
  std::string rows;
  for (int frame = 1; frame <= 40; ++frame) {
    const Vector place = rotation({0, 10.0 * frame, 0}).vector(Vector{0, 0, 6});
    // Both sets of angles give the same turn.
    const Vector angles = frame % 3 == 0 ? Vector{180, 180 - 10.0 * frame, 180}
                                         : Vector{0, std::remainder(10.0 * frame, 360), 0};
    rows += fmt::format("{} {} 0 {} {} {} {}\n", frame, place.x, place.z, angles.x, angles.y, angles.z);
  }
  folder_.write("a.chan", rows);
  for (int frame = 3; frame < 39; ++frame) {
    for (const double subframe : {-0.5, 0.0, 0.3}) {
      const Viewpoint between = view("file: a.chan, rotation_order: xyz", frame, subframe);
      const Transform turn = rotation({0, 10 * (frame + subframe), 0});
      expect_turned(between, turn);
      // A straight line would be off by 0.023.
      EXPECT_LT(length(between.position - turn.vector(Vector{0, 0, 6})), 6e-4);
    }
  }
}

TEST_F(ChanFiles, NeitherACutNorARestIsSmeared) {
  folder_.write("a.chan",
                "1 0 0 0 0 0 0\n2 0 0 0 0 0 0\n3 1 0 0 0 0 0\n4 2 0 0 0 0 0\n"
                "5 50 0 0 0 90 0\n6 52 0 0 0 90 0\n7 54 0 0 0 90 0\n");
  EXPECT_EQ(view("file: a.chan", 2, -0.25).position.x, 0);
  EXPECT_DOUBLE_EQ(view("file: a.chan", 4, -0.5).position.x, 1.5);
  EXPECT_DOUBLE_EQ(view("file: a.chan", 4, 1.5).position.x, 3.5);
  EXPECT_DOUBLE_EQ(view("file: a.chan", 5, -0.5).position.x, 49);
  expect_turned(view("file: a.chan", 4, 0.5), {});
  expect_turned(view("file: a.chan", 5, -0.5), rotation({0, 90, 0}));
}

TEST_F(ChanFiles, BlurAShiftedViewEvenlyOnTheFrameBeforeACut) {
  folder_.write("a.chan", "1 -92 0 50 0 0 0\n2 -32 0 50 0 0 0\n3 9000 0 50 0 0 0\n4 9000 0 50 0 0 0\n");
  const Picture picture = render_to_memory(parse_scene(R"(
image: {size: [128, 4], samples: 256, frame: 2, filter: box, transparent: true}
camera: {type: orthographic, height: 4, file: a.chan, shift: [0.25, 0], shutter: 1}
objects: {type: box, size: [10, 40, 2]})",
                                                       folder_ / "s.yaml"));
  // A bar that is 10 wide goes 60.
  for (int x = 0; x < 128; ++x)
    ASSERT_NEAR(picture.at(x, 2, 3), clamp(35 - abs(x - 63.5), 0.0, 10.0) / 60, 0.02) << x;
}

TEST_F(ChanFiles, FaultsNameTheFileAndTheLine) {
  const std::string first = "1 0 0 5 0 0 0 40\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "it has no frames"},
           {"0 0 5 0 0 0\n", "line 1: expected 7 or 8 numbers"},
           {first + "2 0 0 5 0 0 0",
            "line 2: expected 8 numbers, as on the lines before, found 7; is the file cut short?"},
           {first + "\n2 0,5 0 5 0 0 0 40\n", "line 3: '0,5' is not a number"},
           {first + "2 nan 0 5 0 0 0 40\n", "line 2: 'nan' is NaN"},
           {first + first, "line 2: frame 1 cannot follow frame 1"},
           {"1 0 0 5 0 0 0 180\n", "line 1: the field of view must be"}}) {
    EXPECT_THAT(complaint("file: " + folder_.write("a.chan", text).filename().string()),
                HasSubstr("s.yaml:2:16: " + (folder_ / "a.chan").string() + ": " + cause));
  }
  folder_.write("a.chan", first);
  EXPECT_THAT(complaint("position: [0, 0, 1], file: a.chan"),
              HasSubstr("s.yaml:2:20: 'position' contradicts the 'file'"));
  EXPECT_THAT(complaint("file: a.chan, name: Shot"), HasSubstr("takes no 'name'"));
  EXPECT_THAT(complaint("file: a.chan, fps: 30"), HasSubstr("takes no 'fps'"));
  EXPECT_THAT(complaint("file: b.chan"), HasSubstr("s.yaml:2:16: cannot read"));
  std::filesystem::resize_file(folder_ / "a.chan", (64 << 20) + 1);
  EXPECT_THAT(complaint("file: a.chan"), HasSubstr("the limit of 64 MiB"));
}

TEST_F(ChanFiles, ADigestCoversTheirContentsAndWhoseLensCounts) {
  const auto digest_with = [&](const std::string& text, const std::string& keys) {
    folder_.write("a.chan", text);
    return SceneDigests(scene_with("file: a.chan" + keys)).of_all().digest;
  };
  const auto usual = digest_with("1 0 0 5 0 0 0 40", "");
  EXPECT_EQ(digest_with("1 0 0 5.0 0 0 0 40 # the same", ""), usual);
  EXPECT_NE(digest_with("1 0 0 6 0 0 0 40", ""), usual);
  EXPECT_NE(digest_with("1 0 0 5 0 0 0 41", ""), usual);
  EXPECT_NE(digest_with("1 0 0 5 0 0 0 40", ", fov: 45"), usual);
}

/// A camera that hangs 5 from the middle of a rig, and an orthographic one.
class GltfCameras : public CameraFiles {
 protected:
  using Json = nlohmann::json;

  GltfCameras() {
    accessor({-1, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3", 3);
    save();
  }

  std::size_t accessor(const std::vector<float>& numbers, const char* type, std::size_t components) {
    const std::size_t index = json_["accessors"].size();
    const std::size_t bytes = numbers.size() * sizeof(float);
    json_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes}});
    json_["accessors"].push_back({{"bufferView", index},
                                  {"count", numbers.size() / components},
                                  {"type", type},
                                  {"componentType", 5126}});
    buffer_.append(reinterpret_cast<const char*>(numbers.data()), bytes);
    return index;
  }
  void animate(const Json& target, const char* interpolation, const std::vector<float>& seconds,
               std::size_t components, const std::vector<float>& values) {
    const std::string type = components == 1 ? "SCALAR" : fmt::format("VEC{}", components);
    const Json sampler{{"interpolation", interpolation},
                       {"input", accessor(seconds, "SCALAR", 1)},
                       {"output", accessor(values, type.c_str(), components)}};
    const Json channel{{"sampler", 0}, {"target", target}};
    json_["animations"].push_back(
        {{"samplers", Json::array({sampler})}, {"channels", Json::array({channel})}});
    save();
  }
  void slide(const char* interpolation, const std::vector<float>& seconds, const std::vector<float>& values) {
    animate({{"node", 1}, {"path", "translation"}}, interpolation, seconds, 3, values);
  }
  void save() {
    folder_.write("a.bin", buffer_);
    folder_.write("a.gltf", json_.dump());
  }

  Json json_ = Json::parse(R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin"}],
    "nodes": [{"children": [1, 2], "translation": [0, 1, 0]}, {"name": "Shot", "camera": 0, "translation": [0, 0, 5]},
              {"camera": 1, "translation": [0, 0, 9]}, {"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "cameras": [{"perspective": {"yfov": 0.5, "aspectRatio": 2}}, {"name": "Plan", "orthographic": {"xmag": 16, "ymag": 9}}]})");
  std::string buffer_;
};

TEST_F(GltfCameras, ArePickedByName) {
  EXPECT_EQ(view("file: a.gltf").position, (Vector{0, 1, 5}));
  EXPECT_DOUBLE_EQ(view("file: a.gltf, name: Shot").pixel_size, std::tan(0.25) / 90);
  EXPECT_EQ(view("file: a.gltf, name: Plan").projection, Projection::orthographic);
  EXPECT_DOUBLE_EQ(view("file: a.gltf, name: Plan").pixel_size, 0.1);
  EXPECT_THAT(complaint("file: a.gltf, name: Shoot"), HasSubstr("did you mean 'Shot'?"));
}

TEST_F(GltfCameras, AreCarriedByTheirParentsAtAnEvenTurnTheShortWayRound) {
  const auto half = static_cast<float>(std::sqrt(0.5));
  animate({{"node", 0}, {"path", "rotation"}}, "LINEAR", {0, 1}, 4, {0, 0, 0, 1, 0, -half, 0, -half});
  slide("LINEAR", {0, 1}, {0, 0, 5, 0, 0, 9});
  const Viewpoint quarter = view("file: a.gltf", 6, 1);
  expect_turned(quarter, rotation({0, 22.5, 0}));
  EXPECT_LT(length(quarter.position - rotation({0, 22.5, 0}).vector(Vector{0, 1, 6})), 1e-6);
  expect_turned(view("file: a.gltf", 99), rotation({0, 90, 0}));
}

TEST_F(GltfCameras, CubicSplinesHaveSlopesPerSecond) {
  // x is the cube of the time.
  slide("CUBICSPLINE", {0, 2}, {9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9});
  EXPECT_NEAR(view("file: a.gltf", 37).position.x, 3.375, 1e-12);
  EXPECT_NEAR(view("file: a.gltf, fps: 10", 6).position.x, 0.125, 1e-12);
}

TEST_F(GltfCameras, StepsFallOnTheirOwnFramesAndNeverBlur) {
  // As a float, this time is a little after its frame.
  slide("STEP", {0, 1000.0F / 24}, {0, 0, 0, 7, 0, 0});
  EXPECT_EQ(view("file: a.gltf", 1000, 1.5).position.x, 0);
  EXPECT_EQ(view("file: a.gltf", 1001, -0.5).position.x, 7);
  json_["asset"]["generator"] = "Khronos glTF Blender I/O v3.4.50";
  save();
  EXPECT_EQ(view("file: a.gltf", 999).position.x, 0);
  EXPECT_EQ(view("file: a.gltf", 1000).position.x, 7);
}

TEST_F(GltfCameras, BlendersWithZUpLookTheWayThatTheyDidThere) {
  // What version 3.4 writes for a level camera that pans to the left.
  const auto half = static_cast<float>(std::sqrt(0.5));
  json_["asset"]["generator"] = "Khronos glTF Blender I/O v3.4.50";
  json_["nodes"][1]["rotation"] = {half, 0, 0, half};
  animate({{"node", 1}, {"path", "rotation"}}, "LINEAR", {0, 1}, 4, {0, 0, 0, 1, 0, 0, half, half});
  expect_turned(view("file: a.gltf, up_axis: z", 12), rotation({0, 45, 0}));
  // One that does tip from where it rests is left alone.
  json_.erase("animations");
  animate({{"node", 1}, {"path", "rotation"}}, "LINEAR", {0, 1}, 4, {half, 0, 0, half, 0, 0, 0, 1});
  expect_turned(view("file: a.gltf", 12), rotation({45, 0, 0}));
}

TEST_F(GltfCameras, ZoomByAnAnimationPointer) {
  animate(
      Json::parse(
          R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}})"),
      "LINEAR", {0, 1}, 1, {1, 2});
  EXPECT_NEAR(view("file: a.gltf", 13).pixel_size, std::tan(0.75) / 90, 1e-12);
}

TEST_F(GltfCameras, AModelThatStandsForASceneIsSeenThroughThem) {
  slide("LINEAR", {0, 1}, {0, 0, 5, 4, 0, 5});
  const auto scene_at = [&](int frame, const std::vector<Override>& changes) {
    return SceneFile(folder_ / "a.gltf", changes).at_frame(frame);
  };
  EXPECT_EQ(Viewpoint(scene_at(13, {}), {}).position, (Vector{2, 1, 5}));
  EXPECT_EQ(scene_at(13, {}).image.size, (Vec2{1440, 720}));
  EXPECT_EQ(Viewpoint(scene_at(13, {{"camera.look_at", "[2, 1, 9]"}}), {}).forward, (Vector{0, 0, 1}));
  EXPECT_EQ(Viewpoint(scene_at(13, {{"camera.name", "Plan"}}), {}).position, (Vector{0, 1, 9}));
  EXPECT_EQ(Viewpoint(scene_at(13, {{"camera.focal_length", "50"}}), {}).lens.focal_length, 50);
}

TEST_F(GltfCameras, FaultsNameWhatIsAnimated) {
  const auto complaint_about = [&](const char* interpolation, const std::vector<float>& seconds,
                                   const std::vector<float>& values) {
    json_.erase("animations");
    slide(interpolation, seconds, values);
    return complaint("file: a.gltf");
  };
  EXPECT_THAT(
      complaint_about("LINEAR", {0, 1}, {0, 0, 0}),
      HasSubstr("a.gltf: the animation of /nodes/1/translation: its times and its values do not match"));
  EXPECT_THAT(complaint_about("LINEAR", {1, 0}, {0, 0, 0, 0, 0, 0}), HasSubstr("out of order"));
  EXPECT_THAT(complaint_about("LINEAR", {0}, {infinity, 0, 0}), HasSubstr("NaN, infinite"));
  EXPECT_THAT(complaint_about("BEZIER", {0}, {0, 0, 0}), HasSubstr("unknown interpolation 'BEZIER'"));
  json_.erase("animations");
  animate({{"node", 0}, {"path", "scale"}}, "STEP", {0}, 3, {0, 0, 0});
  EXPECT_THAT(complaint("file: a.gltf"), HasSubstr("s.yaml:2:16: at frame 1, the camera is flattened"));
  folder_.write("a.gltf", R"({"asset": {"version": "2.0"}})");
  EXPECT_THAT(complaint("file: a.gltf"), HasSubstr("it has no camera"));
}

}  // namespace
}  // namespace octaray::test
