#pragma once

#include <array>
#include <string>
#include <vector>

#include "octaray/render.h"

/// The built-in benchmark. Scores of one version can be compared, so any change to a scene is a new version.
namespace octaray::cli {

inline constexpr int suite_version = 2;

/// The mean magnitude of the colours in each quarter of a picture.
using Quarters = std::array<double, 4>;

struct SuiteScene {
  std::string name;
  Scene scene;
  Quarters reference;
};

std::vector<SuiteScene> suite_scenes();

Quarters quarters_of(const Picture& picture);
/// Within half a percent, which rounding and noise stay inside on any instruction set.
bool matches(const Quarters& found, const Quarters& reference);

}  // namespace octaray::cli
