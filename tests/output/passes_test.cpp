#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "film/cryptomatte.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

constexpr auto layered_scene = R"(
image:
  size: [70, 50]
  samples: 16
  exr_type: float
  passes: [depth, normal, position, albedo, ao, samples, steps, light, light_groups, cryptomatte]
camera: {position: [1, 2, 6], look_at: [0, 0.5, 0]}
background: [0.1, 0.2, 0.3]
lights:
  - {type: point, position: [3, 5, 2], light_group: key}
  - {type: sun, angle: 20, intensity: 1, light_group: 'rim "2".é'}
materials:
  glass: {type: principled, transmission_weight: 1, specular_roughness: 0.2}
  paint: {type: principled, base_color: [0.8, 0.1, 0.1], coat_weight: 1}
  lamp: {emission_luminance: 4, light_group: key}
objects:
  - {type: disk, radius: 3.5}
  - {type: sphere, center: [-2, 1, 0], material: glass}
  - {type: sphere, center: [2, 0.4, 1], radius: 0.4, material: lamp, name: mädchen}
  - type: sdf
    name: 'a "b".c\d'
    material: paint
    shape: {type: union, smooth: 0.4, of: [{type: box, size: 1.4}, {type: sphere, center: [0, 1.3, 0], radius: 0.7, name: cube}]})";

Vector layer_at(const Picture& picture, int x, int y, const std::string& first_channel) {
  return color_at(picture, x, y, channel_number(picture, first_channel));
}

TEST(Passes, LightPassesAndLightGroupsEachSumToTheBeauty) {
  for (const char* integrator : {"path", "phong", "flat"}) {
    const StoredImage image = render_and_read(layered_scene, ".exr", {{"integrator.type", integrator}});
    std::vector<std::string> groups;
    for (const auto& [layer, name] :
         nlohmann::json::parse(image.spec.get_string_attribute("octaray/lightGroups").c_str())
             .get<std::map<std::string, std::string>>()) {
      EXPECT_THAT(layer, testing::MatchesRegex("light_[A-Za-z0-9_]+"));
      EXPECT_THAT(name, testing::AnyOf("default", "key", "rim \"2\".é"));
      groups.push_back(layer);
    }
    const std::vector<std::string> paths{"diffuse_direct",    "diffuse_indirect",    "specular_direct",
                                         "specular_indirect", "transmission_direct", "transmission_indirect",
                                         "emission",          "background"};
    for (const std::vector<std::string>& layers : {groups, paths}) {
      for_each_pixel(image.frame.window, [&](int x, int y) {
        Vector total{};
        for (const std::string& layer : layers) total = total + layer_at(image, x, y, layer + ".R");
        ASSERT_LT(length(total - color_at(image, x, y)), 1e-5 * (1 + length(total))) << integrator;
      });
    }
  }
}

TEST(Passes, EachHoldsItsOwnKindOfLight) {
  const Picture all = draw(layered_scene, {{"image.samples", "64"}});
  const auto mean_of = [&](const std::vector<std::string>& layers) {
    Vector total{};
    for_each_pixel(all.frame.window, [&](int x, int y) {
      for (const std::string& layer : layers) total = total + layer_at(all, x, y, layer + ".R") / (70.0 * 50);
    });
    return total;
  };
  const auto beauty_with = [](std::vector<Override> changes) {
    changes.push_back({"image.samples", "64"});
    return mean_color(draw(layered_scene, changes));
  };
  EXPECT_LT(length(mean_of({"emission", "background"}) - beauty_with({{"integrator.max_bounces", "0"}})),
            1e-5);
  EXPECT_LT(
      length(mean_of({"emission", "background", "diffuse_direct", "specular_direct", "transmission_direct"}) -
             beauty_with({{"integrator.max_bounces", "1"}})),
      1e-5);
  EXPECT_LT(length(mean_of({"light_key"}) - beauty_with({{"background", "0"}, {"lights.1.intensity", "0"}})),
            0.01);
  // The middle of the glass ball, and a patch of floor.
  EXPECT_GT(layer_at(all, 17, 21, "transmission_indirect.R").z, 0.1);
  EXPECT_EQ(layer_at(all, 17, 21, "diffuse_direct.R"), Vector{});
  EXPECT_EQ(layer_at(all, 35, 42, "specular_direct.R"), Vector{});
  EXPECT_LT(length(layer_at(all, 35, 42, "albedo.R") - splat(0.7)), 1e-5);
}

TEST(Passes, PositionsProjectToTheirOwnPixels) {
  for (const char* projection : {"perspective", "orthographic"}) {
    for (const std::optional<Rect>& crop : {std::optional<Rect>(), std::optional(Rect{-3, 20, 40, 35})}) {
      const StoredImage image = render_and_read(layered_scene, ".exr",
                                                {{"image.overscan", "6"},
                                                 {"camera.type", projection},
                                                 {"camera.aperture", "0.3"},
                                                 {"camera.shift", "[0.1, -0.05]"}},
                                                {.crop = crop});
      EXPECT_EQ(image.frame.window, crop.value_or(Rect{-6, -6, 82, 62}));
      EXPECT_EQ(image.frame.size, (Vec2{70, 50}));
      const auto project = [&](const char* name, const Vector& p) {
        const auto* m =
            static_cast<const float*>(image.spec.find_attribute(name, OIIO::TypeMatrix44)->data());
        const auto column = [&](int i) { return p.x * m[i] + p.y * m[4 + i] + p.z * m[8 + i] + m[12 + i]; };
        return Vector{column(0), column(1), column(2)} / column(3);
      };
      for_each_pixel(image.frame.window, [&](int x, int y) {
        const Vector p = layer_at(image, x, y, "P.x");
        const float depth = image.at(x, y, channel_number(image, "Z"));
        ASSERT_NEAR(length(layer_at(image, x, y, "N.x")), depth == 1e10F ? 0 : 1, 1e-5);
        if (depth == 1e10F) return;
        ASSERT_NEAR(project("worldToNDC", p).x * 70, x + 0.5, 1e-3);
        ASSERT_NEAR(project("worldToNDC", p).y * 50, y + 0.5, 1e-3);
        ASSERT_NEAR(project("worldToCamera", p).z, depth, 1e-4);
      });
    }
  }
}

