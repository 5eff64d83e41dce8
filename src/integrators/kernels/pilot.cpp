#include "integrators/kernels/pilot.h"

#include "camera/kernels/camera_rays.h"

namespace octaray {
namespace {

constexpr std::uint32_t pilot_packets = Pilot::wave_paths / lanes;
/// A ray that was more likely than this came from a gloss, which aims well enough itself.
constexpr float sharpest_pdf = 0.4F;

}  // namespace

/// Each camera ray is traced twice, so that what differs is noise.
Pilot::Pilot(const IntegratorContext& context, std::uint32_t wave_number) {
  const ImageSettings& image = context.world.scene.image;
  const CameraRays camera(context.world.view, image);
  const auto integrator = new_path_integrator(context, this);
  wave_.resize(pilot_packets);
  for (std::uint32_t i = 0; i < pilot_packets; ++i) {
    const Word pair = lane_numbers() + (wave_number * pilot_packets + i) / 2 * std::uint32_t{lanes};
    const auto [x, y] = Sampler{0U, reverse_bits(pair)}.pair(dimension::pixel);
    wave_.rays[i] =
        camera.through(x * static_cast<float>(image.size.x), y * static_cast<float>(image.size.y));
    wave_.rays[i].far = unlimited;
    wave_.samplers[i] = {Sampler::key_of(pair, i % 2, 0), 0U};
    wave_.results[i] = {};
  }
  context.tracer.find_points(wave_.rays, wave_.points, RayKind::camera, 0);
  samples_.assign(std::size_t{pilot_packets} * lanes, {});
  integrator->integrate(wave_);
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    settle(sample);
    if (sample / lanes % 2 == 0) continue;
    const Sample& own = samples_[sample];
    const Sample& twin = samples_[sample - lanes];
    findings.variance += square(own.light - twin.light);
    findings.direct_variance += square(own.direct.value_or(0) - twin.direct.value_or(0));
  }
}

/// Credits a sample's last ray with the light that has come in since.
void Pilot::settle(std::size_t sample) {
  auto& [light, direct, last_ray] = samples_[sample];
  const float now = mean(lane(wave_.results[sample / lanes].color, static_cast<int>(sample % lanes)));
  if (last_ray) findings.rays[*last_ray].light = now - light;
  light = now;
  if (!direct) direct = now;
}

void Pilot::note(const PilotRay<Float>& traced, Word samples, Mask chosen) {
  for_each_lane(chosen & (traced.pdf < vast), [&](int at) {
    settle(lane(samples, at));
    std::optional<std::size_t>& last_ray = samples_[lane(samples, at)].last_ray = std::nullopt;
    if (lane(traced.pdf, at) > sharpest_pdf) return;
    last_ray = findings.rays.size();
    findings.rays.push_back({lane(traced.origin, at), lane(traced.normal, at), lane(traced.direction, at),
                             lane(traced.far, at), lane(traced.pdf, at), 0});
  });
}

}  // namespace octaray
