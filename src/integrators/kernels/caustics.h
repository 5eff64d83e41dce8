#pragma once

#include <vector>

#include "integrators/kernels/deliveries.h"
#include "integrators/kernels/manifold_solver.h"

namespace octaray {

/// The last scattering of a path that was no mirror's, and so could sample lights, and what has happened
/// since.
struct Leg {
  Float3 origin;
  Receiver receiver;
  Float3 horizon;  ///< Lights behind this normal were not tried from there. It is 0 if all were.
  Float3 direction;
  Float pdf;  ///< Of that direction; `vast` if the path has had no such scattering.
  Medium medium;
  FacetDraws facets;
  /// Counts, since then.
  Float glass_faces;
  Float reflections;   ///< But for pairs within a slab, which the solver sums.
  Float3 slab_normal;  ///< Of the face by which it has entered the glass that it is in, pointing inwards.

  [[nodiscard]] Mask is_caustic() const { return (pdf < vast) & (glass_faces > 0.0F); }
};

/// How a point of a light is sampled, for a leg that ends there.
struct LightOdds {
  Float pmf;       ///< Of the light, at the leg's origin.
  Float pdf;       ///< Of the straight direction from there; `vast` for a point.
  Float last_pdf;  ///< The same from the start of the leg's last ray.
  /// Of the point's solid angle, from the one place to the other. 0 if it is not sampled well enough to
  /// count.
  Float growth;

  static LightOdds of_sky(Float pmf, Float pdf) { return {pmf, pdf, pdf, 1.0F}; }
  /// The last ray ends on the shape that the emitter is sampled by.
  static LightOdds of_emitter(const LightData<Float>& light, Float pmf, const Float3& origin,
                              const RayPacket& last);
};

/// Light that gets to a surface by way of polished glass. A scattered ray finds a small source that way too
/// rarely, and a point never.
///
/// Where a light sample has glass in its way, `ManifoldSolver` finds the refracted path. That is exact, but
/// there are other paths: more refracted ones, and all with a reflection. Those are left to scattered rays,
/// and the solver is asked whether it would have found each. To them a tiny source is made wider, by less as
/// the samples grow (Kaplanyan and Dachsbacher, 2013), so that its light is blurred a little and makes no
/// fireflies.
class Caustics {
 public:
  Caustics(const IntegratorContext& context, Deliveries& deliveries);

  /// A light sample, with all that it takes to weigh it again for another direction.
  struct LightRequest {
    Connection connection;
    Float3 horizon;
    Principled bsdf;
    ShadingFrame frame;
    Float is_in_volume;  ///< Then it is the phase function that scatters, and the frame's Z is the ray's
                         ///< direction.
    Float anisotropy;
    LightData<Float> light;
    Vec2<Float> u;
    Float pmf;
    Float pdf;
    Float3 weight;
    /// Its light is the path's throughput, and its lobes are those before this scattering.
    Delivery delivery;
  };
  static Connection connection_from(const Leg& leg, const LightSample& sample, Float time) {
    return {leg.origin, sample.direction, sample.direction, {}, sample.distance,
            time,       leg.medium,       leg.facets};
  }

  /// Delivers `straight` if nothing is in its way, or else what glass refracts.
  void sample_light(const LightRequest& request, const Delivery& straight, Mask chosen);

  /// For a scattered ray that has met a light. It ends where `odds` are of.
  void meet_light(const Leg& leg, const RayPacket& ray, const LightOdds& odds, const Delivery& delivery,
                  Mask chosen);

  /// For a scattered ray as it sets out in `medium`. The delivery's light is its throughput.
  void meet_widened_light(const Leg& leg, const RayPacket& ray, const Medium& medium, const Vec2<Float>& u,
                          Float choice, const Delivery& delivery, Mask chosen);

  /// Hands on what has been asked for to the deliveries. Until the last call of a wave, the solver waits for
  /// enough to fill its packets.
  void flush(int bounce, bool is_last);

 private:
  struct Pending {
    LightRequest request;
    Delivery straight;
    Mask chosen;
  };
  /// Light that is delivered, if its ray gets through, wholly unless the solver finds the same way.
  struct Claim {
    Float3 first_direction;
    Float pdf_ratio;  ///< Of a light sample, over that of the scattered ray, before any focusing.
    RayPacket ray;
    Float kind;
    Float emitter;
    Delivery delivery;
  };

  [[nodiscard]] Float widened_pdf(Float pmf, Float pdf) const;
  [[nodiscard]] Mask is_small(Float pmf, Float pdf) const;
  [[nodiscard]] Mask is_widened(const LightOdds& odds, Float scattering_pdf) const;
  void meet_widened(const Leg& leg, const RayPacket& ray, const Medium& medium, const Vec2<Float>& u,
                    Float pmf, const Delivery& delivery, Mask chosen);
  void claim(const Leg& leg, const Connection& connection, const Claim& claim, Mask chosen);
  void grant(const Claim& claim, Mask chosen);
  void sort_light_samples(int bounce);
  void deliver_refracted(const LightRequest& request, const RefractedPath& path);

  IntegratorContext context_;
  const LightTable& lights_;
  Deliveries& deliveries_;
  ManifoldSolver solver_;
  float widened_share_;
  bool tries_every_light_;
  std::vector<Pending> pending_;
  std::vector<RayPacket> straight_rays_;
  PacketQueue<LightRequest> requests_;
  PacketQueue<Connection> connections_;
  PacketQueue<Claim> claims_;
  PacketQueue<Connection> claimed_connections_;
  LightData<Float> light_{};
};

}  // namespace octaray
