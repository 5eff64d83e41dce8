#include <complex>

#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(OpenPbr);

std::string principled(const std::string& keys, const std::string& object = "type: sphere") {
  return fmt::format("materials: {{m: {{type: principled, {}}}}}\nobjects: [{{material: m, {}}}]\n", keys,
                     object);
}

/// Of the middle of a view along -Z.
std::string head_on(int samples = 256) {
  return fmt::format("image: {{size: [4, 4], samples: {}}}\ncamera: {{position: [0, 0, 5], fov: 0.5}}\n",
                     samples);
}

Vector in_furnace(const std::string& keys, const std::string& object = "type: sphere", int samples = 256) {
  return mean_color(draw(head_on(samples) + "background: 1\n" + principled(keys, object)));
}

void expect_color(const Vector& seen, const Vector& expected, double tolerance,
                  const std::string& what = "") {
  EXPECT_LT(largest(abs(seen - expected)), tolerance)
      << what << " gives " << text(seen) << ", not " << text(expected);
}

Vector albedo_towards(const Probe& probe, const World& world, const Point& out, bool inside = false) {
  // A lattice.
  constexpr int count = 4181;
  std::vector<Point> u;
  u.reserve(count);
  for (int i = 0; i < count; ++i)
    u.push_back(each(Vec3{i, i * 2584 % count, i * 1731 % count},
                     [](int x) { return (static_cast<float>(x) + 0.5F) / count; }));
  Vector total{};
  for (const Direction& sample : probe.sample_material(world, out, inside, u))
    total = total + cast<double>(sample.weight);
  return total / double{count};
}

TEST_P(OpenPbr, EachWhiteLobeReturnsAllItsLightAtAnyAngle) {
  for (const std::string keys :
       {"base_diffuse_roughness: 1", "specular_weight: 0.3", "specular_weight: 4, specular_roughness: 0.6",
        "fuzz_weight: 1, fuzz_roughness: 0.15", "fuzz_weight: 0.6, fuzz_roughness: 1, coat_weight: 1",
        "coat_weight: 0.7, coat_roughness: 0.5, coat_ior: 2",
        "coat_weight: 1, coat_roughness: 0.5, coat_roughness_anisotropy: 0.8",
        "specular_roughness: 0.5, specular_roughness_anisotropy: 0.7",
        "base_metalness: 1, specular_roughness: 0.7, specular_roughness_anisotropy: 0.9",
        "base_metalness: 1, coat_weight: 1, coat_roughness: 0.3",
        "transmission_weight: 1, specular_roughness: 0.5, specular_roughness_anisotropy: 0.5",
        "transmission_weight: 1, coat_weight: 1",
        "transmission_weight: 1, geometry_thin_walled: true, specular_roughness: 0.6",
        "thin_film_weight: 1, thin_film_thickness: 0.3, thin_film_ior: 2",
        "thin_film_weight: 1, base_metalness: 1",
        "thin_film_weight: 1, transmission_weight: 1, specular_roughness: 0.2",
        "subsurface_weight: 0.8, subsurface_color: 1",
        ("subsurface_weight: 1, subsurface_color: 1, geometry_thin_walled: true, "
         "subsurface_scatter_anisotropy: 0.4"),
        "specular_ior: {type: checker, colors: [2.3, 1.1]}, specular_roughness: 0.5"}) {
    const Scene scene = scene_at_origin(principled("base_color: 1, " + keys));
    const BuiltScene built(scene, probe());
    for (const Point& out :
         {Point{0, 0, 1}, Point{0.48F, 0.64F, 0.6F}, Point{0.98F, 0, 0.199F}, Point{0, 0.98F, 0.199F}})
      expect_color(albedo_towards(probe(), built.world, out), splat(1.0), 0.02, keys);
  }
}

TEST_P(OpenPbr, ACoatDarkensItsBaseAndBendsItsIndex) {
  const std::string paint = "specular_ior: 1.6, coat_weight: 1, base_color: ";
  expect_color(in_furnace(paint + "[0.1, 0.6, 0.9]"), {0.088, 0.379, 0.772}, 0.01);
  expect_color(in_furnace(paint + "0"), splat(0.0533), 0.002);
  expect_color(in_furnace(paint + "[0.1, 0.6, 0.9], coat_darkening: 0"),
               splat(0.0533) + Vector{0.1, 0.6, 0.9} * 0.9467, 0.01);
  expect_color(
      mean_color(draw(
          head_on(1) +
          principled("base_color: 0, coat_weight: 0.5, coat_color: [1, 0.5, 0], emission_luminance: 2"))),
      {2, 1.5, 1}, 1e-3);
}

