#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "meshing/mesh_formats.h"

namespace octaray::meshing {
namespace {

using Json = nlohmann::json;

Json listed(const Vec3<float>& v) { return {v.x, v.y, v.z}; }

/// A node for each name, with a primitive for each of its materials.
class GlbWriter {
 public:
  explicit GlbWriter(const ShadedMesh& mesh) : mesh_(mesh), numbers_(mesh.shades.size(), unnumbered) {
    // A colour at a vertex can only darken its material's.
    for (const ShadedMesh::Part& part : mesh.parts) {
      Vec3<float>& brightest = brightest_[part.material];
      for (const std::uint32_t shade : part.faces | std::views::join)
        brightest = max(brightest, mesh.shades[shade].color);
    }
    for (const ShadedMesh::Part& part : mesh.parts) {
      const auto [node, is_new] = nodes_.try_emplace(part.name, nodes_.size());
      if (is_new) {
        root_["scenes"][0]["nodes"].push_back(node->second);
        root_["nodes"].push_back({{"name", part.name}, {"mesh", node->second}});
        root_["meshes"].push_back({{"name", part.name}});
      }
      const Json primitive = primitive_of(part);
      root_["meshes"][node->second]["primitives"].push_back(primitive);
    }
    root_["buffers"][0]["byteLength"] = buffer_.size();
    if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
  }

  [[nodiscard]] std::string bytes() const {
    std::string text = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    constexpr std::size_t header_bytes = 28;
    const std::size_t size = header_bytes + text.size() + buffer_.size();
    if (size > UINT32_MAX)
      throw Error("a GLB file cannot be larger than 4 GiB; write PLY, or make the cell larger");
    std::string all = "glTF";
    append_bytes(all, std::uint32_t{2}, static_cast<std::uint32_t>(size),
                 static_cast<std::uint32_t>(text.size()));
    all += "JSON" + text;
    append_bytes(all, static_cast<std::uint32_t>(buffer_.size()), std::array{'B', 'I', 'N', '\0'});
    return all += buffer_;
  }

 private:
  static constexpr std::uint32_t unnumbered = 0xffffffffU;

  template <class T>
  std::size_t add_accessor(const std::vector<T>& values) {
    constexpr bool are_indices = std::is_integral_v<T>;
    constexpr int unsigned_int = 5125;
    constexpr int single_float = 5126;
    constexpr int vertex_buffer = 34962;
    constexpr int index_buffer = 34963;
    const std::size_t number = root_["accessors"].size();
    root_["bufferViews"].push_back({{"buffer", 0},
                                    {"byteOffset", buffer_.size()},
                                    {"byteLength", values.size() * sizeof(T)},
                                    {"target", are_indices ? index_buffer : vertex_buffer}});
    root_["accessors"].push_back({{"bufferView", number},
                                  {"count", values.size()},
                                  {"componentType", are_indices ? unsigned_int : single_float},
                                  {"type", are_indices ? "SCALAR" : "VEC3"}});
    buffer_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return number;
  }

  Json primitive_of(const ShadedMesh::Part& part) {
    std::vector<std::uint32_t> indices;
    Triangles own;
    Bounds<float> bounds;
    for (const std::uint32_t number : part.faces | std::views::join) {
      if (numbers_[number] == unnumbered) {
        const auto& [vertex, normal, color] = mesh_.shades[number];
        numbers_[number] = static_cast<std::uint32_t>(own.positions.size());
        bounds.include(own.positions.emplace_back(mesh_.positions[vertex]));
        own.normals.push_back(normal);
        own.colors.push_back((color + splat(tiny)) / (brightest_[part.material] + splat(tiny)));
      }
      indices.push_back(numbers_[number]);
    }
    const std::size_t positions = add_accessor(own.positions);
    root_["accessors"][positions].update({{"min", listed(bounds.low)}, {"max", listed(bounds.high)}});
    return {{"attributes",
             {{"POSITION", positions},
              {"NORMAL", add_accessor(own.normals)},
              {"COLOR_0", add_accessor(own.colors)}}},
            {"indices", add_accessor(indices)},
            {"material", material_of(part)}};
  }

