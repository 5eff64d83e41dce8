#include "materials/kernels/textures.h"

#include "materials/kernels/image_texture.h"
#include "math/overloaded.h"
#include "simd/hash.h"
#include "simd/queue.h"
#include "vdb/voxel_grid.h"

namespace octaray {
namespace {

Texel evaluate_texture(const PreparedTexture& texture, const TextureContext& at);

Texel along_ramp(const std::vector<PreparedTexture>& stops, Float position, const TextureContext& at) {
  const Float place =
      select(position > 0.0F, min(position, 1.0F), 0.0F) * static_cast<float>(stops.size() - 1);
  Texel total{};
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    const Float share = 1.0F - abs(place - static_cast<float>(stop));
    if (none(at.chosen & (share > 0.0F))) continue;
    const auto [color, alpha] = evaluate_texture(stops[stop], at);
    copy_lanes(share > 0.0F, Texel{total.color + color * share, total.alpha + alpha * share}, total);
  }
  return total;
}

Texel layered(const std::vector<PreparedTexture>& layers, const TextureContext& at) {
  Texel total = evaluate_texture(layers.front(), at);
  for (const PreparedTexture& layer : std::span(layers).subspan(1)) {
    const auto [color, alpha] = evaluate_texture(layer, at);
    const Float covered = mix(total.alpha, 1.0F, alpha);
    copy_lanes(alpha > 0.0F, Texel{mix(total.color, color, alpha / covered), covered}, total);
  }
  return total;
}

Float checker_at(const texture::Checker& checker, const TextureContext& at) {
  // A floor often lies exactly between two layers of cubes: look just below it.
  const Float3 below = at.position - at.normal / largest(abs(at.normal)) * at.depth;
  const Float cubes =
      sum(each(below * static_cast<float>(1 / checker.size), [](Float x) { return floor(x); }));
  return cubes - 2.0F * floor(0.5F * cubes);
}

/// Worley's noise, with one site in each cube of a lattice.
Float cellular_at(const texture::Cellular& cellular, const Float3& position) {
  const Float3 p = position * static_cast<float>(cellular.frequency);
  const Float3 own_cube = each(p, [](Float x) { return floor(x); });
  const std::uint32_t salt = hash(static_cast<std::uint32_t>(cellular.seed));
  Float nearest = vast;
  Float second = vast;
  Word nearest_key = 0U;
  for (int i = 0; i < 27; ++i) {
    const Float3 cube = own_cube + cast<float>(Vec3{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1});
    const Word key = hash(dot(each(cube, [](Float x) { return to_word(x); }), Noise::strides) + salt);
    const Float3 site =
        each(Vec3{0, 10, 20}, [&](int shift) { return to_float(key >> shift & 1023U) * 0x1p-10F; });
    const Float squared = length_squared(cube - p + site);
    nearest_key = select(squared < nearest, key, nearest_key);
    second = min(second, max(nearest, squared));
    nearest = min(nearest, squared);
  }
  if (cellular.by == texture::CellMeasure::cell) return to_unit_interval(hash(nearest_key));
  return cellular.by == texture::CellMeasure::edge ? sqrt(second) - sqrt(nearest) : sqrt(nearest);
}

Texel glsl_at(const glsl::Routine& routine, const TextureContext& at) {
  // The other lanes may be anywhere, and would keep a loop running.
  const auto own = [&](const Float3& v) {
    return select(at.chosen, v, cast<Float>(lane(v, first_lane(at.chosen))));
  };
  const std::array inputs{own(at.position), own(normalize(at.normal / largest(abs(at.normal))))};
  Texel texel;
  routine.run(reinterpret_cast<const float*>(inputs.data()), reinterpret_cast<float*>(&texel), 1);
  return {texel.color, select(texel.alpha > 0.0F, min(texel.alpha, 1.0F), 0.0F)};
}

Float grid_at(const VoxelGrid& voxels, const TextureContext& at) {
  std::array<Vec3<float>, lanes> points;
  std::array<float, lanes> values;
  std::size_t count = 0;
  for_each_lane(at.chosen, [&](int from) { points[count++] = lane(at.position, from); });
  voxels.sample(std::span(points).first(count), values);
  Float packet = 0.0F;
  count = 0;
  for_each_lane(at.chosen, [&](int to) { set_lane(packet, to, values[count++]); });
  return packet;
}

Texel evaluate_pattern(const PreparedTexture& texture, const TextureContext& at) {
  const auto ramp = [&](Float value) { return along_ramp(texture.colors, value, at); };
  const auto ramp_over = [&](const Vec2<double>& range, Float value) {
    return ramp((value - static_cast<float>(range.x)) / static_cast<float>(range.y - range.x));
  };
  const auto recolored = [&](const Texel& own) {
    if (texture.colors.empty()) return own;
    const auto [color, alpha] = ramp(mean(own.color));
    return Texel{color, alpha * own.alpha};
  };
  return std::visit(
      Overloaded{
          [&](const texture::Checker& checker) { return ramp(checker_at(checker, at)); },
          [&](const texture::Noise& /*noise*/) {
            // Octaves rarely add up to their bound, so the ramp spans the values that do occur.
            constexpr float usual_peak = 0.625F;
            return ramp(0.5F + 0.5F / usual_peak * texture.noise->at(at.position));
          },
          [&](const texture::Ridged& /*ridged*/) { return ramp(texture.noise->ridges_at(at.position)); },
          [&](const texture::Cellular& cellular) { return ramp(cellular_at(cellular, at.position)); },
          [&](const texture::Gradient& gradient) {
            const Vector span = gradient.to - gradient.from;
            return ramp(
                dot(at.position - cast<float>(gradient.from), cast<float>(span / length_squared(span))));
          },
          [&](const texture::OrbitTrap& trap) { return ramp_over(trap.range, at.orbit); },
          [&](const texture::Height& height) { return ramp_over(height.range, at.altitude); },
          [&](const texture::Slope& slope) {
            return ramp_over(slope.range,
                             atan2(sqrt_or_zero(1.0F - square(at.upward)), at.upward) * (180 / pi));
          },
          [&](const texture::Curvature& curvature) { return ramp_over(curvature.range, at.curvature); },
          [&](const texture::Layers& /*layers*/) { return layered(texture.colors, at); },
          [&](const texture::Image& image) { return recolored(evaluate_image(texture, image, at)); },
          [&](const texture::Glsl& /*glsl*/) { return recolored(glsl_at(*texture.routine, at)); },
          [&](const texture::Grid& grid) { return recolored({splat(grid_at(*grid.voxels, at)), 1.0F}); },
      },
      texture.pattern->form);
}

Texel evaluate_texture(const PreparedTexture& texture, const TextureContext& at) {
  if (texture.pattern == nullptr || none(at.chosen)) return {cast<Float>(texture.constant), 1.0F};
  const auto [color, alpha] = texture.to_pattern ? evaluate_pattern(texture, at.mapped(*texture.to_pattern))
                                                 : evaluate_pattern(texture, at);
  return {color * texture.constant, alpha};
}

/// NaN counts as the lowest.
Float in_range(const Parameter& parameter, Float value) {
  return select(value > parameter.lowest, min(value, parameter.highest), parameter.lowest);
}

}  // namespace

Float3 evaluate_color(const Parameter& parameter, const TextureContext& at) {
  return each(evaluate_texture(parameter.texture, at).color, [&](Float x) { return in_range(parameter, x); });
}

Float evaluate_number(const Parameter& parameter, const TextureContext& at) {
  const Float3 color = evaluate_texture(parameter.texture, at).color;
  // A grey stays exactly what it is, so that 1 is still the whole.
  return in_range(parameter, color.x + (color.y + color.z - 2.0F * color.x) * (1.0F / 3));
}

}  // namespace octaray
