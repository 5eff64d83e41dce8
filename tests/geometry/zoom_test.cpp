#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "geometry/fractal_references.h"
#include "geometry/sdf/zoom.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(DeepZoom);
/// The references are slow, and other tests show that the instruction sets agree.
class DeepZoomOnce : public OnEachIsa {};
INSTANTIATE_TEST_SUITE_P(, DeepZoomOnce, testing::Values(supported_isas().back()));

using reference::Number;
using reference::Place;

struct ZoomCase {
  std::string objects;
  reference::Distance distance;
  reference::Distance level = distance;  ///< What the normal is the gradient of, if it is checked.
};

reference::Distance deep_bulb_measure(Number reference::BulbMeasures::* measure, int iterations,
                                      Number power = 8, const std::optional<Place>& julia = {}) {
  return [=](const Place& p) { return reference::measure_bulb(power, iterations, p, julia).*measure; };
}

constexpr auto bulb_distance = &reference::BulbMeasures::distance;
constexpr auto bulb_potential = &reference::BulbMeasures::potential;

std::string bulb_in_glsl(int iterations) {
  return "type: glsl, lipschitz: 1, bounds: [[-2, -2, -2], [2, 2, 2]], code: " +
         yaml_string(fmt::format("const int iterations = {};", iterations) + R"(
float map(vec3 p) {
  vec3 z = p;
  float derivative = 1., r = length(z);
  for (int i = 0; i < iterations && r < 4.; i++) {
    float polar = 7.3 * acos(z.y / r), azimuth = 7.3 * atan(z.x, z.z);
    derivative = 7.3 * pow(r, 7.3) / r * derivative + 1.;
    z = pow(r, 7.3) * vec3(sin(polar) * sin(azimuth), cos(polar), sin(polar) * cos(azimuth)) + p;
    r = length(z);
  }
  return clamp(.5 * r * log(r) / derivative, -.1, .25);
})");
}

std::vector<ZoomCase> zoom_cases() {
  namespace r = reference;
  const auto field = [](const std::string& keys) { return "{type: sdf, shape: {" + keys + "}}"; };
  const r::Distance bulb = deep_bulb_measure(bulb_distance, 60);
  const r::Distance potential = deep_bulb_measure(bulb_potential, 60);
  const Place julia{0.4, -0.5, 0.6};
  const r::Step box = r::box(-1.5, 0.5, 1, 1);
  return {
      {field("type: mandelbulb, iterations: 60"), bulb, potential},
      {field("type: mandelbulb, iterations: 4"), deep_bulb_measure(bulb_distance, 4)},
      {field("type: mandelbulb, iterations: 60, scale: 0.7, rotate: [0, 25, 0], translate: [0.1, -0.2, 0.3]"),
       r::placed(bulb, 0.7, 25, {0.1, -0.2, 0.3}), r::placed(potential, 0.7, 25, {0.1, -0.2, 0.3})},
      {field("type: mandelbulb, iterations: 60, power: 5.3, julia: [0.4, -0.5, 0.6]"),
       deep_bulb_measure(bulb_distance, 60, 5.3, julia), deep_bulb_measure(bulb_potential, 60, 5.3, julia)},
      {field("type: julia, iterations: 300"), r::quaternion_julia(300)},
      {field("type: mandelbox, iterations: 250"), r::both(r::by_last_ball({box}, 250, 0.5), r::cube(2))},
      {field("type: mandelbox, iterations: 80, factor: -2.3, min_radius: 0.3, max_radius: 1.1, fold_limit: "
             "0.7"),
       r::both(r::by_last_ball({r::box(-2.3, 0.3, 1.1, 0.7)}, 80, 0.3), r::cube(2 * 0.7))},
      {field("type: menger, iterations: 27, rotate: [0, 20, 0]"), r::placed(r::sponge(27), 1, 20, {})},
      {field("type: kifs, iterations: 6, turn: [0, 0, 12]"),
       r::by_last_ball({r::sierpinski(12)}, 6, std::sqrt(3.0L))},
      {field("type: hybrid, iterations: 60, formulas: [{type: mandelbulb, count: 2}, {type: mandelbox}]"),
       r::by_potential({r::bulb(8), r::bulb(8), box}, 60, 10)},
      {field("type: intersection, of: [{type: mandelbulb, iterations: 60}, {type: sphere, radius: 0.6}]"),
       r::both(bulb, r::ball({}, 0.6))},
      {field("type: union, smooth: 0.3, of: [{type: menger, iterations: 1, size: 1.5}, {type: sphere, "
             "radius: 1.1}]"),
       r::either(r::placed(r::sponge(1), 0.75, 0, {}), r::ball({}, 1.1), 0.3)},
      {field("type: repeat, spacing: [3.3, 0, 0], of: {type: mandelbulb, iterations: 60, translate: [0.1, 0, "
             "0]}"),
       r::placed(bulb, 1, 0, {0.1, 0, 0}), r::placed(potential, 1, 0, {0.1, 0, 0})},
      {field(bulb_in_glsl(4)), r::by_potential({r::bulb(7.3, /*is_cautious=*/false)}, 4, 4)},
      // Its normals are differences over many times the tolerance, and so are not those of a point.
      {field(bulb_in_glsl(40)), r::by_potential({r::bulb(7.3, /*is_cautious=*/false)}, 40, 4), nullptr},
  };
}

