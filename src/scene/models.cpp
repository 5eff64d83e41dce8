#include "scene/models.h"

#include <algorithm>
#include <ranges>

#include "camera/camera_track.h"
#include "camera/pose.h"
#include "import/model/model_file.h"
#include "import/model/normals.h"
#include "math/affine.h"
#include "octaray/error.h"
#include "parallel/parallel.h"
#include "scene/key_visitor.h"
#include "text/suggest.h"

namespace octaray {
namespace {

/// glTF's lights are in lux and candelas, but its cameras have no exposure. So they are scaled together,
/// until the irradiance at the subject is between these. With pi, white comes out white.
constexpr double least_irradiance = 1;
constexpr double most_irradiance = pi;
/// A lamp within the model counts as this share of its size away.
constexpr double least_lamp_distance = 0.25;
/// A camera within it looks at a point this share of its size ahead.
constexpr double least_look_at_distance = 0.25;

struct ImageFinder : KeyVisitor {
  explicit ImageFinder(WantedImages& wanted) : images(wanted) {}

  template <class T>
  void operator()(std::string_view /*name*/, const T& value, const auto&... /*rest*/) {
    if constexpr (is_varying<T>) {
      const auto* image =
          value.pattern() != nullptr ? std::get_if<texture::Image>(&value.pattern()->form) : nullptr;
      if (image != nullptr) images.add(*image->bitmap, "", false);
    }
  }

