#pragma once

#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "geometry/bvh.h"
#include "geometry/geometry.h"
#include "geometry/placed_object.h"
#include "geometry/quadric/forms.h"

namespace octaray::quadric {

/// An analytic object or a cloud of particles, with the number of its surface.
struct Item {
  const object::Form* form;
  Transform to_scene;
  std::uint32_t surface;
  bool is_see_through;
  bool glows;
  std::uint64_t material;  ///< A digest of its name.
  /// If it has velocities: how many seconds a frame lasts, and how many frames the shutter is open.
  double frame_seconds = 0;
  double shutter = 0;
};

/// The balls of a `spheres` object, in the space that `to_space` leads to.
struct Cloud {
  const object::Spheres& spheres;
  Transform to_space;
  double scale = uniform_scale(to_space);

  [[nodiscard]] std::size_t size() const { return spheres.particles->centers.size(); }
  [[nodiscard]] Vector center(std::size_t index) const {
    return to_space.point(spheres.particles->center(index));
  }
  /// In units a second.
  [[nodiscard]] Vector velocity(std::size_t index) const {
    const auto& velocities = spheres.particles->velocities;
    return velocities.empty() ? Vector{} : to_space.vector(cast<double>(velocities[index]));
  }
  [[nodiscard]] double radius(std::size_t index) const {
    return scale * (spheres.radius ? *spheres.radius : spheres.particles->radii[index]);
  }
};

/// Analytic objects about an anchor, ready to trace.
class QuadricSet {
 public:
  /// An entry of the tree has this for its particle if it is no ball.
  static constexpr std::uint32_t no_ball = 0x80000000U;

  struct Object {
    std::uint32_t surface;
    std::optional<Analytic> analytic;                    ///< Empty for a cloud.
    std::shared_ptr<const object::Particles> colored{};  ///< A cloud's particles, if they have colours.
    UvLayout layout = UvLayout::none;
    Affine<float> to_object{};
    Affine<float> to_unit{};  ///< To and from the space of `unit_frame`.
    Affine<float> from_unit{};
    float size = 0;  ///< The side of a cube of its volume; if it is open, the diagonal of its unit box.
    bool is_open = false;
    bool is_sheet = false;  ///< A disk or a rectangle.
    bool is_pane = false;   ///< One that is see-through.
    bool tells_particle =
        false;  ///< Whether a hit says which one it is on, since each is a light or has a velocity.
    std::uint64_t material = 0;

    /// Where faces coincide, this one is seen: a sheet before a solid, and else the smaller.
    [[nodiscard]] bool covers(const Object& other) const {
      return std::tuple(!is_sheet, size, material) < std::tuple(!other.is_sheet, other.size, other.material);
    }
  };

  /// With no tree, every packet tests every object, and the anchor must be the eye.
  QuadricSet(std::span<const Item> items, const Vector& anchor, bool has_tree, int lanes);

  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
  [[nodiscard]] const Bvh& tree() const { return tree_; }
  /// For each leaf, three rows with the velocities of its entries, in units a frame. Empty if none moves.
  [[nodiscard]] const std::vector<float>& velocities() const { return velocities_; }
  [[nodiscard]] Bounds<float> bounds() const { return bounds_; }
  [[nodiscard]] GeometryTraits traits() const;

 private:
  void build_tree(std::span<const Item> items, const Vector& anchor, int lanes);
  void list_velocities(std::span<const Item> items);

  std::vector<Object> objects_;
  Bvh tree_;
  std::vector<float> velocities_;
  Bounds<float> bounds_;
};

}  // namespace octaray::quadric
