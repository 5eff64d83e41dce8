#include "scene/scene_digest.h"

#include <fmt/format.h>
#include <algorithm>
#include <tuple>

#include "import/shadertoy/texel_files.h"
#include "math/digest.h"
#include "scene/animate.h"
#include "scene/key_visitor.h"
#include "scene/material_traits.h"

namespace octaray {
namespace {

std::uint64_t digest_of_yaml(const YamlNode& node) {
  Digest all;
  all.add(node.kind, digest(node.text));
  for (const auto& [key, value] : node.entries) all.add(key ? digest(key->text) : 0, digest_of_yaml(*value));
  return all.value();
}

}  // namespace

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
             [[maybe_unused]] const auto&... how) {
    files.push_back(file);
    if constexpr (std::is_same_v<decltype(*loaded), const Texels&>)
      files.append_range(files_of(file, how.type...));
    if constexpr (requires { loaded->files; }) files.append_range(loaded->files);
    const AssetDigests& contents = owner_.contents_of(loaded);
    digest.add(contents.whole);
    if constexpr (requires { loaded->text; }) add_time_if_read(loaded->text);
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
  /// Every piece of GLSL has this key, and may read the size of the picture.
  void add(const SourceText& code) {
    add(code.text);
    digest.add(owner_.scene_.image.size);
    // A shape's shortcuts and the reach of its shadows follow from these.
    digest.add(owner_.scene_.image.samples, owner_.scene_.integrator.type, owner_.scene_.march.prune,
               owner_.scene_.lights.empty() && !owner_.scene_.background);
    add_time_if_read(code.text);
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
  void add_time_if_read(const std::string& glsl) {
    // Pasting could spell any name.
    constexpr std::array clues{"iTime", "iFrame", "iDate", "iGlobalTime", "iChannelTime", "##"};
    const Scene& scene = owner_.scene_;
    if (std::ranges::any_of(clues, [&](const char* clue) { return glsl.contains(clue); }))
      digest.add(scene.image.time, scene.image.frame, scene.image.fps, scene.subframe);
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

std::uint64_t SceneDigests::of(const std::shared_ptr<const Model>& model, const Triangles& part) {
  return contents_of(model).parts.at(&part);
}

std::uint64_t SceneDigests::of(const GlslSource& source) {
  Visitor visitor(*this);
  visitor.add(source);
  return visitor.digest.value();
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

std::uint64_t SceneDigests::of_history(int last_frame) {
  if (!scene_.shader || scene_.shader->buffers.empty() || !scene_.animate) return 0;
  // Keyframes stand for all frames at once. A program's own function can only be asked about each.
  if (const auto* keyed = scene_.animate.target<KeyedAnimation>();
      keyed != nullptr && keyed->root->find("shader") != nullptr)
    return digest_of_yaml(*keyed->root->find("shader")->value);
  Scene earlier = scene_;
  earlier.subframe = 0;
  Visitor visitor(*this);
  const auto add = [&](const GlslSource& pass) {
    visitor.add(pass.mouse);
    visitor.add(pass.uniforms);
  };
  for (earlier.image.frame = 1; earlier.image.frame <= last_frame; ++earlier.image.frame) {
    earlier.animate(earlier);
    add(*earlier.shader);
    for (const auto& [name, pass] : earlier.shader->buffers) add(pass);
  }
  return visitor.digest.value();
}

SceneDigests::Whole SceneDigests::of_all() {
  Visitor visitor(*this);
  visitor.add(scene_);
  if (const std::uint64_t history = of_history(scene_.image.frame)) visitor.digest.add(history);
  visitor.files.push_back(scene_.file);
  return {visitor.digest.value(), visitor.files};
}

}  // namespace octaray
