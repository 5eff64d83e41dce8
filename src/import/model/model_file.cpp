#include "import/model/model_file.h"

#include <fmt/format.h>

#include "import/image_source.h"
#include "import/input_file.h"
#include "import/model/normals.h"
#include "math/affine.h"
#include "math/triangle.h"
#include "octaray/error.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

/// Beyond this, a float is coarser than a thousandth.
constexpr double farthest_unmoved = 8192;

using FormatReader = void (*)(ModelReading&);

FormatReader reader_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".obj") return read_obj;
  if (extension == ".stl") return read_stl;
  if (extension == ".ply") return read_ply_mesh;
  return extension == ".gltf" || extension == ".glb" ? read_gltf : nullptr;
}

/// Drops the faces that have no area, and returns how many of them were not even finite.
std::size_t drop_degenerate_faces(Triangles& part) {
  std::size_t not_finite = 0;
  std::erase_if(part.faces, [&](const Face& face) {
    const auto triangle = Triangle<double>::of(part.positions, face);
    const double size = sum(abs(triangle.a) + abs(triangle.b) + abs(triangle.c));
    not_finite += size < any_number.highest ? 0 : 1;
    return !(size < any_number.highest) || triangle.area_vector() == Vector{};
  });
  return not_finite;
}

void tidy(ModelReading& reading) {
  Model& model = reading.model;
  std::size_t not_finite = 0;
  for (std::vector<Triangles>& mesh : model.meshes) {
    for (Triangles& part : mesh) {
      not_finite += drop_degenerate_faces(part);
      if (!reading.use.crease_angle) continue;
      part.normals.clear();
      complete_normals(part, *reading.use.crease_angle);
    }
    std::erase_if(mesh, [](const Triangles& part) { return part.faces.empty(); });
  }
  std::erase_if(model.instances, [&](const Model::Instance& own) { return model.meshes[own.mesh].empty(); });
  if (model.instances.empty())
    throw Error(not_finite > 0 ? "all of its triangles are NaN, infinite or beyond 1e12"
                               : "it has no triangles");
  if (not_finite > 0)
    reading.notices.push_back(
        fmt::format("skipped {} triangles, which are NaN, infinite or beyond 1e12", not_finite));
}

bool glimmers(const material::Emitter& emitter) {
  const texture::Pattern* const pattern = emitter.emission_color.pattern();
  const Color color = pattern != nullptr ? pattern->tint : std::get<Color>(emitter.emission_color.form);
  return largest(to_floats(color)) * std::get<double>(emitter.emission_luminance.form) <= 1;
}

/// Windows and macOS do not tell capitals from small letters.
std::optional<std::filesystem::path> in_any_case(const std::filesystem::path& file) {
  std::error_code absent;
  if (std::filesystem::exists(file, absent)) return file;
  std::optional<std::filesystem::path> found;
  const std::string wanted = lower_case(file.filename().string());
  for (const auto& entry :
       std::filesystem::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", absent)) {
    if (lower_case(entry.path().filename().string()) == wanted && (!found || entry.path() < *found))
      found = entry.path();
  }
  return found;
}

}  // namespace

void ModelReading::add_only_mesh(std::vector<Triangles> parts, const Vector& origin) {
  model.meshes.push_back(std::move(parts));
  model.instances.push_back({0, rows_of(translation(origin))});
}

void ModelReading::count(std::uint64_t more_vertices, std::uint64_t more_triangles) {
  vertices += more_vertices;
  triangles += more_triangles;
  if (vertices > limits::vertices || triangles > limits::triangles)
    throw Error(
        fmt::format("the limits are {} triangles and {} vertices", limits::triangles, limits::vertices));
}

std::filesystem::path ModelReading::locate(std::string name) {
  if (name.starts_with("file://")) name.erase(0, name.find("//") + 2);
  if (name.contains("://"))
    throw Error(fmt::format("it names '{}', and nothing is fetched from a network", name));
  const std::filesystem::path named = replace_all(name, "\\", "/");
  const std::filesystem::path folder = file.parent_path();
  const std::filesystem::path found = in_any_case(folder / named)
                                          .or_else([&] { return in_any_case(folder / named.filename()); })
                                          .value_or(folder / named);
  if (std::ranges::count(model.files, found) == 0) model.files.push_back(found);
  std::error_code absent;
  if (!std::filesystem::is_regular_file(found, absent))
    throw Error(fmt::format("there is no file '{}'", found.string()));
  return found;
}

texture::Image ModelReading::image(const std::string& name) {
  const std::filesystem::path found = locate(name);
  std::shared_ptr<const Bitmap>& bitmap = bitmaps[found];
  if (!bitmap) bitmap = std::make_shared<Bitmap>(open_bitmap({found}, "", named_at));
  return {.file = found, .bitmap = bitmap, .colors{}};
}

std::string ModelReading::add_material(const std::string& name, const std::function<Material()>& read) {
  std::string in_scene = material_prefix + name;
  try {
    Material& material = model.materials[in_scene] = read();
    material.only_glimmers = std::visit(glimmers, material.form);
  } catch (const SceneError& error) {
    model.faults[in_scene] = error.what();
  } catch (const Error& error) {
    model.faults[in_scene] =
        SceneError(named_at, fmt::format("{}: material '{}': {}", file.string(), name, error.what())).what();
  }
  return in_scene;
}

Vec3<float> LocalOrigin::relative(const Vector& position) {
  if (!(sum(abs(position)) < any_number.highest)) return splat(infinity);
  if (!origin_) origin_ = largest(abs(position)) > farthest_unmoved ? position : Vector{};
  return cast<float>(position - *origin_);
}

bool is_model_file(const std::filesystem::path& file) { return reader_for(file) != nullptr; }

void read_model(ModelReading& reading) {
  if (!std::filesystem::is_other(reading.file)) open_input(reading.file);
  try {
    if (!is_model_file(reading.file)) throw Error("a mesh must be an .obj, .ply, .stl, .gltf or .glb file");
    if (std::filesystem::is_other(reading.file)) throw Error("not a regular file");
    reader_for(reading.file)(reading);
    tidy(reading);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", reading.file.string(), error.what()));
  }
}

}  // namespace octaray
