#include "lights/kernels/light_sampler.h"

#include "motion/kernels/transform_at.h"
#include "simd/hash.h"
#include "simd/queue.h"

namespace octaray {
namespace {

/// A packed normal is off by less than this, in radians.
constexpr float normal_error = 0.004F;
constexpr float sharpest_alpha = 0.03F;
/// Lights that seem to face away, or to be all around the point, keep these shares of their weight.
constexpr float least_facing = 0.1F;
constexpr float hollow_share = 0.01F;
/// A cluster widens a highlight by about this share of its own angular radius.
constexpr float highlight_widening = 0.3F;
/// The choices so far have then used up most of the bits of one number.
constexpr int levels_per_number = 10;
constexpr float gloss_steps = 65535;

Word packed_direction(const Float3& direction) {
  const Vec3<Word> steps =
      each(direction, [](Float x) { return to_word(x * direction_steps + (direction_steps + 0.5F)); });
  return steps.x | steps.y << direction_bits | steps.z << 2 * direction_bits;
}

Float3 unpacked_direction(Word word) {
  return each(Vec3{0, direction_bits, 2 * direction_bits}, [&](int shift) {
    return (to_float(word >> shift & ((1U << direction_bits) - 1)) - direction_steps) * (1 / direction_steps);
  });
}

/// Weighs bounds of lights for one receiver.
class Judge {
 public:
  Judge(const Float3& point, const Receiver& receiver)
      : point_(point),
        normal_(unpacked_direction(receiver.normal)),
        towards_(unpacked_direction(receiver.towards)) {
    const Float share = to_float(receiver.gloss >> 16) * (1 / gloss_steps);
    const Mask has_normal = length_squared(normal_) > 0.0F;
    normal_ = normal_ * select(has_normal, 1.0F / length(normal_), 0.0F);
    least_cosine_ = select(has_normal, 0.0F, 1.0F);
    alpha_squared_ = square(max(to_float(receiver.gloss & 0xffffU) * (1 / gloss_steps), sharpest_alpha));
    matte_ = max(1.0F - share, least_facing);
    gloss_ = share / (4.0F * max(dot(normal_, towards_), least_facing));
    has_gloss_ = any(share > 0.0F);
  }

  template <class T>
  [[nodiscard]] Float near(const LightBounds<T>& bounds, const Float3& heading) const {
    const Float3 to_center = bounds.center - point_;
    const Float squared = length_squared(to_center);
    // From within, the lights are at about the distance that they are from each other.
    const Float inverse = 1.0F / sqrt(squared + square(bounds.radius) * 0.25F + tiny);
    const Float3 direction = to_center * inverse;
    const Float facing = max(1.0F - 3.0F * dot(heading, direction), least_facing);
    return bounds.power * square(inverse) * facing * scattered(direction, bounds.radius * inverse) *
           select(squared < square(bounds.hollow_radius), hollow_share, 1.0F);
  }

  [[nodiscard]] Float near(const LightBounds<Float>& bounds) const {
    return near(bounds, unpacked_direction(as_word(bounds.heading)));
  }

  [[nodiscard]] Float of_cluster(const LightTree& tree, std::size_t number) const {
    const LightBounds<float>& bounds = tree.clusters[number];
    if (number >= tree.far_clusters) return near(bounds, unpacked_direction(as_word(bounds.heading)));
    return bounds.power *
           (bounds.center == Vec3<float>{} ? 1.0F : scattered(cast<Float>(bounds.center), bounds.radius));
  }

 private:
  /// About pi times the BSDF and the cosine. It is 0 only if all of the ball is below the horizon.
  [[nodiscard]] Float scattered(const Float3& direction, Float sine) const {
    const Float middle = dot(normal_, direction);
    const Float cosine = max(max(middle, 0.5F * (middle + sine + normal_error)), least_cosine_);
    if (!has_gloss_) return matte_ * cosine;
    const Float3 halfway = towards_ + direction;
    const Float off_peak = max(1.0F - square(dot(normal_, halfway)) / (length_squared(halfway) + tiny), 0.0F);
    const Float width = alpha_squared_ + square(highlight_widening * sine);
    return matte_ * cosine + select(cosine > 0.0F, gloss_ * width / square(width + off_peak), 0.0F);
  }

