#include <fmt/format.h>

#include <ranges>

#include "math/srgb.h"
#include "math/triangle.h"
#include "meshing/mesh_formats.h"

namespace octaray::meshing {
namespace {

/// With nothing that would end its line, or start a comment.
std::string as_word(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == '#' || letter == '\\'; }, '_');
  return name;
}

}  // namespace

std::string as_stl(const ShadedMesh& mesh) {
  std::string bytes = "Made by octaray";
  bytes.resize(80);
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.faces.size()));
  for (const Face& face : mesh.faces) {
    const Vec3<float> normal =
        cast<float>(direction_of(Triangle<double>::of(mesh.positions, face).area_vector()));
    append_bytes(bytes, normal, Triangle<float>::of(mesh.positions, face), std::uint16_t{0});
  }
  return bytes;
}

/// A vertex has a mean of its shades, since splitting it would open the mesh. Large faces count for far more,
/// so that a colour runs only across small ones.
std::string as_ply(const ShadedMesh& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment Made by octaray\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\nproperty float nx\nproperty float ny\nproperty "
      "float nz\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.positions.size(), mesh.faces.size());
  std::vector<ShadedMesh::Shade> means(mesh.positions.size());
  std::vector<double> weights(means.size());
  for (const Face& face : mesh.parts | std::views::transform(&ShadedMesh::Part::faces) | std::views::join) {
    const Face vertices{mesh.shades[face[0]].vertex, mesh.shades[face[1]].vertex,
                        mesh.shades[face[2]].vertex};
    const auto triangle = Triangle<double>::of(mesh.positions, vertices);
    const double weight = square(length_squared(triangle.bounds().size()));
    const auto area = static_cast<float>(length(triangle.area_vector()));
    for (const std::uint32_t shade : face) {
      const auto& [vertex, normal, color] = mesh.shades[shade];
      const auto share = static_cast<float>(weight / (weights[vertex] += weight));
      means[vertex] = {vertex, means[vertex].normal + normal * area, mix(means[vertex].color, color, share)};
    }
  }
  for (const auto& [vertex, normal, color] : means) {
    append_bytes(bytes, mesh.positions[vertex], direction_of(normal), each(color, [](float linear) {
                   return static_cast<std::uint8_t>(std::lround(255 * linear_to_srgb(linear)));
                 }));
  }
  for (const Face& face : mesh.faces) append_bytes(bytes, std::uint8_t{3}, face);
  return bytes;
}

std::string as_obj(const ShadedMesh& mesh) {
  std::string text = "# Made by octaray\n";
  const auto end = std::back_inserter(text);
  for (const auto& [x, y, z] : mesh.positions) fmt::format_to(end, "v {} {} {}\n", x, y, z);
  for (const ShadedMesh::Shade& shade : mesh.shades)
    fmt::format_to(end, "vn {:.5f} {:.5f} {:.5f}\n", shade.normal.x, shade.normal.y, shade.normal.z);
  for (const ShadedMesh::Part& part : mesh.parts) {
    fmt::format_to(end, "g {}\n", as_word(part.name));
    const auto vertex = [&](std::uint32_t shade) { return mesh.shades[shade].vertex + 1; };
    for (const auto [a, b, c] : part.faces)
      fmt::format_to(end, "f {}//{} {}//{} {}//{}\n", vertex(a), a + 1, vertex(b), b + 1, vertex(c), c + 1);
  }
  return text;
}

}  // namespace octaray::meshing
