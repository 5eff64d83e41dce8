#include "octaray/meshing.h"

#include <deque>

#include "meshing/contour.h"
#include "meshing/mesh_formats.h"
#include "output/safe_file.h"
#include "parallel/parallel.h"
#include "parallel/stopwatch.h"
#include "scene/validate.h"
#include "session/scheduler.h"
#include "text/plain_text.h"
#include "vdb/level_set_writer.h"

namespace octaray {
namespace {

using namespace meshing;

struct MeshFormat {
  std::string_view extension;
  std::string (*encode)(const ShadedMesh&);  ///< Null for a level set.
  bool has_normals;
  bool has_colors;
};

const MeshFormat& format_of(const std::filesystem::path& file) {
  static constexpr std::array<MeshFormat, 5> formats{{{".stl", as_stl, false, false},
                                                      {".obj", as_obj, true, false},
                                                      {".ply", as_ply, true, true},
                                                      {".glb", as_glb, true, true},
                                                      {".vdb", nullptr, false, false}}};
  const auto* const found =
      std::ranges::find(formats, lower_case(file.extension().string()), &MeshFormat::extension);
  if (found == formats.end())
    throw Error("cannot write '" + file.string() +
                "': a mesh's name must end in .stl, .ply, .obj, .glb or .vdb");
  return *found;
}

void with_solids(const Scene& scene, const MeshOptions& options,
                 const std::function<void(const Solids&, const SignTree&, Progress&)>& work) {
  const RenderOptions machine{.threads = options.threads, .isa = options.isa};
  run_on_threads(thread_count(machine), [&] {
    const Solids solids(scene, options, kernels_for(chosen_isa(machine)));
    Progress progress(options);
    work(solids, SignTree(solids, LevelSetWriter::band, progress), progress);
  });
}

}  // namespace

Triangles mesh_to_memory(const Scene& scene, const MeshOptions& options) {
  validate(scene);
  Triangles triangles;
  with_solids(scene, options, [&](const Solids& solids, const SignTree& tree, Progress& progress) {
    ShadedMesh mesh(contour(solids, tree, false, progress), solids.lattice());
    triangles = {std::move(mesh.positions), std::move(mesh.faces)};
  });
  return triangles;
}

MeshStats mesh_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                        const MeshOptions& options) {
  const Stopwatch clock;
  validate(scene);
  const auto any_has = [&](bool MeshFormat::* part) {
    return std::ranges::count_if(files, [&](const auto& file) { return format_of(file).*part; }) > 0;
  };
  const bool has_colors = any_has(&MeshFormat::has_colors);
  refuse_to_replace(SceneDigests(scene).of_all().files, files);
  std::deque<SafeFile> outputs(files.begin(), files.end());

  MeshStats stats;
  with_solids(scene, options, [&](const Solids& solids, const SignTree& tree, Progress& progress) {
    const Patch patch = contour(solids, tree, has_colors, progress);
    ShadedMesh mesh(patch, solids.lattice());
    if (any_has(&MeshFormat::has_normals)) mesh.shade(patch, solids, tree);
    for (std::size_t i = 0; SafeFile& output : outputs) {
      progress.stop_if_cancelled();
      const auto encode = format_of(files[i++]).encode;
      const std::string bytes =
          encode != nullptr ? encode(mesh) : as_level_set(patch, solids, tree, progress);
      output.write(bytes.data(), bytes.size(), 0);
      output.sync();
    }
    const double cell = solids.lattice().cell;
    stats = {
        cell,
        each(solids.bounds().size() / cell, [](double cells) { return static_cast<int>(std::ceil(cells)); }),
        patch.faces.size()};
  });
  for (SafeFile& output : outputs) output.publish();
  stats.seconds = clock.seconds();
  return stats;
}

}  // namespace octaray
