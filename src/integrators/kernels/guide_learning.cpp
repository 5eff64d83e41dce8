#include "integrators/kernels/guide_learning.h"

#include <algorithm>

#include "integrators/kernels/pilot.h"
#include "lights/kernels/guide_view.h"
#include "parallel/parallel.h"
#include "sampling/kernels/warps.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// The pilot takes no more than this share of the picture's samples, and fewer paths than the least would
/// teach nothing.
constexpr double pilot_share = 1.0 / 128;
constexpr double least_pilot_paths = 8192;
constexpr double most_pilot_paths = 32768;
/// Foci are fitted to the places of the first so many rays, and to the directions of the second.
constexpr std::size_t most_bright_rays = 3000;
constexpr std::size_t most_glaring_rays = 128;
constexpr std::size_t most_distant_foci = 4;
/// In the median length of those rays. A few very long ones would draw the foci out over everything.
constexpr float longest_ray = 6;
constexpr float distant_focus = 100;
/// In radians: rays that far to the side of a bright one look for the rim of an opening.
constexpr std::array feeler_angles{0.04F, 0.1F, 0.25F};
constexpr std::size_t feelers = 16;
constexpr std::size_t felt_rays_per_task = 128;

/// With a larger one, too few paths would go on for the dim light.
constexpr float guided_share = 0.3F;
constexpr int balancing_rounds = 4;
constexpr float least_used_share = 0.01F;
/// Both are shares of the picture's variance. To save less than the first would not pay for weighing the foci
/// at each point. If the first vertex's light sample makes the second, it is doubled.
constexpr double least_saving = 0.3;
constexpr double least_direct_share = 0.4;

/// Lends tracers to tasks, whose threads may be in the middle of a wave with their own.
struct Survey {
  void trace(auto work) const {
    const FlushDenormals flush;
    RayCounts uncounted;
    WorldTracer tracer(world, cancel, uncounted);
    work(IntegratorContext{world, tracer, cancel});
  }

  const World& world;
  const std::atomic<bool>& cancel;
};

PilotFindings fly_pilots(const Survey& survey, std::size_t waves) {
  std::vector<PilotFindings> of_waves(waves);
  parallel_for(waves, [&](std::size_t wave) {
    survey.trace([&](const IntegratorContext& context) {
      of_waves[wave] = Pilot(context, static_cast<std::uint32_t>(wave)).findings;
    });
  });
  PilotFindings all;
  for (const PilotFindings& own : of_waves) all.add(own);
  return all;
}

/// Whether the light that rays find deviates by less than its mean, as under an open sky. Then no focus would
/// pay.
bool is_evenly_lit(std::span<const PilotRay<float>> rays) {
  double total = 0;
  double squares = 0;
  for (const PilotRay<float>& ray : rays) {
    total += ray.light;
    squares += square(double{ray.light});
  }
  return squares * static_cast<double>(rays.size()) <= 2 * square(total);
}

/// Ends each ray that has gone through an opening, such as a window, in the plane of that.
void end_at_openings(std::span<PilotRay<float>> bright, WorldTracer& tracer) {
  constexpr std::size_t packets = feelers / lanes;
  std::vector<RayPacket> rays(packets * bright.size());
  std::vector<SurfacePoint> points(rays.size());
  std::vector<float> rims(bright.size(), vast);
  for (const float angle : feeler_angles) {
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const PilotRay<float>& ray = bright[i / packets];
      const Float turns =
          (to_float(lane_numbers()) + static_cast<float>(i % packets * lanes)) / float{feelers};
      const Float3 direction =
          ShadingFrame::around(cast<Float>(ray.direction)).to_world(about_z(angle, turns, 1.0F));
      const Mask is_needed = Mask(rims[i / packets] == vast) & (dot(direction, ray.normal) > 0.0F);
      rays[i] = {cast<Float>(ray.origin), normalize(direction), select(is_needed, unlimited, 0.0F), 0.0F};
    }
    tracer.find_points(rays, points, RayKind::scattered, 1, {}, layers::opaque);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Float3& normal = points[i].normal;
      const Float slant = dot(rays[i].direction, normal) / dot(normal, bright[i / packets].direction);
      const Mask is_rim = points[i].found() & (slant > 0.5F) & (slant < 2.0F);
      rims[i / packets] = min(rims[i / packets], lowest_lane(select(is_rim, rays[i].far * slant, vast)));
    }
  }
  for (std::size_t i = 0; i < bright.size(); ++i) {
    if (2 * rims[i] < bright[i].far) bright[i].far = rims[i];
  }
}

/// Most light comes from places. The sun's glare in a glossy floor comes from one direction, as if from far
/// away.
std::vector<Focus> find_foci(std::span<const PilotRay<float>> rays, const Survey& survey) {
  std::vector<PilotRay<float>> bright(std::min(most_bright_rays, rays.size()));
  std::ranges::partial_sort_copy(rays, bright, std::greater(), &PilotRay<float>::light,
                                 &PilotRay<float>::light);
  std::erase_if(bright, [](const PilotRay<float>& ray) { return !(ray.light > 0); });
  parallel_chunks(bright.size(), felt_rays_per_task, [&](std::size_t begin, std::size_t end) {
    survey.trace([&](const IntegratorContext& context) {
      end_at_openings(std::span(bright).subspan(begin, end - begin), context.tracer);
    });
  });

  std::vector<float> lengths;
  for (const PilotRay<float>& ray : bright) {
    if (ray.far < unlimited) lengths.push_back(ray.far);
  }
  if (lengths.empty()) return {};
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  std::vector<WeightedPoint> near;
  std::vector<WeightedPoint> distant;
  for (const PilotRay<float>& ray : bright) {
    const auto at = [&](float t) {
      return WeightedPoint{cast<double>(ray.origin + ray.direction * t), ray.light};
    };
    if (ray.far < longest_ray * *median) near.push_back(at(ray.far));
    if (distant.size() < most_glaring_rays) distant.push_back(at(distant_focus * *median));
  }
  std::vector<Focus> foci = fit_foci(near, Guide::most_foci - most_distant_foci);
  std::ranges::copy(fit_foci(distant, most_distant_foci), std::back_inserter(foci));
  return foci;
}