  Float3 point_;
  Float3 normal_;
  Float3 towards_;
  Float least_cosine_;
  Float alpha_squared_;
  Float matte_;
  Float gloss_;
  bool has_gloss_;
};

/// Weighs bounds of lights for the air along a ray. Lights that are as bright everywhere count for nothing.
class RayJudge {
 public:
  explicit RayJudge(const RayPacket& ray) : ray_(ray) {}

  template <class T>
  [[nodiscard]] Float near(const LightBounds<T>& bounds) const {
    const Float nearest = clamp(dot(bounds.center - ray_.origin, ray_.direction), 0.0F, ray_.far);
    return bounds.power /
           sqrt(length_squared(bounds.center - ray_.at(nearest)) + square(bounds.radius) * 0.25F + tiny);
  }

  [[nodiscard]] Float of_cluster(const LightTree& tree, std::size_t number) const {
    return number >= tree.far_clusters ? near(tree.clusters[number]) : 0.0F;
  }

 private:
  const RayPacket& ray_;
};

template <template <class> class Record>
Record<Float> load_numbered(const std::vector<Record<float>>& table, Word numbers, Mask chosen) {
  const Word valid = select(chosen, numbers, Word(0U));
  std::array<const Record<float>*, lanes> records;
  for (int i = 0; i < lanes; ++i) records[i] = &table[lane(valid, i)];
  return load_records(records);
}

/// Goes down from `link` to a leaf. `takes_second(share of the first, level)` chooses. Multiplies `pmf`.
Word descend(const LightTree& tree, const auto& judge, Word link, Mask chosen, Float& pmf,
             auto takes_second) {
  for (int level = 0;; ++level) {
    const Mask goes_on = chosen & ~has_bits(link, LightTree::leaf_flag) & (pmf > 0.0F);
    if (none(goes_on)) return link & ~LightTree::leaf_flag;
    const auto [first, second] = load_numbered(tree.nodes, link, goes_on).children;
    const Float first_weight = judge.near(first);
    const Float second_weight = judge.near(second);
    const Float per_weight = 1.0F / (first_weight + second_weight + tiny);
    const Mask is_second = takes_second(first_weight * per_weight, level);
    pmf = select(goes_on, pmf * select(is_second, second_weight, first_weight) * per_weight, pmf);
    link = select(goes_on, as_word(select(is_second, second.link, first.link)), link);
  }
}

Float pick_light(const LightTable& table, const auto& judge, Float u, Float time, Mask chosen,
                 LightData<Float>& light) {
  const LightTree& tree = table.tree;
  const Word seed = as_word(u);
  Float total = 0.0F;
  Float weight = 0.0F;
  Word link = LightTree::leaf_flag;
  std::array<Float, 2 * LightTree::most_near_clusters> weights;
  const auto weight_of = [&](std::size_t i) {
    return i < weights.size() ? weights[i] : judge.of_cluster(tree, i);
  };
  for (std::size_t i = 0; i < tree.clusters.size(); ++i) {
    if (i < weights.size()) weights[i] = judge.of_cluster(tree, i);
    total = total + weight_of(i);
  }
  Float left = u * total;
  for (std::size_t i = 0; i < tree.clusters.size(); ++i) {
    const Float own = weight_of(i);
    const Mask reached = (left >= 0.0F) & (own > 0.0F);
    link = select(reached, as_word(tree.clusters[i].link), link);
    weight = select(reached, own, weight);
    u = select(reached, left, u);
    left = left - own;
  }
  u = u / weight;
  Float pmf = select(weight > 0.0F, weight / total, 0.0F);
  const Word number = descend(tree, judge, link, chosen, pmf, [&](Float share, int level) {
    if (level % levels_per_number == levels_per_number - 1)
      u = to_unit_interval(hash(seed + static_cast<std::uint32_t>(level)));
    const Mask is_second = min(u, nearly_one) >= share;
    u = select(is_second, u - share, u) / select(is_second, 1.0F - share, share);
    return is_second;
  });
  load_lights(table, number, time, chosen & (pmf > 0.0F), light);
  return pmf;
}

Float pmf_of_light(const LightTable& table, const auto& judge, Float cluster, Float trail, Mask chosen) {
  const LightTree& tree = table.tree;
  Float total = tiny;
  Float pmf = 0.0F;
  Word link = LightTree::leaf_flag;
  for (std::size_t i = 0; i < tree.clusters.size(); ++i) {
    const Float own = judge.of_cluster(tree, i);
    const Mask is_it = equal(cluster, static_cast<float>(i));
    total = total + own;
    pmf = select(is_it, own, pmf);
    link = select(is_it, as_word(tree.clusters[i].link), link);
  }
  pmf = pmf / total;
  descend(tree, judge, link, chosen, pmf,
          [&](Float /*share*/, int level) { return has_bits(as_word(trail) >> level, 1U); });
  return pmf;
}

}  // namespace

Receiver Receiver::of(const Float3& normal, const Float3& towards, Float glossy_share, Float alpha) {
  const auto steps = [](Float x) { return to_word(clamp(x, 0.0F, 1.0F) * gloss_steps); };
  return {packed_direction(normal), packed_direction(towards), steps(glossy_share) << 16 | steps(alpha)};
}

Float3 Receiver::unpacked_normal() const { return unpacked_direction(normal); }

[[gnu::noinline]] void move_lights(const LightTable& table, Float time, Mask chosen,
                                   LightData<Float>& light) {
  light.position = light.position + light.velocity * time;
  for_each_distinct(
      to_word(light.motion), chosen & (light.motion > 0.0F), [&](std::uint32_t motion, Mask same) {
        const Affine<Float> to_rest = transform_at(table.motions[motion - 1], time, same);
        light.position = select(same, solved(to_rest, light.position - to_rest.offset), light.position);
        for (Float3* side : {&light.u, &light.v, &light.w})
          *side = select(same, solved(to_rest, *side), *side);
        const Float3 normal = to_rest.transposed(light.axis);
        light.axis = select(same, normal / (length(normal) + tiny), light.axis);
        light.radius =
            select(same, light.radius * pow(abs(to_rest.determinant()), Float(-1.0F / 3)), light.radius);
      });
}

OCTARAY_INLINE_ALL void load_lights(const LightTable& table, Word numbers, Float time, Mask chosen,
                                    LightData<Float>& light) {
  light = load_numbered(table.lights, numbers, chosen);
  if (table.has_moving_emitters) move_lights(table, time, chosen, light);
}

OCTARAY_INLINE_ALL Float sample_light_source(const LightTable& table, const Float3& point, Float time,
                                             const Receiver& receiver, Float u, Mask chosen,
                                             LightData<Float>& light) {
  if (table.lights.size() == 1) {
    broadcast(Mask(true), table.lights.front(), light);
    if (table.has_moving_emitters) move_lights(table, time, chosen, light);
    return 1.0F;
  }
  return pick_light(table, Judge(point, receiver), u, time, chosen, light);
}

OCTARAY_INLINE_ALL Float light_pmf(const LightTable& table, const Float3& point, const Receiver& receiver,
                                   Float cluster, Float trail, Mask chosen) {
  if (table.lights.size() == 1) return 1.0F;
  return pmf_of_light(table, Judge(point, receiver), cluster, trail, chosen);
}

Float sample_light_source(const LightTable& table, const RayPacket& ray, Float u, Mask chosen,
                          LightData<Float>& light) {
  return pick_light(table, RayJudge(ray), u, ray.time, chosen, light);
}

Float light_pmf(const LightTable& table, const RayPacket& ray, Float cluster, Float trail, Mask chosen) {
  return pmf_of_light(table, RayJudge(ray), cluster, trail, chosen);
}

}  // namespace octaray
