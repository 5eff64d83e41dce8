#include "import/gltf/primitives.h"

#include <draco/compression/decode.h>
#include <fmt/format.h>

#include <numeric>

#include "import/model/polygons.h"
#include "math/triangle.h"
#include "octaray/error.h"

namespace octaray::gltf {
namespace {

enum Mode { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

/// A primitive's attributes and indices, whether they are compressed or not.
class Attributes {
 public:
  Attributes(Document& document, const Json& primitive)
      : document_(document),
        primitive_(primitive),
        compressed_(extension(primitive, "KHR_draco_mesh_compression")) {
    if (compressed_.is_null()) return;
    const std::string_view bytes = document.buffer_view(child(compressed_, "bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) throw Error("its Draco data are damaged: " + decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
  }

  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<const Values> named(const std::string& name) const {
    const Json& index = child(child(primitive_, "attributes"), name.c_str());
    if (index.is_null()) return nullptr;
    const Json& id = child(child(compressed_, "attributes"), name.c_str());
    return id.is_null() ? document_.accessor(index) : decompressed(id, document_.entry("accessors", index));
  }

  [[nodiscard]] std::vector<std::uint32_t> indices(std::size_t vertices) const {
    std::vector<std::uint32_t> all;
    const auto add = [&](double index) {
      if (!(index >= 0 && index < static_cast<double>(vertices)))
        throw Error(fmt::format("there is no vertex {}; there are {}, counted from 0", index, vertices));
      all.push_back(static_cast<std::uint32_t>(index));
    };
    if (mesh_) {
      for (std::uint32_t face = 0; face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh_->face(draco::FaceIndex(face))) add(corner.value());
      }
    } else if (primitive_.contains("indices")) {
      std::ranges::for_each(document_.accessor(primitive_["indices"])->numbers, add);
    } else {
      all.resize(vertices);
      std::ranges::iota(all, 0U);
    }
    return all;
  }

  [[nodiscard]] int mode() const {
    return mesh_ ? triangle_list : value_or<int>(primitive_, "mode", triangle_list);
  }

 private:
  [[nodiscard]] std::shared_ptr<const Values> decompressed(const Json& id, const Json& accessor) const {
    const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(id.get<std::uint32_t>());
    if (attribute == nullptr || attribute->num_components() < 1)
      throw Error("its Draco data lack an attribute");
    const auto values = std::make_shared<Values>();
    values->components = attribute->num_components();
    values->numbers.resize(values->components * mesh_->num_points());
    for (std::uint32_t point = 0; point < mesh_->num_points(); ++point)
      attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(point)),
                              &values->numbers[point * values->components]);
    const draco::DataType type = attribute->data_type();
    if (attribute->normalized() || !value_or(accessor, "normalized", false) || type > draco::DT_UINT16)
      return values;
    const int bits =
        8 * draco::DataTypeLength(type) - (type == draco::DT_INT8 || type == draco::DT_INT16 ? 1 : 0);
    for (double& number : values->numbers) number /= (1 << bits) - 1;
    return values;
  }

  Document& document_;
  const Json& primitive_;
  const Json& compressed_;
  std::unique_ptr<draco::Mesh> mesh_;
};

/// The vertices that a primitive's indices span. Many may share one long list.
struct VertexRange {
  std::size_t first;
  std::size_t count;

