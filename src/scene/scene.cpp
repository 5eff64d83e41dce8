#include "octaray/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/input_file.h"
#include "import/model/model_file.h"
#include "import/shadertoy/toy.h"
#include "math/vector.h"
#include "octaray/error.h"
#include "scene/animate.h"
#include "scene/document.h"
#include "scene/keyframes.h"
#include "scene/models.h"
#include "scene/reader.h"
#include "scene/scalars.h"
#include "scene/tracks.h"
#include "scene/validate.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

std::string prefix(const Location& at) {
  if (at.line > 0) return fmt::format("{}:{}:{}: ", at.source, at.line, at.column);
  return at.source.empty() ? "" : at.source + ": ";
}

/// The value at the path or, if it was left to its default, the map that would hold it.
const YamlNode& nearest_node(const YamlNode& root, const std::vector<std::string>& path) {
  const YamlNode* node = &root;
  for (const std::string& step : path) {
    const bool stands_for_list_of_one = node->kind == YamlNode::Kind::map && step == "0";
    if (const auto* entry = node->find(step)) {
      node = entry->value.get();
    } else if (!stands_for_list_of_one) {
      break;
    }
  }
  return *node;
}

bool is_animated(const YamlNode* node) {
  if (node == nullptr) return false;
  const auto* file = node->kind == YamlNode::Kind::map ? node->find("file") : nullptr;
  if (has_keyframes(*node) || (file != nullptr && file->value->text.contains("##"))) return true;
  return std::ranges::any_of(node->entries, [](const auto& entry) { return is_animated(entry.value.get()); });
}

/// These defaults adapt to the scene in each frame, and so would undo the movement.
void refuse_defaults_that_follow(const YamlNode& root, const Scene& scene) {
  const auto child = [](const YamlNode& node, std::string_view key) {
    return node.find(key) != nullptr ? node.find(key)->value.get() : nullptr;
  };
  if (!scene.camera.position && !scene.camera.has_pose() &&
      (is_animated(child(root, "objects")) || is_animated(child(root, "shapes")))) {
    nearest_node(root, {"camera"}).fail("a scene with moving objects needs a camera 'position'");
  }
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const std::vector<std::string> path{"lights", std::to_string(i)};
    const YamlNode& light = nearest_node(root, path);
    if (!scene.lights[i].intensity && is_animated(child(light, "position")))
      light.fail("a moving light needs an 'intensity'");
  }
}

/// Other kinds of file that people give in place of a scene.
void refuse_other_kinds(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string()) + " ";
  const std::string name = yaml_string(file.filename().string());
  const auto refuse_if = [&](std::string_view extensions, const std::string& cause) {
    if (extension.size() > 1 && extensions.contains(extension))
      throw SceneError({file.string(), 1, 1}, cause);
  };
  refuse_if(".fbx .dae .3mf .abc .usd .usda .usdc .usdz .blend ",
            "this is a mesh in a format that octaray cannot read; export it as GLB, glTF, OBJ, PLY or STL");
  refuse_if(".exr .hdr .png .jpg .jpeg .tif .tiff ",
            "this is an image, not a scene; an output is named with -o, and a sky with "
            "lights: [{type: environment, file: " +
                name + "}]");
  refuse_if(".vdb ", "this is a grid, not a scene; a level set is the shape {type: grid, file: " + name +
                         "}, and smoke is a volume's density");
  refuse_if(".chan ", "this is a camera, not a scene; a scene names it with camera: {file: " + name + "}");
  refuse_if(".shard .checkpoint ", "this holds rendered tiles, not a scene; 'octaray merge' reads it");
}

/// A shader or a file of meshes stands for the scene that names it.
std::string scene_text(const std::filesystem::path& file) {
  const auto as_shader = [&] { return "shader: {file: " + yaml_string(file.filename().string()) + "}"; };
  if (is_shader_file(file)) {
    open_input(file);
    return as_shader();
  }
  if (is_model_file(file)) {
    if (!std::filesystem::is_other(file)) open_input(file);
    return fmt::format("objects: [{{type: mesh, file: {}, name: {}}}]", yaml_string(file.filename().string()),
                       yaml_string(file.stem().string()));
  }
  std::string text = read_text(file, limits::scene_bytes);
  refuse_other_kinds(file);
  if (is_shadertoy(text)) return as_shader();
  if (text.starts_with("void mainImage") || text.contains("\nvoid mainImage"))
    throw SceneError({file.string(), 1, 1}, "this is a shader, so its name must end in .glsl or .frag");
  return text;
}

}  // namespace

