#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "math/triangle.h"
#include "support/files.h"
#include "support/meshes.h"
#include "support/scenes.h"
#include "text/plain_text.h"

namespace octaray::test {
namespace {

template <class T>
std::string bytes_of_list(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

class Models : public testing::Test {
 protected:
  const Model& read(const std::string& name, const std::string& bytes) {
    scene_ = load_scene(folder_.write(name, bytes));
    return *std::get<object::Mesh>(scene_.objects[0].form).model;
  }
  const Triangles& only_part(const std::string& name, const std::string& bytes) {
    return read(name, bytes).meshes.at(0).at(0);
  }
  std::string complaint(const std::string& name, const std::string& bytes) {
    return error_from([&] { read(name, bytes); });
  }

  /// Also of those that are folded over.
  static double area_of(const Triangles& part) {
    double total = 0;
    for (const Face& face : part.faces)
      total += length(Triangle<double>::of(part.positions, face).area_vector());
    return total;
  }

  /// Red and green above blue and white.
  void write_quarters(const std::string& name) {
    write_image(folder_ / name, 2, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1});
  }

  /// The colours of a model that fills the square from -1 to 1, near its top left and its bottom right.
  std::pair<Vector, Vector> corner_colors(const std::string& name) {
    const Picture picture = render_to_memory(
        load_scene(folder_ / name,
                   {{"camera", "{type: orthographic, position: [0, 0, 5], look_at: [0, 0, 0], height: 2}"},
                    {"integrator.type", "flat"},
                    {"image", "{size: [10, 10], samples: 4, filter: box}"}}));
    return {color_at(picture, 2, 2), color_at(picture, 7, 7)};
  }

  Scratch folder_;
  Scene scene_;
};

TEST_F(Models, ObjReadsTheSameHoweverItIsSaved) {
  const std::string clean = box_as_obj({1, 2, 3});
  std::string wide = "\xFF\xFE";
  for (const char letter : clean) wide += {letter, '\0'};
  const std::string relative =
      clean.substr(0, clean.find('f')) +
      "f -8 -6 -5 -7\nf 5//1 6//1 8//1 7//1\nf 1/ 2/ 6/ \\\n5/\nf 1 5 7 3 # side\nf 2 4 8 6\nf 3 7 8 4";
  for (const std::string& text :
       {clean, replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean, wide,
        replace_all(clean, " ", " \t"), relative, clean + "f 1 1 2\nl 1 2\np 3\n"}) {
    const Triangles& part = only_part("a.obj", text);
    EXPECT_EQ(part.faces.size(), 12) << text;
    EXPECT_NEAR(volume_of(part), 6, 1e-6) << text;
  }
}

TEST_F(Models, AFlatOneIsInViewAlongWhicheverAxisItFaces) {
  for (const char* corners : {"v 1 0 0\nv 0 1 0\n", "v 0 1 0\nv 0 0 1\n", "v 0 0 1\nv 1 0 0\n"}) {
    const Picture picture =
        render_to_memory(load_scene(folder_.write("flat.obj", std::string(corners) + "v 0 0 0\nf 1 2 3"),
                                    {{"image", "{size: [32, 32], samples: 1, passes: [depth]}"}}));
    int covered = 0;
    for_each_pixel(picture.frame.window, [&](int x, int y) {
      covered += picture.at(x, y, channel_number(picture, "Z")) < 99 ? 1 : 0;
    });
    EXPECT_GT(covered, 20) << corners;
  }
}

TEST_F(Models, BlendersMetalAndGlassAreKeptAndItsLedLightsNothing) {
  folder_.write(
      "a.mtl",
      "# Blender 3.4.1 MTL File\nnewmtl Gold\nKa 1 1 1\nillum 3\nnewmtl Glass\nKa 1 1 1\nKd 0.5 1 0.5\n"
      "Ni 1.25\nTf 1 1 1\nillum 2\nnewmtl Led\nKe 9 0 0\n");
  const Model& model = read(
      "a.obj",
      "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0.01\nusemtl Gold\nf 1 2 3\nusemtl Led\nf 1 2 4\n");
  EXPECT_TRUE(std::get<material::Principled>(model.materials.at("a.obj/Gold").form).base_metalness.is(1));
  const auto& glass = std::get<material::Principled>(model.materials.at("a.obj/Glass").form);
  EXPECT_TRUE(glass.base_metalness.is(0) && glass.transmission_weight.is(1) &&
              glass.transmission_color.is({0.5, 1, 0.5}));
  EXPECT_TRUE(model.materials.at("a.obj/Led").only_glimmers);
  EXPECT_THAT(error_from([&] {
                parse_scene("materials: {a.obj/Gould: {}}\nobjects: [{type: mesh, file: a.obj}]",
                            folder_ / "a.yaml");
              }),
              HasSubstr("did you mean 'a.obj/Gold'?"));
}

TEST_F(Models, APolygonNeedNotBeConvex) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const int corners = 4 + trial * 3;
    std::string text;
    std::string face = "f";
    std::vector<Vector> points;
    const Transform turn = rotation(random.in_cube(90));
    for (int i = 0; i < corners; ++i) {
      const Vector point = points.emplace_back(
          turn.point(Vector{std::cos(2 * pi * i / corners), std::sin(2 * pi * i / corners), 0} *
                     random.between(0.1, 1)));
      text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
      face += fmt::format(" {}", i + 1);
    }
    double area = 0;
    for (int i = 0; i < corners; ++i) area += length(cross(points[i], points[(i + 1) % corners])) / 2;
    EXPECT_NEAR(area_of(only_part("a.obj", text + face)), area, 1e-5) << corners;
  }
}

