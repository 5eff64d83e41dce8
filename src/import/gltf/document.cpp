#include "import/gltf/document.h"

#include <fmt/format.h>

#include <boost/beast/core/detail/base64.hpp>
#include <charconv>
#include <cstring>

#include "import/image_source.h"
#include "import/input_file.h"
#include "math/vector.h"
#include "octaray/error.h"

namespace octaray::gltf {
namespace {

constexpr std::size_t most_recent_accessors = 16;
/// An accessor with no data is all zeros, so no file's size bounds it.
constexpr std::size_t most_implicit_elements = 1 << 24;

constexpr std::array readable_extensions{
    "EXT_mesh_gpu_instancing",    "EXT_texture_webp",    "KHR_animation_pointer",
    "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_mesh_quantization",
    "KHR_techniques_webgl",       "KHR_technique_webgl", "KHR_texture_transform"};

template <class T>
T value_at(std::string_view bytes, std::size_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw Error("it is cut short");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// The JSON of a .glb file, and its binary chunk.
std::pair<std::string_view, std::string_view> chunks_of(std::string_view bytes) {
  constexpr std::size_t header_bytes = 12;
  constexpr std::size_t chunk_header_bytes = 8;
  if (value_at<std::uint32_t>(bytes, 4) != 2) throw Error("only glTF 2 can be read, and this is older");
  if (const auto stated = value_at<std::uint32_t>(bytes, 8); stated > bytes.size())
    throw Error(fmt::format("it is cut short: it has {} of {} bytes", bytes.size(), stated));
  const auto chunk_at = [&](std::size_t start) {
    if (start + chunk_header_bytes > bytes.size()) return std::string_view();
    return bytes.substr(start + chunk_header_bytes, value_at<std::uint32_t>(bytes, start));
  };
  const std::string_view json = chunk_at(header_bytes);
  return {json, chunk_at(header_bytes + chunk_header_bytes + json.size())};
}

std::string from_data_uri(std::string_view uri) {
  namespace base64 = boost::beast::detail::base64;
  uri.remove_prefix(uri.find(',') + 1);
  std::string bytes(uri.size() + 3, '\0');
  bytes.resize(base64::decode(bytes.data(), uri.data(), uri.size()).first);
  return bytes;
}

std::string without_percent_codes(const std::string& uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char code = 0;
    const char* const digits = uri.data() + i + 1;
    const bool is_code = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += is_code ? static_cast<char>(code) : uri[i];
    i += is_code ? 2 : 0;
  }
  return name;
}

/// Calls `visit` with a value of the type.
void with_component_type(const Json& code, auto visit) {
  const auto number = code.get<double>();
  switch (abs(number) < std::numeric_limits<int>::max() ? static_cast<int>(number) : 0) {
    case 5120: return visit(std::int8_t{});
    case 5121: return visit(std::uint8_t{});
    case 5122: return visit(std::int16_t{});
    case 5123: return visit(std::uint16_t{});
    case 5125: return visit(std::uint32_t{});
    case 5126: return visit(float{});
    default: throw Error(fmt::format("there is no componentType {}", number));
  }
}

std::size_t components_of(const std::string& type) {
  static const std::map<std::string, std::size_t> counts{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  if (!counts.contains(type)) throw Error(fmt::format("an accessor has the type '{}'", type));
  return counts.at(type);
}

const char* extension_of_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "png";
  if (bytes.starts_with("\xFF\xD8")) return "jpg";
  if (bytes.starts_with("RIFF")) return "webp";
  throw Error("an image in it is no PNG, JPEG or WebP");
}

}  // namespace

const Json& child(const Json& parent, const char* key) {
  static const Json none;
  const auto found = parent.find(key);
  return found == parent.end() ? none : *found;
}

Error as_error(const Json::exception& error) {
  const std::string_view message = error.what();
  return Error{
      fmt::format("it is cut short, or not valid glTF: {:.200}", message.substr(message.find(' ') + 1))};
}

Vector vector_or(const Json& parent, const char* key, double usual) {
  const auto [x, y, z] = value_or(parent, key, std::array{usual, usual, usual});
  return {x, y, z};
}

std::string name_in(const Json& entry) {
  return child(entry, "name").is_string() ? entry["name"].get<std::string>() : "";
}

std::size_t size_in(const Json& parent, const char* key) {
  const double size = value_or(parent, key, 0.0);
  if (!(size >= 0 && size <= limits::model_bytes)) throw Error(fmt::format("'{}' cannot be {}", key, size));
  return static_cast<std::size_t>(size);
}

Document::Document(ModelReading& reading)
    : reading_(reading), bytes_(read_whole(reading.file, limits::model_bytes)) {
  std::string_view text = bytes_;
  if (text.starts_with("glTF")) std::tie(text, binary_chunk_) = chunks_of(bytes_);
  root_ = Json::parse(text);
  if (const Json& version = child(child(root_, "asset"), "version");
      !version.is_string() || !version.get<std::string>().starts_with('2'))
    throw Error("only glTF 2 can be read, and this does not say that it is");
  for (const Json& required : child(root_, "extensionsRequired")) {
    const auto name = required.get<std::string>();
    if (!name.starts_with("KHR_materials_") && !std::ranges::contains(readable_extensions, name))
      throw Error(
          fmt::format("it needs the extension {}, which octaray cannot read; export it without that", name));
  }
}

const Json& Document::entry(const Json& parent, const char* list, const Json& index) {
  const Json& entries = child(parent, list);
  if (!index.is_number()) throw Error(fmt::format("an index into '{}' is missing, or is no number", list));
  const auto number = index.get<double>();
  if (!entries.is_array() || !(number >= 0 && number < static_cast<double>(entries.size())))
    throw Error(fmt::format("there is no entry {} among its {} '{}'", number, entries.size(), list));
  return entries[static_cast<std::size_t>(number)];
}

std::string_view Document::buffer(const Json& index) {
  const Json& own = entry("buffers", index);
  if (!own.contains("uri")) return binary_chunk_;
  if (!buffers_.contains(&own)) {
    const auto& uri = own["uri"].get_ref<const std::string&>();
    const bool is_inside = uri.starts_with("data:");
    std::string bytes = is_inside
                            ? from_data_uri(uri)
                            : read_whole(reading_.locate(without_percent_codes(uri)), limits::model_bytes);
    if (bytes.size() < size_in(own, "byteLength"))
      throw Error(fmt::format("the buffer '{}' is cut short: it has {} of {} bytes",
                              is_inside ? index.dump() : uri, bytes.size(), size_in(own, "byteLength")));
    buffers_[&own] = std::move(bytes);
  }
  return buffers_[&own];
}

std::string_view Document::buffer_view(const Json& index) {
  const Json& view = entry("bufferViews", index);
  const std::string_view bytes = buffer(child(view, "buffer"));
  const std::size_t offset = size_in(view, "byteOffset");
  const std::size_t length = size_in(view, "byteLength");
  if (offset + length > bytes.size())
    throw Error(fmt::format("bufferView {} reaches past the end of its buffer", index.dump()));
  return bytes.substr(offset, length);
}

void Document::read_elements(const Json& source, const Json& type, std::size_t count, bool is_normalized,
                             Values& values) {
  const Json& view = child(source, "bufferView");
  const std::string_view bytes = buffer_view(view);
  with_component_type(type, [&]<class T>(T) {
    const std::size_t packed = values.components * sizeof(T);
    const std::size_t stride = std::max(size_in(entry("bufferViews", view), "byteStride"), packed);
    const std::size_t offset = size_in(source, "byteOffset");
    if (count > 0 &&
        (offset + packed > bytes.size() || count - 1 > (bytes.size() - offset - packed) / stride))
      throw Error(fmt::format("an accessor reaches past the end of bufferView {}", view.dump()));
    values.numbers.resize(count * values.components);
    double* next = values.numbers.data();
    for (std::size_t element = 0; element < count; ++element) {
      for (std::size_t byte = 0; byte < packed; byte += sizeof(T))
        *next++ = value_at<T>(bytes, offset + element * stride + byte);
    }
    if (!is_normalized || !std::is_integral_v<T>) return;
    for (double& number : values.numbers) number = max(number / std::numeric_limits<T>::max(), -1.0);
  });
}

void Document::apply_sparse(const Json& accessor, Values& values) {
  const Json& sparse = accessor["sparse"];
  Values indices;
  Values changed{.numbers{}, .components = values.components};
  read_elements(sparse.at("indices"), sparse.at("indices").at("componentType"), size_in(sparse, "count"),
                false, indices);
  read_elements(sparse.at("values"), accessor.at("componentType"), indices.size(),
                value_or(accessor, "normalized", false), changed);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (!(indices.at(i) >= 0 && indices.at(i) < static_cast<double>(values.size())))
      throw Error(fmt::format("a sparse accessor has no element {}", indices.at(i)));
    std::copy_n(&changed.numbers[i * values.components], values.components,
                &values.numbers[static_cast<std::size_t>(indices.at(i)) * values.components]);
  }
}

