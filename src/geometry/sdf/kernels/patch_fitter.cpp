#include "geometry/sdf/kernels/patch_fitter.h"

namespace octaray::sdf {
namespace {

/// In sides of the cube. The decagon of the outer samples then holds the ball around it.
constexpr float sampled_radius = 0.91F;
/// Between the samples, a fit may be off by this many times as much as at them.
constexpr float unseen_error = 1.3F;
/// The first guess at the heights is this much less sure than the second.
constexpr float first_doubt = 3;
/// A steeper surface is close to folding over.
constexpr float least_upright = 0.6F;
/// Where the field is less than this share of what one sheet would make it, a second may be near.
constexpr float least_share_of_height = 0.6F;

using Row = std::array<float, 16>;

/// The centre of the unit disk, a pentagon and a decagon.
constexpr Row disk_x{0,      0.523F,  0,       -0.523F, -0.3233F, 0.3233F, 1,      0.809F,
                     0.309F, -0.309F, -0.809F, -1,      -0.809F,  -0.309F, 0.309F, 0.809F};
constexpr Row disk_y{0,       0.17F,   0.55F,   0.17F, -0.445F,  -0.445F,  0,        0.5878F,
                     0.9511F, 0.9511F, 0.5878F, 0,     -0.5878F, -0.9511F, -0.9511F, -0.5878F};
constexpr float mean_squared_radius = (5 * 0.55F * 0.55F + 10) / 16;

/// The centre of a cube of side 2, its corners and the middles of its faces.
constexpr Row cube_x{0, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, 0, 0, 0, 0, 0};
constexpr Row cube_y{0, -1, -1, 1, 1, -1, -1, 1, 1, 0, 0, -1, 1, 0, 0, 0};
constexpr Row cube_z{0, -1, -1, -1, -1, 1, 1, 1, 1, 0, 0, 0, 0, -1, 1, 0};

Float packet_of(const Row& row, int packet) {
  return Float::load(row.data() + std::ptrdiff_t{packet} * lanes);
}

/// A height over the unit disk, in terms that are orthogonal over the samples.
struct Paraboloid {
  std::array<float, 6> factors{};

  static std::array<Float, 6> terms(Float x, Float y) {
    return {1.0F, x, y, x * x + y * y - mean_squared_radius, x * x - y * y, x * y};
  }

  /// By least squares.
  static Paraboloid through(std::span<const Float> heights) {
    std::array<Float, 6> moments{};
    std::array<Float, 6> norms{};
    for (int i = 0; const Float height : heights) {
      for (std::size_t k = 0; const Float term : terms(packet_of(disk_x, i), packet_of(disk_y, i))) {
        moments[k] = moments[k] + term * height;
        norms[k] = norms[k] + term * term;
        ++k;
      }
      ++i;
    }
    Paraboloid best;
    for (std::size_t k = 0; k < 6; ++k) best.factors[k] = sum_of_lanes(moments[k]) / sum_of_lanes(norms[k]);
    return best;
  }

