#include "output/exr_header.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "camera/viewpoint.h"
#include "film/cryptomatte.h"
#include "lights/light_groups.h"
#include "world/prepared_scene.h"

namespace octaray {
namespace {

/// `dot(weights, p) + offset`.
struct Coordinate {
  Vector weights;
  double offset;

  [[nodiscard]] Coordinate times(double factor) const { return {weights * factor, offset * factor}; }
  Coordinate operator+(const Coordinate& other) const {
    return {weights + other.weights, offset + other.offset};
  }
};

/// OpenEXR multiplies a row vector by the matrix, so each coordinate is a column.
void set_matrix(ExrHeader& header, const char* name, const std::array<Coordinate, 4>& columns) {
  std::array<float, 16>& matrix = header.matrices[name];
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    const auto& [weights, offset] = columns[i % 4];
    matrix[i] = static_cast<float>(i < 12 ? component(weights, static_cast<int>(i / 4)) : offset);
  }
}

/// Camera space is left-handed, with +Z ahead. NDC runs from (0, 0) at the top left of the display window to
/// (1, 1).
void describe_camera(const Viewpoint& view, ExrHeader& header) {
  const auto along = [&](const Vector& axis) { return Coordinate{axis, -dot(axis, view.position)}; };
  const Coordinate one{{}, 1};
  const Coordinate x = along(view.right);
  const Coordinate y = along(view.up);
  const Coordinate z = along(view.forward);
  set_matrix(header, "worldToCamera", {x, y, z, one});
  if (view.projection == Projection::equirectangular) return;
  const bool parallel = view.projection == Projection::orthographic;
  const Coordinate w = parallel ? one : z;
  constexpr double near_share =
      1e-3;  // Rays have no near plane, but the matrix needs one to have an inverse.
  const double near = near_share * view.subject_distance;
  set_matrix(header, "worldToNDC",
             {x.times(1 / (view.pixel_size * view.size.x)) + w.times(0.5 - view.shift.x / view.size.x),
              y.times(-1 / (view.pixel_size * view.size.y)) + w.times(0.5 + view.shift.y / view.size.y),
              z + one.times(-near), w});
}

/// In the names and units of OpenEXR 3.2.
void describe_lens(const Viewpoint& view, ExrHeader& header) {
  constexpr double microns_per_millimetre = 1000;
  const Lens& lens = view.lens;
  const auto set_pair = [&](const char* name, double x, double y) {
    header.pairs[name] = {static_cast<float>(x), static_cast<float>(y)};
  };
  // They are one and the same in a thin lens.
  for (const char* name : {"nominalFocalLength", "pinholeFocalLength", "effectiveFocalLength"})
    header.numbers[name] = static_cast<float>(lens.focal_length);
  if (lens.f_number() < vast) header.numbers["aperture"] = static_cast<float>(lens.f_number());
  header.numbers["focus"] = static_cast<float>(view.focus_distance);
  const double pitch_in_microns = lens.pixel_pitch * microns_per_millimetre;
  header.numbers["sensorPhotositePitch"] = static_cast<float>(pitch_in_microns);
  set_pair("sensorOverallDimensions", lens.pixel_pitch * view.size.x, lens.pixel_pitch * view.size.y);
  // It counts right and down. Subtracting from 0 gives no negative zero.
  set_pair("sensorCenterOffset", pitch_in_microns * view.shift.x, 0 - pitch_in_microns * view.shift.y);
}

void describe_shutter(const Scene& scene, ExrHeader& header) {
  header.numbers["expTime"] = static_cast<float>(scene.camera.shutter / scene.image.fps);
  header.numbers["shutterAngle"] = static_cast<float>(360 * scene.camera.shutter);
}

std::string to_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Of every surface, and of as many copies as a compositor still reads quickly.
std::vector<MatteNames> listed_names(const std::vector<Surface>& surfaces) {
  constexpr std::size_t most_copies = 100'000;
  const auto copied = static_cast<std::size_t>(std::ranges::count_if(surfaces, &Surface::copies));
  std::vector<MatteNames> names;
  for (const Surface& surface : surfaces) {
    names.push_back(matte_names(surface, 0));
    for (std::uint32_t copy = 1; copy < surface.copies && copy < most_copies / copied; ++copy)
      names.push_back(matte_names(surface, copy));
  }
  return names;
}

void describe_mattes(const std::vector<Surface>& surfaces, ExrHeader& header) {
  const std::vector<MatteNames> names = listed_names(surfaces);
  for (std::size_t kind = 0; kind < matte_layers.size(); ++kind) {
    auto manifest = nlohmann::json::object();
    for (const MatteNames& surface : names)
      manifest[surface[kind]] = fmt::format("{:08x}", cryptomatte_id(surface[kind]));
    const std::string prefix = fmt::format("cryptomatte/{:07x}/", cryptomatte_id(matte_layers[kind]) >> 4);
    header.texts[prefix + "name"] = matte_layers[kind];
    header.texts[prefix + "hash"] = "MurmurHash3_32";
    header.texts[prefix + "conversion"] = "uint32_to_float32";
    header.texts[prefix + "manifest"] = to_text(manifest);
  }
}

}  // namespace

ExrHeader exr_header(const PreparedScene& prepared) {
  const Scene& scene = prepared.scene;
  const ImageSettings& image = scene.image;
  const Viewpoint view(scene, prepared.objects.subject);
  ExrHeader header{{{"Software", "octaray " OCTARAY_VERSION}, {"octaray/version", OCTARAY_VERSION}}, {}};
  describe_camera(view, header);
  if (view.projection == Projection::perspective && !scene.shader) describe_lens(view, header);
  if (scene.camera.shutter > 0) describe_shutter(scene, header);
  if (image.has(Pass::cryptomatte)) describe_mattes(prepared.objects.surfaces, header);
  if (image.has(Pass::light_groups)) {
    const LightGroups groups(scene);
    nlohmann::json layers;
    for (const std::string_view group : groups.names()) layers[light_group_layer(group)] = group;
    header.texts["octaray/lightGroups"] = to_text(layers);
  }
  return header;
}

}  // namespace octaray
