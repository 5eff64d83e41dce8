#pragma once

#include <memory>
#include <span>

#include "geometry/sdf/united_field.h"
#include "materials/material_table.h"

/// From a scene's solids to triangles: `Solids`, then `SignTree`, then marching cubes in each block, whose
/// patches are simplified as they are joined.
namespace octaray::meshing {

/// A field as meshing sees it: closed, and cut to a box. Points are relative to its anchor.
struct SolidField {
  const sdf::UnitedField& field;
  const MaterialTable& materials;
  std::span<const Vec3<float>> tints;  ///< For each surface.
  Bounds<float> box;
  double anchor_height;
  /// A point is inside if its value is below this. It is a little above 0, so that solids that touch are one.
  float level;
};

/// A pruned program. With no instructions, only the box is left.
using Code = std::vector<std::uint32_t>;

struct Look {
  std::uint32_t surface;
  Vec3<float> color;
};

/// Evaluates a `SolidField` with the kernels of one instruction set. It serves one thread.
class SolidProbe {
 public:
  enum class Region { outside, inside, mixed };
  struct Survey {
    Region region;
    Code code;
  };

  virtual ~SolidProbe() = default;
  /// Of the balls about the middles of a cube's eight children.
  virtual std::array<Survey, 8> survey(const Code& code, const Vec3<float>& center, float side,
                                       float radius) = 0;

  /// Chooses the program for the calls that follow.
  virtual void use(const Code& code) = 0;
  /// Whether it has a fractal or GLSL, whose values say nothing of how much is solid.
  [[nodiscard]] virtual bool is_estimate() const = 0;
  /// Of 16 points along X in each of 16x16 rows: a bit for each that is inside.
  virtual void find_signs(const Vec3<float>& corner, float spacing, std::span<std::uint16_t, 256> rows) = 0;
  virtual void measure(std::span<const Vec3<float>> points, std::span<float> values) = 0;
  /// Moves each outer point towards its inner one, until it is only just outside.
  virtual void close_in(std::span<const Vec3<float>> inner, std::span<Vec3<float>> outer) = 0;
  virtual void differentiate(std::span<const Vec3<float>> points, std::span<FieldSample> samples) = 0;
  virtual void look(std::span<const Vec3<float>> points, std::span<const Vec3<float>> normals,
                    std::span<Look> looks) = 0;
};

using NewSolidProbe = std::unique_ptr<SolidProbe> (*)(const SolidField& solid, float cell);

std::unique_ptr<SolidProbe> new_solid_probe(const SolidField& solid, float cell);

}  // namespace octaray::meshing
