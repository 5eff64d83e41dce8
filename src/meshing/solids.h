#pragma once

#include "meshing/as_fields.h"
#include "meshing/lattice.h"
#include "octaray/meshing.h"
#include "session/kernel_entry.h"

namespace octaray::meshing {

/// The chosen objects of a valid scene as one field, with the lattice to sample it on. It points into the
/// scene.
class Solids {
 public:
  /// Throws `Error`.
  Solids(const Scene& scene, const MeshOptions& options, const Kernels& kernels);
  Solids(const Solids&) = delete;
  Solids& operator=(const Solids&) = delete;

  [[nodiscard]] const Lattice& lattice() const { return *lattice_; }
  [[nodiscard]] const Bounds<double>& bounds() const { return bounds_; }
  [[nodiscard]] const SolidField& field() const { return *solid_; }
  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }
  [[nodiscard]] std::unique_ptr<SolidProbe> new_probe() const {
    return kernels_.new_solid_probe(*solid_, static_cast<float>(lattice_->cell));
  }
  [[nodiscard]] const sdf::FieldKernels& field_kernels() const { return context_.kernels.fields; }

 private:
  void compile(double least_skin);
  void find_bounds(const MeshOptions& options);

  const Kernels& kernels_;
  BuildCache cache_;
  SceneDigests digests_;
  PlanContext context_;
  ObjectsAsFields objects_;
  std::vector<sdf::FieldObject> compiled_;
  std::vector<Surface> surfaces_;
  std::vector<Vec3<float>> tints_;
  Bounds<double> bounds_;
  std::optional<Lattice> lattice_;
  std::optional<sdf::UnitedField> united_;
  std::optional<MaterialTable> materials_;
  std::optional<SolidField> solid_;
};

}  // namespace octaray::meshing
