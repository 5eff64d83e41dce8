#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "octaray/scene_value.h"

/// From Python's objects to the library's data. Everything here needs the GIL.
namespace octaray::python {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

/// `FileData` as one class, which pybind11 does not take apart.
struct Data {
  FileData held;
};

/// From dicts, lists, numbers, text, paths, arrays and `Data`. Throws `SceneError`.
SceneValue to_scene_value(py::handle value, const std::string& path = "");

/// These trust their arrays to have the right shapes, or to be empty.
Data image_data(const Array<float>& colors, const Array<float>& alphas, bool is_srgb);
Data points_data(const Array<double>& centers, const Array<float>& radii, const Array<float>& colors,
                 const Array<float>& velocities, const Array<float>& scales, const Array<float>& rotations);
Data mesh_data(const Array<float>& positions, const Array<std::uint32_t>& faces, const Array<float>& normals,
               const Array<float>& uvs, const Array<float>& colors);

/// An array that owns the items, each of which is one or more of `Number`.
template <class Number, class Item>
py::array to_array(std::vector<Item> items, std::vector<py::ssize_t> shape) {
  auto owned = std::make_unique<std::vector<Item>>(std::move(items));
  const auto* first = reinterpret_cast<const Number*>(owned->data());
  const py::capsule owner(owned.release(), [](void* all) { delete static_cast<std::vector<Item>*>(all); });
  return py::array_t<Number>(std::move(shape), first, owner);
}

}  // namespace octaray::python
