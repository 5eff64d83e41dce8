#include <optional>

#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Pictures);

struct ExactBall {
  Vector center;
  double radius;

  [[nodiscard]] double miss_distance(const Vector& origin, const Vector& direction) const {
    return length(cross(center - origin, direction)) - radius;
  }
  [[nodiscard]] std::optional<Vector> hit(const Vector& origin, const Vector& direction) const {
    const double b = dot(center - origin, direction);
    const double discriminant = b * b - length_squared(center - origin) + radius * radius;
    return discriminant < 0 || b < 0 ? std::nullopt
                                     : std::optional(origin + direction * (b - std::sqrt(discriminant)));
  }
};

TEST_P(Pictures, NormalsOfASphereMatchTheClosedForm) {
  const ExactBall ball{{0.3, -0.2, -5}, 1.5};
  for (const std::string object :
       {"type: sphere, radius: 1.5", "type: sdf, shape: {type: sphere, radius: 1.5}"}) {
    const Picture picture = draw(
        "image: {size: [101, 75], samples: 1}\ncamera: {position: [0, 0, 0], look_at: [0, 0, -5], fov: 50}\n"
        "integrator: {type: normals}\nobjects: [{translate: [0.3, -0.2, -5], " +
        object + "}]");
    for_each_pixel(picture.frame.window, [&](int x, int y) {
      const Vector direction = pixel_direction(picture, x + 0.5, y + 0.5, 50);
      if (abs(ball.miss_distance({}, direction)) < 0.01) return;
      const auto hit = ball.hit({}, direction);
      ASSERT_LT(length(color_at(picture, x, y) - (hit ? normalize(*hit - ball.center) : Vector{})),
                object.starts_with("type: sdf") ? 4e-3 : 2e-5);
      ASSERT_EQ(picture.at(x, y, 3), 1);
    });
  }
}

TEST_P(Pictures, PinkSpheresAreTheUnionGrownByEpsilon) {
  const Picture picture = render_to_memory(load_scene(OCTARAY_SOURCE_DIR "/scenes/pink-spheres.yaml",
                                                      {{"image.size", "[320, 180]"}, {"image.samples", "1"}}),
                                           {.isa = GetParam()});
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const Vector direction = pixel_direction(picture, x + 0.5, y + 0.5, 45);
    const double gap = min(ExactBall{{0, 0, -5}, 1.1}.miss_distance({}, direction),
                           ExactBall{{1, 1, -5}, 1.1}.miss_distance({}, direction));
    if (abs(gap) < 0.005) return;
    ASSERT_LT(length(color_at(picture, x, y) - (gap < 0 ? Vector{1, 0.75, 0.79} : Vector{})), 1e-6)
        << x << " " << y;
  });
}

TEST_P(Pictures, PhongMatchesItsFormulaWithShadowsAndAMirror) {
  const Picture picture = draw(R"(
image: {size: [96, 64], samples: 1}
camera: {position: [0, 0, 0], look_at: [0, 0, -5], fov: 50}
integrator: {type: phong, ambient: 0.1}
background: [0.1, 0.2, 0.3]
lights: [{type: point, position: [3, 5, -2], color: [1, 0.9, 0.7], intensity: 90}]
materials: {floor: {color: 0.6}, ball: {type: phong, color: [0.8, 0.2, 0.1], specular: 0.5, shininess: 30, reflectivity: 0.25}}
objects: [{type: plane, point: [0, -1, 0], material: floor}, {type: sphere, center: [0, 0, -5], material: ball}])");
  const ExactBall ball{{0, 0, -5}, 1};
  const Vector lamp{3, 5, -2};
  const auto arriving = [&](const Vector& p) {
    return Vector{1, 0.9, 0.7} * (90 / std::numbers::pi / length_squared(lamp - p));
  };
  const auto floor_or_sky = [&](const Vector& origin, const Vector& direction) {
    if (direction.y >= 0) return Vector{0.1, 0.2, 0.3};
    const Vector p = origin + direction * ((-1 - origin.y) / direction.y);
    return (splat(0.1) + arriving(p) * (ball.hit(p, normalize(lamp - p)) ? 0 : normalize(lamp - p).y)) * 0.6;
  };
  int wrong = 0;
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    const Vector direction = pixel_direction(picture, x + 0.5, y + 0.5, 50);
    Vector expected = floor_or_sky({}, direction);
    if (const auto p = ball.hit({}, direction)) {
      const Vector normal = *p - ball.center;
      const Vector mirrored = direction - normal * (2 * dot(direction, normal));
      const double cosine = max(dot(normal, normalize(lamp - *p)), 0.0);
      const double highlight =
          cosine > 0 ? 0.5 * std::pow(max(dot(mirrored, normalize(lamp - *p)), 0.0), 30) : 0;
      expected = Vector{0.8, 0.2, 0.1} * 0.75 * (splat(0.1) + arriving(*p) * cosine) +
                 arriving(*p) * highlight + floor_or_sky(*p, mirrored) * 0.25;
    }
    wrong += length(color_at(picture, x, y) - expected) < 2e-4 ? 0 : 1;
  });
  EXPECT_LE(wrong, 1);
}

