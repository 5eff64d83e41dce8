#pragma once

#include <span>

#include "octaray/render.h"

/// From a scene's solids to triangles. Everything here throws `Error`.
namespace octaray {

struct MeshOptions {
  /// The spacing of the samples. Left out, about a 500th of the size of the solids.
  std::optional<double> cell{};
  /// Opposite corners of a box to cut them to. Endless ones need it.
  std::optional<std::array<Vector, 2>> bounds{};
  /// The names of the objects or groups to take, or none for all.
  std::vector<std::string> objects{};

  /// These are as in `RenderOptions`.
  std::optional<int> threads{};
  std::optional<Isa> isa{};
  std::function<void(double fraction)> on_progress{};
  const std::atomic<bool>* cancel = nullptr;
  /// Told of objects that are left out, since they are no solids.
  std::function<void(const std::string&)> on_notice{};
};

struct MeshStats {
  double cell = 0;
  Vec3<int> cells{};  ///< Across the bounds.
  std::size_t triangles = 0;
  double seconds = 0;
};

/// The surface of the union of the solids, in the scene's coordinates: positions and faces alone. It is
/// closed and manifold, and no two of its triangles cross.
Triangles mesh_to_memory(const Scene& scene, const MeshOptions& options = {});

/// The same into .stl, .ply, .obj, .glb or .vdb files. A file is replaced only by a complete one.
MeshStats mesh_to_files(const Scene& scene, const std::vector<std::filesystem::path>& files,
                        const MeshOptions& options = {});

/// The value of that union's field at each point: negative inside, and for most shapes the distance to the
/// surface. Of the options, `cell` and `bounds` have no meaning here.
std::vector<float> distances(const Scene& scene, std::span<const Vector> points,
                             const MeshOptions& options = {});

}  // namespace octaray
