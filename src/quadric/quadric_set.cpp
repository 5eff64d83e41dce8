#include "quadric/quadric_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "import/ply.h"
#include "octaray/error.h"
#include "parallel/parallel.h"

namespace octaray::quadric {
namespace {

constexpr std::size_t most_loose = 12;

struct Cloud {
  const object::Spheres* spheres;
  Transform to_render;
  double scale = uniform_scale(to_render);
  std::uint32_t surface = 0;
  std::size_t first_item = 0;

  [[nodiscard]] std::size_t size() const { return spheres->particles->centers.size(); }
  [[nodiscard]] Vector center(std::size_t index) const {
    return to_render.point(spheres->particles->center(index));
  }
  [[nodiscard]] double radius(std::size_t index) const {
    return scale * (spheres->radius ? *spheres->radius : spheres->particles->radii[index]);
  }
  [[nodiscard]] Ball ball(std::size_t index) const {
    return {cast<float>(center(index)), static_cast<float>(radius(index))};
  }
};

Bounds<float> bounds_of(const Ball& ball) { return Bounds<float>::around(ball.center, splat(ball.radius)); }

Bvh::Item item_of(const Bounds<float>& bounds, std::size_t number) {
  return {bounds.low, static_cast<std::uint32_t>(number), bounds.high, 0};
}

}  // namespace

QuadricSet::QuadricSet(const std::vector<Object>& objects, Layer layer, const Vector& origin, int width) {
  std::vector<Analytic> bounded;
  std::vector<Cloud> clouds;
  for (std::uint32_t index = 0; index < objects.size(); ++index) {
    if (layer_of(objects[index]) != layer) continue;
    const Transform to_render = translation(-origin) * to_transform(objects[index].placement);
    if (auto analytic = to_analytic(objects[index].form, to_render)) {
      analytic->surface = index;
      (analytic->bounds.finite() ? bounded : loose).push_back(*analytic);
    } else if (const auto* spheres = std::get_if<object::Spheres>(&objects[index].form)) {
      clouds.push_back({.spheres = spheres, .to_render = to_render, .surface = index});
    }
  }
  if (bounded.size() <= most_loose) {
    loose.insert(loose.end(), bounded.begin(), bounded.end());
    bounded.clear();
  }
  others = std::move(bounded);

  std::size_t count = others.size();
  for (Cloud& cloud : clouds) cloud.first_item = std::exchange(count, count + cloud.size());
  if (count - others.size() > limits::particles) {
    throw SceneError({}, fmt::format("the scene has more than {} particles", limits::particles));
  }
  // Left uninitialised, so that the threads that fill it also take its page faults.
  const auto items = std::make_unique_for_overwrite<Bvh::Item[]>(count);  // NOLINT(*-avoid-c-arrays)
  for (std::size_t i = 0; i < others.size(); ++i) items[i] = item_of(others[i].bounds, i);
  for (const Cloud& cloud : clouds) {
    parallel_chunks(cloud.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        items[cloud.first_item + i] = item_of(bounds_of(cloud.ball(i)), cloud.first_item + i);
      }
    });
  }

  tree = Bvh({items.get(), count}, width, [&](std::uint32_t number) -> LeafEntry {
    if (number < others.size()) {
      const Analytic& analytic = others[number];
      if (const auto* ball = std::get_if<Ball>(&analytic.form)) return {*ball, analytic.surface, 0};
      const Ball around{analytic.bounds.center(), 0.501F * length(analytic.bounds.size())};
      return {around, analytic.surface, number | LeafEntry::other_form};
    }
    const Cloud& cloud = *(std::ranges::upper_bound(clouds, number, {}, &Cloud::first_item) - 1);
    const auto particle = static_cast<std::uint32_t>(number - cloud.first_item);
    Ball ball = cloud.ball(particle);
    // A particle of no size is never hit.
    if (ball.radius == 0) ball.radius = std::numeric_limits<float>::quiet_NaN();
    return {ball, cloud.surface, particle};
  });
}

Bounds<double> particle_bounds(const object::Spheres& spheres, const Transform& to_render) {
  const Cloud cloud{&spheres, to_render};
  Bounds<double> bounds;
  for (std::size_t i = 0; i < cloud.size(); ++i)
    bounds.include(Bounds<double>::around(cloud.center(i), splat(cloud.radius(i))));
  return bounds;
}

}  // namespace octaray::quadric
