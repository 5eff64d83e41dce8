#include <ranges>

#include "scene/document.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

std::string complaint(const std::string& yaml, const std::vector<Override>& overrides = {}) {
  return error_from([&] { check(parse_scene(yaml, "s.yaml", overrides)); });
}

TEST(Loader, ReadsValuesAndLeavesDefaults) {
  const Scene scene = parse_scene(R"(
image: {size: [640, 480], filter: tent}
background: "#ff8000"
objects:
  - {type: sphere, radius: +2.5e0, scale: 2, center: [1, .5, -3.]})");
  EXPECT_EQ(scene.image.size, (Vec2{640, 480}));
  EXPECT_EQ(scene.image.filter, Filter::tent);
  EXPECT_EQ(scene.integrator.type, Method::path);
  EXPECT_NEAR(scene.background->g, 0.215861, 1e-6);
  EXPECT_EQ(std::get<object::Sphere>(scene.objects[0].form).radius, 2.5);
  EXPECT_EQ(scene.objects[0].placement.scale.z, 2);
  EXPECT_EQ(scene.objects[0].placement.center, (Vector{1, 0.5, -3}));
}

TEST(Loader, SaysWhereAndWhy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"objects:\n  - type: sphere\n    radus: 1", "s.yaml:3:5: unknown key 'radus'; did you mean 'radius'?"},
      {"objects:\n  - tpye: sphere", "s.yaml:2:5: unknown key 'tpye'; did you mean 'type'?"},
      {"objects: [{type: sphear}]", "s.yaml:1:18: unknown type 'sphear'; did you mean 'sphere'?"},
      {"objects: {type: torus}", "s.yaml:1:17: unknown type 'torus'; that is for a shape, as in {type: sdf"},
      {"objects: {type: box, rounding: 1}", "s.yaml:1:22: unknown key 'rounding'; that is for a shape"},
      {"shapes: {a: {type: svg}}", "s.yaml:1:20: unknown type 'svg'; that is for a profile"},
      {"objects: {type: box, material: {color: 1}}", "s.yaml:1:32: 'material' takes a name"},
      {"materials: {m: {type: principled, roughness: 1}}", "'specular_roughness' or 'fuzz_roughness'"},
      {"materials: {m: {color: #ff0000}}", "needs quotes"},
      {"lights: {type: point, intensity: -1}", "s.yaml:1:34: 'intensity' must not be negative"},
      {"objects: [{radius: 1}]", "s.yaml:1:11: missing key 'type'"},
      {"objects: [{type: sdf}]", "s.yaml:1:11: missing key 'shape'"},
      {"image:\n  samples: 1\n  samples: 2", "s.yaml:3:3: repeated key 'samples', first given on line 2"},
      {"image: {samples: many}", "s.yaml:1:18: expected a finite number, found 'many'"},
      {"image: {samples: 1.5}", "s.yaml:1:18: expected a whole number"},
      {"image: {size: [100, 200000]}", "s.yaml:1:15: 'size' must be between 1 and 131072, but is 200000"},
      {"image: {passes: [depht]}", "s.yaml:1:18: unknown pass 'depht'; did you mean 'depth'?"},
      {"image: {passes: steps, compression: dwaa}", "s.yaml:1:37: 'compression' would change the counts"},
      {"image: {passes: depth, compression: pxr24}", "s.yaml:1:37: 'compression' would round the floats"},
      {"materials: {m: {base_color: 1}}", "s.yaml:1:17: 'base_color' needs 'type: principled'"},
      {"objects: [{type: sphere, radius: .nan}]", "s.yaml:1:34: expected a finite number"},
      {"objects: [{type: sphere, radius: nan}]", "s.yaml:1:34: expected a finite number"},
      {"objects: [{type: sphere, radius: -1}]", "s.yaml:1:34: 'radius' must be positive, but is -1"},
      {"objects: [{type: sphere, radius: 1,5}]", "s.yaml:1:36: decimals take a point, not a comma"},
      {"objects:\n- type: sphere\n  radius: 1,5", "s.yaml:3:11: expected a number with a decimal point"},
      {"objects: [{type: sphere, scale: [1, 0, 1]}]", "s.yaml:1:33: 'scale' must not be zero"},
      {"materials: {clay: {}}\nobjects: [{type: box, material: cly}]",
       "s.yaml:2:33: unknown material 'cly'; did you mean 'clay'?"},
      {"materials: {m: {type: principled, base_metalness: 2}}",
       "s.yaml:1:51: 'base_metalness' must be between 0 and 1"},
      {"materials: {m: {color: {type: noise, colors: [0, 3]}}}",
       "s.yaml:1:50: 'colors' must be between 0 and 1"},
      {"materials: {m: {color: {type: image, file: gone.png}}}",
       "s.yaml:1:44: cannot read 'gone.png': No such file"},
      {"background: #ff0000\nobjects: []", "s.yaml:1:1: expected a colour"},
      {"camera: {position: [1, 2, 3], look_at: [1, 2, 3]}",
       "s.yaml:1:40: 'look_at' must differ from 'position'"},
      {"image:\n\tsamples: 1", "indent with spaces, not tabs"},
      {"camera: {position: [0, 5, 0], up: [0, 1, 0]}", "s.yaml:1:35: 'up' must not be zero or parallel"},
      {"camera: {fov: 180}", "s.yaml:1:15: 'fov' must be between"},
      {"objects: [{type: sdf, shape: {type: round, of: {type: box, size: -1}}}]",
       "s.yaml:1:66: 'size' must be positive"},
      {"objects: [{type: sdf, shape: {type: twist, of: {type: plane}}}]",
       "s.yaml:1:30: this shape is endless"},
      {"objects: [{type: sdf, shape: {type: repeat, of: {type: gyroid}}}]",
       "s.yaml:1:30: more than 4096 copies overlap"},
      {"shapes: {a: {type: use, shape: a}}\nobjects: [{type: sdf, shape: {type: use, shape: a}}]",
       "s.yaml:1:13: the shape 'a' uses itself"},
      {"objects: &all [*all]", "s.yaml:1:16: alias cycle"},
      {"image: {}\n---\nimage: {}", "s.yaml:3:1: a second YAML document"},
      {"image: {samples: 1", "invalid YAML"},
      {"# nothing", "s.yaml:1:1: the scene is empty"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_THAT(complaint(yaml), HasSubstr(message)) << yaml;
}

