#pragma once

#include <mutex>
#include <vector>

#include "geometry/geometry.h"
#include "geometry/kernels/cone.h"
#include "geometry/sdf/chains.h"
#include "geometry/sdf/kernels/cell_draft.h"
#include "geometry/sdf/kernels/proxy.h"
#include "geometry/sdf/united_field.h"
#include "parallel/parallel.h"

namespace octaray::sdf {

/// A field with an octree of pruned programs. Each serves a ball a little larger than its cell, so a ray
/// that marches to the edge of one ball is always well inside the next.
class CellTree {
 public:
  /// The cell of points outside the tree.
  static constexpr std::uint32_t outside = 0;

  CellTree(UnitedField field, const TreeSettings& settings);

  [[nodiscard]] const UnitedField& field() const { return field_; }
  [[nodiscard]] GeometryTraits traits() const {
    return {.follows_cones = true,
            .wants_sorting = !chains_.empty(),
            .regroups_rays = true,
            .mixes_surfaces = field_.whole.mixes_surfaces,
            .is_marched = true};
  }
  [[nodiscard]] std::span<const Node> nodes() const { return field_.nodes; }
  [[nodiscard]] bool deforms() const { return deforms_; }
  [[nodiscard]] std::size_t depth() const { return field_.depth; }
  /// Holds every point at which a ray can stop.
  [[nodiscard]] const Bounds<float>& bounds() const { return bounds_; }
  [[nodiscard]] std::size_t cell_count() const { return programs_.size(); }
  /// With no code if the cell has no surface.
  [[nodiscard]] const Program& program(std::uint32_t cell) const { return programs_[cell]; }
  [[nodiscard]] const Chains& chains() const { return chains_; }
  /// It is made when it is first wanted, and kept until other settings are. Null if it would not help.
  [[nodiscard]] std::shared_ptr<const Proxy> proxy(const PatchSettings& settings) const;
  /// Holds the parts of the field that end.
  [[nodiscard]] const Bounds<float>& core() const { return core_; }
  /// Over all cells; never more than `instruction_budget`.
  [[nodiscard]] std::size_t instructions() const;
  static std::size_t instruction_budget(std::size_t field_instructions);

  struct RayStretch {
    Word cell;
    Mask empty;
    Float end;
  };
  /// The cell that each ray is in at `t`, and how far its program serves.
  [[nodiscard]] RayStretch follow(const Float3& origin, const Float3& direction, Float t) const;

  struct ConeStretch {
    const Program* program;  ///< Null if the cone is too wide for any program that is cheap.
    float end;
  };
  [[nodiscard]] ConeStretch follow(const Cone& cone, float t, float scene_scale) const;

 private:
  void index_top_levels(std::uint32_t link, int level, const Vec3<std::uint32_t>& place);

  UnitedField field_;
  Bounds<float> bounds_;
  Bounds<float> core_;
  Vec3<float> corner_{};
  float size_ = 0;
  std::vector<Program> programs_;
  /// For each cell, its level and flags, with its own number or that of the first of its eight children.
  std::vector<std::uint32_t> links_;
  /// The links of the top levels as a dense grid, which saves most of a packet's descent.
  std::vector<std::uint32_t> grid_;
  int grid_level_ = 0;
  Chains chains_;

  struct LazyProxy {
    PatchSettings settings;
    Lazy<Proxy> proxy;
  };
  struct LastProxy {
    std::mutex mutex;
    std::shared_ptr<LazyProxy> kept;
  };
  bool deforms_;
  ProxySides proxy_sides_;
  std::unique_ptr<LastProxy> last_proxy_;  ///< Null if it may have none.
};

}  // namespace octaray::sdf
