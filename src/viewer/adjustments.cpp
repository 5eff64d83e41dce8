#include "viewer/adjustments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/preview_size.h"

namespace octaray::viewer {
namespace {

/// No screen shows more, and the film of a poster would not fit in memory.
constexpr double most_shown_pixels = 4096 * 4096;

}  // namespace

Scene Adjustments::applied_to(Scene scene) const {
  ImageSettings& image = scene.image;
  image.overscan = 0;
  image.compression = Compression::zip;
  image.passes.clear();
  if (layer.pass && !scene.shader) image.passes = {*layer.pass};
  // Only these two integrators have any noise.
  image.denoise = denoises && layer.is_beauty() && !scene.shader && scene.integrator.type <= Method::phong;
  for (const auto& [name, value] : uniforms) set_uniform(scene, name, value);
  if (mouse && scene.shader) {
    std::array<double, 4> pixels = *mouse;
    for (std::size_t i = 0; double& place : pixels)
      place = std::round(place * (i++ % 2 == 0 ? image.size.x : image.size.y));
    scene.shader->mouse = pixels;
  }
  return cli::shrunk_to(most_shown_pixels, std::move(scene));
}

void Adjustments::yield_to(const Scene& before, const Scene& now) {
  if (now.image.exposure != before.image.exposure) exposure.reset();
  if (now.shader && layer.pass) layer = {};
  if (uniforms.empty()) return;
  std::vector<Uniform> unchanged = uniforms_of(now);
  std::erase_if(unchanged,
                [old = uniforms_of(before)](const Uniform& own) { return !std::ranges::contains(old, own); });
  std::erase_if(uniforms, [&](const auto& moved) {
    return !std::ranges::contains(unchanged, moved.first, &Uniform::name);
  });
}

std::string Adjustments::yaml(const Scene& shown, const Camera& camera) const {
  std::string text;
  const auto add_map = [&](std::string_view heading, std::string_view line_start,
                           const std::vector<std::string>& lines) {
    if (!lines.empty()) text += fmt::format("{}{}{}\n", heading, line_start, fmt::join(lines, line_start));
  };
  if (!shown.shader) add_map("camera:  # In place of all its keys", "\n  ", yaml_lines(camera));

  std::vector<std::string> lines;
  if (frame) lines.push_back(fmt::format("frame: {}", *frame));
  if (exposure) lines.push_back(fmt::format("exposure: {}", *exposure));
  add_map("image:", "\n  ", std::exchange(lines, {}));

  if (mouse && shown.shader)
    lines.push_back(fmt::format("mouse: [{}]", fmt::join(shown.shader->mouse, ", ")));
  if (!uniforms.empty()) lines.emplace_back("uniforms:");
  for (const auto& [name, value] : uniforms) {
    const std::string numbers = fmt::format("{}", fmt::join(value, ", "));
    lines.push_back(fmt::format("  {}: {}", name, value.size() > 1 ? "[" + numbers + "]" : numbers));
  }
  shown.shader ? add_map("shader:", "\n  ", lines) : add_map("# For the glsl shape:", "\n# ", lines);
  return text;
}

}  // namespace octaray::viewer