/// A camera that has closed in until the estimate is below `depth`, and then faces the surface.
struct CloseView {
  Vector position;
  Vector look_at;

  CloseView(const reference::Distance& distance, double depth) {
    const Place from{1.3, 1.7, 2.9};
    Random random(1);
    Place inward{};
    std::optional<Number> way;
    // A line may pass through a fractal's dust.
    while (!way) {
      inward = normalize(cast<Number>(random.in_cube(0.3)) - from);
      way = reference::march(distance, from, inward, 10, [depth](Number) { return depth; });
    }
    const Place stop = from + inward * *way;
    const Place place = stop - inward * (depth - distance(stop));
    const Place ahead = -reference::normal_of(distance, place, 0.1L * depth);
    position = cast<double>(place);
    look_at = cast<double>(place + ahead * depth);
  }

  [[nodiscard]] std::string yaml() const {
    return fmt::format("camera: {{position: [{}, {}, {}], look_at: [{}, {}, {}]}}\n", position.x, position.y,
                       position.z, look_at.x, look_at.y, look_at.z);
  }
};

/// The shares of rays in which the renderer and the reference agree.
struct Agreement {
  double depth = 0;
  double normal = 0;
  double shadow = 0;
};

Agreement agreement_at(const Probe& probe, const ZoomCase& zoom, double depth) {
  constexpr int count = 16;
  const auto far = static_cast<float>(1000 * depth);
  const CloseView view(zoom.distance, depth);
  const Scene scene = parse_scene(view.yaml() + "objects: [" + zoom.objects + "]", "scene.yaml");
  const BuiltScene built(scene, probe);
  Random random(3);
  std::vector<Ray> rays;
  rays.reserve(count);
  for (int i = 0; i < count; ++i)
    rays.push_back(
        {{}, cast<float>(normalize(normalize(view.look_at - view.position) + random.in_cube(0.3))), far});
  const std::vector<RayHit> hits = probe.trace(built.world, rays, true, false);

  // From well before each hit, in any direction.
  std::vector<Ray> onward;
  onward.reserve(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    onward.push_back({rays[i].direction * min(0.9F * hits[i].t, static_cast<float>(depth)),
                      cast<float>(random.direction()), far});
  }
  const std::vector<RayHit> shadows = probe.trace(built.world, onward, false, true);

  const Place eye = cast<Number>(view.position);
  const auto true_way = [&](const Ray& ray) {
    const auto tolerance = [&](Number way) {
      return std::max(1e-4L * length(cast<Number>(ray.origin) + cast<Number>(ray.direction) * way), 5e-17L);
    };
    return reference::march(zoom.distance, eye + cast<Number>(ray.origin), cast<Number>(ray.direction), far,
                            tolerance);
  };
  Agreement agreement;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const std::optional<Number> way = true_way(rays[i]);
    agreement.shadow += shadows[i].found == true_way(onward[i]).has_value() ? 1.0 / count : 0;
    const bool is_alike = way ? hits[i].found && abs(hits[i].t / *way - 1) < 0.02 : !hits[i].found;
    agreement.depth += is_alike ? 1.0 / count : 0;
    const Place stop = eye + cast<Number>(rays[i].direction) * hits[i].stopped_at;
    const bool faces_alike =
        !hits[i].found || !zoom.level ||
        dot(cast<Number>(hits[i].normal), reference::normal_of(zoom.level, stop, 1e-5L * depth)) > 0.9;
    agreement.normal += faces_alike ? 1.0 / count : 0;
  }
  return agreement;
}