TEST_F(Models, MissingNormalsAreSmoothOnABallAndSharpOnABox) {
  const Triangles ball = only_part("a.obj", ball_as_obj(16));
  for (const std::uint32_t vertex : ball.faces | std::views::join)
    EXPECT_GT(dot(ball.normals[vertex], ball.positions[vertex]), 0.998);
  const Triangles& box = only_part("a.obj", box_as_obj({1, 2, 3}));
  for (const Face& face : box.faces)
    EXPECT_EQ(box.normals[face[1]], direction_of(Triangle<float>::of(box.positions, face).area_vector()));
}

TEST_F(Models, CoordinatesOfASurveyKeepTheirPrecision) {
  const Model& model = read(
      "a.obj", "v 500000.01 5000000.02 0\nv 500000.02 5000000.02 0\nv 500000.01 5000000.03 0\nf 1 2 3\n");
  EXPECT_NEAR(area_of(model.meshes[0][0]), 5e-5, 1e-9);
  EXPECT_EQ(model.instances[0].rows[7], 5000000.02);
}

constexpr const char* textured_square =
    "mtllib my library.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl "
    "Old paint\nf 1/1 2/2 3/3 4/4\n";

TEST_F(Models, AnObjTextureIsFoundAndIsTheRightWayUp) {
  write_quarters("Quarters.PNG");
  folder_.write("my library.mtl",
                "newmtl unused\nmap_Kd none.png\nnewmtl Old paint\nKd 0 0 0\nmap_Kd -clamp on -s 1 1 1 "
                "C:\\Art\\quarters.png\n");
  folder_.write("a.obj", textured_square);
  const auto [top_left, bottom_right] = corner_colors("a.obj");
  EXPECT_LT(length(top_left - Vector{1, 0, 0}), 0.1);
  EXPECT_LT(length(bottom_right - Vector{1, 1, 1}), 0.1);
  EXPECT_THAT(error_from([&] { render_to_files(load_scene(folder_ / "a.obj"), {folder_ / "Quarters.PNG"}); }),
              HasSubstr("it would replace"));
}

TEST_F(Models, AMissingTextureIsNamedUnlessItsMaterialIsReplaced) {
  EXPECT_EQ(complaint("a.obj", textured_square), "no error");
  EXPECT_THAT(scene_.notices, testing::ElementsAre(HasSubstr("my library.mtl")));
  folder_.write("my library.mtl", "newmtl Old paint\nmap_Kd https://example.invalid/a.png\n");
  EXPECT_THAT(complaint("a.obj", textured_square), HasSubstr("nothing is fetched"));
  folder_.write("my library.mtl", "newmtl Old paint\nmap_Kd gone.png\n");
  EXPECT_THAT(complaint("a.obj", textured_square), HasSubstr("gone.png"));
  for (const char* yaml :
       {"materials: {a.obj/Old paint: {}}\nobjects: {type: mesh, file: a.obj}",
        "materials: {m: {}}\nobjects: {type: group, material: m, of: {type: mesh, file: a.obj}}"})
    EXPECT_EQ(error_from([&] { check(parse_scene(yaml, folder_ / "scene.yaml")); }), "no error");
}

