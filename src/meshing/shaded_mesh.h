#pragma once

#include "meshing/patch.h"
#include "meshing/sign_tree.h"

namespace octaray::meshing {

/// A closed mesh in the scene's coordinates, with all that a file may say of it.
struct ShadedMesh {
  /// How a vertex looks from one side of any creases and borders there.
  struct Shade {
    std::uint32_t vertex;
    Vec3<float> normal;
    Vec3<float> color;
  };
  /// The faces that have one name and one material.
  struct Part {
    std::string name;
    std::string material;
    const MaterialValues<float>* values;
    std::vector<Face> faces{};  ///< Their corners are numbers of shades.
  };

  ShadedMesh(const Patch& patch, const Lattice& lattice);
  /// Sets `shades` and `parts`, from the field.
  void shade(const Patch& patch, const Solids& solids, const SignTree& tree);

  std::vector<Vec3<float>> positions;
  std::vector<Face> faces;
  std::vector<Shade> shades;
  std::vector<Part> parts;
};

}  // namespace octaray::meshing