TEST_P(DeepZoomOnce, HasTheDepthsNormalsAndShadowsOfLongDoubles) {
  for (const ZoomCase& zoom : zoom_cases()) {
    for (const double depth : {1e-6, 1e-12}) {
      SCOPED_TRACE(fmt::format("{} from {}", zoom.objects, depth));
      const Agreement agreement = agreement_at(probe(), zoom, depth);
      // A few rays graze something, and a fractal's normal turns within the rounding of a double.
      EXPECT_GT(agreement.depth, 0.7);
      EXPECT_GT(agreement.normal, depth > 1e-9 ? 0.7 : 0.4);
      EXPECT_GT(agreement.shadow, 0.8);
    }
  }
}

const std::string deep_bulb = R"(
image: {size: [33, 33], samples: 1, passes: [depth]}
integrator: {type: normals}
objects:
- type: sdf
  shape: {type: mandelbulb, iterations: 32}
)";

TEST(DeepZoomCamera, FindsTheSurfaceWhereverItsLookAtIs) {
  const Vector position{0.4547898262104992, 0.5335125392210328, 0.6760671131999659};
  const Vector ahead =
      normalize(Vector{0.45478878108085763, 0.533511772792629, 0.6760657893690866} - position);
  const auto expected = static_cast<double>(
      *reference::march(reference::by_potential({reference::bulb(8)}, 32, 4), cast<Number>(position),
                        cast<Number>(ahead), 1, [](Number way) { return 1e-4L * way; }));
  for (const double to_look_at : {1e-9, 1.85e-6, 1.0}) {
    const Vector target = position + ahead * to_look_at;
    const Picture picture =
        draw(deep_bulb + fmt::format("camera: {{position: [{}, {}, {}], look_at: [{}, {}, {}]}}", position.x,
                                     position.y, position.z, target.x, target.y, target.z));
    EXPECT_NEAR(picture.at(16, 16, channel_number(picture, "Z")), expected, 0.005 * expected) << to_look_at;
  }
}

TEST(DeepZoomCamera, IsRefusedPastTheLimitAtItsShape) {
  for (const char* look_at : {"0.99", "0.99999999999999"}) {
    const std::string yaml = fmt::format(R"(
camera: {{position: [0.9, 0.9, 1.00000000000001], look_at: [0.9, 0.9, {}]}}
objects:
- {{type: sdf, shape: {{type: menger, iterations: 1}}}})",
                                         look_at);
    EXPECT_THAT(error_from([&] { draw(yaml); }), testing::AllOf(testing::StartsWith("scene.yaml:4:"),
                                                                HasSubstr("too far for a sharp picture")));
  }
}

