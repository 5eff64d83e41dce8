#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "octaray/values.h"

namespace octaray {

enum class Filter { box, tent, gaussian };
constexpr auto names_of(Filter /*unused*/) { return std::array{"box", "tent", "gaussian"}; }

enum class View { srgb, raw, aces };
constexpr auto names_of(View /*unused*/) { return std::array{"srgb", "raw", "aces"}; }

enum class Primaries { rec709, acescg };
constexpr auto names_of(Primaries /*unused*/) { return std::array{"rec709", "acescg"}; }

enum class ExrType { half, full };
constexpr auto names_of(ExrType /*unused*/) { return std::array{"half", "float"}; }

enum class Compression { none, rle, zips, zip, piz, b44, pxr24, dwaa, dwab };
constexpr auto names_of(Compression /*unused*/) {
  return std::array{"none", "rle", "zips", "zip", "piz", "b44", "pxr24", "dwaa", "dwab"};
}

/// `light` is the six from `diffuse` to `background`. Those up to `cryptomatte` must be stored exactly.
enum class Pass {
  depth,
  normal,
  position,
  samples,
  steps,
  motion,
  cryptomatte,
  albedo,
  ao,
  shadow_catcher,
  diffuse,
  specular,
  transmission,
  volume,
  emission,
  background,
  light,
  light_groups
};
constexpr auto names_of(Pass /*unused*/) {
  return std::array{"depth",        "normal", "position", "samples",        "steps",   "motion",
                    "cryptomatte",  "albedo", "ao",       "shadow_catcher", "diffuse", "specular",
                    "transmission", "volume", "emission", "background",     "light",   "light_groups"};
}

/// Whether it names one of OpenColorIO's own configs, such as ocio://default, and no file.
inline bool is_builtin_config(const std::filesystem::path& name) {
  return name.native().starts_with("ocio://");
}

/// A view from the user's own OpenColorIO config.
struct OcioView {
  std::filesystem::path config{};
  std::string display{};
  std::string view{};
  std::string source{};

  static void declare(auto& self, auto& key) {
    key("config", self.config,
        "A file, or a name such as `ocio://default`. Left out, it is the one that the variable OCIO names.");
    key("display", self.display, "Left out, it is the config's default.");
    key("view", self.view, "Left out, it is the display's default.");
    key("source", self.source, "The config's name for `color_space`, if it is not one of the usual ones.");
  }
};

struct ImageSettings {
  static constexpr Range size_range{1, 131072};
  static constexpr Range samples_range{1, 1 << 20};
  Vec2<int> size{1280, 720};
  int overscan = 0;
  int samples = 16;
  std::optional<double> noise_threshold{};
  int seed = 0;
  Filter filter = Filter::gaussian;
  bool denoise = false;
  bool transparent = false;
  std::vector<Pass> passes{};
  std::optional<double> ao_distance{};
  int frame = 1;
  double fps = 24;
  double time = 0;
  Primaries color_space = Primaries::rec709;
  ExrType exr_type = ExrType::half;
  Compression compression = Compression::zip;
  double exposure = 0;
  View view = View::srgb;
  std::optional<OcioView> ocio{};
  int bit_depth = 8;
  bool dither = true;
  bool animate_seed = true;
  bool unclamped = false;

  [[nodiscard]] bool has(Pass pass) const {
    const bool is_light = pass >= Pass::diffuse && pass <= Pass::background;
    return std::ranges::any_of(
        passes, [&](Pass asked) { return asked == pass || (is_light && asked == Pass::light); });
  }

  static void declare(auto& self, auto& key) {
    key("size", self.size, "Width and height in pixels.", size_range);
    key("overscan", self.overscan, "Extra pixels on every side of an EXR.", Range{0, 8192});
    key("samples", self.samples, "Samples for each pixel. A single one passes through its centre.",
        samples_range);
    key("noise_threshold", self.noise_threshold, "Stop early where the noise is below this, such as 0.01.",
        Range{1e-6, 1});
    key("seed", self.seed, "Picks the noise pattern.");
    key("animate_seed", self.animate_seed, "Whether each frame has a noise pattern of its own.");
    key("filter", self.filter, "They are 1, 2 and 3 pixels wide. The Gaussian has a sigma of 0.42.");
    key("denoise", self.denoise, "Whether Open Image Denoise cleans the picture.");
    key("transparent", self.transparent,
        "Whether the background has an alpha of 0, or a shader keeps its own.");
    key("unclamped", self.unclamped, "Whether a shader keeps values above 1, which a browser would cut off.");
    key("passes", self.passes, "Extra EXR layers.");
    key("ao_distance", self.ao_distance,
        "Reach of the `ao` pass. Left out, a quarter of the way to `look_at`.", positive);
    key("frame", self.frame, "The frame of an animation to render.");
    key("fps", self.fps, "Frames per second, of a clip and for keyframes that are given in seconds.",
        Range{0.001, 1e6});
    key("time", self.time, "GLSL's `iTime` at frame 1, in seconds.");
    key("color_space", self.color_space, "Primaries of an EXR.");
    key("exr_type", self.exr_type, "Type of an EXR's colour channels.");
    key("compression", self.compression, "Of an EXR.");
    key("exposure", self.exposure, "Stops to brighten display formats by.", Range{-60, 60});
    key("view", self.view, "How display formats encode the picture.");
    key("ocio", self.ocio, "In place of `view`, one from an OpenColorIO config.");
    key("bit_depth", self.bit_depth, "For each channel of a PNG or TIFF.");
    key("dither", self.dither, "Whether gradients in 8 bits are dithered.");
    key.require(self.bit_depth == 8 || self.bit_depth == 16, "bit_depth", "must be 8 or 16");
    const bool has_floats =
        std::ranges::any_of(self.passes, [](Pass pass) { return pass <= Pass::cryptomatte; });
    key.require(!has_floats || self.compression != Compression::pxr24, "compression",
                "would round the floats of a data pass or a Cryptomatte: use zip, zips or piz");
    // DWA is lossy for channels whose names end in R, G, B or Y.
    key.require(self.compression < Compression::dwaa || !(self.has(Pass::steps) || self.has(Pass::samples)),
                "compression",
                "would change the counts of the 'steps' or 'samples' pass: use zip, zips or piz");
  }
};

}  // namespace octaray
