#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "octaray/scene.h"

namespace octaray {

/// Digests of what a file held. They are worked out once, and found again for as long as anything keeps them,
/// so that no frame or instant reads a large asset afresh.
struct AssetDigests {
  template <class Asset>
  static std::shared_ptr<const AssetDigests> of(const std::shared_ptr<const Asset>& asset);

  /// Whether anything keeps those of this asset, which must then have been found valid.
  static bool are_kept(const void* asset);

  std::shared_ptr<const void> asset;  ///< Held so that nothing else gets its address.
  std::uint64_t whole = 0;
  std::map<const Triangles*, std::uint64_t> parts{};  ///< Of a model, without their materials and names.
};

}  // namespace octaray