/// The pilot's rays, to judge foci by.
class Trial {
 public:
  explicit Trial(std::span<const PilotRay<float>> rays) {
    PacketQueue<PilotRay<Float>> lit;
    packets_.resize(rays.size() / lanes);
    for (std::size_t i = 0; i < packets_.size() * lanes; ++i)
      broadcast(equal(lane_numbers(), static_cast<std::uint32_t>(i % lanes)), rays[i], packets_[i / lanes]);
    for (const PilotRay<Float>& packet : packets_) lit.append(packet, packet.light > 0.0F);
    lit_.assign(lit.packets().begin(),
                lit.packets().begin() + static_cast<std::ptrdiff_t>(lit.size() / lanes));
  }

  /// A focus is the brighter, the less of it the points could see for the light that they got from it.
  void estimate_radiances(std::span<Focus> foci) const {
    std::array<float, Guide::most_foci> seen{};
    for (const PilotRay<Float>& rays : packets_) {
      const GuideView view(foci, rays.origin, rays.normal);
      for (std::size_t i = 0; i < foci.size(); ++i)
        seen[i] += sum_of_lanes(view.weight(i)) / foci[i].radiance;
    }
    for (std::size_t i = 0; i < foci.size(); ++i) foci[i].radiance /= seen[i] + tiny;
  }

  /// Shifts rays towards the foci where one more would lower the variance most, and drops those that get few.
  void balance(std::vector<Focus>& foci) const {
    std::array<float, Guide::most_foci> useful{};
    std::array<float, Guide::most_foci> spent{};
    float total = 0;
    for (const PilotRay<Float>& rays : lit_) {
      const GuideView view(foci, rays.origin, rays.normal);
      const Float ratio = view.pdf(rays.direction) / rays.pdf;
      const Float urge =
          square(rays.light / mix(Float(1.0F), ratio, guided_share)) / (view.total_weight() + tiny);
      for (std::size_t i = 0; i < foci.size(); ++i) {
        useful[i] += sum_of_lanes(urge * view.weighted_pdf(i, rays.direction) / rays.pdf);
        spent[i] += sum_of_lanes(urge * ratio * view.weight(i));
      }
      total += sum_of_lanes(urge * ratio * view.total_weight());
    }
    for (std::size_t i = 0; i < foci.size(); ++i)
      foci[i].radiance *= useful[i] > least_used_share * total ? sqrt(useful[i] / spent[i]) : 0;
    std::erase_if(foci, [](const Focus& focus) { return !(focus.radiance > 0 && focus.radiance < vast); });
  }

  /// By how much the rays' variance would have been lower.
  [[nodiscard]] double saving(std::span<const Focus> foci) const {
    double saved = 0;
    for (const PilotRay<Float>& rays : lit_) {
      const GuideView view(foci, rays.origin, rays.normal);
      const Float ratio = select(view.total_weight() > 0.0F, view.pdf(rays.direction) / rays.pdf, 1.0F);
      saved += sum_of_lanes(square(rays.light) * (1.0F - 1.0F / mix(Float(1.0F), ratio, guided_share)));
    }
    return saved;
  }

 private:
  std::vector<PilotRay<Float>> packets_;
  std::vector<PilotRay<Float>> lit_;
};

Guide learn_guide(const Survey& survey) {
  const ImageSettings& image = survey.world.scene.image;
  const double paths = min(pilot_share * image.size.x * image.size.y * image.samples, most_pilot_paths);
  if (paths < least_pilot_paths) return {};
  const PilotFindings pilot = fly_pilots(survey, static_cast<std::size_t>(paths / Pilot::wave_paths));
  Guide guide{{}, guided_share, pilot.direct_variance > least_direct_share * pilot.variance ? 2 : 1};
  if (pilot.variance - pilot.direct_variance <= least_saving * pilot.variance || is_evenly_lit(pilot.rays))
    return guide;

  guide.foci = find_foci(pilot.rays, survey);
  const Trial trial(pilot.rays);
  trial.estimate_radiances(guide.foci);
  for (int round = 0; round < balancing_rounds; ++round) trial.balance(guide.foci);
  if (!(trial.saving(guide.foci) > least_saving * pilot.variance)) guide.foci.clear();
  return guide;
}

}  // namespace

const Guide& shared_guide(const IntegratorContext& context) {
  // An idle packet has the proxies built first, with the help of more threads than the pilot has work for.
  RayPacket idle{};
  context.tracer.transmittance({&idle, 1}, RayKind::scattered, 1);
  const World& frame = context.world.frame;
  return frame.guide.get([&] { return learn_guide({frame, context.cancel}); });
}

}  // namespace octaray
