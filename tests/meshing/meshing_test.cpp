#include <fmt/format.h>

#include <ranges>
#include <set>

#include "cli/program.h"
#include "geometry/tree_maker.h"
#include "meshing/cube_cases.h"
#include "support/meshes.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(MeshingKernels);

Triangles mesh_of_objects(const std::string& objects, const MeshOptions& options) {
  return mesh_to_memory(parse_scene("objects: [" + objects + "]", OCTARAY_SOURCE_DIR "/scenes/scene.yaml"),
                        options);
}

Triangles mesh_of_shape(const std::string& shape, const MeshOptions& options) {
  return mesh_of_objects("{type: sdf, shape: " + shape + "}", options);
}

void expect_solid(const Triangles& mesh, double volume) {
  EXPECT_EQ(flaw_of(mesh), "");
  EXPECT_NEAR(volume_of(mesh) / volume, 1, 0.005);
}

TEST(MarchingCubes, AnySignsAndAnyPlacesGiveAClosedSurfaceThatNeverCrossesItself) {
  constexpr int side = 6;
  Random random(1);
  std::set<unsigned> cases;
  for (int trial = 0; trial < 60; ++trial) {
    std::set<std::array<int, 3>> inside;
    for (int i = 0; i < 64; ++i) {
      if (random.below(2) == 0) inside.insert({1 + i % 4, 1 + i / 4 % 4, 1 + i / 16});
    }
    Triangles mesh;
    std::map<std::array<int, 4>, std::uint32_t> numbers;
    for (int i = 0; i < (side - 1) * (side - 1) * (side - 1); ++i) {
      const auto corner = [i](int n) {
        return std::array{i % 5 + (n & 1), i / 5 % 5 + (n >> 1 & 1), i / 25 + (n >> 2)};
      };
      unsigned signs = 0;
      for (int n = 0; n < 8; ++n) signs |= static_cast<unsigned>(inside.contains(corner(n))) << n;
      cases.insert(signs);
      const auto vertex_on = [&](int edge) {
        const auto [x, y, z] = corner(edge / 3);
        const auto [known, is_new] = numbers.try_emplace({x, y, z, edge % 3}, mesh.positions.size());
        if (is_new)
          component(mesh.positions.emplace_back(cast<float>(Vec3{x, y, z})), edge % 3) +=
              random.between(0.03, 0.97);
        return known->second;
      };
      for (const auto [a, b, c] : meshing::triangles_of_cube(signs))
        mesh.faces.push_back({vertex_on(a), vertex_on(b), vertex_on(c)});
    }
    ASSERT_EQ(flaw_of(mesh), "");
    EXPECT_GT(volume_of(mesh), 0);
  }
  EXPECT_GT(cases.size(), 250);
}

TEST(MeshJudge, FindsHolesAndCrossings) {
  Triangles mesh = mesh_of_shape("{type: sphere}", {.cell = 0.3});
  mesh.positions[0] = -mesh.positions[0] * 2.0F;
  EXPECT_THAT(flaw_of(mesh), HasSubstr("cross"));
  mesh.faces.pop_back();
  EXPECT_THAT(flaw_of(mesh), HasSubstr("fan"));
}

TEST_P(MeshingKernels, VolumesMatchTheirClosedFormsEvenAtAFewCells) {
  const std::string turned = ", rotate: [20, 33, 47]}";
  for (const auto& [shape, volume] : std::vector<std::pair<std::string, double>>{
           {"{type: sphere, radius: 0.3}", 4 * pi / 3 * 0.027},
           {"{type: torus, minor_radius: 0.15}", 2 * square(pi * 0.15)},
           {"{type: cylinder" + turned, pi / 4},
           {"{type: cone, height: 2" + turned, pi / 6},
           {"{type: shell, thickness: 0.2, of: {type: sphere, radius: 0.6}}", 4 * pi / 3 * (0.343 - 0.125)},
           {"{type: menger, iterations: 2" + turned, 8 * square(20.0 / 27)},
           {"{type: glsl, code: 'float map(vec3 p) { return length(p) - 0.5; }'}", pi / 6}}) {
    SCOPED_TRACE(shape);
    expect_solid(mesh_of_shape(shape, {.cell = 0.05, .isa = GetParam()}), volume);
  }
}

