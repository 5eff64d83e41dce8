#pragma once

#include "octaray/scene.h"
#include "scene/document.h"

namespace octaray {

/// A document's keyframes, as a scene's `animate`.
struct KeyedAnimation {
  YamlNode::Pointer root;

  /// Sets the values that have keyframes to those at the scene's `subframe`. It leaves all else alone, so
  /// whatever a program has changed since the scene was read holds throughout the shutter.
  void operator()(Scene& scene) const;
};

}  // namespace octaray