  /// Calls `visit(number in the range, number in the list)`, unless there is no list.
  void for_each(const std::shared_ptr<const Values>& list, auto visit) const {
    if (list && list->size() < first + count) throw Error("its attributes are not equally long");
    for (std::size_t i = 0; list && i < count; ++i) visit(i, first + i);
  }
};

void apply_morphs(Document& document, const Json& targets, const Json& weights, VertexRange range,
                  Triangles& part) {
  for (std::size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    const auto weight = weights.at(target).get<double>();
    const auto add = [&](const char* name, std::vector<Vec3<float>>& list) {
      if (weight == 0 || list.empty() || !targets.at(target).contains(name)) return;
      const auto offsets = document.accessor(targets.at(target)[name]);
      range.for_each(offsets, [&](std::size_t to, std::size_t from) {
        list[to] = list[to] + cast<float>(offsets->vector(from) * weight);
      });
    };
    add("POSITION", part.positions);
    add("NORMAL", part.normals);
  }
}

void apply_skin(const Attributes& attributes, std::span<const Transform> joints, VertexRange range,
                Triangles& part) {
  std::vector<Vector> positions(range.count);
  std::vector<Vector> normals(part.normals.size());
  std::vector<double> totals(range.count);
  for (int set = 0; const auto numbers = attributes.named(fmt::format("JOINTS_{}", set)); ++set) {
    const auto weights = attributes.named(fmt::format("WEIGHTS_{}", set));
    if (weights && weights->size() != numbers->size()) throw Error("its attributes are not equally long");
    range.for_each(weights, [&](std::size_t to, std::size_t from) {
      for (std::size_t i = 0; i < weights->components; ++i) {
        const double weight = weights->at(from, i);
        const double number = numbers->at(from, i);
        if (weight == 0) continue;
        if (!(number >= 0 && number < static_cast<double>(joints.size())))
          throw Error(fmt::format("its skin has no joint {}", number));
        const Transform& joint = joints[static_cast<std::size_t>(number)];
        positions[to] = positions[to] + joint.point(cast<double>(part.positions[to])) * weight;
        if (!normals.empty())
          normals[to] = normals[to] + direction_of(joint.normal(cast<double>(part.normals[to]))) * weight;
        totals[to] += weight;
      }
    });
  }
  for (std::size_t i = 0; i < range.count; ++i) {
    if (totals[i] == 0) continue;
    part.positions[i] = cast<float>(positions[i] / totals[i]);
    if (!normals.empty()) part.normals[i] = cast<float>(normals[i]);
  }
}

}  // namespace

Triangles read_primitive(Document& document, const Json& primitive, int uv_set, const Pose& pose) {
  const Attributes attributes(document, primitive);
  const auto positions = attributes.named("POSITION");
  const int mode = attributes.mode();
  if (!positions || mode < triangle_list || mode > triangle_fan) return {};
  std::vector<std::uint32_t> indices = attributes.indices(positions->size());
  if (indices.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  for (std::uint32_t& index : indices) index -= lowest;

  Triangles part;
  if (mode == triangle_strip) add_strip(indices, part);
  for (std::size_t i = 2; mode != triangle_strip && i < indices.size(); i += mode == triangle_fan ? 1 : 3)
    part.faces.push_back({indices[mode == triangle_fan ? 0 : i - 2], indices[i - 1], indices[i]});

  const VertexRange range{lowest, std::size_t{highest} - lowest + 1};
  const auto read = [&](const std::shared_ptr<const Values>& list, auto& target, auto convert) {
    range.for_each(list, [&](std::size_t /*to*/, std::size_t from) {
      target.push_back(convert(cast<float>(list->vector(from))));
    });
  };
  read(positions, part.positions, std::identity());
  read(attributes.named("NORMAL"), part.normals, std::identity());
  read(attributes.named(fmt::format("TEXCOORD_{}", uv_set)), part.uvs,
       [](const Vec3<float>& uv) { return Vec2{uv.x, uv.y}; });
  read(attributes.named("COLOR_0"), part.colors,
       [](const Vec3<float>& color) { return clamp(color, splat(0.0F), splat(1.0F)); });
  apply_morphs(document, child(primitive, "targets"), pose.morph_weights, range, part);
  if (!pose.joints.empty()) apply_skin(attributes, pose.joints, range, part);
  for (Vec3<float>& normal : part.normals) normal = direction_of(normal);
  return part;
}

}  // namespace octaray::gltf
