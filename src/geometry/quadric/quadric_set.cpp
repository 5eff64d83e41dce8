#include "geometry/quadric/quadric_set.h"

#include <algorithm>
#include <utility>

#include "parallel/parallel.h"

namespace octaray::quadric {
namespace {

constexpr std::size_t particles_per_task = 1 << 14;
/// A ray must enter an object's box before it hits another that has a face in the same place.
constexpr float tie_padding = 1e-3F;

/// The balls of a cloud, among all the items of the tree.
struct NumberedCloud : Cloud {
  std::uint32_t object;
  std::size_t first_item;

  [[nodiscard]] Ball ball(std::size_t index) const {
    return {cast<float>(center(index)), static_cast<float>(radius(index))};
  }
};

}  // namespace

QuadricSet::QuadricSet(std::span<const Item> items, const Vector& anchor, bool has_tree, int lanes) {
  objects_.reserve(items.size());
  for (const Item& item : items) {
    const Transform to_anchor = translation(-anchor) * item.to_scene;
    const Transform from_unit = to_anchor * unit_frame(*item.form);
    const auto* spheres = std::get_if<object::Spheres>(item.form);
    const bool is_colored = spheres != nullptr && !spheres->particles->colors.empty();
    objects_.push_back({item.surface, to_analytic(*item.form, to_anchor, !has_tree),
                        is_colored ? spheres->particles : nullptr, uv_layout(*item.form),
                        cast<float>(inverse(to_anchor)), cast<float>(inverse(from_unit)),
                        cast<float>(from_unit)});
    Object& object = objects_.back();
    object.tells_particle = spheres != nullptr && (item.glows || item.frame_seconds > 0);
    if (!object.analytic) continue;
    bounds_.include(object.analytic->bounds);
    const std::optional<double> size = solid_size(*item.form, item.to_scene);
    object.size = static_cast<float>(size.value_or(length(from_unit.vector(Vector{1, 0, 1}))));
    object.is_open = !size;
    object.is_sheet = object.is_open && std::holds_alternative<Flat>(object.analytic->form);
    object.is_pane = object.is_sheet && item.is_see_through;
    object.material = item.material;
  }
  if (has_tree) build_tree(items, anchor, lanes);
}

void QuadricSet::build_tree(std::span<const Item> items, const Vector& anchor, int lanes) {
  std::vector<std::uint32_t> singles;
  std::vector<NumberedCloud> clouds;
  for (std::uint32_t object = 0; object < items.size(); ++object) {
    if (const auto* spheres = std::get_if<object::Spheres>(items[object].form)) {
      clouds.push_back({{*spheres, translation(-anchor) * items[object].to_scene}, object, 0});
    } else {
      singles.push_back(object);
    }
  }
  std::size_t count = singles.size();
  for (NumberedCloud& cloud : clouds) cloud.first_item = std::exchange(count, count + cloud.size());

  // Left uninitialised, so that the threads that fill it also take its page faults.
  const auto boxes = std::make_unique_for_overwrite<Bvh::Item[]>(count);  // NOLINT(*-avoid-c-arrays)
  for (std::size_t i = 0; i < singles.size(); ++i) {
    const Bounds<float>& own = objects_[singles[i]].analytic->bounds;
    boxes[i] = Bvh::Item::of(own.grown(tie_padding * largest(own.size())), i);
  }
  for (const NumberedCloud& cloud : clouds) {
    parallel_chunks(cloud.size(), particles_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto [center, radius] = cloud.ball(i);
        const Item& item = items[cloud.object];
        const Vector sweep =
            item.shutter > 0 ? abs(cloud.velocity(i)) * (item.frame_seconds * item.shutter / 2) : Vector{};
        boxes[cloud.first_item + i] = Bvh::Item::of(
            Bounds<float>::around(center, splat(radius) + cast<float>(sweep)), cloud.first_item + i);
      }
    });
  }

  tree_ = Bvh({boxes.get(), count}, lanes, [&](std::uint32_t number) -> LeafEntry {
    if (number < singles.size()) {
      const Analytic& analytic = *objects_[singles[number]].analytic;
      if (const auto* ball = std::get_if<Ball>(&analytic.form)) return {*ball, singles[number], 0};
      return {Ball::around(analytic.bounds), singles[number], no_ball};
    }
    const NumberedCloud& cloud =
        *(std::ranges::upper_bound(clouds, number, {}, &NumberedCloud::first_item) - 1);
    const auto particle = static_cast<std::uint32_t>(number - cloud.first_item);
    Ball ball = cloud.ball(particle);
    if (ball.radius == 0) ball.radius = Ball::no_radius;
    return {ball, cloud.object, particle};
  });
  bounds_ = tree_.bounds();
  if (std::ranges::any_of(items, [](const Item& item) { return item.shutter > 0; })) list_velocities(items);
}

void QuadricSet::list_velocities(std::span<const Item> items) {
  velocities_ = tree_.leaf_vectors(1, [&](const LeafEntry& entry, std::span<Vec3<float>> velocity) {
    const Item& item = items[entry.object];
    velocity[0] = {};
    if (item.shutter == 0) return;
    const Cloud cloud{std::get<object::Spheres>(*item.form), item.to_scene, /*scale=*/1};
    velocity[0] = cast<float>(cloud.velocity(entry.item) * item.frame_seconds);
  });
}

GeometryTraits QuadricSet::traits() const {
  const bool sets_mix = std::ranges::any_of(
      objects_, [](const Object& object) { return object.colored != nullptr || object.tells_particle; });
  return {.follows_cones = !tree_.empty(),
          .wants_sorting = !tree_.empty(),
          .mixes_surfaces = sets_mix,
          .has_sheets = std::ranges::any_of(objects_, &Object::is_sheet)};
}

}  // namespace octaray::quadric
