#pragma once

#include <nlohmann/json.hpp>
#include <numbers>
#include <string_view>

#include "import/model/model_file.h"
#include "octaray/error.h"

/// glTF 2.0. Failures are an `Error` that gives the cause alone, or an exception of the JSON library.
namespace octaray::gltf {

using Json = nlohmann::json;

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// The library's message, without the code that it starts with.
Error as_error(const Json::exception& error);

/// Null if there is none, so that it can be looked into as an empty map or list.
const Json& child(const Json& parent, const char* key);
inline const Json& extension(const Json& parent, const char* name) {
  return child(child(parent, "extensions"), name);
}

template <class T>
T value_or(const Json& parent, const char* key, const T& usual) {
  return child(parent, key).is_null() ? usual : child(parent, key).get<T>();
}

Vector vector_or(const Json& parent, const char* key, double usual);
/// Empty if it has none.
std::string name_in(const Json& entry);

/// A whole number that is not negative, or 0 if there is none.
std::size_t size_in(const Json& parent, const char* key);

/// The values of an accessor, one element after another.
struct Values {
  std::vector<double> numbers;
  std::size_t components = 1;

  [[nodiscard]] std::size_t size() const { return numbers.size() / components; }
  /// 0 beyond an element's last component.
  [[nodiscard]] double at(std::size_t element, std::size_t component = 0) const {
    return component < components ? numbers[element * components + component] : 0;
  }
  [[nodiscard]] Vector vector(std::size_t element) const {
    return {at(element, 0), at(element, 1), at(element, 2)};
  }
};

/// A .gltf or .glb file, and the bytes that it refers to.
class Document {
 public:
  explicit Document(ModelReading& reading);

  [[nodiscard]] const Json& root() const { return root_; }
  /// The entry of a list that an index names.
  [[nodiscard]] static const Json& entry(const Json& parent, const char* list, const Json& index);
  [[nodiscard]] const Json& entry(const char* list, const Json& index) const {
    return entry(root_, list, index);
  }

  std::string_view buffer_view(const Json& index);
  /// The last few are kept, since primitives may share them.
  std::shared_ptr<const Values> accessor(const Json& index);
  texture::Image image(const Json& index);

  [[nodiscard]] std::string generator() const {
    return value_or(child(root(), "asset"), "generator", std::string());
  }
  [[nodiscard]] bool is_from_blender() const { return generator().contains("Blender"); }

 private:
  std::string_view buffer(const Json& index);
  void read_elements(const Json& source, const Json& type, std::size_t count, bool is_normalized,
                     Values& values);
  void apply_sparse(const Json& accessor, Values& values);

  ModelReading& reading_;
  std::string bytes_;
  std::string_view binary_chunk_;
  Json root_;
  std::map<const Json*, std::string> buffers_;
  std::vector<std::pair<const Json*, std::shared_ptr<const Values>>> recent_;
  std::map<const Json*, std::shared_ptr<const Bitmap>> embedded_images_;
};

}  // namespace octaray::gltf
