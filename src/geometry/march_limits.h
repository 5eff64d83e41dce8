#pragma once

#include "math/vector.h"
#include "octaray/scene.h"

namespace octaray {

/// A length that grows with the distance from the eye, as a pixel's does.
struct Footprint {
  float base = 0;
  float rate = 0;

  template <class F>
  [[nodiscard]] F at(const F& distance) const {
    return distance * rate + base;
  }
};

/// What the patches that stand for a field are made for.
struct PatchSettings {
  float depth = 0;  ///< Under the surface, at most. With 0, every ray marches.
  std::uint32_t most = 0;
  float edge_fineness = 1;  ///< Along edges, it is as fine as one that is this many times less deep.

  /// For a field that deforms. It is built many times, and is blurred, so its patches are coarser.
  [[nodiscard]] PatchSettings for_one_instant() const;
  bool operator==(const PatchSettings&) const = default;
};

/// How finely, and how far, surfaces are looked for. The tolerance belongs to the place and not to the ray,
/// so that every ray sees the same surface and shadows meet their casters.
struct MarchLimits {
  /// The `usual` tolerance holds unless the scene states an `epsilon`.
  MarchLimits(const Scene& scene, const Footprint& usual, float distance_to_subject);

  /// The steepest that a tolerance grows by default, which is fine enough for contact shadows in a preview.
  static constexpr float steepest_rate = 1e-4F;

  /// The tolerance that the camera asks for, even if the scene states another.
  [[nodiscard]] Footprint usual_tolerance() const;
  /// For see-through fields. What a wall does to light follows from its thickness, however small that is
  /// beside a pixel, so they are marched as finely as floats allow.
  [[nodiscard]] MarchLimits finest() const;
  /// See-through faces that are closer than this touch, and thinner walls are panes.
  [[nodiscard]] Footprint weld() const;
  /// A marched ray that is about to land this near a flat object meets that instead.
  [[nodiscard]] Footprint sheet_lift() const;

  /// The same for all eyes at about the same distance.
  [[nodiscard]] PatchSettings patch_settings() const;

  Footprint tolerance;
  /// Rays stop within this depth below the tolerance. A coarse `epsilon` would otherwise show how each
  /// ray happened to approach.
  Footprint landing_band;
  /// The part of `tolerance` that no camera changes, and the highest rate that any camera gives it.
  Footprint stated;
  float max_distance;
  float max_steps;
  float scene_scale;  ///< About the distance from the eye to the subject.
  bool prune;
  bool has_scattered_rays;
  /// Whether scattered rays give up early in GLSL that fills space, which a sun or a sky could not light
  /// otherwise.
  bool lets_sky_in;
  bool cuts_solids;  ///< Whether the camera may see the inside of any.
  /// For each field: as many as the picture's rays will pay for.
  std::uint32_t most_patches = 0;
  bool has_glass;  ///< Or anything translucent. Both have to know whether they touch a field.
};

}  // namespace octaray
