#include "python/values.h"

#include <cstring>
#include <ranges>

#include "math/vector.h"
#include "octaray/error.h"
#include "scene/document.h"

namespace octaray::python {
namespace {

template <class Item, class Number>
std::vector<Item> items_of(const Array<Number>& array) {
  std::vector<Item> items(static_cast<std::size_t>(array.nbytes()) / sizeof(Item));
  if (!items.empty())
    std::memcpy(static_cast<void*>(items.data()), array.data(), items.size() * sizeof(Item));
  return items;
}

class Converter {
 public:
  explicit Converter(const std::string& path) {
    for (const auto step : path | std::views::split('.')) path_.emplace_back(std::from_range, step);
  }

  SceneValue convert(py::handle value, int depth) {
    if (depth > limits::scene_nesting) fail("it holds itself, or is nested too deeply");
    if (++values_ > limits::scene_values) fail("it has too many values: give large lists as arrays");
    if (value.is_none()) return {};
    if (py::isinstance<py::bool_>(value)) return {value.cast<bool>()};
    if (py::isinstance<py::float_>(value) || py::isinstance<py::int_>(value)) return {value.cast<double>()};
    if (py::isinstance<py::str>(value)) return {text_of(value)};
    if (py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value)) return list_of(value, depth);
    if (py::isinstance<py::dict>(value)) return map_of(value, depth);
    if (py::isinstance<Data>(value)) return {value.cast<Data>().held};
    const py::object plain = simplify_(value, !path_.empty() && path_.back() == "file");
    if (plain.is(value))
      fail("a scene cannot hold a " + text_of(py::type::handle_of(value).attr("__name__")));
    return convert(plain, depth + 1);
  }

 private:
  /// With the bytes of a file's name as they were, even if they are not UTF-8.
  static std::string text_of(py::handle text) {
    return py::bytes(text.attr("encode")("utf-8", "surrogateescape"));
  }

  SceneValue inner(const std::string& step, py::handle value, int depth) {
    path_.push_back(step);
    SceneValue converted = convert(value, depth + 1);
    path_.pop_back();
    return converted;
  }

  SceneValue list_of(py::handle items, int depth) {
    SceneValue::List list;
    for (const py::handle item : items) list.push_back(inner(std::to_string(list.size()), item, depth));
    return {std::move(list)};
  }

  SceneValue map_of(py::handle entries, int depth) {
    SceneValue::Map map;
    for (const auto [key, value] : py::reinterpret_borrow<py::dict>(entries)) {
      const std::string name = text_of(py::str(key));
      map.emplace_back(name, inner(name, value, depth));
    }
    return {std::move(map)};
  }

  [[noreturn]] void fail(const std::string& cause) const {
    constexpr std::size_t most_steps = 16;
    std::string place;
    for (std::size_t i = 0; i < std::min(path_.size(), most_steps); ++i)
      place += (i > 0 ? "." : "") + path_[i];
    throw SceneError({place.empty() ? "scene" : place}, cause);
  }

  py::object simplify_ = py::module_::import("octaray._arrays").attr("simplified");
  std::vector<std::string> path_;
  std::size_t values_ = 0;
};

}  // namespace

SceneValue to_scene_value(py::handle value, const std::string& path) {
  return Converter(path).convert(value, 0);
}

Data image_data(const Array<float>& colors, const Array<float>& alphas, bool is_srgb) {
  return {std::make_shared<const Bitmap>(static_cast<int>(colors.shape(1)), static_cast<int>(colors.shape(0)),
                                         items_of<Vec3<float>>(colors), is_srgb, items_of<float>(alphas))};
}

Data points_data(const Array<double>& centers, const Array<float>& radii, const Array<float>& colors,
                 const Array<float>& velocities, const Array<float>& scales, const Array<float>& rotations) {
  object::Particles points{.centers{},
                           .radii = items_of<float>(radii),
                           .colors = items_of<Vec3<float>>(colors),
                           .scales = items_of<Vec3<float>>(scales),
                           .rotations = items_of<std::array<float, 4>>(rotations),
                           .velocities = items_of<Vec3<float>>(velocities)};
  for (const Vector& center : std::span(reinterpret_cast<const Vector*>(centers.data()),
                                        static_cast<std::size_t>(centers.shape(0)))) {
    const Vec3<float> rounded = points.centers.emplace_back(cast<float>(center));
    points.remainders.push_back(cast<float>(center - cast<double>(rounded)));
  }
  return {std::make_shared<const object::Particles>(std::move(points))};
}

Data mesh_data(const Array<float>& positions, const Array<std::uint32_t>& faces, const Array<float>& normals,
               const Array<float>& uvs, const Array<float>& colors) {
  Triangles triangles{items_of<Vec3<float>>(positions), items_of<Face>(faces), items_of<Vec3<float>>(normals),
                      items_of<Vec2<float>>(uvs), items_of<Vec3<float>>(colors)};
  const py::gil_scoped_release others_may_run;
  return {std::make_shared<const Model>(model_of(std::move(triangles)))};
}

}  // namespace octaray::python
