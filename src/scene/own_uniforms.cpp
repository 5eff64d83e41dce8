#include <algorithm>

#include "glsl/routine.h"
#include "glsl/source.h"
#include "octaray/uniforms.h"
#include "scene/each_shape.h"

namespace octaray {
namespace {

void for_each_glsl_shape(auto& scene, auto visit) {
  for_each_shape(scene, [&](auto& shape) {
    if (auto* own = std::get_if<shape::Glsl>(&shape.form)) visit(*own);
  });
}

}  // namespace

std::vector<Uniform> uniforms_of(const Scene& scene) {
  std::vector<Uniform> all;
  const auto add = [&](const GlslSource& source) {
    if (!glsl::mentions(source, "uniform")) return;
    for (Uniform& uniform : glsl::declared_uniforms(scene, source)) {
      if (const auto stated = source.uniforms.find(uniform.name); stated != source.uniforms.end()) {
        // One number stands for all.
        for (std::size_t i = 0; i < uniform.value.size() && !stated->second.empty(); ++i)
          uniform.value[i] = stated->second[std::min(i, stated->second.size() - 1)];
      }
      if (!std::ranges::contains(all, uniform.name, &Uniform::name)) all.push_back(std::move(uniform));
    }
  };
  if (scene.shader) {
    add(*scene.shader);
    for (const std::string& name : scene.shader->buffers | std::views::keys)
      add(glsl::pass_of(*scene.shader, name));
  }
  for_each_glsl_shape(scene, add);
  return all;
}

void set_uniform(Scene& scene, const std::string& name, const Numbers& value) {
  const auto set = [name, value](Scene& instant) {
    if (instant.shader) {
      instant.shader->uniforms[name] = value;
      for (GlslSource& pass : instant.shader->buffers | std::views::values) pass.uniforms.erase(name);
    }
    for_each_glsl_shape(instant, [&](GlslSource& source) {
      if (glsl::mentions(source, name)) source.uniforms[name] = value;
    });
  };
  set(scene);
  if (!scene.animate) return;
  scene.animate = [all = scene.animate, set](Scene& instant) {
    all(instant);
    set(instant);
  };
}

}  // namespace octaray