  std::size_t material_of(const ShadedMesh::Part& part) {
    const auto [known, is_new] = materials_.try_emplace(part.material, materials_.size());
    if (!is_new) return known->second;
    const MaterialValues<float>& values = *part.values;
    const auto [red, green, blue] = brightest_[part.material];
    Json material{{"name", part.material.empty() ? "default" : part.material},
                  {"pbrMetallicRoughness",
                   {{"baseColorFactor", {red, green, blue, 1}},
                    {"metallicFactor", values.metalness},
                    {"roughnessFactor", values.specular > 0 ? values.roughness : 1}}}};
    const auto extend_if = [&](bool is_wanted, const std::string& name, const Json& keys) {
      if (is_wanted) material["extensions"][*extensions_.insert("KHR_materials_" + name).first] = keys;
    };
    const float glow = largest(values.emission);
    if (glow > 0) material["emissiveFactor"] = listed(min(values.emission / max(glow, 1.0F), splat(1.0F)));
    extend_if(glow > 1, "emissive_strength", {{"emissiveStrength", glow}});
    const float gloss = values.specular > 0 ? min(values.specular_weight, 1.0F) : 0;
    extend_if(gloss < 1 || values.specular_color != splat(1.0F), "specular",
              {{"specularFactor", gloss}, {"specularColorFactor", listed(values.specular_color)}});
    extend_if(values.specular > 0 && values.ior != 1.5F, "ior", {{"ior", values.ior}});
    extend_if(values.transmission > 0, "transmission", {{"transmissionFactor", values.transmission}});
    Json volume{{"thicknessFactor", 1}};
    if (values.transmission > 0 && values.transmission_depth > 0) {
      volume.update({{"attenuationDistance", values.transmission_depth},
                     {"attenuationColor", listed(values.transmission_color)}});
      material["pbrMetallicRoughness"]["baseColorFactor"] = {1, 1, 1, 1};
    }
    extend_if(values.transmission > 0 && values.is_thin == 0, "volume", volume);
    extend_if(values.coat > 0, "clearcoat",
              {{"clearcoatFactor", values.coat}, {"clearcoatRoughnessFactor", values.coat_roughness}});
    extend_if(values.fuzz > 0, "sheen",
              {{"sheenColorFactor", listed(values.fuzz_color * values.fuzz)},
               {"sheenRoughnessFactor", values.fuzz_roughness}});
    const double nanometres = 1000.0 * values.film_thickness;
    extend_if(values.film > 0, "iridescence",
              {{"iridescenceFactor", values.film},
               {"iridescenceIor", values.film_ior},
               {"iridescenceThicknessMinimum", nanometres},
               {"iridescenceThicknessMaximum", nanometres}});
    constexpr float abbe_number_of_one = 20;
    extend_if(values.transmission > 0 && values.is_thin == 0 && values.dispersion_scale > 0, "dispersion",
              {{"dispersion", values.dispersion_scale * abbe_number_of_one / values.abbe_number}});
    root_["materials"].push_back(material);
    return known->second;
  }

  const ShadedMesh& mesh_;
  Json root_{{"asset", {{"version", "2.0"}, {"generator", "octaray"}}}, {"scene", 0}};
  std::string buffer_;
  std::vector<std::uint32_t> numbers_;  ///< Of each shade, in the one primitive that has it.
  std::map<std::string, Vec3<float>> brightest_;
  std::map<std::string, std::size_t> nodes_;
  std::map<std::string, std::size_t> materials_;
  std::set<std::string> extensions_;
};

}  // namespace

std::string as_glb(const ShadedMesh& mesh) { return GlbWriter(mesh).bytes(); }

}  // namespace octaray::meshing