  [[nodiscard]] Float at(Float x, Float y) const {
    Float height = 0.0F;
    for (std::size_t k = 0; const Float term : terms(x, y)) height = height + term * factors[k++];
    return height;
  }
};

/// The box around the part of a cube about the origin whose height along `normal` is in a range.
Bounds<float> slice_of_cube(float half, const Vec3<float>& normal, float low, float high) {
  const Vec3<float> slack = splat(sum(abs(normal)) * half) - abs(normal) * half;
  const Vec3<float> inverse = each(normal, [](float x) { return finite_reciprocal(x); });
  const Vec3<float> a = (splat(low) - slack) * inverse;
  const Vec3<float> b = (splat(high) + slack) * inverse;
  return Bounds<float>{min(a, b), max(a, b)}.overlap(Bounds<float>::centered(splat(half)));
}

}  // namespace

const Dual* PatchFitter::evaluate(const Program& program, const Points& points) {
  for (int i = 0; i < packets; ++i) gradients_.points()[i] = as_variable(points[i], 1.0F);
  return gradients_.run(nodes_, program, packets);
}

std::optional<Patch<float>> PatchFitter::fit(const Program& program, const Vec3<float>& center, float side) {
  const float radius = sampled_radius * side;
  if (radius > program.finest_detail) return std::nullopt;

  Points in_cube;
  for (int i = 0; i < packets; ++i)
    in_cube[i] =
        Float3{packet_of(cube_x, i), packet_of(cube_y, i), packet_of(cube_z, i)} * (side / 2) + center;
  std::array<Dual, packets> around;
  std::copy_n(evaluate(program, in_cube), packets, around.begin());
  const float steepness = length(lane(around[0].gradient, 0));
  const Vec3<float> normal = lane(around[0].gradient, 0) / steepness;
  const Vec3<float> u =
      normalize(cross(normal, abs(normal.x) < 0.5F ? Vec3<float>{1, 0, 0} : Vec3<float>{0, 1, 0}));
  const Vec3<float> v = cross(normal, u);

  // Each sample takes two steps of Newton's method along the normal, the second from the first fit.
  Paraboloid sheet{{-lane(around[0].value, 0) / steepness}};
  const float rounding = program.error + rounding_error * (largest(abs(center)) + side);
  float sinking = 0;
  float lowest = 0;
  float highest = 0;
  for (const float doubt : {first_doubt, 1.0F}) {
    Points points;
    std::array<Float, packets> heights;
    for (int i = 0; i < packets; ++i) {
      const Float x = packet_of(disk_x, i);
      const Float y = packet_of(disk_y, i);
      heights[i] = sheet.at(x, y);
      points[i] = u * (x * radius) + v * (y * radius) + normal * heights[i] + center;
    }
    const Dual* const values = evaluate(program, points);
    for (int i = 0; i < packets; ++i) {
      const Float rise = dot(values[i].gradient, normal);
      if (any(~(rise > least_upright * length(values[i].gradient)))) return std::nullopt;
      heights[i] = heights[i] - values[i].value / rise;
    }
    sheet = Paraboloid::through(heights);
    Bounds<Float> ranges{splat<Float>(vast), splat<Float>(-vast)};
    for (int i = 0; i < packets; ++i) {
      const Float excess = sheet.at(packet_of(disk_x, i), packet_of(disk_y, i)) - heights[i];
      ranges.include(Float3{excess, heights[i], 0.0F});
    }
    sinking = unseen_error * highest_lane(ranges.high.x) + rounding;
    if (!(sinking - unseen_error * lowest_lane(ranges.low.x) < doubt * depth_)) return std::nullopt;
    lowest = lowest_lane(ranges.low.y);
    highest = highest_lane(ranges.high.y);
  }

  for (int i = 0; i < packets; ++i) {
    const Float3 offset = in_cube[i] - center;
    const Float height = dot(offset, normal) - sheet.at(dot(offset, u) / radius, dot(offset, v) / radius);
    const Float least = (abs(height) - 2 * depth_) * (least_share_of_height * steepness);
    if (any((least > 0.0F) & ~(times_sign(around[i].value, height) > least))) return std::nullopt;
  }

  // A ray may come in under the surface, but above a neighbour's patch. The box reaches down to catch it.
  const float unseen = (unseen_error - 1) * (highest - lowest) + rounding;
  const Bounds<float> slice =
      slice_of_cube(side / 2 + rounding, normal, lowest - unseen - depth_, highest + unseen);
  const auto [level, along_u, along_v, bowl, saddle, twist] = sheet.factors;
  // The quadric is the height above the sheet, about the centre at first.
  const float uu = -(bowl + saddle) / square(radius);
  const float vv = -(bowl - saddle) / square(radius);
  const float uv = -twist / square(radius);
  const auto next = [](const Vec3<float>& a) { return Vec3{a.y, a.z, a.x}; };
  const auto mixed = [&](const Vec3<float>& a, const Vec3<float>& b) {
    return next(a) * next(next(b)) + next(next(a)) * next(b);
  };
  const Vec3<float> slopes = normal - (u * along_u + v * along_v) / radius;
  const float low_u = dot(slice.low, u);
  const float low_v = dot(slice.low, v);
  return Patch<float>{{slice.low + center, slice.high + center},
                      u * u * uu + v * v * vv + u * v * uv,
                      mixed(u, u) * uu + mixed(v, v) * vv + mixed(u, v) * uv,
                      slopes + u * (2 * uu * low_u + uv * low_v) + v * (2 * vv * low_v + uv * low_u),
                      dot(slopes, slice.low) + uu * square(low_u) + vv * square(low_v) + uv * low_u * low_v -
                          level + bowl * mean_squared_radius + sinking};
}

}  // namespace octaray::sdf
