#include "import/model/model_file.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "import/image_source.h"
#include "import/input_file.h"
#include "import/model/normals.h"
#include "math/affine.h"
#include "math/triangle.h"
#include "octaray/error.h"
#include "text/plain_text.h"
#include "text/suggest.h"

namespace octaray {
namespace {

/// Beyond this, a float is coarser than a thousandth.
constexpr double farthest_unmoved = 8192;

/// A model that glows less than this on the mean cannot light itself.
constexpr double least_lighting_radiance = 0.1;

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

void keep_only(const std::string& name, Model& model) {
  std::set<std::string> names;
  for (const Model::Instance& instance : model.instances) names.insert(instance.name);
  for (const Triangles& part : model.meshes | std::views::join) names.insert(part.name);
  names.erase("");
  if (names.empty()) throw Error("its parts have no names");
  if (!names.contains(name)) throw Error(unknown("part", name, {names.begin(), names.end()}));
  const auto is_other = [&](const auto& own) { return !own.name.empty() && own.name != name; };
  std::erase_if(model.instances, is_other);
  for (std::vector<Triangles>& mesh : model.meshes) std::erase_if(mesh, is_other);
  std::erase_if(model.instances, [&](const Model::Instance& instance) {
    if (!instance.name.empty()) return false;
    std::vector<Triangles>& mesh = model.meshes[instance.mesh];
    if (!std::ranges::contains(mesh, name, &Triangles::name)) return true;
    std::erase_if(mesh, [](const Triangles& part) { return part.name.empty(); });
    return false;
  });
}

/// At most.
double radiance_of(const material::Emitter& emitter) {
  const texture::Pattern* const pattern = emitter.emission_color.pattern();
  const Color color = pattern != nullptr ? pattern->tint : std::get<Color>(emitter.emission_color.form);
  return largest(to_floats(color)) * std::get<double>(emitter.emission_luminance.form);
}

void mark_what_only_glimmers(Model& model) {
  std::vector<double> area_scales(model.meshes.size());
  for (const Model::Instance& instance : model.instances)
    area_scales[instance.mesh] += square(std::cbrt(from_rows(instance.rows).determinant()));
  double area = 0;
  double power = 0;
  for (const auto& [mesh, scale] : std::views::zip(model.meshes, area_scales)) {
    for (const Triangles& part : mesh) {
      double own = 0;
      for (const Face& face : part.faces)
        own += scale * length(Triangle<double>::of(part.positions, face).area_vector());
      area += own;
      if (const auto found = model.materials.find(part.material); found != model.materials.end())
        power += own * std::visit(radiance_of, found->second.form);
    }
  }
  for (Material& material : model.materials | std::views::values)
    material.only_glimmers =
        power < least_lighting_radiance * area || std::visit(radiance_of, material.form) <= 1;
}

/// Windows and macOS do not tell capitals from small letters.
std::optional<std::filesystem::path> in_any_case(const std::filesystem::path& file) {
  std::error_code is_missing;
  if (std::filesystem::exists(file, is_missing)) return file;
  std::optional<std::filesystem::path> found;
  const std::string wanted = lower_case(file.filename().string());
  for (const auto& entry :
       std::filesystem::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", is_missing)) {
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
  std::string in_scene = model.material_prefix + name;
  try {
    model.materials[in_scene] = read();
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

void tidy(ModelReading& reading) {
  Model& model = reading.model;
  if (!reading.use.part.empty()) keep_only(reading.use.part, model);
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

bool is_model_file(const std::filesystem::path& file) { return reader_for(file) != nullptr; }

void read_model(ModelReading& reading) {
  if (!std::filesystem::is_other(reading.file)) open_input(reading.file);
  try {
    if (!is_model_file(reading.file)) throw Error("a mesh must be an .obj, .ply, .stl, .gltf or .glb file");
    if (std::filesystem::is_other(reading.file)) throw Error("not a regular file");
    reader_for(reading.file)(reading);
    tidy(reading);
    if (!reading.model.materials.empty()) mark_what_only_glimmers(reading.model);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", reading.file.string(), error.what()));
  }
}

}  // namespace octaray