TEST(Passes, DepthHasNoValuesBetweenSurfacesAndOcclusionHasItsClosedForm) {
  const StoredImage image = render_and_read(R"(
image: {size: [41, 41], samples: 256, passes: [depth, ao, steps, samples], ao_distance: 10}
camera: {position: [0, 0, 6]}
objects:
  - {type: plane, normal: [0, 0, 1]}
  - {type: sdf, shape: {type: box, size: [0.2, 0.2, 0.01], center: [1.5, 0, 2]}}
  - {type: sphere, center: [0, 0, 2], camera: hidden})",
                                            ".exr");
  EXPECT_EQ(image.spec.channelformat(channel_number(image, "Z")), OIIO::TypeFloat);
  EXPECT_EQ(image.spec.channelformat(0), OIIO::TypeHalf);
  for_each_pixel(image.frame.window, [&](int x, int y) {
    ASSERT_THAT(image.at(x, y, channel_number(image, "Z")),
                testing::AnyOf(testing::FloatNear(6, 1e-4), testing::FloatNear(4, 0.006)));
  });
  EXPECT_NEAR(layer_at(image, 20, 20, "ao.R").x, 0.75, 0.015);
  EXPECT_GT(image.at(38, 20, channel_number(image, "steps.Y")), 0);
  EXPECT_EQ(image.at(2, 2, channel_number(image, "steps.Y")), 0);
  EXPECT_EQ(image.at(2, 2, channel_number(image, "samples.Y")), 256);
}

TEST(Cryptomatte, HashesEqualTheSpecifications) {
  EXPECT_THAT((std::array{cryptomatte_id("hello"), cryptomatte_id("cube"), cryptomatte_id("sphere"),
                          cryptomatte_id("mädchen")}),
              testing::ElementsAre(0x248bfa47, 0xd9682f08, 0x591e9a8d, 0x6a4e5613));
  for (int i = 0; i < 2000; ++i)
    ASSERT_TRUE(std::isnormal(std::bit_cast<float>(cryptomatte_id(std::to_string(i)))));
}

TEST(Cryptomatte, CoverageIsRankedSumsToAlphaAndIsNamedInTheManifest) {
  // Clear glass has more coverage than alpha.
  const StoredImage image = render_and_read(
      layered_scene, ".exr", {{"image.transparent", "true"}, {"materials.glass.transmission_weight", "0"}});
  EXPECT_EQ(image.spec.get_string_attribute("cryptomatte/3ae39a5/name"), "CryptoObject");
  EXPECT_EQ(image.spec.get_string_attribute("cryptomatte/3ae39a5/hash"), "MurmurHash3_32");
  const std::map<std::string, std::set<std::string>> expected{
      {"CryptoObject", {"disk#1", "sphere#1", "mädchen", R"(a "b".c\d)", "cube"}},
      {"CryptoMaterial", {"default", "glass", "lamp", "paint"}}};
  for (const auto& entry : expected) {
    const auto manifest =
        nlohmann::json::parse(image.spec
                                  .get_string_attribute(fmt::format("cryptomatte/{:07x}/manifest",
                                                                    cryptomatte_id(entry.first) >> 4))
                                  .c_str());
    std::map<std::uint32_t, std::string> names;
    for (const auto& item : manifest.items())
      names[std::stoul(item.value().get<std::string>(), nullptr, 16)] = item.key();
    std::set<std::string> seen;
    for_each_pixel(image.frame.window, [&](int x, int y) {
      std::vector<float> coverage;
      for (int rank = 0; rank < 6; ++rank) {
        const auto value = [&](char suffix) {
          return image.at(x, y,
                          channel_number(image, fmt::format("{}{:02}.{}", entry.first, rank / 2, suffix)));
        };
        coverage.push_back(value(rank % 2 == 0 ? 'g' : 'a'));
        if (coverage.back() > 0)
          seen.insert(names.at(std::bit_cast<std::uint32_t>(value(rank % 2 == 0 ? 'r' : 'b'))));
      }
      ASSERT_TRUE(std::ranges::is_sorted(coverage, std::greater()));
      ASSERT_NEAR(std::accumulate(coverage.begin(), coverage.end(), 0.0), image.at(x, y, 3), 1e-5);
    });
    EXPECT_EQ(seen, entry.second);
  }
}

TEST(Passes, SurviveEveryCompressionThatIsAllowed) {
  const StoredImage plain = render_and_read(layered_scene, ".exr", {{"image.compression", "none"}});
  for (const char* compression : {"rle", "zips", "zip", "piz", "b44"}) {
    const StoredImage packed = render_and_read(layered_scene, ".exr", {{"image.compression", compression}});
    EXPECT_EQ(packed.spec.get_string_attribute("compression"), compression);
    EXPECT_TRUE(packed.values == plain.values) << compression;
  }
}

TEST(Passes, NeedAnExr) {
  EXPECT_THAT(error_from([] { render_and_read(layered_scene, ".png"); }),
              HasSubstr("only an EXR can hold passes"));
}

}  // namespace
}  // namespace octaray::test
