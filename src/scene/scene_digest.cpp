#include "scene/scene_digest.h"

#include <tuple>

#include "camera/camera_track.h"
#include "import/image_source.h"
#include "math/digest.h"
#include "scene/key_visitor.h"
#include "scene/material_traits.h"
#include "vdb/level_set.h"
#include "vdb/voxel_grid.h"

namespace octaray {

/// What a struct's `declare` talks to while it is digested.
class SceneDigests::Visitor : public KeyVisitor {
 public:
  Digest digest;
  std::vector<std::filesystem::path> files;

  explicit Visitor(SceneDigests& owner) : owner_(owner) {}

  void operator()(std::string_view /*name*/, const auto& value, std::string_view /*meaning*/,
                  Range /*range*/ = {}) {
    add(value);
  }

  void form(const auto& chosen, std::string_view /*default_type*/ = {}) {
    digest.add(chosen.index());
    std::visit([this]<class Form>(const Form& form) { Form::declare(form, *this); }, chosen);
  }

  void asset(std::string_view /*name*/, const std::filesystem::path& file, const auto& loaded,
             const auto&... /*how*/) {
    files.push_back(file);
    if constexpr (requires { loaded->files; }) files.append_range(loaded->files);
    digest.add(contents_digest(*loaded));
  }

  void note_keyframes(bool are_keyframed, std::initializer_list<std::string_view> /*names*/) {
    digest.add(are_keyframed);
  }
  void note_stated(bool is_stated, std::string_view /*name*/) { digest.add(is_stated); }

  /// Geometry is built by these two.
  void refers_to_material(std::string_view /*name*/, const std::string& material) {
    digest.add(fill_of(owner_.scene_, material), has_pattern(owner_.scene_, material));
  }

  void refers_to_shape(std::string_view /*name*/, const std::string& shape) {
    // A shape that uses itself finds the 0 that stands in meanwhile. The compiler refuses it.
    const auto [entry, is_new] = owner_.of_shapes_.try_emplace(shape, 0);
    if (is_new) {
      Visitor used(owner_);
      used.add(owner_.scene_.shapes.at(shape));
      entry->second = used.digest.value();
    }
    digest.add(entry->second);
  }

  template <class T>
  void add(const T& value) {
    if constexpr (requires { T::declare(value, *this); }) {
      T::declare(value, *this);
    } else if constexpr (requires { value.has_value(); }) {
      digest.add(value.has_value());
      if (value) add(*value);
    } else if constexpr (requires { value.begin(); }) {
      digest.add(value.size());
      for (const auto& item : value) add(item);
    } else {
      digest.add(value);
    }
  }
  template <class Key, class T>
  void add(const std::pair<const Key, T>& entry) {
    add(entry.first);
    add(entry.second);
  }
  void add(const std::string& text) { digest.add(octaray::digest(text)); }
  void add(const std::filesystem::path& /*covered by its contents*/) {}
  template <class Constant>
  void add(const Varying<Constant>& texture) {
    digest.add(texture.form.index());
    std::visit([this](const auto& form) { this->add(form); }, texture.form);
  }
  /// Every piece of GLSL has this key, and may read the time and the size of the picture.
  void add(const SourceText& code) {
    const ImageSettings& image = owner_.scene_.image;
    add(code.text);
    digest.add(image.size, image.time, image.frame, image.fps);
  }
  /// These keys change no tile.
  void add(ImageSettings image) {
    const ImageSettings usual;
    std::tie(image.dither, image.exr_type, image.compression, image.exposure, image.view, image.ocio,
             image.bit_depth) = std::tie(usual.dither, usual.exr_type, usual.compression, usual.exposure,
                                         usual.view, usual.ocio, usual.bit_depth);
    ImageSettings::declare(image, *this);
  }

 private:
  static std::uint64_t contents_digest(const Bitmap& bitmap) { return digest_of(bitmap); }
  static std::uint64_t contents_digest(const VoxelGrid& grid) { return grid.digest(); }
  static std::uint64_t contents_digest(const LevelSet& grid) { return grid.digest(); }
  static std::uint64_t contents_digest(const CameraTrack& track) { return track.digest(); }
  std::uint64_t contents_digest(const Model& model) { return owner_.of(model); }
  static std::uint64_t contents_digest(const Drawing& drawing) {
    Digest all;
    for (const Drawing::Figure& figure : drawing.figures) {
      all.add(figure.size());
      for (const Drawing::Contour& contour : figure) all.add(octaray::digest(contour));
    }
    return all.add(octaray::digest(drawing.places)).value();
  }
  static std::uint64_t contents_digest(const SourceText& source) { return octaray::digest(source.text); }
  static std::uint64_t contents_digest(const object::Particles& points) {
    using octaray::digest;
    return Digest()
        .add(digest(points.centers), digest(points.radii), digest(points.colors), digest(points.remainders),
             digest(points.scales), digest(points.rotations))
        .value();
  }

  SceneDigests& owner_;
};

std::uint64_t SceneDigests::of(const Object& object) {
  Visitor visitor(*this);
  visitor.add(object);
  return visitor.digest.value();
}

std::uint64_t SceneDigests::of_form(const Object& object) {
  Visitor visitor(*this);
  visitor.form(object.form);
  return visitor.digest.value();
}

std::uint64_t SceneDigests::of_form(const Shape& shape) {
  Visitor visitor(*this);
  visitor.form(shape.form);
  return visitor.digest.value();
}

std::uint64_t SceneDigests::of(const Triangles& part) {
  const auto [entry, is_new] = of_large_.try_emplace(&part);
  if (is_new)
    entry->second = Digest()
                        .add(digest(part.positions), digest(part.faces), digest(part.normals),
                             digest(part.uvs), digest(part.colors))
                        .value();
  return entry->second;
}

std::uint64_t SceneDigests::of(const Model& model) {
  const auto [entry, is_new] = of_large_.try_emplace(&model);
  if (!is_new) return entry->second;
  Digest all;
  for (const std::vector<Triangles>& mesh : model.meshes) {
    all.add(mesh.size());
    for (const Triangles& part : mesh) all.add(of(part), digest(part.material), digest(part.name));
  }
  for (const auto& [mesh, rows, name] : model.instances) all.add(mesh, rows, digest(name));
  return entry->second = all.value();
}

std::uint64_t SceneDigests::of(const Light& light) {
  Visitor visitor(*this);
  visitor.add(light);
  return visitor.digest.value();
}

std::uint64_t SceneDigests::of(const Material& material) {
  Visitor visitor(*this);
  visitor.add(material);
  return visitor.digest.value();
}

SceneDigests::Whole SceneDigests::of_all() {
  Visitor visitor(*this);
  visitor.add(scene_);
  visitor.files.push_back(scene_.file);
  return {visitor.digest.value(), visitor.files};
}

}  // namespace octaray
