#include "geometry/copies/copies_plan.h"

#include <algorithm>
#include <deque>

#include "geometry/anchor.h"
#include "geometry/copies/layout.h"
#include "geometry/limits.h"
#include "geometry/sdf/compile.h"
#include "math/digest.h"
#include "octaray/error.h"
#include "scene/material_traits.h"

namespace octaray::copies {
namespace {

/// One original serves copies at every distance, so its tolerance follows its size: a tenth of a pixel where
/// it is about 3,000 pixels across.
constexpr double tolerance_over_size = 3e-5;
/// A small part of a large original is likely to be seen from close by.
constexpr double most_size_over_part = 16;
/// From any nearer than this share of its size, that tolerance would take up a tenth of the way.
constexpr double nearest_over_size = 10 * tolerance_over_size;

class Copies {
 public:
  Copies(PlacedObject placed, Layout layout, const PlanContext& context)
      : context_(context),
        placed_(std::move(placed)),
        layout_(std::move(layout)),
        original_(layout_.original, context) {
    const auto is_endless = [](const Surface& surface) {
      return !surface.outline.bounds.empty() && !surface.outline.bounds.finite();
    };
    if (original_.fills_space || std::ranges::any_of(original_.surfaces, is_endless))
      fail(
          "what is copied must have an end: use a rectangle for a plane, and intersect an endless shape with "
          "a box");
    if (std::ranges::any_of(original_.surfaces,
                            [](const Surface& surface) { return surface.halo != nullptr; }))
      fail("what is copied cannot have a 'halo': use a 'repeat' of its shape");
    measures_ =
        context.cache.get<Measures>(layout_.digest, [&] { return std::make_shared<Measures>(measure()); });
  }

  [[nodiscard]] const Bounds<double>& bounds() const { return measures_->spread.bounds; }

  void add_surfaces(std::vector<Surface>& surfaces) {
    first_surface_ = static_cast<std::uint32_t>(surfaces.size());
    for (const Surface& original : original_.surfaces) {
      Surface& surface = surfaces.emplace_back(original);
      if (surface.name != placed_.name) surface.name = placed_.name + "/" + surface.name;
      surface.outline = {bounds()};
      surface.is_tinted = surface.is_tinted || !points_.colors.empty();
      surface.copies = std::max(surface.copies, 1U) * static_cast<std::uint32_t>(points_.centers.size());
      surface.object = placed_.number;
      surface.trajectory = placed_.trajectory;
      surface.field = nullptr;
      if (!points_.velocities.empty() || original.velocity_of_part)
        surface.velocity_of_part = [this, &original](std::uint32_t copy) {
          return velocity_of(original, copy);
        };
      surface.sample = nullptr;
      surface.parts = std::max<std::uint64_t>(surface.parts, 1) * points_.centers.size();
      surface.outline_of_part = [this, &original](std::uint32_t copy) { return outline_of(original, copy); };
    }
  }

  [[nodiscard]] Member build(const Vantage& vantage) const {
    refuse_zoom(vantage);
    const Vector anchor = anchor_for(measures_->spread, vantage.eye, vantage.precise_reach());
    const Vantage own = vantage_of_original(vantage.limits);
    const std::uint64_t original_inputs = Digest().add(original_digest_, own.limits.tolerance).value();
    const double fps = context_.scene.image.fps;
    const double shutter = points_.velocities.empty() ? 0 : context_.scene.camera.shutter;
    const auto geometry = context_.cache.get<Geometry>(
        Digest().add(layout_.digest, anchor, original_inputs, shutter, fps).value(), [&] {
          const auto original =
              context_.cache.get<Geometry>(original_inputs, [&] { return original_.build(own); });
          const Transform from_original = translation(original_.subject.center());
          const auto copy_at = [&](std::size_t copy) {
            return Aggregate::Copy{translation(-anchor) * layout_.to_scene(copy) * from_original,
                                   layout_.tint_of(copy), cast<float>(layout_.velocity_of(copy) / fps)};
          };
          try {
            return context_.kernels.to_geometry(Aggregate::of_copies(
                {.geometry = original, .sheet_lift = own.limits.sheet_lift().base}, points_.centers.size(),
                copy_at, vantage.limits, static_cast<float>(shutter), context_.kernels.lanes));
          } catch (const Error& error) {
            fail(error.what());
          }
        });
    Layers all = 0;
    for (const Surface& surface : original_.surfaces) all |= surface.layer();
    return {geometry, anchor, all, first_surface_};
  }

 private:
  struct Measures {
    Spread spread;
    double greatest_scale;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw SceneError(placed_.object->location, cause);
  }

  void refuse_zoom(const Vantage& vantage) const {
    const double nearest = nearest_over_size * measures_->spread.typical_size;
    const auto is_zoomable = [](const Surface& surface) { return surface.field && surface.field->zoomable; };
    if (!vantage.is_for_any_eye && vantage.limits.scene_scale < nearest &&
        bounds().grown(nearest).contains(vantage.eye) && std::ranges::any_of(original_.surfaces, is_zoomable))
      fail("the camera zooms in too far for a copy of a fractal or of GLSL: use a 'repeat' of its shape");
  }

