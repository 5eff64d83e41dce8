#pragma once

#include <vector>

#include "media/kernels/volume_segment.h"
#include "world/kernels/world_tracer.h"

namespace octaray {

/// Follows rays through the fog and through the solids that volumes fill. It cuts each ray at their faces,
/// and asks what the middle of each piece is in, so that faces may coincide.
class VolumeTracer {
 public:
  /// From this step of a path on, volumes get thinner: see `thinning_at`.
  static constexpr int first_thinned_step = 256;

  enum class Wanted { transmittance, collisions, ends };

  struct Request {
    RayKind kind;
    int bounce;
    Wanted wanted;  ///< Which of the rays get a `point`.
    GlowSink glow{};
    bool dims_glow = false;
    bool retraces = false;  ///< Whether these are the last camera rays again, or their first parts.
  };

  VolumeTracer(const World& world, WorldTracer& tracer, const std::atomic<bool>& cancel);

  /// Ends each ray where it collides.
  void track(std::span<RayPacket> rays, std::span<Flight> flights, const Request& request);
  /// Multiplies `passed` by the transmittance. It uses up the rays.
  void attenuate(std::span<RayPacket> rays, std::span<Float3> passed, RayKind kind, int bounce);

 private:
  /// All its distances are from the start of the ray.
  struct Search {
    FaceList faces;
    Float end;  ///< There are no others up to here.
  };

  struct Progress {
    Search search;
    Float crossed;  ///< The next piece starts here.
    Float gap;      ///< The next search starts so far beyond the last.
    Float fog_share;
    Mask is_going;
    Mask must_search;

    [[nodiscard]] Float next_face() const { return min(search.faces.distances.front(), search.end); }
  };

  void begin(std::span<const RayPacket> rays, const Request& request, float thinning);
  void search(std::span<const RayPacket> rays, std::span<const Flight> flights, const Request& request,
              bool is_first);
  /// Of the next piece of each ray.
  void find_solids(std::span<const RayPacket> rays, Layers meets);
  /// Returns whether any ray goes on.
  bool cross_pieces(std::span<RayPacket> rays, std::span<Flight> flights, const TrackingSettings& settings,
                    Wanted wanted);

  const World& world_;
  WorldTracer& tracer_;
  const std::atomic<bool>& cancel_;
  float longest_inside_ = 0;  ///< No longer piece fits in any volume.
  std::vector<Progress> progress_;
  std::vector<Search> camera_searches_;  ///< The first of each camera ray.
  std::vector<RayPacket> search_rays_;
  std::vector<FaceList> faces_;
  std::vector<Float3> places_;
  std::vector<Containment> solids_;
  std::vector<Flight> shadow_flights_;
};

}  // namespace octaray