SceneError::SceneError(const Location& location, const std::string& cause)
    : Error(cause.starts_with(location.source + ": ") ? cause : prefix(location) + cause),
      location_(std::make_shared<Location>(location)) {}

struct SceneFile::Contents {
  Contents(YamlNode::Pointer whole, const std::filesystem::path& own_file,
           const std::vector<Override>& overrides)
      : root(std::move(whole)), file(own_file), assets(own_file.parent_path()) {
    if (root->kind == YamlNode::Kind::nothing) root->fail("the scene is empty");
    if (root->kind != YamlNode::Kind::map) fail_expecting(*root, "a map of keys, such as 'objects'");
    for (const Override& change : overrides) root = with_override(root, change);
  }

  YamlNode::Pointer root;
  std::filesystem::path file;
  Assets assets;
  std::shared_ptr<glsl::Cache> glsl_cache = glsl::new_cache();
};

SceneFile::SceneFile(const std::filesystem::path& file, const std::vector<Override>& overrides)
    : SceneFile(scene_text(file), file, overrides) {}

SceneFile::SceneFile(const std::string& text, const std::filesystem::path& file,
                     const std::vector<Override>& overrides)
    : contents_(std::make_shared<Contents>(parse_yaml(text, file.string()), file, overrides)) {}

SceneFile::SceneFile(const SceneValue& root, const std::vector<Override>& overrides)
    : contents_(std::make_shared<Contents>(to_yaml(root), "", overrides)) {}

void SceneFile::set(const std::string& path, const SceneValue& value) {
  contents_->root = with_value(*contents_->root, path, to_yaml(value, path));
}

Scene SceneFile::at_frame(std::optional<int> frame) {
  const YamlNode::Pointer root =
      frame ? with_override(contents_->root, {"image.frame", std::to_string(*frame)}) : contents_->root;
  Scene scene = read_scene(*root, contents_->assets);
  scene.glsl_cache = contents_->glsl_cache;
  scene.file = contents_->file;
  if (holds_keyframes(*root)) scene.animate = KeyedAnimation{root};
  const auto is_set = [&](const char* map, const char* key) {
    return root->find(map) != nullptr && root->find(map)->value->find(key) != nullptr;
  };
  if (scene.plate && scene.plate->bitmap && !is_set("image", "size"))
    scene.image.size = {scene.plate->bitmap->width, scene.plate->bitmap->height};
  // A shader's one sample could not show a blur.
  if (scene.shader && scene.camera.shutter > 0 && !is_set("image", "samples"))
    scene.image.samples = ImageSettings().samples;
  const auto* mesh = scene.objects.empty() ? nullptr : std::get_if<object::Mesh>(&scene.objects.front().form);
  try {
    if (mesh != nullptr && is_model_file(scene.file))
      adopt_model_view(*mesh, is_set, contents_->assets, scene);
    if (scene.camera.track) adopt_track(is_set("camera", "type"), scene);
  } catch (const Error& error) {
    nearest_node(*root, {"camera", "file"}).fail(error.what());
  }
  if (const auto fault = find_fault(scene)) nearest_node(*root, fault->path).fail(fault->cause);
  refuse_defaults_that_follow(*root, scene);
  return scene;
}

std::vector<std::filesystem::path> SceneFile::named_files(std::optional<int> frame) const {
  return contents_->assets.named_files(frame);
}

std::optional<double> SceneFile::last_key_frame(double fps) const {
  return last_key_frame_in(*contents_->root, fps);
}

bool is_shader_file(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".glsl" || extension == ".frag";
}

std::string yaml_string(const std::string& text) {
  // yaml-cpp's emitter would change the bytes of a file name that is not UTF-8.
  std::string quoted;
  for (const char letter : text) {
    const bool is_special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    quoted += is_special ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return '"' + replace_all(replace_all(quoted, "\xC2\xA0", "\\u00a0"), "\xEF\xBB\xBF", "\\ufeff") + '"';
}

std::filesystem::path with_frame_number(const std::filesystem::path& pattern, int frame) {
  std::string name = pattern.filename().string();
  const std::size_t end = name.rfind('#') + 1;
  if (end == 0) return pattern;
  const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
  return pattern.parent_path() / name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
}

std::vector<std::filesystem::path> files_at_frame(std::vector<std::filesystem::path> files, int frame) {
  for (auto& file : files) {
    if (file.filename().string().contains("##")) file = with_frame_number(file, frame);
  }
  return files;
}

Scene parse_scene(const std::string& text, const std::filesystem::path& file,
                  const std::vector<Override>& overrides) {
  return SceneFile(text, file, overrides).at_frame();
}

Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides) {
  return SceneFile(file, overrides).at_frame();
}

}  // namespace octaray