TEST(Meshing, ABoxAtAnyAngleHasSharpCornersAndFewTriangles) {
  Random random(2);
  const Vector half{1, 0.5, 0.65};
  for (int trial = 0; trial < (OCTARAY_SANITIZED == 1 ? 4 : 40); ++trial) {
    const Vector turn = trial == 0 ? Vector{} : random.in_cube(90);
    const double cell = random.between(0.02, 0.1);
    SCOPED_TRACE(fmt::format("{} at {}", text(turn), cell));
    const Triangles mesh = mesh_of_shape(
        fmt::format("{{type: box, size: {}, rotate: {}}}", text(half * 2.0), text(turn)), {.cell = cell});
    expect_solid(mesh, 2.6);
    EXPECT_LE(mesh.faces.size(), 24);
    for (const Face& face : mesh.faces) {
      for (std::size_t i = 0; i < 3; ++i) {
        const Vector middle =
            cast<double>(mix(mesh.positions[face[i]], mesh.positions[face[(i + 1) % 3]], 0.5F));
        EXPECT_LT(abs(largest(abs(rotation(turn).transposed(middle)) - half)), 0.1 * cell);
      }
    }
  }
}

TEST(Meshing, TheRimsOfADrilledHoleAreSharp) {
  constexpr double cell = 0.03;
  const Vector turn{25, 10, 50};
  const Triangles mesh =
      mesh_of_shape("{type: difference, rotate: " + text(turn) +
                        ", of: [{type: cylinder, radius: 1}, {type: cylinder, radius: 0.4}]}",
                    {.cell = cell});
  expect_solid(mesh, pi * (1 - 0.16));
  for (int i = 0; i < 200; ++i) {
    const double radius = i % 2 == 0 ? 1 : 0.4;
    const Vector rim =
        rotation(turn).point(Vector{radius * std::cos(i), i % 4 < 2 ? 0.5 : -0.5, radius * std::sin(i)});
    double nearest = infinity;
    for (const Face& face : mesh.faces) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vector start = cast<double>(mesh.positions[face[corner]]);
        const Vector span = cast<double>(mesh.positions[face[(corner + 1) % 3]]) - start;
        nearest = min(nearest, length(rim - start -
                                      span * clamp(dot(rim - start, span) / length_squared(span), 0.0, 1.0)));
      }
    }
    EXPECT_LT(nearest, 0.1 * cell) << i;
  }
}

TEST(Meshing, FractalsAndRandomTreesAreClosedAndNeverCrossThemselves) {
  const MeshOptions options{.cell = OCTARAY_SANITIZED == 1 ? 0.15 : 0.06,
                            .bounds = {{splat(-1.5), splat(1.5)}}};
  for (const char* shape : {"{type: mandelbulb}", "{type: julia}", "{type: mandelbox, scale: 0.4}",
                            "{type: gyroid, thickness: 0.07, scale: 2}"}) {
    const Triangles mesh = mesh_of_shape(shape, options);
    EXPECT_EQ(flaw_of(mesh), "") << shape;
    EXPECT_GT(volume_of(mesh), 0.2) << shape;
  }
  for (unsigned seed = 0; seed < (OCTARAY_SANITIZED == 1 ? 3 : 100); ++seed) {
    const Scene scene = parse_scene("objects: [{type: sphere, radius: 0.2}, {type: sdf, shape: " +
                                    TreeMaker(seed).of_everything(3) + "}]");
    EXPECT_EQ(flaw_of(mesh_to_memory(scene, options)), "") << seed;
  }
}

TEST(Meshing, SolidsThatTouchAreOneAndAFlushCutIsOpen) {
  const Triangles joined = mesh_of_objects(
      "{type: group, rotate: [10, 20, 30], of: [{type: box}, {type: box, center: [1, 0, 0]}]}",
      {.cell = 0.04});
  expect_solid(joined, 2);
  EXPECT_EQ(2 * joined.positions.size(), joined.faces.size() + 4) << "Euler's formula for one piece";
  const Triangles pipe = mesh_of_shape(
      "{type: difference, of: [{type: box}, {type: box, size: [0.5, 1, 0.5]}]}", {.cell = 0.04});
  expect_solid(pipe, 0.75);
  EXPECT_EQ(2 * pipe.positions.size(), pipe.faces.size()) << "and for one hole";
}

TEST(Meshing, TakesEveryKindOfSolidInTheScenesCoordinates) {
  const Scratch folder;
  const std::string points =
      folder.write("points.ply",
                   "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty "
                   "float z\nend_header\n-1 0 0\n1 0 0\n");
  const std::string box = folder.write("box.obj", box_as_obj({1, 2, 0.5}));
  for (const auto& [object, volume] : std::vector<std::pair<std::string, double>>{
           {"type: paraboloid", pi / 8},
           {"type: hyperboloid", pi * (0.0625 + 0.1875 / 3)},
           {"type: cone, top_radius: 0.25", pi / 3 * (0.25 + 0.125 + 0.0625)},
           {"type: ellipsoid, scale: [-1, 2, 1]", 2 * pi / 3},
           {"type: quadric, capped: true, min: [-2, 0, -2], max: [2, 2, 2]", 2 * pi / 3},
           {"type: spheres, radius: 0.5, file: " + points, pi / 3},
           {"type: copies, of: {type: box}, scale: [1, 2, 1], file: " + points, 4},
           {"type: mesh, file: " + box, 1}}) {
    SCOPED_TRACE(object);
    const Triangles mesh = mesh_of_objects("{" + object + ", translate: [50, 0, 0]}", {.cell = 0.04});
    expect_solid(mesh, volume);
    EXPECT_NEAR(mesh.positions[0].x, 50, 1.6);
  }
}