TEST(OpenPbrValues, ReflectancesAreThoseOfTheSpecification) {
  const std::string black = "base_color: 0, specular_roughness: 0, ";
  expect_color(in_furnace(black + "specular_weight: 0.5"), splat(0.02), 1e-3);
  expect_color(in_furnace(black + "specular_color: [1, 0.5, 0]"), {0.04, 0.02, 0}, 1e-3);
  expect_color(in_furnace("base_weight: 0.5, specular_weight: 0"), splat(0.4), 2e-3);

  // A metal has its tint at a cosine of 1/7.
  const double schlick = mix(0.5, 1.0, std::pow(6.0 / 7, 5));
  expect_color(
      in_furnace("base_color: 0.5, base_metalness: 1, specular_roughness: 0, specular_color: [1, 0.8, 0.4]",
                 "type: plane, normal: [0, 6.928, 1]"),
      Vector{1, 0.8, 0.4} * schlick, 5e-3);
}

TEST(OpenPbrValues, AFilmReflectsAsAirysFormulaSays) {
  for (const double thickness : {0.0, 0.05, 0.1, 0.2, 0.3}) {
    // At 545 nanometres, which stands for green while the film is this thin.
    const std::complex<double> turn = std::polar(1.0, 4 * pi * 1.3 * thickness / 0.545);
    const double top = (1 - 1.3) / (1 + 1.3);
    const double bottom = (1.3 - 2) / (1.3 + 2);
    EXPECT_NEAR(in_furnace(fmt::format("base_color: 0, specular_roughness: 0, specular_ior: 2, "
                                       "thin_film_weight: 1, thin_film_ior: 1.3, "
                                       "thin_film_thickness: {}",
                                       thickness),
                           "type: sphere", 1)
                    .y,
                std::norm((top + bottom * turn) / (1.0 + top * bottom * turn)), 0.006)
        << thickness;
  }
}

TEST(OpenPbrValues, AnisotropyStretchesTheHighlightAlongTheTangent) {
  const auto at_rim_and_top = [](const std::string& more) {
    const Picture picture = draw(
        "image: {size: [21, 21], samples: 1}\ncamera: {position: [0, 0, 5], fov: 40}\nlights: [{type: point, "
        "position: [0, 0, 5]}]\n" +
        principled("base_metalness: 1, specular_roughness: 0.5, specular_roughness_anisotropy: 0.8" + more,
                   "type: plane, normal: [0, 0, 1]"));
    return picture.at(16, 10, 0) / picture.at(10, 4, 0);
  };
  // The half vector has a slope of 0.208 there, and alpha is 0.347 and 0.0693.
  const double expected = square((1 + square(0.208 / 0.0693)) / (1 + square(0.208 / 0.347)));
  EXPECT_NEAR(at_rim_and_top("") / expected, 1, 0.1);
  EXPECT_NEAR(at_rim_and_top(", geometry_tangent: [0.5, 1, 0.5]") * expected, 1, 0.1);
}

TEST_P(OpenPbr, SubsurfaceHasItsColourWhereItIsThick) {
  const std::string wax =
      "subsurface_weight: 1, specular_weight: 0, subsurface_radius: 0.02, subsurface_color: ";
  for (const char* object : {"type: box, size: 4", "type: sdf, shape: {type: box, size: 4}"}) {
    expect_color(in_furnace(wax + "[0.9, 0.5, 0.2]", object), {0.9, 0.5, 0.2}, 0.025, object);
    expect_color(in_furnace(wax + "1, subsurface_scatter_anisotropy: 0.7", object, 64), splat(1.0), 0.04,
                 object);
  }
  expect_color(
      in_furnace(
          "subsurface_weight: 1, subsurface_color: 1, subsurface_radius: 0.3, subsurface_radius_scale: 1",
          "type: group, of: [{type: sphere}, {type: sphere, center: [0.5, 0, 0]}]", 64),
      splat(1.0), 0.02);
}