constexpr const char* ply_vertices =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";

TEST_F(Models, PlyHasPolygonsStripsAndColoursOfFaces) {
  const std::string start = std::string("ply\nformat ascii 1.0\n") + ply_vertices;
  const std::string rows = "end_header\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n";
  const Triangles strip =
      only_part("a.ply", start + "element tristrips 1\nproperty list int int vertex_indices\n" + rows +
                             "5 0 1 3 2 -1\n");
  EXPECT_EQ(area_of(strip), 2);
  EXPECT_THAT(strip.normals, testing::Each(Vec3{0.0F, 0.0F, 1.0F}));
  const Triangles& colored =
      only_part("a.ply", start +
                             "element face 2\nproperty list uchar int vertex_index\nproperty uchar "
                             "red\nproperty uchar green\nproperty uchar blue\n" +
                             rows + "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n");
  EXPECT_EQ(colored.colors[colored.faces[0][0]], (Vec3{1.0F, 0.0F, 0.0F}));
  EXPECT_EQ(colored.colors[colored.faces[1][0]], (Vec3{0.0F, 0.0F, 1.0F}));
  EXPECT_THAT(complaint("a.ply", start + rows), HasSubstr("{type: spheres"));
}

TEST_F(Models, ABadIndexOrACutFileIsNamed) {
  EXPECT_THAT(complaint("a.obj", box_as_obj({1, 1, 1}) + "f 1 2 9\n"),
              HasSubstr("a.obj: line 15: there is no vertex 9"));
  EXPECT_THAT(complaint("a.obj", box_as_obj({1, 1, 1}) + "f 1 2"), HasSubstr("cut short"));
  const std::string ply = std::string("ply\nformat binary_little_endian 1.0\n") + ply_vertices +
                          "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
                          bytes_of_list<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) + '\4';
  EXPECT_EQ(area_of(only_part("a.ply", ply + bytes_of_list<int>({0, 1, 2, 3}))), 1);
  EXPECT_THAT(complaint("a.ply", ply + bytes_of_list<int>({0, 1, 2, 4})),
              HasSubstr("face 1 of 1: there is no vertex 4"));
  EXPECT_THAT(complaint("a.ply", ply + bytes_of_list<int>({0, 1, 2})), HasSubstr("cut short"));

  const std::string facet =
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nVERTEX 0 1 "
      "0\nendloop\nendfacet\n";
  EXPECT_EQ(area_of(only_part("a.stl", facet + "endsolid a")), 1);
  EXPECT_THAT(complaint("a.stl", facet), HasSubstr("cut short"));
  const auto binary = [](int count) {
    return fmt::format("{:80}", "solid, but binary") + bytes_of_list<int>({count}) +
           bytes_of_list<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + "  ";
  };
  EXPECT_EQ(area_of(only_part("a.stl", binary(1))), 1);
  EXPECT_THAT(complaint("a.stl", binary(2)), HasSubstr("1 of 2 triangles"));
}

