#pragma once

#include <bit>
#include <string>

#include "meshing/shaded_mesh.h"

/// The bytes of a file. These throw `Error` if the format cannot hold the mesh.
namespace octaray::meshing {

std::string as_stl(const ShadedMesh& mesh);
std::string as_ply(const ShadedMesh& mesh);
std::string as_obj(const ShadedMesh& mesh);
std::string as_glb(const ShadedMesh& mesh);
/// Distances are to the mesh, so they are true ones whatever the field's are. The tree's programs must reach
/// as far as the band does.
std::string as_level_set(const Patch& patch, const Solids& solids, const SignTree& tree, Progress& progress);

/// Little-endian, as all the machines are that octaray runs on.
template <class... Values>
void append_bytes(std::string& bytes, const Values&... values) {
  static_assert(std::endian::native == std::endian::little);
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace octaray::meshing