TEST_P(Pictures, SoftShadowsAndOcclusionMatchClosedForms) {
  const std::string floor =
      "image: {size: [1, 1], samples: 1}\ncamera: {position: [0, 0.1, 0.1], fov: 1}\nmaterials: {white: "
      "{color: 1}}\n";
  const std::string ground = "objects: [{type: plane, material: white}, ";
  // A ball at height h hides (r / h)^2 of the cosine-weighted sky.
  EXPECT_NEAR(draw(floor +
                   "integrator: {type: phong, ambient: 1, occlusion_distance: 9, soft_samples: "
                   "1024}\nlights: [{type: point, intensity: 0}]\n" +
                   ground + "{type: sphere, center: [0, 2, 0]}]")
                  .at(0, 0, 0),
              0.75, 0.005);
  // Halfway up, a disk of a quarter of the lamp's radius hides a quarter of its area.
  EXPECT_NEAR(draw(floor +
                   "integrator: {type: phong, ambient: 0, falloff: false, soft_samples: 1024}\nlights: "
                   "[{type: point, position: [0, 40, 0], radius: 1}]\n" +
                   ground + "{type: disk, radius: 0.25, center: [0, 20, 0]}]")
                  .at(0, 0, 0),
              0.75, 0.005);
}

TEST_P(Pictures, BoxFilterGivesTheCoveredShareOfAPixel) {
  const Picture picture = draw(R"(
image: {size: [4, 1], samples: 256, filter: box, transparent: true}
camera: {type: orthographic, position: [0, 0, 5], height: 1}
integrator: {type: flat}
materials: {white: {color: 1}}
objects: [{type: box, size: [10, 10, 1], center: [-4.75, 0, 0], material: white}])");
  EXPECT_THAT(picture.values,
              testing::ElementsAre(1, 1, 1, 1, 1, 1, 1, 1, 0.25, 0.25, 0.25, 0.25, 0, 0, 0, 0));
}

TEST_P(Pictures, NothingShadowsItselfAtAnyScaleOrPlace) {
  for (const auto& [scale, offset] :
       {std::pair(0.001, 0.0), std::pair(1.0, 0.0), std::pair(1000.0, 0.0), std::pair(1.0, 10000.0)}) {
    for (const std::string object : {"type: sphere", "type: cone", "type: plane",
                                     "type: sdf, shape: {type: sphere}", "type: sdf, shape: {type: plane}",
                                     "type: sdf, shape: {type: box, rounding: 0.1, scale: [2, 0.2, 1]}"}) {
      const std::string yaml = fmt::format(
          "image: {{size: [48, 48], samples: 1}}\ncamera: {{position: {}, look_at: {}}}\nintegrator: {{type: "
          "phong}}\n"
          "lights: [{{type: directional, direction: [-1, -0.3, -0.5]}}]\nobjects: [{{{}, scale: {}, rotate: "
          "[5, 10, 0], translate: {}}}]",
          text(Vector{1, 1.5, 2.5} * scale + splat(offset)), text(splat(offset)), object, scale,
          text(splat(offset)));
      EXPECT_EQ(share_differing(draw(yaml), draw(yaml, {{"integrator.shadows", "false"}}), 0.01), 0) << yaml;
    }
  }
}

TEST_P(Pictures, OneObjectAloneIsFramedAndLit) {
  const Picture picture =
      draw("objects: [{type: sdf, shape: {type: sphere, radius: 30, center: [500, 0, 0]}}]",
           {{"image.size", "[32, 32]"}, {"image.transparent", "true"}});
  EXPECT_GT(smallest(color_at(picture, 14, 14)), 0.3);
  EXPECT_EQ(picture.at(0, 16, 3), 0);
  for (const std::string scene :
       {"objects: [{type: sdf, shape: {type: gyroid}}]",
        "objects: [{type: sdf, shape: {type: gyroid, period: 40}}]",
        "camera: {position: [0, 5, 0]}\nobjects: [{type: plane}]",
        "camera: {position: [0, 0, 5]}\nobjects: [{type: sdf, shape: {type: plane}}]"}) {
    EXPECT_GT(draw(scene, {{"image.size", "[32, 32]"}}).at(16, 24, 0), 0.15) << scene;
  }
}

}  // namespace
}  // namespace octaray::test