TEST(OpenPbrValues, WhiteWaxKeepsItsLightInFractalsAndCutOuts) {
  const std::string wax =
      "subsurface_weight: 1, subsurface_color: 1, subsurface_radius: 0.1, subsurface_radius_scale: 1";
  expect_color(in_furnace(wax + ", geometry_opacity: 0.5", "type: sphere", 64), splat(1.0), 0.04);
  for (const std::string fractal : {"mandelbulb", "mandelbox", "julia"}) {
    const std::string scene =
        "image: {size: [16, 16], samples: 4}\ncamera: {position: [0, 0, 8], fov: 4}\nbackground: "
        "1\nintegrator: {max_bounces: 100}\n";
    const std::string object = "type: sdf, scale: 0.5, shape: {type: " + fractal + "}";
    expect_color(mean_color(draw(scene + principled(wax, object))), splat(1.0), 0.08, fractal);
  }
}

TEST(OpenPbrValues, AllOfALampInWhiteWaxComesOut) {
  const auto lit_by = [](const std::string& lights, const std::string& object) {
    return mean_color(draw(head_on(1024) + "background: 0\nlights: [" + lights +
                           "]\nmaterials: {lamp: {color: 1, emission_luminance: 1}, wax: {type: principled, "
                           "specular_weight: 0, "
                           "subsurface_weight: 1, subsurface_color: 1, subsurface_radius: 0.5, "
                           "subsurface_radius_scale: 1}}\n"
                           "objects: [{type: sphere, material: wax}" +
                           object + "]"))
        .x;
  };
  // A flux of 4 pi, or of pi over the small ball's area, leaves an area of 4 pi evenly.
  EXPECT_NEAR(lit_by("{type: point, position: [0, 0, 0], intensity: 1}", "") * pi, 1, 0.1);
  EXPECT_NEAR(lit_by("", ", {type: sphere, radius: 0.5, material: lamp}"), 0.25, 0.015);
}

TEST(OpenPbrValues, NoIndexMakesLight) {
  for (const std::string keys : {"specular_weight: 10", "specular_weight: 25"})
    expect_color(in_furnace("base_color: 1, " + keys), splat(1.0), 0.02, keys);
}

TEST(OpenPbrValues, LightGetsThroughWhatIsThin) {
  const auto backlit = [](const std::string& keys, const std::string& object) {
    return mean_color(draw(head_on() + "lights: [{type: directional, direction: [0, 0, 1]}]\n" +
                           principled("specular_weight: 0, subsurface_weight: 1, " + keys, object)));
  };
  expect_color(backlit("subsurface_color: [0.8, 0.4, 0], subsurface_scatter_anisotropy: 0.5",
                       "type: rectangle, normal: [0, 0, 1]"),
               {0.6, 0.3, 0}, 2e-3);
  // With no scattering, a slab passes 2 E3(depth) of diffuse light.
  expect_color(
      backlit("subsurface_color: 0.0001, subsurface_radius: 0.1, subsurface_radius_scale: [2, 1, 0.5]",
              "type: box, size: [9, 9, 0.1]"),
      {0.4432, 0.2194, 0.0603}, 0.03);

  const std::string glass =
      "transmission_weight: 1, specular_roughness: 0, transmission_color: [1, 0.5, 0.25], specular_ior: 1";
  expect_color(in_furnace(glass, "type: sphere", 4), {1, 0.25, 0.0625}, 1e-3);
  expect_color(in_furnace(glass, "type: rectangle, normal: [0, 0, 1]", 4), {1, 0.5, 0.25}, 1e-3);
  // A bubble is no lens.
  const std::string striped =
      "image: {size: [16, 16], samples: 4}\ncamera: {position: [0, 0, 5], fov: 10}\n"
      "materials: {m: {type: principled, transmission_weight: 1, specular_roughness: 0, specular_ior: 1.1, "
      "geometry_thin_walled: true}, "
      "wall: {color: 0, emission_luminance: {type: gradient, colors: [0, 1]}}}\nobjects: [{type: plane, "
      "normal: [0, 0, 1], center: [0, 0, -9], material: wall}";
  EXPECT_LT(share_differing(draw(striped + "]"), draw(striped + ", {type: sphere, material: m}]"), 0.03),
            0.1);
}

