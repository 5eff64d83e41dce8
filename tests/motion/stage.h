#pragma once

#include <fmt/format.h>

#include <string>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {

/// At frame 2, with a pixel for each unit and the origin in the middle.
inline std::string on_stage(const std::string& rest) {
  return R"(
image: {size: [128, 16], samples: 64, frame: 2, filter: box, transparent: true}
camera: {type: orthographic, position: [0, 0, 50], look_at: [0, 0, 0], height: 16, shutter: 1}
)" + rest;
}

/// Keys that go along X at this speed, and pass through the origin at frame 2.
inline std::string sliding(double speed) {
  return fmt::format("{{keys: {{1: [{}, 0, 0], 3: [{}, 0, 0]}}}}", -speed, speed);
}

/// Points with these rows of `x y z vx vy vz`, as the YAML of the file's name.
inline std::string moving_points(const Scratch& folder, const std::vector<std::string>& rows) {
  std::string ply = fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n", rows.size());
  for (const char* name : {"x", "y", "z", "vx", "vy", "vz"}) ply += fmt::format("property float {}\n", name);
  ply += "end_header\n";
  for (const std::string& row : rows) ply += row + "\n";
  return yaml_string(folder.write("points.ply", ply).string());
}

}  // namespace octaray::test