  WantedImages& images;
};

void adopt_from(const Model& model, Scene& scene, WantedImages& images) {
  for (const Triangles& part : model.meshes | std::views::join) {
    images.use(WantedImages::material(part.material));
    if (part.material.empty() || scene.materials.contains(part.material)) continue;
    if (model.faults.contains(part.material)) throw SceneError({}, model.faults.at(part.material));
    ImageFinder finder(images);
    std::visit([&]<class Form>(const Form& form) { Form::declare(form, finder); },
               (scene.materials[part.material] = model.materials.at(part.material)).form);
  }
}

void refuse_misspelt_replacements(const Model& model, const Scene& scene, const Location& location) {
  std::vector<std::string_view> known(std::from_range, model.materials | std::views::keys);
  known.append_range(model.faults | std::views::keys);
  for (const std::string& name : scene.materials | std::views::keys) {
    if (!known.empty() && name.starts_with(model.material_prefix) && !std::ranges::contains(known, name))
      throw SceneError(location, unknown("material", name, known));
  }
}

void find_meshes_in_own_materials(const std::vector<Object>& objects, std::vector<const Object*>& meshes) {
  for (const Object& object : objects) {
    if (!object.material.empty()) continue;
    std::visit(
        [&]<class Form>(const Form& form) {
          if constexpr (std::is_base_of_v<object::Group, Form>) find_meshes_in_own_materials(form.of, meshes);
          if constexpr (std::is_same_v<Form, object::Mesh>) meshes.push_back(&object);
        },
        object.form);
  }
}

Bounds<double> bounds_of_all(const Model& model) {
  std::vector<Bounds<double>> of_meshes(model.meshes.size());
  for (std::size_t mesh = 0; mesh < of_meshes.size(); ++mesh) {
    for (const Triangles& part : model.meshes[mesh]) of_meshes[mesh].include(bounds_of(part));
  }
  Bounds<double> all;
  for (const Model::Instance& instance : model.instances)
    all.include(transformed(from_rows(instance.rows), of_meshes[instance.mesh]));
  return all;
}

/// The default light is so even that clear glass would vanish in it.
bool is_unlit_glass(const Model& model) {
  const auto is_glass = [](const Material& material) {
    const auto* const own = std::get_if<material::Principled>(&material.form);
    return own != nullptr && !own->transmission_weight.is(0);
  };
  const auto materials = model.materials | std::views::values;
  return std::ranges::any_of(materials, is_glass) && std::ranges::all_of(materials, &Material::only_glimmers);
}

std::vector<Light> exposed(std::vector<Light> lights, const Bounds<double>& subject) {
  double irradiance = 0;
  for (const Light& light : lights) {
    const double distance = std::visit(
        [&]<class Form>(const Form& form) {
          if constexpr (std::is_base_of_v<light::Point, Form>)
            return max(length(form.position - subject.center()),
                       least_lamp_distance * length(subject.size()));
          return 1.0;
        },
        light.form);
    irradiance += *light.intensity * largest(to_floats(light.color)) / square(distance);
  }
  if (!(irradiance > 0)) return {};
  for (Light& light : lights)
    *light.intensity *= clamp(irradiance, least_irradiance, most_irradiance) / irradiance;
  return lights;
}

/// The model's own camera at this frame. One that moves becomes the scene's `file`, unless the user aims it.
Model::Camera chosen_camera(const object::Mesh& mesh, Assets& assets, Scene& scene) {
  Camera& camera = scene.camera;
  const bool is_picked =
      !camera.name.empty() || camera.up_axis != UpAxis::y || camera.frame_offset != 0 || camera.fps;
  if (!is_picked && !mesh.model->camera->may_move) return *mesh.model->camera;
  camera.track = assets.camera(mesh.file, {camera.name, camera.rotation_order});
  const Model::Camera pose = *pose_of(scene);
  const bool is_aimed = camera.look_at || camera.up || camera.turntable != 0;
  if (is_picked || (camera.track->is_animated() && !is_aimed)) {
    camera.file = mesh.file;
  } else {
    camera.track.reset();
  }
  return pose;
}

void set_view(const Model::Camera& own, const Bounds<double>& subject, const IsSet& is_set, Camera& camera) {
  camera.position = own.position;
  if (!camera.look_at) {
    camera.look_at = own.position + own.direction * distance_to_subject(own, subject, least_look_at_distance);
    if (!camera.up) camera.up = own.up;
  }
  if (own.fov && !camera.has_fov() && !camera.focal_length) camera.fov = *own.fov;
  if (own.height && !is_set("camera", "type")) camera.type = Projection::orthographic;
  if (!camera.height && !camera.focal_length) camera.height = own.height;
}

}  // namespace

Bounds<double> bounds_of(const Triangles& part) {
  Bounds<float> bounds;
  for (const Face& face : part.faces) {
    for (const std::uint32_t vertex : face) bounds.include(part.positions[vertex]);
  }
  return cast<double>(bounds);
}

void adopt_model_materials(Scene& scene, WantedImages& images) {
  std::vector<const Object*> meshes;
  find_meshes_in_own_materials(scene.objects, meshes);
  for (std::set<const Model*> seen; const Object* mesh : meshes) {
    const Model* const model = std::get<object::Mesh>(mesh->form).model.get();
    if (!seen.insert(model).second) continue;
    refuse_misspelt_replacements(*model, scene, mesh->location);
    adopt_from(*model, scene, images);
  }
}

void adopt_model_view(const object::Mesh& mesh, const IsSet& is_set, Assets& assets, Scene& scene) {
  const Model& model = *mesh.model;
  Camera& camera = scene.camera;
  // From here, no flat model that lies along the axes is seen edge on.
  constexpr Vector three_quarter_view{-0.5, -0.35, -1};
  const bool is_placed = camera.position || camera.facing || camera.has_pose();
  if (!model.camera && !is_placed) camera.facing = three_quarter_view;
  if (model.lights.empty() && scene.lights.empty() && is_unlit_glass(model)) scene.lights = {{light::Sky{}}};
  if (model.lights.empty() && !model.camera) return;
  const Bounds<double> subject = bounds_of_all(model);
  if (scene.lights.empty()) scene.lights = exposed(model.lights, subject);
  if (!model.camera || is_placed) return;

  const Model::Camera own = chosen_camera(mesh, assets, scene);
  if (!camera.track) set_view(own, subject, is_set, camera);
  constexpr double widest = 8;
  if (own.aspect > 0 && !is_set("image", "size"))
    scene.image.size.x =
        static_cast<int>(std::lround(scene.image.size.y * clamp(*own.aspect, 1 / widest, widest)));
}

Model model_of(Triangles triangles) {
  ModelReading reading;
  if (triangles.normals.empty()) reading.use.crease_angle = usual_crease_angle;
  std::vector<Triangles> parts;
  parts.push_back(std::move(triangles));
  reading.add_only_mesh(std::move(parts), {});
  if (const char* cause = fault_of(reading.model)) throw Error(std::string("the mesh ") + cause);
  run_on_threads(available_cpus(), [&] { tidy(reading); });
  return std::move(reading.model);
}

const char* fault_of(const Model& model) {
  for (const Model::Instance& instance : model.instances) {
    const Transform place = from_rows(instance.rows);
    if (instance.mesh >= model.meshes.size()) return "has an instance of a mesh that it lacks";
    if (!std::isnormal(place.determinant()) || !(sum(abs(place.offset)) < any_number.highest))
      return "has an instance that is flat, or whose place is no number or beyond 1e12";
  }
  for (const Triangles& part : model.meshes | std::views::join) {
    const std::size_t count = part.positions.size();
    for (const std::size_t size : {part.normals.size(), part.uvs.size(), part.colors.size()}) {
      if (size != 0 && size != count) return "needs one normal, uv and colour for each position, or none";
    }
    const auto is_usable = [&](std::uint32_t vertex) {
      return vertex < count && sum(abs(part.positions[vertex])) < any_number.highest;
    };
    for (const Face& face : part.faces) {
      if (!is_usable(face[0]) || !is_usable(face[1]) || !is_usable(face[2]))
        return "has a face whose corner is missing, no number or beyond 1e12";
    }
  }
  return nullptr;
}

}  // namespace octaray