TEST(Meshing, BoundsCutAndCloseWhatIsEndless) {
  EXPECT_THAT(error_from([] { mesh_of_objects("{type: sphere}, {type: plane}", {}); }),
              HasSubstr("'plane#1' is endless, so it needs bounds"));
  expect_solid(mesh_of_objects("{type: sphere}, {type: plane}",
                               {.cell = 0.05, .bounds = {{Vector{2, 2, 2}, Vector{-2, -1, -2}}}}),
               16 + 2 * pi / 3);
  expect_solid(
      mesh_of_objects("{type: sphere, name: ball}, {type: plane}", {.cell = 0.1, .objects = {"ball"}}),
      4 * pi / 3);
}

TEST(Meshing, RefusesWhatCannotBeDoneAndSaysWhy) {
  const auto complaint = [](const char* objects, const MeshOptions& options) {
    return error_from([&] { mesh_of_objects(objects, options); });
  };
  EXPECT_THAT(complaint("{type: sphere}", {.cell = 1e-5}), HasSubstr("the limit is 16000"));
  EXPECT_THAT(complaint("{type: sphere, translate: [1e6, 0, 0]}", {.cell = 0.01}),
              HasSubstr("far from the origin"));
  EXPECT_THAT(complaint("{type: box, size: [1, 1e-4, 1]}", {.cell = 0.1}), HasSubstr("as thick as a cell"));
  EXPECT_THAT(complaint("{type: sphere, name: ball}", {.objects = {"bal"}}), HasSubstr("'ball'"));
  std::string notice;
  EXPECT_THAT(complaint("{type: disk}", {.on_notice = [&](const std::string& own) { notice = own; }}),
              HasSubstr("no solids"));
  EXPECT_THAT(notice, HasSubstr("'disk#1' is left out"));
}

class MeshFiles : public testing::Test {
 protected:
  Scratch folder_;
  Scene scene_ = parse_scene(R"(
materials:
  red: {color: [0.8, 0, 0]}
  "gold \"leaf\"": {type: principled, base_metalness: 1, base_color: [1, 0.75, 0.25], specular_roughness: 0.25}
objects:
- {type: box, name: "base\nf 1 2 3", material: red, size: [2, 0.5, 2]}
- {type: sphere, name: ball, material: "gold \"leaf\"", radius: 0.5, center: [0, 0.25, 0]})");
  static constexpr double volume = 2 + pi / 12;

  std::shared_ptr<const Model> read_back(const std::string& name) {
    mesh_to_files(scene_, {folder_ / name}, {.cell = 0.05});
    return std::get<object::Mesh>(load_scene(folder_ / name).objects[0].form).model;
  }
};

TEST_F(MeshFiles, EachFormatHoldsTheSameSolid) {
  for (const char* name : {"a.stl", "a.PLY", "a.obj", "a.glb"}) {
    const auto model = read_back(name);
    Triangles all;
    for (const Triangles& part : model->meshes | std::views::join) {
      const auto first = static_cast<std::uint32_t>(all.positions.size());
      all.positions.append_range(part.positions);
      for (const auto [a, b, c] : part.faces) all.faces.push_back({first + a, first + b, first + c});
    }
    EXPECT_NEAR(volume_of(all), volume, 0.005 * volume) << name;
  }
}

TEST_F(MeshFiles, PlyHasColoursThatDoNotRunAndTrueNormals) {
  const auto model = read_back("a.ply");
  const Triangles& part = model->meshes[0][0];
  for (const Face& face : part.faces) {
    for (const std::uint32_t vertex : face) {
      const Vec3<float> from_ball = part.positions[vertex] - Vec3{0.0F, 0.25F, 0.0F};
      const auto is_far = [&](std::uint32_t other) {
        return length(part.positions[other].x, part.positions[other].z) > 0.8;
      };
      if (std::ranges::any_of(face, is_far)) {
        EXPECT_LT(length(part.colors[vertex] - Vec3{0.8F, 0.0F, 0.0F}), 0.03);
      } else if (from_ball.y > 0.1) {
        EXPECT_LT(length(part.colors[vertex] - Vec3{1.0F, 0.75F, 0.25F}), 0.01);
        EXPECT_LT(length(part.normals[vertex] - normalize(from_ball)), 0.03) << text(cast<double>(from_ball));
      }
    }
  }
}