TEST_F(Models, DamagedFilesGiveAMeshOrAnError) {
  Random random(4);
  const Scene source = parse_scene("objects: {type: cone}");
  int refused = 0;
  for (const std::string name : {"a.obj", "a.ply", "a.stl", "a.glb"}) {
    mesh_to_files(source, {folder_ / name}, {.cell = 0.3});
    const std::string whole = read_bytes(folder_ / name);
    for (int trial = 0; trial < 150; ++trial) {
      std::string damaged =
          whole.substr(0, trial % 4 == 0 ? 1 + random.below(static_cast<int>(whole.size())) : whole.size());
      for (int i = 0; i < trial % 4; ++i)
        damaged[random.below(static_cast<int>(damaged.size()))] = "0123456789-e\xff\x7f \n"[random.below(16)];
      const std::string outcome = error_from([&] {
        render_to_memory(load_scene(folder_.write(name, damaged), {{"image", "{size: [4, 4], samples: 1}"}}));
      });
      refused += outcome == "no error" ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
}

/// A square from -1 to 1, as a strip with uvs.
class Gltf : public Models {
 protected:
  using Json = nlohmann::json;

  Gltf() {
    accessor(bytes_of_list<float>({-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0}), 4, "VEC3", 5126);
    accessor(bytes_of_list<std::uint8_t>({0, 0, 0, 255, 255, 0, 255, 255}), 4, "VEC2", 5121);
    json_["accessors"][1]["normalized"] = true;
  }

  std::size_t view(const std::string& bytes) {
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_ += bytes + std::string(3 - (bytes.size() + 3) % 4, '\0');
    return json_["bufferViews"].size() - 1;
  }
  std::size_t accessor(const std::string& bytes, int count, const char* type, int component_type) {
    json_["accessors"].push_back(
        {{"bufferView", view(bytes)}, {"count", count}, {"type", type}, {"componentType", component_type}});
    return json_["accessors"].size() - 1;
  }
  Json& primitive() { return json_["meshes"][0]["primitives"][0]; }
  void wear(const char* material) {
    json_["materials"] = {Json::parse(material)};
    primitive()["material"] = 0;
  }

  [[nodiscard]] std::string glb() const {
    std::string text = json_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto number = [](std::size_t value) {
      return bytes_of_list<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + number(2) + number(28 + text.size() + buffer_.size()) + number(text.size()) + "JSON" +
           text + number(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

  Json json_ = Json::parse(
      R"({"asset": {"version": "2.0"}, "buffers": [{}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                               "meshes": [{"primitives": [{"mode": 5, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}]})");
  std::string buffer_;
};

TEST_F(Gltf, AnEmbeddedTextureIsTintedTransformedAndTheRightWayUp) {
  write_quarters("a.png");
  json_["images"] = {{{"bufferView", view(read_bytes(folder_ / "a.png"))}}};
  json_["textures"] = {{{"source", 0}}};
  wear(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0.25, 1], "baseColorTexture": {"index": 0}}})");
  folder_.write("a.glb", glb());
  EXPECT_LT(length(corner_colors("a.glb").first - Vector{0.5, 0, 0}), 0.1);
  EXPECT_LT(length(corner_colors("a.glb").second - Vector{0.5, 1, 0.25}), 0.1);
  // The specification's own example of a quarter turn, which takes the image's bottom left to the top left.
  json_["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
      {"offset", {0, 1}}, {"rotation", pi / 2}};
  folder_.write("a.glb", glb());
  EXPECT_LT(length(corner_colors("a.glb").first - Vector{0, 0, 0.25}), 0.1);
}

TEST_F(Gltf, ExtensionsBecomePrincipled) {
  wear(
      R"({"name": "gem", "emissiveFactor": [1, 0, 0], "pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {
    "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 2},
    "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0.25]},
    "KHR_materials_dispersion": {"dispersion": 0.5}, "KHR_materials_clearcoat": {"clearcoatFactor": 0.75},
    "KHR_materials_sheen": {"sheenColorFactor": [0.5, 0.25, 0]}, "KHR_materials_iridescence": {"iridescenceFactor": 1},
    "KHR_materials_emissive_strength": {"emissiveStrength": 9}, "KHR_materials_specular": {"specularFactor": 0.5}}})");
  read("a.glb", glb());
  const auto& gem = std::get<material::Principled>(scene_.materials.at("a.glb/gem").form);
  EXPECT_TRUE(gem.transmission_weight.is(1) && gem.specular_ior.is(2) && !gem.geometry_thin_walled);
  EXPECT_TRUE(gem.transmission_depth.is(3) && gem.transmission_color.is({1, 0.5, 0.25}) &&
              gem.transmission_dispersion_abbe_number.is(40));
  EXPECT_TRUE(gem.coat_weight.is(0.75) && gem.fuzz_weight.is(0.5) && gem.fuzz_color.is({1, 0.5, 0}));
  EXPECT_TRUE(gem.thin_film_thickness.is(0.4) && gem.emission_luminance.is(9) && gem.specular_weight.is(0.5));
}

TEST_F(Gltf, ItsCameraAndItsLightsAreUsedAtAnyExposure) {
  json_.update(Json::parse(R"({"scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0}, {"translation": [0, 0, 2], "children": [2]}, {"translation": [1, 0, 2], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 0.927295, "aspectRatio": 1}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "color": [0, 1, 0], "intensity": 100000}]}}})"));
  wear(
      R"({"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.4, 0.4, 0.4, 1]}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})");
  EXPECT_EQ(load_scene(folder_.write("a.glb", glb())).image.size, (Vec2{720, 720}));
  // The view is 4 high there, and the square is in its left half.
  const Picture picture = render_to_memory(
      load_scene(folder_ / "a.glb", {{"image", "{size: [16, 16], samples: 4, filter: box}"}}));
  for_each_pixel(picture.frame.window, [&](int x, int y) {
    EXPECT_LT(length(color_at(picture, x, y) - Vector{0, x < 8 && y >= 4 && y < 12 ? 0.4 : 0, 0}), 0.02)
        << x << ", " << y;
  });
}

