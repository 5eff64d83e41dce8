#include "geometry/sdf/glsl/glsl_shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "geometry/sdf/glsl/find_bounds.h"
#include "geometry/sdf/glsl/find_slope.h"
#include "geometry/sdf/glsl/outlook.h"
#include "geometry/sdf/glsl/own_use.h"
#include "geometry/sdf/glsl/prune_function.h"
#include "geometry/sdf/glsl/value_grid.h"
#include "glsl/plan.h"
#include "octaray/error.h"
#include "scene/integrator_traits.h"

namespace octaray::sdf {
namespace {

using ProbeEnd = SurfaceProbe::End;

/// A function that is divided by its slope overstates where it curves away.
constexpr double lipschitz_over_slope = 2;
/// Stands for the size of an endless shape.
constexpr double usual_scene_size = 8;

void refuse_unusable(const Survey& survey, const shape::Glsl& shape, const Location& location,
                     bool has_camera) {
  constexpr double nearly_all = 0.9;
  const Bounds<float> everywhere = Bounds<float>::endless();
  if (survey.found().empty() && survey.share(ProbeEnd::on_nan, everywhere) > nearly_all) {
    throw SceneError(location, fmt::format("'{}' is NaN nearly everywhere; look for a root, a power or a "
                                           "logarithm of a negative number, or 0 / 0",
                                           shape.function));
  }
  const auto is_far = [](const SurfaceProbe& probe) {
    return length((probe.path.empty() ? probe.last : probe.path.front()).place) > Survey::endless;
  };
  const auto is_zero_if_far = [&](const SurfaceProbe& probe) {
    return !is_far(probe) || (probe.path.empty() && probe.end == ProbeEnd::on_zero);
  };
  if (!has_camera && shape.bounds.empty() && survey.least_value() == 0 &&
      std::ranges::all_of(survey.probes(), is_zero_if_far)) {
    throw SceneError(location,
                     fmt::format("'{}' is no distance: it is 0 in all the space around, as a density is. "
                                 "Return a level less the density, or use it as a volume's 'density'",
                                 shape.function));
  }
}

Reading reading_of(const Survey& survey, const Bounds<double>& bounds, bool states_lipschitz) {
  constexpr double least_nan_share = 0.25;
  constexpr double least_zero_share = 1e-3;
  /// Steps where the function tells nothing, as shares of the shape's size.
  constexpr float blind_step = 0.01F;
  constexpr float longest_step = 0.03F;
  constexpr float gentlest_slope = 0.03F;
  constexpr double share_of_outliers = 0.25;
  const auto size = static_cast<float>(bounds.finite() ? largest(bounds.size()) : usual_scene_size);
  const Bounds<float> box = cast<float>(bounds);
  Reading reading;
  if (survey.share(ProbeEnd::on_nan, box) > least_nan_share) reading.for_nan = blind_step * size;
  if (survey.share(ProbeEnd::on_zero, box) > least_zero_share) reading.for_zero = -blind_step * size;
  const float slope = survey.usual_slope();
  if (!states_lipschitz && (slope < gentlest_slope || slope > greatest_slope ||
                            survey.overstatement(Fence(bounds), share_of_outliers) > greatest_slope))
    reading.longest_step = longest_step * size;
  return reading;
}

/// As many as the picture's rays will pay for.
std::optional<Shortcuts> shortcuts_for(const Scene& scene, const Gauge& gauge,
                                       const std::optional<glsl::Formula>& formula,
                                       const Bounds<double>& bounds) {
  /// A cheaper function takes no longer than looking it up.
  constexpr double least_cost = 1200;
  /// Rays that scatter take this many times the steps.
  constexpr double scattering_work = 4;
  constexpr double work_per_cube = 8;
  constexpr double fewest_cubes = 1 << 13;
  constexpr double most_cubes = 1 << 20;
  /// Pruning compiles the function again.
  constexpr double least_work_to_prune = 1 << 24;
  constexpr float least_step_in_sides = 0.4F;
  const double work = 1.0 * scene.image.size.x * scene.image.size.y * scene.image.samples *
                      (IntegratorTraits(scene).scatters_rays ? scattering_work : 1);
  const double cubes = min(work / work_per_cube, most_cubes);
  const glsl::Plan& plan = gauge.function.plan();
  const double cost = plan.step(gauge.function.code().statements.size()).cost_before;
  if (!scene.march.prune || !bounds.finite() || !(largest(bounds.size()) > 0) || cost < least_cost ||
      cubes < fewest_cubes)
    return std::nullopt;
  Shortcuts shortcuts{value_grid(gauge, cast<float>(bounds), cubes), gauge.lipschitz};
  shortcuts.least_value = least_step_in_sides * shortcuts.values.side * gauge.lipschitz;
  if (formula && work >= least_work_to_prune) prune_function(gauge.function, *formula, shortcuts);
  return shortcuts;
}

std::string as_list(const Vector& v) {
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::string findings_of(const GlslShape& own, const shape::Glsl& shape, const std::optional<Stance>& camera) {
  std::string text = fmt::format("'{}' has bounds [{}, {}] and a slope (lipschitz) of {:.3g}", shape.function,
                                 as_list(own.bounds.low), as_list(own.bounds.high), own.lipschitz);
  const Reading& reading = own.functions->reading;
  if (reading.longest_step > 0) text += "; it is no distance, and is divided by its gradient";
  if (reading.for_zero < 0) text += "; it is 0 inside";
  if (reading.for_nan > 0) text += "; where it is NaN, space is empty";
  if (own.light_reach < unlimited)
    text += fmt::format("; it hides the sky, so its shadows reach {:.3g}", own.light_reach);
  if (camera) {
    text += fmt::format("; its own camera is {{position: {}, look_at: {}, up: {}, fov: {:.3g}}}",
                        as_list(camera->position),
                        as_list(camera->position + camera->direction * camera->distance), as_list(camera->up),
                        camera->fov.value_or(Camera::usual_fov));
  }
  return text;
}

Subject subject_of(const Scene& scene, const shape::Glsl& shape, const Bounds<double>& bounds,
                   std::optional<Stance> camera, const std::function<Subject()>& of_endless) {
  if (camera && shape.camera.value_or(true)) {
    camera->is_preferred = shape.camera.value_or(scene.objects.size() == 1);
    return {{}, camera};
  }
  return bounds.finite() ? Subject() : of_endless();
}

bool reads_uniforms(const glsl::Routine& routine) {
  return std::ranges::any_of(routine.plan().frame_nodes(),
                             [&](glsl::Id id) { return routine.code().graph[id].op == glsl::Op::uniform; });
}

}  // namespace

GlslShape::GlslShape(const Scene& scene, const shape::Glsl& shape, const Location& location, int lanes) {
  using Kind = glsl::Entry::Kind;
  const OwnUse use(scene, shape);
  GlslField::Functions compiled{use.compile(Kind::distance, lanes)};
  if (!shape.materials.empty()) compiled.material = use.compile(Kind::material, lanes);
  if (!shape.color.empty()) compiled.color = use.compile(Kind::color, lanes);
  is_animated = reads_uniforms(compiled.distance);

  Gauge gauge{use.compile(Kind::distance, fewest_lanes), fewest_lanes};
  const std::optional<glsl::Formula> formula = glsl::formula_of(gauge.function);
  Survey survey(gauge.function);
  for (const Vector& corner : shape.bounds) bounds.include(corner);
  if (shape.bounds.empty()) {
    survey.send_from_around();
    bounds = find_bounds(survey, formula);
  }
  survey.send_from_within(cast<float>(bounds),
                          use.camera ? cast<float>(use.camera->position) : Vec3<float>{});
  const Bounds<double> found = cast<double>(survey.found());
  if (shape.bounds.empty() && !found.empty() && !(bounds.contains(found.low) && bounds.contains(found.high)))
    bounds = find_bounds(survey, formula);
  refuse_unusable(survey, shape, location, use.camera.has_value());
  // A ray lands about this near, on a shape that has no inside.
  constexpr float usual_tolerance = 1e-3F;
  if (!std::ranges::any_of(survey.probes(), &SurfaceProbe::has_landed) &&
      survey.least_value() > scene.march.epsilon.value_or(usual_tolerance))
    least_value = survey.least_value();
  if (bounds.empty()) bounds = Bounds<double>::endless();

  gauge.reading = compiled.reading = reading_of(survey, bounds, shape.lipschitz.has_value());
  if (shape.lipschitz) {
    lipschitz = *shape.lipschitz;
  } else {
    lipschitz = gauge.reading.longest_step > 0 ? lipschitz_over_slope : find_slope(gauge, survey, bounds);
  }
  gauge.lipschitz = static_cast<float>(lipschitz);

  const std::optional<Stance> camera = use.camera ? settled_view(gauge, *use.camera) : std::nullopt;
  if (shape.camera == true && !camera)
    throw SceneError(location, fmt::format("no camera was found: 'mainImage' must march rays that meet '{}'",
                                           shape.function));
  subject =
      subject_of(scene, shape, bounds, camera, [&] { return subject_of_endless(gauge, survey, bounds); });
  if (!bounds.finite()) {
    plateau = gauge.reading.longest_step > 0 ? gauge.reading.longest_step : survey.plateau();
    if (subject.view)
      light_reach = sdf::light_reach(gauge, *subject.view, scene.lights.empty() && !scene.background);
  }
  compiled.shortcuts =
      shortcuts_for(scene, {compiled.distance, lanes, gauge.reading, gauge.lipschitz}, formula, bounds);
  functions = std::make_shared<GlslField::Functions>(std::move(compiled));
  findings = findings_of(*this, shape, camera);
}

}  // namespace octaray::sdf
