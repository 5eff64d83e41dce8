#pragma once

#include "scene/document.h"

namespace octaray {

/// The time that a scene is read at.
struct Moment {
  int frame;
  double fps;
};

/// Whether the node is a map with `keys`, which stands in for a number, a vector or a colour.
bool has_keyframes(const YamlNode& node);

/// The plain number, or list of numbers, that keyframes give at a moment.
YamlNode value_at(const YamlNode& node, const Moment& moment, bool whole_numbers);

}  // namespace octaray
