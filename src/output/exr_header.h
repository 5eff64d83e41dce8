#pragma once

#include <array>
#include <map>
#include <string>

namespace octaray {

struct PreparedScene;

/// What a compositor reads from an EXR's header and only the whole scene can tell: the camera and the
/// manifests.
struct ExrHeader {
  std::map<std::string, std::string> texts;
  std::map<std::string, std::array<float, 16>> matrices;
  std::map<std::string, float> numbers{};
  std::map<std::string, std::array<float, 2>> pairs{};
};

ExrHeader exr_header(const PreparedScene& prepared);

}  // namespace octaray