TEST(DeepZoomCamera, IsRefusedAtACopy) {
  EXPECT_THAT(error_from([] {
                draw(R"(
camera: {position: [0, 0, 1e-6], look_at: [0, 0, 0]}
objects: [{type: copies, of: {type: sdf, scale: 9, shape: {type: menger}}, file: )" OCTARAY_SOURCE_DIR
                     "/scenes/knot.ply}]");
              }),
              testing::AllOf(testing::StartsWith("scene.yaml:3:"), HasSubstr("too far for a copy")));
}

TEST_P(DeepZoom, TakesDoublesOnlyWhereFloatsFallShort) {
  const Scene scene = scene_at_origin(deep_bulb);
  const sdf::FieldObject bulb = first_object(scene, probe());
  const auto needs_doubles = [&](double depth) {
    const CloseView view(reference::by_potential({reference::bulb(8)}, 32, 4), depth);
    return sdf::Zoom(bulb, view.position, probe().sample)
        .needs_doubles({scene, {0, MarchLimits::steepest_rate}, static_cast<float>(depth)});
  };
  EXPECT_FALSE(needs_doubles(1));
  EXPECT_FALSE(needs_doubles(1e-2));
  EXPECT_TRUE(needs_doubles(1e-4));
}

TEST_P(DeepZoom, ConesSkipNothingThatRaysHit) {
  const auto box = reference::box(-1.5, 0.5, 1, 1);
  const CloseView view(reference::by_potential({box, box, reference::bulb(8)}, 60, 10), 1e-7);
  const std::string yaml = view.yaml() + R"(
image: {size: [32, 32], samples: 1}
integrator: {type: flat}
objects: [{type: sdf, shape: {type: hybrid, iterations: 60, formulas: [{type: mandelbox, count: 2}, {type: mandelbulb}]}}])";
  const Picture pruned = draw(yaml);
  EXPECT_GT(mean_color(pruned).x, 0.1);
  EXPECT_LT(share_differing(pruned, draw(yaml, {{"march.prune", "false"}}), 0.1), 0.03);
}

/// Near a corner, the sponge is the same at every third of the size.
TEST_P(DeepZoom, LightBouncesAsInTheSameViewUnzoomed) {
  const auto at_level = [](int level, const std::string& light) {
    const double unit = std::pow(3.0, -level);
    const Vector position = splat(1.0) + Vector{0.4, 0.7, 1.2} * unit;
    const Vector target = splat(1.0) - Vector{0.7, 0.7, 0.3} * unit;
    return draw(fmt::format(R"(
image: {{size: [24, 24], samples: 16}}
camera: {{position: [{}, {}, {}], look_at: [{}, {}, {}]}}
integrator: {{max_bounces: 3}}
lights: [{}]
objects: [{{type: sdf, shape: {{type: menger, iterations: {}}}}}])",
                            position.x, position.y, position.z, target.x, target.y, target.z, light,
                            level + 3));
  };
  for (const char* light : {"{type: sun, direction: [-1, -3, -2]}",
                            "{type: headlamp, offset: [-0.5, 0.5, 0], radius: 0.1, fades: true}"}) {
    const Picture usual = at_level(3, light);
    const Picture zoomed = at_level(25, light);
    EXPECT_NEAR(mean_color(zoomed).x / mean_color(usual).x, 1, 0.02) << light;
    EXPECT_LT(share_differing(zoomed, usual, 0.15), 0.03) << light;
  }
}

TEST_P(DeepZoom, TellsWhichShapeIsSeenAndItsColourFromGlsl) {
  // The camera looks straight down on the edge of a box, beside which lies a floor of two colours.
  const Picture picture = draw(R"(
image: {size: [16, 16], samples: 1}
integrator: {type: flat}
camera: {position: [0.7, 0.3000000001, 0.4], look_at: [0.7, 0.3, 0.4], up: [0, 0, -1]}
materials: {blue: {color: [0, 0, 1]}, white: {color: 1}}
objects:
- type: sdf
  material: white
  shape:
    type: union
    of:
    - {type: box, size: 0.2, center: [0.8, 0.20000000001, 0.4], material: blue}
    - type: glsl
      color: paint
      code: "float map(vec3 p) { return p.y - .3; } vec3 paint(vec3 p) { return p.z < .4 ? vec3(1, 0, 0) : vec3(0, 1, 0); }")");
  EXPECT_LT(length(color_at(picture, 6, 6) - Vector{1, 0, 0}), 1e-3);
  EXPECT_LT(length(color_at(picture, 6, 9) - Vector{0, 1, 0}), 1e-3);
  EXPECT_LT(length(color_at(picture, 9, 6) - Vector{0, 0, 1}), 1e-3);
}

}  // namespace
}  // namespace octaray::test