TEST(Loader, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(complaint(std::string(100'000, '[')), HasSubstr("s.yaml:1:481: nested more than 480"));
  std::string dashes;
  for (int level = 0; level < 1500; ++level) dashes += "- ";
  EXPECT_THAT(complaint(dashes + "1"), HasSubstr("nested more than 480"));
  EXPECT_THAT(complaint(std::string(limits::scene_bytes + 1, ' ')), HasSubstr("at most 64 MiB"));
  EXPECT_THAT(error_from([] { load_scene("/dev/zero"); }), HasSubstr("at most 64 MiB"));

  std::string aliases = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 40; ++level)
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  EXPECT_THAT(complaint(aliases), HasSubstr("once aliases are expanded"));
  EXPECT_THAT(complaint("objects: [{type: sdf, shape: {type: polar_repeat, count: 10000, of: {type: "
                        "polar_repeat, count: 10000, of: {type: box}}}}]"),
              HasSubstr("expand to more than 2000000 instructions"));
}

TEST(Loader, TakesFilesAsEditorsSaveThem) {
  for (const std::string yaml :
       {"\xEF\xBB\xBFimage:\r\n  samples: 7\r\n", "{\n\t\"image\":\t{\n\t\t\"samples\": 7\n\t}\n}\n",
        R"({"image":{"samples":7.0}})", "# old\rimage:\r\xC2\xA0 samples:\xC2\xA0 7\r",
        "---\nimage: {samples: 7,}  # ünïcode [\n...\n",
        "image: {<<: {samples: 7, seed: 1}, seed: 2}\nlights:\n"}) {
    EXPECT_EQ(parse_scene(yaml).image.samples, 7) << yaml;
  }
}

TEST(Loader, ReadsTheEscapesThatJsonWritersUse) {
  EXPECT_EQ(parse_scene(R"({"objects": [{"type": "box", "name": "\u00e4\ud83e\udd8a"}]})").objects[0].name,
            "ä🦊");
}

void expect_same_nodes(const YamlNode& one, const YamlNode& other) {
  ASSERT_EQ(std::tuple(one.kind, one.text, one.line, one.column, one.offset, one.entries.size()),
            std::tuple(other.kind, other.text, other.line, other.column, other.offset, other.entries.size()));
  for (const auto& [own, same] : std::views::zip(one.entries, other.entries)) {
    if (own.key) expect_same_nodes(*own.key, *same.key);
    expect_same_nodes(*own.value, *same.value);
  }
}

TEST(Loader, JsonHasTheValuesAndPlacesThatItWouldHaveAsYaml) {
  const std::string json =
      "\n { \"a\": [1, -2.50,1e-7, 18446744073709551616,true ,null, [], {}],\r\n\t"
      R"("ä\"]": {"b":"x\\", "c": "\n\/\u00e9, [:", "d": null, "e": "null"},)"
      "\n\n\"f\":false}\n";
  // JSON has no comments.
  expect_same_nodes(*parse_yaml(json, "s"), *parse_yaml(json + "# So this is YAML.", "s"));
  EXPECT_EQ(complaint(R"({"image": {"samples": 1, "samples": 2}})"),
            "s.yaml:1:26: repeated key 'samples', first given on line 1");
}

TEST(Loader, OverridesOneValueByItsPath) {
  const std::string yaml = "objects: [&ball {type: sphere}, *ball, {type: box, name: crate}]";
  const Scene scene = parse_scene(yaml, "s.yaml",
                                  {{"objects.1.radius", "3"},
                                   {"objects.crate.size", "[1, 2, 3]"},
                                   {"background", "#ffffff"},
                                   {"image.filter", "box"}});
  EXPECT_EQ(std::get<object::Sphere>(scene.objects[0].form).radius, 1);
  EXPECT_EQ(std::get<object::Sphere>(scene.objects[1].form).radius, 3);
  EXPECT_EQ(std::get<object::Box>(scene.objects[2].form).size.y, 2);
  EXPECT_EQ(scene.background, (Color{1, 1, 1}));
  EXPECT_EQ(scene.image.filter, Filter::box);
  EXPECT_THAT(complaint(yaml, {{"image.filtr", "box"}}),
              HasSubstr("--set image.filtr:1:1: unknown key 'filtr'"));
  EXPECT_THAT(complaint(yaml, {{"objects.9.radius", "1"}}), HasSubstr("has no '9'"));
}

TEST(Loader, ChecksScenesThatAreBuiltInCode) {
  Scene scene;
  scene.objects = {{}, {.form = object::Sphere{-2}}};
  EXPECT_EQ(error_from([&] { render_to_memory(scene); }),
            "objects.1.radius: 'radius' must be positive, but is -2");
}

TEST(Loader, SurvivesDamagedScenes) {
  const std::string whole = read_bytes(OCTARAY_SOURCE_DIR "/scenes/mixed.yaml");
  const std::string letters = "{}[]:,-&*#'\"\n \t0e.<|>!?";
  Random random(3);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string damaged = whole;
    for (int hits = 1 + random.below(3); hits > 0; --hits) {
      damaged[random.below(static_cast<int>(whole.size()))] =
          letters[random.below(static_cast<int>(letters.size()))];
    }
    const std::string message = complaint(damaged);
    if (message == "no error") continue;
    EXPECT_THAT(message, testing::ContainsRegex("^s.yaml:[1-9][0-9]*:[1-9][0-9]*: ")) << damaged;
    ++refused;
  }
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace octaray::test
