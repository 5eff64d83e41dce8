#include "meshing/shaded_mesh.h"

#include "math/triangle.h"
#include "parallel/parallel.h"

namespace octaray::meshing {
namespace {

constexpr std::size_t faces_per_task = 1 << 11;
/// In cells. A corner is looked at from this far into its face, which is on one side of a crease.
constexpr double inset = 0.3;
/// A normal of the field that is farther than this from the face's belongs to something else.
constexpr float least_own_cosine = 0.8F;
/// Corners at a vertex whose normals are as close as this share one.
constexpr float least_shared_cosine = 0.95F;

struct FieldLook {
  Vec3<float> normal;
  Look look;
};

/// For each face: its three corners, and then its middle.
class FaceLooks {
 public:
  FaceLooks(const Patch& patch, std::span<const Face> faces, const SignTree& tree) {
    std::vector<Vector> points;
    for (const Face& face : faces) {
      const Triangle<double> triangle = patch.triangle_of(face);
      const Vector middle = triangle.center();
      for (const Vector& corner : {triangle.a, triangle.b, triangle.c, middle}) {
        points.push_back(mix(corner, middle, min(inset / (length(middle - corner) + tiny), 0.5)));
        looks_.push_back({cast<float>(direction_of(triangle.area_vector())), {0, splat(1.0F)}});
      }
    }
    tree.for_each_block_of(points, std::bind_front(&FaceLooks::look, this));
  }

  const FieldLook& operator[](std::size_t number) const { return looks_[number]; }

 private:
  void look(SolidProbe& probe, std::span<const Vec3<float>> points, std::span<const std::size_t> numbers) {
    std::vector<FieldSample> samples(points.size());
    probe.differentiate(points, samples);
    std::vector<Vec3<float>> normals;
    for (const std::size_t number : numbers) {
      const Vec3<float> normal = direction_of(samples[normals.size()].gradient);
      normals.push_back(dot(normal, looks_[number].normal) > least_own_cosine ? normal
                                                                              : looks_[number].normal);
    }
    std::vector<Look> looks(points.size());
    probe.look(points, normals, looks);
    for (std::size_t i = 0; i < numbers.size(); ++i) looks_[numbers[i]] = {normals[i], looks[i]};
  }

  std::vector<FieldLook> looks_;
};

}  // namespace

ShadedMesh::ShadedMesh(const Patch& patch, const Lattice& lattice) : faces(patch.faces) {
  positions.reserve(patch.vertices.size());
  for (const Vertex& vertex : patch.vertices)
    positions.push_back(cast<float>(lattice.in_scene(vertex.position)));
}

void ShadedMesh::shade(const Patch& patch, const Solids& solids, const SignTree& tree) {
  std::vector<std::optional<FaceLooks>> runs(faces.size() / faces_per_task + 1);
  parallel_chunks(faces.size(), faces_per_task, [&](std::size_t begin, std::size_t end) {
    runs[begin / faces_per_task].emplace(patch, std::span(faces).subspan(begin, end - begin), tree);
  });

  constexpr std::uint32_t none = 0xffffffffU;
  struct Sharing {
    std::uint32_t part;
    std::uint32_t earlier;  ///< The shades of a vertex are a list.
    float corners = 0;
  };
  std::vector<Sharing> sharings;
  std::vector<std::uint32_t> latest(positions.size(), none);
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> part_numbers;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const auto look_at = [&](std::size_t corner) -> const FieldLook& {
      return (*runs[face / faces_per_task])[4 * (face % faces_per_task) + corner];
    };
    const Surface& surface = solids.surfaces()[look_at(3).look.surface];
    const std::uint32_t part =
        part_numbers.try_emplace({surface.name, surface.material}, parts.size()).first->second;
    if (part == parts.size())
      parts.push_back(
          {surface.name, surface.material, &solids.field().materials[look_at(3).look.surface].data->typical});
    for (std::size_t corner = 0; std::uint32_t& number : parts[part].faces.emplace_back()) {
      const std::uint32_t vertex = faces[face][corner];
      const auto& [normal, own_look] = look_at(corner++);
      // A side that cuts across a curved border would carry the colour from beyond it.
      const Look& look = own_look.surface == look_at(3).look.surface ? own_look : look_at(3).look;
      number = latest[vertex];
      while (number != none && (sharings[number].part != part ||
                                dot(normalize(shades[number].normal), normal) < least_shared_cosine))
        number = sharings[number].earlier;
      if (number == none) {
        number = static_cast<std::uint32_t>(shades.size());
        sharings.push_back({part, std::exchange(latest[vertex], number)});
        shades.push_back({vertex, {}, {}});
      }
      shades[number].normal = shades[number].normal + normal;
      shades[number].color = mix(shades[number].color, clamp(look.color, splat(0.0F), splat(1.0F)),
                                 1 / ++sharings[number].corners);
    }
  }
  for (Shade& own : shades) own.normal = normalize(own.normal);
}

}  // namespace octaray::meshing