TEST_F(Gltf, GlassWithNoVolumeIsThinUnlessItIsBlenders) {
  wear(R"({"name": "Glass", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})");
  const auto is_thin = [&] {
    return std::get<material::Principled>(read("a.glb", glb()).materials.at("a.glb/Glass").form)
        .geometry_thin_walled;
  };
  EXPECT_TRUE(is_thin());
  json_["asset"]["generator"] = "Khronos glTF Blender I/O v3.4.50";
  EXPECT_FALSE(is_thin());
  EXPECT_TRUE(std::holds_alternative<light::Sky>(scene_.lights.at(0).form)) << "or it could not be seen";
}

TEST_F(Gltf, AModelThatOnlyGlimmersKeepsTheDefaultLight) {
  wear(R"({"emissiveFactor": [0.5, 0, 0]})");
  const auto backdrop = [&] {
    return render_to_memory(load_scene(folder_.write("a.glb", glb()), {{"image.size", "[32, 8]"}}))
        .at(0, 0, 2);
  };
  EXPECT_GT(backdrop(), 0.1);
  json_["materials"][0]["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = 20;
  EXPECT_EQ(backdrop(), 0);
}

TEST_F(Gltf, InstancesShareAMeshAndPosesAreApplied) {
  json_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      accessor(bytes_of_list<float>({0, 0, 0, 0, 0, 7}), 2, "VEC3", 5126);
  const Model& copied = read("a.glb", glb());
  EXPECT_EQ(copied.meshes.size(), 1);
  EXPECT_EQ(copied.instances.at(1).rows[11], 7);

  json_["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"scale": [1, 3, 1]}])");
  json_["skins"] = Json::parse(R"([{"joints": [1]}])");
  json_["meshes"][0]["weights"] = {0.5};
  primitive()["targets"] = {{{"POSITION", 0}}};
  primitive()["attributes"]["JOINTS_0"] = accessor(std::string(16, '\0'), 4, "VEC4", 5121);
  primitive()["attributes"]["WEIGHTS_0"] = accessor(std::string(16, '\1'), 4, "VEC4", 5121);
  EXPECT_NEAR(area_of(only_part("a.glb", glb())), 4 * square(1.5) * 3, 1e-5);
}

TEST_F(Gltf, DracoIsUnpacked) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<Vec3<float>, 3> corners{{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}}};
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32), draco::FaceIndex(0),
      corners.data(), &corners[1], &corners[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  primitive() = {{"attributes", {{"POSITION", 0}}}};
  primitive()["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", view({packed.data(), packed.size()})}, {"attributes", {{"POSITION", 0}}}};
  EXPECT_NEAR(area_of(only_part("a.glb", glb())), 6, 1e-5);
}

TEST_F(Gltf, FaultsAreNamedAndNothingIsFetched) {
  const auto complaint_after = [&](const char* path, const Json& value) {
    const Json before = json_;
    json_[Json::json_pointer(path)] = value;
    const std::string bytes = glb();
    json_ = before;
    return complaint("a.glb", bytes);
  };
  EXPECT_THAT(complaint_after("/buffers/0/uri", "https://example.invalid/a.bin"),
              HasSubstr("nothing is fetched"));
  EXPECT_THAT(complaint_after("/buffers/0/uri", "not%20here.bin"), HasSubstr("not here.bin"));
  EXPECT_THAT(complaint_after("/accessors/0/count", 4000000000), HasSubstr("past the end"));
  EXPECT_THAT(complaint_after("/meshes/0/primitives/0/indices", 9), HasSubstr("no entry 9"));
  EXPECT_THAT(complaint_after("/nodes/0/children", {0}), HasSubstr("its own descendant"));
  EXPECT_THAT(complaint_after("/extensionsRequired", {"EXT_meshopt_compression"}),
              HasSubstr("EXT_meshopt_compression"));
  EXPECT_THAT(complaint("a.glb", glb().substr(0, glb().size() - 1)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace octaray::test