std::shared_ptr<const Values> Document::accessor(const Json& index) {
  const Json& own = entry("accessors", index);
  for (const auto& [known, values] : recent_) {
    if (known == &own) return values;
  }
  const auto values = std::make_shared<Values>();
  values->components = components_of(own.at("type"));
  const std::size_t count = size_in(own, "count");
  if (own.contains("bufferView")) {
    read_elements(own, own.at("componentType"), count, value_or(own, "normalized", false), *values);
  } else if (count <= most_implicit_elements) {
    values->numbers.resize(count * values->components);
  } else {
    throw Error(fmt::format("accessor {} has {} elements and no data", index.dump(), count));
  }
  if (own.contains("sparse")) apply_sparse(own, *values);
  if (recent_.size() == most_recent_accessors) recent_.erase(recent_.begin());
  return recent_.emplace_back(&own, values).second;
}

texture::Image Document::image(const Json& index) {
  const Json& own = entry("images", index);
  const auto uri = value_or<std::string>(own, "uri", "");
  if (!uri.empty() && !uri.starts_with("data:")) return reading_.image(without_percent_codes(uri));
  std::shared_ptr<const Bitmap>& bitmap = embedded_images_[&own];
  if (!bitmap) {
    const auto bytes = std::make_shared<std::string>(
        uri.empty() ? std::string(buffer_view(child(own, "bufferView"))) : from_data_uri(uri));
    const std::string name =
        fmt::format("{}/{}.{}", reading_.file.string(), index.dump(), extension_of_image(*bytes));
    bitmap = std::make_shared<Bitmap>(open_bitmap({name, bytes}, "", reading_.named_at));
  }
  return {.file = reading_.file, .bitmap = bitmap, .colors{}};
}

}  // namespace octaray::gltf
