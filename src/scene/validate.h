#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octaray/scene.h"

namespace octaray {

struct Fault {
  std::vector<std::string> path;  ///< Keys and list positions, from the root to the value.
  std::string cause;
};

/// The first value that breaks its declaration, whether the scene was read or built in code.
std::optional<Fault> find_fault(const Scene& scene);

/// Throws that fault as a `SceneError` which names the path.
void validate(const Scene& scene);

}  // namespace octaray
