#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "octaray/glsl.h"

namespace octaray::shape {

struct Glsl : GlslSource {
  static constexpr std::string_view type = "glsl";
  std::string function = "map";
  std::string color{};
  std::map<int, std::string> materials{};
  std::optional<double> lipschitz{};
  std::vector<Vector> bounds{};
  std::optional<bool> camera{};

  static void declare(auto& self, auto& key) {
    GlslSource::declare(self, key);
    key("function", self.function,
        "Takes a `vec3`, and any other arguments. Gives the distance, or a vector or a struct that holds "
        "it.");
    key("color", self.color, "A function from `vec3` to a linear `vec3` that tints the material.");
    key("materials", self.materials, "Material names, by the rounded number that goes with the distance.");
    key("lipschitz", self.lipschitz, "Steps are the distance over this. Left out, it is estimated.",
        Range{1, 1e3});
    key("bounds", self.bounds, "Opposite corners of a box to cut it to. Left out, they are estimated.");
    key("camera", self.camera,
        "Whether a scene that does not aim its camera takes the one in `mainImage`. Left out, it does unless "
        "there is more to frame.");
    for (const auto& entry : self.materials) key.refers_to_material("materials", entry.second);
    key.require(self.bounds.empty() || self.bounds.size() == 2, "bounds", "must list two corners");
  }
};

}  // namespace octaray::shape