  [[nodiscard]] Measures measure() const {
    float greatest = points_.scales.empty() ? 1 : tiny;
    for (const Vec3<float>& scale : points_.scales) greatest = max(greatest, largest(abs(scale)));
    const auto bounds_of = [&](std::size_t copy) {
      return layout_.is_drawn(copy) ? transformed(layout_.to_scene(copy), original_.subject)
                                    : Bounds<double>{};
    };
    return {Spread::of(original_.subject.empty() ? 0 : points_.centers.size(), bounds_of),
            greatest * placed_.greatest_scale};
  }

  /// The copies of copies count up first through the outer ones.
  [[nodiscard]] Outline outline_of(const Surface& original, std::uint32_t number) const {
    const auto count = static_cast<std::uint32_t>(points_.centers.size());
    const Outline own = original.parts > 0 ? original.outline_of_part(number / count) : original.outline;
    if (!layout_.is_drawn(number % count) || own.bounds.empty()) return {};
    const Transform place = layout_.to_scene(number % count);
    const bool keeps_shape = own.shape != Outline::Shape::sphere || uniform_scale(place) > 0;
    return {transformed(place, own.bounds), keeps_shape ? own.shape : Outline::Shape::other,
            place * own.frame, own.tint * layout_.tint_of(number % count)};
  }

  [[nodiscard]] Vector velocity_of(const Surface& original, std::uint32_t number) const {
    const auto count = static_cast<std::uint32_t>(points_.centers.size());
    const Vector own = layout_.velocity_of(number % count) / context_.scene.image.fps;
    if (!original.velocity_of_part) return own;
    return own + layout_.to_scene(number % count).vector(original.velocity_of_part(number / count));
  }

  /// About its own middle, whatever the camera. A stated `epsilon` holds for the largest copy.
  [[nodiscard]] Vantage vantage_of_original(const MarchLimits& outside) const {
    const double whole = length(original_.subject.size());
    double size = whole;
    for (const Surface& surface : original_.surfaces) {
      const double own = surface.outline.bounds.finite() ? length(surface.outline.bounds.size()) : 0;
      if (own > 0) size = min(size, most_size_over_part * own);
    }
    MarchLimits limits(context_.scene, {static_cast<float>(tolerance_over_size * size), 3 * rounding_error},
                       static_cast<float>(whole));
    if (outside.stated.base > 0)
      limits.tolerance.base = limits.stated.base =
          static_cast<float>(outside.stated.base / measures_->greatest_scale);
    // The tree of instances applies it, since rays come to the original from the boxes of its copies.
    limits.max_distance = unlimited;
    return {original_.subject.center(), limits, /*is_for_any_eye=*/true};
  }

  /// How it is built depends on more than its own keys.
  [[nodiscard]] std::uint64_t digest_of_original() const {
    const Scene& scene = context_.scene;
    Digest inputs;
    inputs.add(digest(placed_.material));
    for (const PlacedObject& part : layout_.original)
      inputs.add(context_.digests.of(*part.object), part.to_scene);
    for (const Surface& surface : original_.surfaces)
      inputs.add(surface.layer(), digest(surface.material), surface.fill,
                 has_pattern(scene, surface.material), glows(scene, surface.material));
    if (std::ranges::any_of(original_.surfaces,
                            [](const Surface& surface) { return surface.velocity_of_part != nullptr; }))
      inputs.add(scene.camera.shutter, scene.image.fps);
    const MarchLimits limits(scene, {}, 0);
    return inputs
        .add(limits.stated, limits.max_steps, limits.prune, limits.has_scattered_rays, limits.cuts_solids,
             limits.most_patches, limits.has_glass)
        .value();
  }

  PlanContext context_;
  PlacedObject placed_;
  Layout layout_;
  const object::Particles& points_ = *layout_.points;
  ObjectSet original_;
  std::uint64_t original_digest_ = digest_of_original();
  std::shared_ptr<const Measures> measures_;
  std::uint32_t first_surface_ = 0;
};

class CopiesPlan final : public GeometryPlan {
 public:
  CopiesPlan(std::span<const PlacedObject> objects, const PlanContext& context) {
    for (const PlacedObject& placed : objects) {
      std::optional<Layout> layout = Layout::of(placed, context.siblings, context);
      if (!layout) continue;
      Copies& copies = all_.emplace_back(placed, std::move(*layout), context);
      copies.add_surfaces(surfaces);
      subject.include(copies.bounds());
    }
  }

  [[nodiscard]] std::vector<Member> build(const Vantage& vantage) const override {
    std::vector<Member> members;
    for (const Copies& copies : all_) {
      if (!copies.bounds().empty()) members.push_back(copies.build(vantage));
    }
    return members;
  }

 private:
  std::deque<Copies> all_;
};

}  // namespace

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context) {
  return std::make_unique<CopiesPlan>(objects, context);
}

}  // namespace octaray::copies
