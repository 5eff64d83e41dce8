#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "octaray/camera.h"
#include "octaray/image.h"
#include "octaray/lights.h"
#include "octaray/materials.h"
#include "octaray/objects.h"
#include "octaray/scene_value.h"

namespace octaray {

enum class Method { path, phong, flat, normals };
constexpr auto names_of(Method /*unused*/) { return std::array{"path", "phong", "flat", "normals"}; }

/// One struct serves all methods, so that a scene can be previewed by changing `type` alone.
struct Integrator {
  static constexpr int usual_bounces = 8;

  Method type = Method::path;
  int max_bounces = usual_bounces;
  std::optional<double> clamp{};
  Color ambient{0.1, 0.1, 0.1};
  bool shadows = true;
  bool falloff = true;
  double occlusion_distance = 0;
  int soft_samples = 16;

  static void declare(auto& self, auto& key) {
    key("type", self.type, "How light is computed.");
    key("max_bounces", self.max_bounces,
        "`path`: most scatterings, so 1 is direct light. From 8 on, those by glass do not count. `phong`: "
        "most reflections.",
        Range{0, 1024});
    key("clamp", self.clamp, "`path`: most that one indirect path may add. It trades energy for noise.",
        positive);
    key("ambient", self.ambient, "`phong`: light that comes from everywhere.", non_negative);
    key("shadows", self.shadows, "`phong`: whether objects cast shadows.");
    key("falloff", self.falloff, "`phong`: off, a lamp gives `color * intensity * cos` at any distance.");
    key("occlusion_distance", self.occlusion_distance, "`phong`: objects this near block ambient light.",
        non_negative);
    key("soft_samples", self.soft_samples,
        "`phong`: fewest rays per pixel for a soft shadow or for occlusion.", Range{1, 1024});
  }
};

struct MarchSettings {
  std::optional<double> epsilon{};
  int max_steps = 8192;
  double min_distance = 0;
  std::optional<double> max_distance{};
  bool prune = true;

  static void declare(auto& self, auto& key) {
    key("epsilon", self.epsilon, "A hit is a distance below this. Left out, it follows the size of a pixel.",
        fine_length);
    key("max_steps", self.max_steps,
        "Past half of them a ray takes ever longer strides. One that runs out is a miss, and is counted in "
        "the summary.",
        Range{1, 1e6});
    key("min_distance", self.min_distance, "Where camera rays start to march.", non_negative);
    key("max_distance", self.max_distance,
        "Where rays give up. Left out, 100,000 times the distance to `look_at`.", fine_length);
    key("prune", self.prune, "Off, every step evaluates every shape: the same picture, slowly.");
    key.require(!self.max_distance || *self.max_distance > self.min_distance, "max_distance",
                "must be above 'min_distance'");
  }
};

/// The photograph or the footage that a shot goes into.
struct Plate {
  std::filesystem::path file{};
  std::string layer{};
  ColorSpace color_space = ColorSpace::automatic;
  std::shared_ptr<const Bitmap> bitmap{};  ///< `load_scene` reads it from `file`.

  static void declare(auto& self, auto& key) {
    key("file", self.file, "An image, which is scaled to cover the picture.");
    key("layer", self.layer, ImageUse::layer_meaning);
    key("color_space", self.color_space, "What its numbers mean, if not what the file says.");
    key.asset("file", self.file, self.bitmap, ImageUse{self.layer});
  }
};

struct Scene {
  ImageSettings image{};
  Camera camera{};
  Integrator integrator{};
  MarchSettings march{};
  std::optional<Color> background{};
  std::vector<Light> lights{};
  std::map<std::string, Material> materials{};
  std::map<std::string, Shape> shapes{};
  std::vector<Object> objects{};
  std::optional<GlslSource> shader{};
  /// Compiled GLSL, which copies of the scene and the frames of a file share.
  std::shared_ptr<glsl::Cache> glsl_cache = glsl::new_cache();
  std::filesystem::path file{};  ///< That it was read from, which no output may replace.
  /// What the user should hear of the files that were read for this frame: points skipped, or ranges guessed.
  std::vector<std::string> notices{};
  std::optional<Fog> fog{};
  std::optional<Plate> plate{};
  /// The moment that the values stand for, in frames after `image.frame`.
  double subframe = 0;
  /// Sets all that is animated in a copy of the scene to its value at that copy's `subframe`. Motion blur and
  /// the `motion` pass call it. `load_scene` sets it if there are keyframes.
  std::function<void(Scene&)> animate{};

