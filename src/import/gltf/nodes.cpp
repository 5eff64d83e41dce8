// From the nodes of a glTF scene to a model's instances, camera and lights.

#include <fmt/format.h>

#include <set>

#include "import/gltf/cameras.h"
#include "import/gltf/hierarchy.h"
#include "import/gltf/materials.h"
#include "import/gltf/primitives.h"
#include "math/triangle.h"
#include "octaray/error.h"

namespace octaray {
namespace gltf {
namespace {

class NodeReader {
 public:
  explicit NodeReader(ModelReading& reading)
      : reading_(reading), model_(reading.model), document_(reading), hierarchy_(document_) {}

  void read() {
    for (const Json* node : hierarchy_.scene_nodes()) {
      if (node->contains("mesh")) add_instances(*node);
      if (node->contains("camera") && !model_.camera)
        model_.camera = resting_camera(document_, *node, hierarchy_.to_model(*node));
      if (const Json& light = extension(*node, "KHR_lights_punctual"); !light.is_null())
        add_light(Document::entry(extension(document_.root(), "KHR_lights_punctual"), "lights",
                                  child(light, "light")),
                  hierarchy_.to_model(*node));
    }
  }

 private:
  const std::string& material_name(const Json& index) {
    const Json& material = document_.entry("materials", index);
    std::string& in_scene = materials_[&material];
    if (!in_scene.empty()) return in_scene;
    std::string name = name_in(material);
    if (name.empty() || !material_names_.insert(name).second) name += "#" + index.dump();
    if (uv_sets_of(material).size() > 1)
      reading_.notices.push_back(
          fmt::format("the textures of '{}' use several sets of UVs, and all get the first of them", name));
    return in_scene = reading_.add_material(name, [&] {
      try {
        return read_material(document_, material);
      } catch (const Json::exception& error) {
        throw as_error(error);
      }
    });
  }

  std::size_t add_mesh(const Json& index, const Pose& pose) {
    std::vector<Triangles> parts;
    try {
      for (const Json& primitive : child(document_.entry("meshes", index), "primitives")) {
        const bool has_material = primitive.contains("material");
        std::vector<int> uv_sets = has_material
                                       ? uv_sets_of(document_.entry("materials", primitive["material"]))
                                       : std::vector<int>();
        Triangles& part =
            parts.emplace_back(read_primitive(document_, primitive, uv_sets.empty() ? 0 : uv_sets[0], pose));
        reading_.count(part.positions.size(), part.faces.size());
        if (has_material) part.material = material_name(primitive["material"]);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("mesh {}: {}", index.dump(), error.what()));
    }
    model_.meshes.push_back(std::move(parts));
    return model_.meshes.size() - 1;
  }

  std::vector<Transform> joints_of(const Json& skin) {
    const auto binds =
        skin.contains("inverseBindMatrices") ? document_.accessor(skin["inverseBindMatrices"]) : nullptr;
    if (binds && (binds->components != 16 || binds->size() < child(skin, "joints").size()))
      throw Error("a skin needs a matrix for each joint");
    std::vector<Transform> joints;
    for (const Json& index : child(skin, "joints")) {
      const Transform bind =
          binds ? from_matrix(std::span(binds->numbers).subspan(16 * joints.size()).first<16>())
                : Transform{};
      joints.push_back(hierarchy_.to_model(document_.entry("nodes", index)) * bind);
    }
    return joints;
  }

  /// Within the node's space.
  std::vector<Transform> copies_of(const Json& node) {
    const Json& attributes = child(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    std::vector<Transform> copies(1);
    const auto apply = [&](const char* name, auto transform_of) {
      if (!attributes.contains(name)) return;
      const auto values = document_.accessor(attributes[name]);
      copies.resize(std::min(values->size(), limits::model_instances + 1));
      for (std::size_t i = 0; i < copies.size(); ++i)
        copies[i] = transform_of(values->vector(i), values->at(i, 3)) * copies[i];
    };
    apply("SCALE", [](const Vector& factors, double /*w*/) { return scaling(factors); });
    apply("ROTATION", [](const Vector& imaginary, double w) { return rotation(imaginary, w); });
    apply("TRANSLATION", [](const Vector& offset, double /*w*/) { return translation(offset); });
    return copies;
  }

  void add_instances(const Json& node) {
    const Json& mesh = document_.entry("meshes", node["mesh"]);
    const std::vector<Transform> joints =
        node.contains("skin") ? joints_of(document_.entry("skins", node["skin"])) : std::vector<Transform>();
    const bool has_own_pose = !joints.empty() || node.contains("weights");
    const auto [known, is_new] = meshes_.try_emplace(has_own_pose ? &node : &mesh);
    if (is_new)
      known->second =
          add_mesh(node["mesh"], {child(node.contains("weights") ? node : mesh, "weights"), joints});

    for (const Transform& copy : copies_of(node)) {
      placed_parts_ += model_.meshes[known->second].size();
      if (placed_parts_ > limits::model_instances)
        throw Error(fmt::format("the limit is {} instances", limits::model_instances));
      const Transform place = joints.empty() ? hierarchy_.to_model(node) * copy : copy;
      // Animators hide things by scaling them to nothing.
      if (place.determinant() != 0)
        model_.instances.push_back(
            {known->second, rows_of(place), name_in(name_in(node).empty() ? mesh : node)});
    }
  }

  void add_light(const Json& light, const Transform& place) {
    const Vector direction = direction_of(place.vector(Vector{0, 0, -1}));
    if (direction == Vector{}) return;
    const auto [red, green, blue] = max(vector_or(light, "color", 1), Vector{});
    Light& own = model_.lights.emplace_back(
        Light{light::Point{place.offset}, {red, green, blue}, max(value_or(light, "intensity", 1.0), 0.0)});
    if (light.at("type") == "directional") own.form.emplace<light::Sun>().direction = direction;
    if (light.at("type") != "spot") return;
    const double outer = clamp(value_or(child(light, "spot"), "outerConeAngle", std::numbers::pi / 4),
                               radians(0.1), std::numbers::pi / 2);
    const double inner = clamp(value_or(child(light, "spot"), "innerConeAngle", 0.0), 0.0, outer);
    own.form = light::Spot{
        {place.offset}, place.offset + direction, 2 * outer * degrees_per_radian, 1 - inner / outer};
  }

  ModelReading& reading_;
  Model& model_;
  Document document_;
  Hierarchy hierarchy_;
  std::map<const Json*, std::size_t>
      meshes_;  ///< By the mesh or, if that has a pose of its own, by the node.
  std::map<const Json*, std::string> materials_;
  std::set<std::string> material_names_;
  std::size_t placed_parts_ = 0;
};

}  // namespace
}  // namespace gltf

void read_gltf(ModelReading& reading) try {
  gltf::NodeReader(reading).read();
} catch (const gltf::Json::exception& error) {
  throw gltf::as_error(error);
}

}  // namespace octaray