TEST_F(MeshFiles, GlbHasNamesAndMaterials) {
  const auto model = read_back("a.glb");
  EXPECT_THAT(model->instances,
              testing::UnorderedElementsAre(testing::Field(&Model::Instance::name, "ball"),
                                            testing::Field(&Model::Instance::name, "base\nf 1 2 3")));
  const auto& gold = std::get<material::Principled>(model->materials.at("a.glb/gold \"leaf\"").form);
  EXPECT_TRUE(gold.base_color.is({1, 0.75, 0.25}) && gold.base_metalness.is(1) &&
              gold.specular_roughness.is({0.25, 0.25, 0.25}));
}

TEST_F(MeshFiles, GlbKeepsTheLobesThatItHasExtensionsFor) {
  scene_.materials.at("red") = parse_scene(R"(
materials:
  gem: {type: principled, transmission_weight: 1, transmission_dispersion_scale: 0.5, specular_weight: 0.5,
        transmission_dispersion_abbe_number: 20, thin_film_weight: 1, thin_film_thickness: 0.25})")
                                   .materials.at("gem");
  const auto model = read_back("a.glb");
  const auto& gem = std::get<material::Principled>(model->materials.at("a.glb/red").form);
  EXPECT_TRUE(gem.specular_weight.is(0.5) && gem.thin_film_weight.is(1) && gem.thin_film_thickness.is(0.25));
  EXPECT_TRUE(gem.transmission_dispersion_scale.is(1) && gem.transmission_dispersion_abbe_number.is(40));
}

TEST_F(MeshFiles, ALevelSetComesBackAsAShapeThatCanBeRoundedBeyondItsBand) {
  mesh_to_files(parse_scene("objects: [{type: sdf, translate: [3, 0, 0], shape: {type: shell, thickness: "
                            "0.6, of: {type: sphere}}}]"),
                {folder_ / "a.vdb"}, {.cell = 0.05});
  const std::string grid = "{type: grid, file: " + (folder_ / "a.vdb").string() + "}";
  expect_solid(mesh_of_shape(grid, {.cell = 0.1}), 4 * pi / 3 * (std::pow(1.3, 3) - std::pow(0.7, 3)));
  const Triangles rounded = mesh_of_shape("{type: round, radius: 0.4, of: " + grid + "}", {.cell = 0.1});
  for (const Vec3<float>& position : rounded.positions)
    EXPECT_NEAR(abs(length(position - Vec3{3.0F, 0.0F, 0.0F}) - 1), 0.7, 0.03);
}

TEST_F(MeshFiles, HaveTheSameBytesOnAnyThreads) {
  const std::vector<std::filesystem::path> files{folder_ / "a.glb", folder_ / "a.vdb"};
  double done = 0;
  mesh_to_files(scene_, files, {.cell = 0.03, .threads = 1, .on_progress = [&](double fraction) {
                                  EXPECT_GE(fraction, std::exchange(done, fraction));
                                }});
  EXPECT_GT(done, 0.9);
  const std::string first = read_bytes(files[0]) + read_bytes(files[1]);
  mesh_to_files(scene_, files, {.cell = 0.03, .threads = 5});
  EXPECT_TRUE(read_bytes(files[0]) + read_bytes(files[1]) == first);
}

TEST_F(MeshFiles, AFailureLeavesTheOldFileAndNoOther) {
  const auto file = folder_.write("a.stl", "old");
  std::atomic<bool> cancel = false;
  EXPECT_THROW(mesh_to_files(scene_, {file, folder_ / "b.ply"},
                             {.on_progress = [&](double /*fraction*/) { cancel = true; }, .cancel = &cancel}),
               Cancelled);
  EXPECT_THAT(error_from([&] { mesh_to_files(scene_, {file, folder_ / "a.fbx"}); }),
              HasSubstr("must end in"));
  EXPECT_THAT(folder_.names(), testing::ElementsAre("a.stl"));
  EXPECT_EQ(read_bytes(file), "old");
}

TEST_F(Program, MeshesASceneAndRendersTheMeshButNeverReplacesIt) {
  ASSERT_EQ(octaray("mesh ball.yaml --cell 0.1 --bounds -2,0,-2,2,2,2 --object 'sphere#1'"), 0) << messages;
  EXPECT_THAT(messages, HasSubstr("20x10x20 cells of 0.1"));
  EXPECT_EQ(octaray("render ball.stl --size 16x16 --spp 1"), 0) << messages;
  EXPECT_EQ(octaray("mesh ball.stl"), 1);
  EXPECT_THAT(messages, HasSubstr("it would replace"));
  EXPECT_EQ(octaray("mesh ball.yaml --bounds 1,2,3"), 2);
}

}  // namespace
}  // namespace octaray::test
