// `octaray._core`, which the package's Python wraps. `octaray/_core.pyi` states its types.

#include <algorithm>
#include <mutex>

#include "math/vector.h"
#include "octaray/session.h"
#include "octaray/video.h"
#include "python/job.h"
#include "python/values.h"

namespace octaray::python {
namespace {

using Paths = std::vector<std::string>;

/// A file's name in a message need not be UTF-8.
py::str to_text(const std::string& bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

py::list to_texts(const std::vector<std::string>& all) {
  py::list texts;
  for (const std::string& bytes : all) texts.append(to_text(bytes));
  return texts;
}

py::tuple to_tuple(const Vector& v) { return py::make_tuple(v.x, v.y, v.z); }
py::tuple to_tuple(const Location& at) { return py::make_tuple(to_text(at.source), at.line, at.column); }
std::vector<std::filesystem::path> to_paths(const Paths& names) { return {names.begin(), names.end()}; }

py::dict to_dict(const RenderStats& stats) {
  using py::literals::operator""_a;
  return py::dict("isa"_a = name_of(stats.isa), "threads"_a = stats.threads, "samples"_a = stats.samples,
                  "rays"_a = stats.rays, "rays_out_of_steps"_a = stats.out_of_steps,
                  "compile_seconds"_a = stats.compile_seconds, "prepare_seconds"_a = stats.prepare_seconds,
                  "render_seconds"_a = stats.render_seconds);
}

void raise_error(std::exception_ptr failure) {
  const auto raise = [](const char* kind, const auto&... arguments) {
    const py::object error = py::module_::import("octaray._errors").attr(kind)(arguments...);
    PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  };
  try {
    std::rethrow_exception(std::move(failure));
  } catch (const SceneError& error) {
    raise("scene_error", to_text(error.what()), to_tuple(error.location()));
  } catch (const Error& error) {
    raise("Error", to_text(error.what()));
  }
}

Job new_job(std::optional<int> threads, const std::optional<std::string>& isa,
            const std::optional<std::array<int, 4>>& crop, py::object progress) {
  Job job{{.threads = threads}, std::move(progress)};
  if (crop) job.options.crop = std::make_from_tuple<Rect>(*crop);
  if (!isa) return job;
  static constexpr auto names = names_of(Isa{});
  const auto* const found = std::ranges::find(names, *isa);
  if (found == names.end()) throw Error("unknown instruction set '" + *isa + "'");
  job.options.isa = static_cast<Isa>(found - names.begin());
  return job;
}

SceneFile open_scene(const py::object& scene) {
  if (py::isinstance<py::bytes>(scene)) {
    return Job().result_of([&, file = scene.cast<std::string>()](const auto& /*options*/) {
      return SceneFile(std::filesystem::path(file));
    });
  }
  return Job().result_of(
      [&, root = to_scene_value(scene)](const auto& /*options*/) { return SceneFile(root); });
}

/// A picture, with all that it takes to show it.
struct Print {
  Picture picture;
  ImageSettings image;
};

/// Python's threads may share a session, which serves one call at a time.
class SharedSession {
 public:
  explicit SharedSession(const Scene& scene) : session_(scene) {}

  auto with(const Job& job, auto work) {
    return job.result_of([&](const RenderOptions& options) {
      const std::scoped_lock lock(mutex_);
      return work(session_, options);
    });
  }

 private:
  std::mutex mutex_;
  Session session_;
};

void add_scenes(py::module_& module) {
  const py::class_<Data> data(module, "Data");
  module.def("image_data", image_data).def("points_data", points_data).def("mesh_data", mesh_data);
  py::class_<Scene>(module, "Scene").def_property_readonly("notices", [](const Scene& scene) {
    return to_texts(scene.notices);
  });
  py::class_<SceneFile>(module, "SceneFile")
      .def(py::init(&open_scene))
      .def("set", [](SceneFile& file, const std::string& path,
                     py::handle value) { file.set(path, to_scene_value(value, path)); })
      .def("load", [](SceneFile& file) {
        return Job().result_of([&](const auto& /*options*/) { return file.at_frame(); });
      });
  module.def("check", [](const Scene& scene) { Job().run([&](const auto& /*options*/) { check(scene); }); });
  module.def("schema", scene_schema);
}

void add_renders(py::module_& module) {
  py::class_<Print>(module, "Print")
      .def_property_readonly("channels", [](const Print& print) { return print.picture.frame.channels; })
      .def_property_readonly("stats", [](const Print& print) { return to_dict(print.picture.stats); })
      .def_property_readonly("pixels",
                             [](const py::object& self) {
                               const Picture& picture = self.cast<const Print&>().picture;
                               const std::array<py::ssize_t, 3> shape{picture.frame.window.height,
                                                                      picture.frame.window.width,
                                                                      std::ssize(picture.frame.channels)};
                               return py::array_t<float>(shape, picture.values.data(), self);
                             })
      .def("png", [](const Print& print) {
        return py::bytes(Job().result_of(
            [&](const auto& /*options*/) { return encode(print.picture, print.image, DisplayFormat::png); }));
      });
  module.def("render", [](const Scene& scene, const Job& job) {
    return job.result_of(
        [&](const auto& options) { return Print{render_to_memory(scene, options), scene.image}; });
  });
  module.def("render_to_files", [](const Scene& scene, const Paths& files, const Job& job) {
    job.run([&](const auto& options) {
      render_to_files(scene, files_at_frame(to_paths(files), scene.image.frame), {options});
    });
  });
  module.def("render_sequence", [](SceneFile& file, const std::vector<int>& frames, const Paths& files,
                                   const Job& job) {
    job.run([&](const auto& options) {
      render_sequence([&](int frame) { return file.at_frame(frame); }, frames, to_paths(files), {{options}});
    });
  });
}

void add_session(py::module_& module) {
  py::class_<SharedSession>(module, "Session")
      .def(py::init<const Scene&>())
      .def("update",
           [](SharedSession& self, const Scene& scene) {
             self.with({}, [&](Session& session, const auto& /*options*/) {
               session.update(scene);
               return 0;
             });
           })
      .def("set_camera",
           [](SharedSession& self, const Scene& scene) {
             self.with({}, [&](Session& session, const auto& /*options*/) {
               session.set_camera(scene.camera);
               return 0;
             });
           })
      .def("camera",
           [](SharedSession& self, const Job& job) {
             return self.with(job, [](Session& session, const auto& options) {
               return yaml_lines(session.camera(options));
             });
           })
      .def("samples",
           [](SharedSession& self) {
             return self.with({}, [](Session& session, const auto& /*options*/) {
               return std::pair(session.samples(), session.scene().image.samples);
             });
           })
      .def("add_samples",
           [](SharedSession& self, int count, const Job& job) {
             return to_dict(self.with(job, [&](Session& session, const auto& options) {
               return session.add_samples(count, options);
             }));
           })
      .def("picture",
           [](SharedSession& self, const Job& job) {
             return self.with(job, [](Session& session, const auto& options) {
               return Print{session.picture(options), session.scene().image};
             });
           })
      .def("render_to_files",
           [](SharedSession& self, const Paths& files, const Job& job) {
             self.with(job, [&](Session& session, const auto& options) {
               return session.render_to_files(files_at_frame(to_paths(files), session.scene().image.frame),
                                              {options});
             });
           })
      .def("pick", [](SharedSession& self, double x, double y, const Job& job) -> py::object {
        const Pick pick = self.with(
            job, [&](Session& session, const auto& options) { return session.pick({x, y}, options); });
        if (!pick.distance) return py::none();
        return py::make_tuple(to_text(pick.name), to_text(pick.material),
                              to_tuple(pick.origin + pick.direction * *pick.distance), *pick.distance,
                              to_tuple(pick.location));
      });
}

/// What the options of meshing come to once they have a job, and the notices that they hear.
struct Solids {
  auto with(const Job& job, auto work) {
    return job.result_of([&](const RenderOptions& own) {
      return work(MeshOptions{cell, bounds, objects, own.threads, own.isa, own.on_progress, own.cancel,
                              [this](const std::string& notice) { notices.push_back(notice); }});
    });
  }

  std::optional<double> cell;
  std::optional<std::array<Vector, 2>> bounds;
  std::vector<std::string> objects;
  std::vector<std::string> notices{};
};

void add_solids(py::module_& module) {
  using Corners = std::array<std::array<double, 3>, 2>;
  py::class_<Solids>(module, "Solids")
      .def(py::init([](std::optional<double> cell, const std::optional<Corners>& bounds,
                       const std::vector<std::string>& objects) {
        return Solids{cell, bounds.transform([](const Corners& corners) {
                        return std::bit_cast<std::array<Vector, 2>>(corners);
                      }),
                      objects};
      }))
      .def_property_readonly("notices", [](const Solids& self) { return to_texts(self.notices); })
      .def("distances",
           [](Solids& self, const Scene& scene, const Array<double>& points, const Job& job) {
             const std::span all(reinterpret_cast<const Vector*>(points.data()),
                                 static_cast<std::size_t>(points.size() / 3));
             return to_array<float>(
                 self.with(job, [&](const auto& options) { return distances(scene, all, options); }),
                 {std::ssize(all)});
           })
      .def("mesh",
           [](Solids& self, const Scene& scene, const Job& job) {
             Triangles mesh =
                 self.with(job, [&](const auto& options) { return mesh_to_memory(scene, options); });
             const std::array counts{std::ssize(mesh.positions), std::ssize(mesh.faces)};
             return std::pair(to_array<float>(std::move(mesh.positions), {counts[0], 3}),
                              to_array<std::uint32_t>(std::move(mesh.faces), {counts[1], 3}));
           })
      .def("mesh_to_files", [](Solids& self, const Scene& scene, const Paths& files, const Job& job) {
        self.with(job, [&](const auto& options) { return mesh_to_files(scene, to_paths(files), options); });
      });
}

}  // namespace
}  // namespace octaray::python

// NOLINTNEXTLINE(misc-use-anonymous-namespace)
PYBIND11_MODULE(_core, module) {
  using namespace octaray::python;
  py::register_local_exception_translator(raise_error);
  module.attr("version") = OCTARAY_VERSION;
  module.def("has_denoiser", octaray::has_denoiser);
  py::class_<Job>(module, "Job").def(py::init(&new_job));
  add_scenes(module);
  add_renders(module);
  add_session(module);
  add_solids(module);
}