TEST_P(OpenPbr, DispersionBendsBlueMoreAndKeepsWhite) {
  const std::string flint =
      "transmission_weight: 1, specular_roughness: 0, transmission_dispersion_scale: 1, "
      "transmission_dispersion_abbe_number: 5";
  expect_color(in_furnace(flint), splat(1.0), 0.02);
  // A ray goes into a sea at 60 degrees, and its bed, 1 below, has the way that it has gone for its
  // brightness.
  const Vector seen = mean_color(
      draw("image: {size: [4, 4], samples: 256}\ncamera: {position: [-1.732, 1, 0], fov: 0.01}\nmaterials: "
           "{m: {type: principled, " +
           flint +
           "}, bed: {color: 0, emission_luminance: {type: gradient, from: [0, 0, 0], to: [1, 0, 0], colors: "
           "[0, 1]}}}\n"
           "objects: [{type: plane, material: m}, {type: plane, center: [0, -1, 0], material: bed}]"));
  const auto expected = [](double micrometres) {
    const double index = 1.5 + 0.1 * (1 / square(micrometres) - 1 / square(0.5876)) /
                                   (1 / square(0.4861) - 1 / square(0.6563));
    const double inside = std::asin(std::sin(pi / 3) / index);
    const double reflected = (square(std::sin(pi / 3 - inside) / std::sin(pi / 3 + inside)) +
                              square(std::tan(pi / 3 - inside) / std::tan(pi / 3 + inside))) /
                             2;
    return std::tan(inside) * (1 - reflected) / square(index);
  };
  expect_color(seen, {expected(0.617), expected(0.54), expected(0.463)}, 0.006);
}

TEST_P(OpenPbr, MurkyGlassScattersWhatItDoesNotAbsorb) {
  const std::string milk = "transmission_weight: 1, specular_roughness: 0, transmission_depth: 0.5, ";
  expect_color(
      in_furnace(milk + "transmission_scatter: 1, transmission_scatter_anisotropy: 0.4", "type: sphere", 64),
      splat(1.0), 0.02);
  // The face and then one scattering, in a cube with a sun at its side. Each channel loses 1 in a unit.
  const Vector seen = mean_color(draw(
      head_on(1024) + "integrator: {max_bounces: 2}\nlights: [{type: directional, direction: [-1, 0, 0]}]\n" +
      principled(milk + "specular_ior: 1, transmission_scatter: [0.5, 0.25, 0]", "type: box, size: 2")));
  expect_color(seen, Vector{1, 0.5, 0} * (std::exp(-1) * (1 - std::exp(-2)) / 4), 0.004);
}

TEST_P(OpenPbr, OpacityCutsOutForAllRays) {
  for (const std::string object : {"type: box, size: 2", "type: sdf, shape: {type: box, size: 2}"}) {
    const std::string veil =
        "materials: {m: {color: 0, geometry_opacity: 0.3}, white: {color: 1}}\nobjects: [{material: m, " +
        object + "}";
    const Picture seen = draw(head_on(64) + veil + "]", {{"image.transparent", "true"}});
    EXPECT_NEAR(seen.at(1, 1, 3), 1 - square(0.7), 0.02) << object;
    const Picture floor = draw(
        "image: {size: [2, 2], samples: 1}\ncamera: {position: [0, -2.5, 9], look_at: [0, -3, 0], fov: 0.1}\n"
        "lights: [{type: directional, direction: [0, -1, 0]}]\n" +
        veil + ", {type: plane, center: [0, -3, 0], material: white}]");
    EXPECT_NEAR(floor.at(0, 0, 0), square(0.7), 1e-3) << object;
  }
  // A sticker shows what it lies on through its holes, and one that glows lights only with what is left of
  // it.
  for (const char* wall :
       {"type: plane, normal: [0, 0, 1]", "type: sdf, shape: {type: box, size: 2, center: [0, 0, -1]}"}) {
    expect_color(
        mean_color(draw(
            head_on(64) +
            fmt::format("integrator: {{type: flat}}\nmaterials: {{m: {{color: [1, 0, 0], geometry_opacity: "
                        "0.25}}, wall: {{color: [0, 1, 0]}}}}\n"
                        "objects: [{{type: disk, normal: [0, 0, 1], material: m}}, {{material: wall, {}}}]",
                        wall))),
        {0.25, 0.75, 0}, 0.01, wall);
  }
  EXPECT_NEAR(
      mean_color(
          draw(
              "image: {size: [4, 4], samples: 256}\ncamera: {position: [0, 0.5, 9], fov: 0.01}\n"
              "materials: {m: {color: 0, emission_luminance: 8, geometry_opacity: 0.25}, white: {color: 1}}\n"
              "objects: [{type: disk, center: [0, 1, 0], material: m}, {type: plane, material: white}]"))
          .x,
      1, 0.05);
}

}  // namespace
}  // namespace octaray::test
