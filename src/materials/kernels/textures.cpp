#include "materials/kernels/textures.h"

#include "math/overloaded.h"
#include "simd/hash.h"

namespace octaray {
namespace {

Float fraction(Float x) { return x - floor(x); }

Float3 along_ramp(const std::vector<Vec3<float>>& ramp, Float position) {
  const Float scaled = position * static_cast<float>(ramp.size() - 1);
  Float3 color = cast<Float>(ramp.front());
  for (std::size_t stop = 1; stop < ramp.size(); ++stop) {
    color = color + (ramp[stop] - ramp[stop - 1]) * clamp(scaled - static_cast<float>(stop - 1), 0.0F, 1.0F);
  }
  return max(color, splat(0.0F));
}

/// A surface has the colour that a viewer shows where the image is not transparent.
Float3 straight_color(const LinearImage& image, Float u, Float v, const Vec2<WrapMode>& wrap) {
  const auto [red, green, blue, alpha] = read_image(image, u, v, wrap);
  const Float3 color{red, green, blue};
  return image.pixels->is_premultiplied ? color / select(alpha > 0.0F, min(alpha, 1.0F), 1.0F) : color;
}

/// Each side shows the image the right way up and the right way round.
Float3 triplanar(const LinearImage& image, const Float3& p, const Float3& normal, WrapMode wrap) {
  // A side that is turned away this far is not read at all.
  constexpr float least_weight = 0.02F;
  const Float3 steep =
      each(normalize(normal), [](Float x) { return max(square(square(x)) - least_weight, 0.0F); });
  const Float3 weights = steep / sum(steep);
  const auto side = [&](Float weight, Float u, Float v) {
    return any(weight > 0.0F) ? straight_color(image, u + 0.5F, v + 0.5F, {wrap, wrap}) * weight
                              : splat<Float>(0.0F);
  };
  return side(weights.x, times_sign(-p.z, normal.x), -p.y) + side(weights.y, p.x, times_sign(p.z, normal.y)) +
         side(weights.z, times_sign(p.x, normal.z), -p.y);
}

/// An image that fits only once does not blend with its opposite edge.
Float3 wrapped_image(const LinearImage& image, float repeats, const Surface& surface,
                     const TexturePoint& point) {
  const auto wrap_if = [](bool tiles) { return tiles ? WrapMode::repeat : WrapMode::clamp; };
  if (surface.mapping == Mapping::triplanar) {
    return triplanar(image, point.position * repeats, point.normal / largest(abs(point.normal)),
                     wrap_if(surface.pattern_reach * repeats > 0.5 * room_for_rounding));
  }
  const bool tiles = surface.mapping == Mapping::endless || repeats > 1;
  const bool meets_itself = surface.mapping == Mapping::around && repeats == 1;
  return straight_color(image, point.uv.x * repeats, point.uv.y * repeats,
                        {wrap_if(tiles || meets_itself), wrap_if(tiles)});
}

TexturePoint on_wearer(const Surface& surface, TexturePoint point) {
  for (const auto& [map, mirrors] : surface.to_pattern) {
    point.position = map.point(point.position);
    const Float3 normal = point.normal / largest(abs(point.normal));
    point.normal = map.normal(normal);
    point.depth = point.depth * largest(abs(map.vector(normal)));
    for (int axis = 0; axis < 3; ++axis) {
      if (!component(mirrors, axis)) continue;
      const Float side = component(point.position, axis);
      for (Float3* vector : {&point.position, &point.normal})
        component(*vector, axis) = times_sign(component(*vector, axis), side);
    }
  }
  return point;
}

}  // namespace

OCTARAY_INLINE_ALL Rgba<Float> read_image(const LinearImage& image, Float u, Float v,
                                          const Vec2<WrapMode>& wrap) {
  const Mipmap& pixels = *image.pixels;
  ImageSampler<Float, Word, const std::uint32_t*> sampler{
      .format = pixels.format(),
      .words = pixels.words(),
      .size = {static_cast<float>(pixels.size().x), static_cast<float>(pixels.size().y)},
      .first_texel = 0U,
      .opaque = 1.0F,
      .wrap = {wrap.x, wrap.y}};
  if (!image.decoded.empty()) sampler.decoded = reinterpret_cast<const std::uint32_t*>(image.decoded.data());
  const auto [red, green, blue, alpha] = sampler.bilerp(u * sampler.size.x, v * sampler.size.y);
  const Float3 linear{red, green, blue};
  const Float3 color = each(image.to_rec709 ? image.to_rec709->vector(linear) : linear,
                            [](Float x) { return select(x > 0.0F, x, 0.0F); });
  return {color.x, color.y, color.z, alpha};
}

Float3 evaluate_texture(const TextureBinding& binding, const Surface& surface, const SurfacePoint& point) {
  const TexturePoint worn = on_wearer(surface, point.texture);
  const Float3& p = worn.position;
  const auto ramp = [&](Float value) { return along_ramp(binding.ramp, value); };
  return std::visit(
      Overloaded{
          [&](const texture::Checker& checker) {
            // A floor often lies exactly between two layers of cubes: look just below it.
            const Float3 below = p - worn.normal / largest(abs(worn.normal)) * worn.depth;
            const Float3 cube =
                each(below * static_cast<float>(1 / checker.size), [](Float x) { return floor(x); });
            return ramp(2.0F * fraction(0.5F * sum(cube)));
          },
          [&](const texture::Noise& /*noise*/) {
            // Octaves rarely add up to their bound, so the ramp spans the values that do occur.
            constexpr float usual_peak = 0.625F;
            return ramp(0.5F + 0.5F / usual_peak * binding.noise->at(p));
          },
          [&](const texture::Gradient& gradient) {
            const Vector span = gradient.to - gradient.from;
            return ramp(dot(p - cast<float>(gradient.from), cast<float>(span / length_squared(span))));
          },
          [&](const texture::OrbitTrap& trap) {
            return ramp((point.mix.orbit - static_cast<float>(trap.range.x)) /
                        static_cast<float>(trap.range.y - trap.range.x));
          },
          [&](const texture::Image& image) {
            return wrapped_image(*binding.image, static_cast<float>(1 / image.size), surface, worn);
          },
      },
      binding.pattern->form);
}

}  // namespace octaray