  static void declare(auto& self, auto& key) {
    key("image", self.image, "Size, sampling and encoding.");
    key("camera", self.camera, "The view.");
    key("integrator", self.integrator, "How light is computed.");
    key("march", self.march, "Limits of sphere tracing.");
    key("background", self.background, "What a ray sees when it leaves. Black if the scene has light.",
        non_negative);
    key("plate", self.plate, "An image that stands behind the render, and shows in glass and mirrors.");
    key("lights", self.lights, "A scene with no light of any kind gets a sun and a sky.");
    key("fog", self.fog, "Mist or haze in all the air.");
    key("materials", self.materials, "Materials by name.");
    key("shapes", self.shapes, "Distance fields by name, for `use` to place.");
    key("objects", self.objects, "What is seen.");
    key("shader", self.shader, "In place of objects, a Shadertoy `mainImage`.");
    // Over eleven hours at 24 frames a second.
    key.require(!self.shader || self.shader->buffers.empty() || self.image.frame <= 1'000'000, "shader",
                "has buffers, and so at most 1000000 frames");
    key.require(!self.shader || !self.plate, "plate", "cannot be combined with 'shader'");
    key.require(!self.shader || self.objects.empty(), "objects", "cannot be combined with 'shader'");
    key.require(!self.shader || (self.image.passes.empty() && !self.image.denoise), "shader",
                "gives only a colour, so it has no passes or denoising");
  }
};

/// Replaces the value at a path, such as `image.filter` or `objects.0.radius`, with a piece of YAML.
struct Override {
  std::string path;
  std::string value;
};

/// A scene file, a shader or a file of meshes, parsed once for any number of frames. Everything here throws
/// `Error`.
class SceneFile {
 public:
  explicit SceneFile(const std::filesystem::path& file, const std::vector<Override>& overrides = {});
  /// `text` stands for the contents of `file`.
  SceneFile(const std::string& text, const std::filesystem::path& file,
            const std::vector<Override>& overrides);
  /// Files are named from the current folder, and the place of an error is a path such as `objects.0.radius`.
  explicit SceneFile(const SceneValue& root, const std::vector<Override>& overrides = {});

  /// As an `Override` does.
  void set(const std::string& path, const SceneValue& value);

  /// With its keyframes resolved and the files that it names loaded. Left out, the frame is `image.frame`.
  [[nodiscard]] Scene at_frame(std::optional<int> frame = {});
  /// The files that the last `at_frame` came across, even if it failed, or their names at another frame.
  [[nodiscard]] std::vector<std::filesystem::path> named_files(std::optional<int> frame = {}) const;
  /// The frame of its last keyframe, if it has any.
  [[nodiscard]] std::optional<double> last_key_frame(double fps) const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
};

/// Every key, as a JSON Schema for editors and as a Markdown page.
std::string scene_schema();
std::string scene_reference();

/// Whether the name ends in .glsl or .frag.
bool is_shader_file(const std::filesystem::path& file);

/// The keys in which a camera differs from the default, as lines of YAML whose values are JSON too.
std::vector<std::string> yaml_lines(const Camera& camera);

/// Any text as the value of an `Override`.
std::string yaml_string(const std::string& text);

/// The path with the last run of # in its file name replaced by the frame, padded with zeros to that length.
std::filesystem::path with_frame_number(const std::filesystem::path& pattern, int frame);
/// The same for those whose names have a run of two or more, since a lone # may be part of a name.
std::vector<std::filesystem::path> files_at_frame(std::vector<std::filesystem::path> files, int frame);

/// Reads a scene and the files that it names.
Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides = {});

/// As `load_scene`, on text that stands for the contents of `file`.
Scene parse_scene(const std::string& text, const std::filesystem::path& file = "scene.yaml",
                  const std::vector<Override>& overrides = {});

}  // namespace octaray
