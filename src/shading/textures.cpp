#include "shading/textures.h"

#include "math/noise.h"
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
Float3 straight_color(const LinearImage& image, Float u, Float v, WrapMode v_wrap) {
  const auto [red, green, blue, alpha] = read_image(image, u, v, v_wrap);
  const Float3 color{red, green, blue};
  return image.pixels->is_premultiplied ? color / select(alpha > 0.0F, min(alpha, 1.0F), 1.0F) : color;
}

/// Each side shows the image the right way up and the right way round.
Float3 triplanar(const LinearImage& image, const Float3& p, const Float3& normal) {
  const Float3 steep = each(normalize(normal), [](Float x) { return max(square(square(x)) - 0.02F, 0.0F); });
  const Float3 weights = steep / sum(steep);
  const auto side = [&](Float weight, Float u, Float v) {
    return any(weight > 0.0F) ? straight_color(image, u + 0.5F, v + 0.5F, WrapMode::repeat) * weight
                              : splat<Float>(0.0F);
  };
  return side(weights.x, times_sign(-p.z, normal.x), -p.y) + side(weights.y, p.x, times_sign(p.z, normal.y)) +
         side(weights.z, times_sign(p.x, normal.z), -p.y);
}

Float3 wrapped_image(const LinearImage& image, float repeats, const TextureFrame& frame,
                     const Float3& position, const Float3& normal) {
  if (frame.mapping == Mapping::triplanar) {
    return triplanar(image, frame.to_object.point(position) * repeats, frame.to_object.vector(normal));
  }
  const Float3 p = frame.to_unit.point(position);
  Vec2<Float> uv{p.x, p.z};
  if (frame.mapping == Mapping::flat) uv = {0.5F + 0.5F * p.x, 0.5F + 0.5F * p.z};
  if (frame.mapping == Mapping::sphere || frame.mapping == Mapping::cylinder)
    uv = latitude_longitude({p.x, p.y, -p.z});
  if (frame.mapping == Mapping::cylinder) uv.y = 0.5F - 0.5F * p.y;
  const bool tiles = frame.mapping == Mapping::endless_flat || repeats > 1;
  return straight_color(image, uv.x * repeats, uv.y * repeats, tiles ? WrapMode::repeat : WrapMode::clamp);
}

}  // namespace

Rgba<Float> read_image(const LinearImage& image, Float u, Float v, WrapMode v_wrap) {
  const Mipmap& pixels = *image.pixels;
  ImageSampler<Float, Word, const std::uint32_t*> sampler{
      .format = pixels.format(),
      .words = pixels.words(),
      .size = {static_cast<float>(pixels.size().x), static_cast<float>(pixels.size().y)},
      .first_texel = 0U,
      .opaque = 1.0F,
      .wrap = {WrapMode::repeat, v_wrap}};
  if (!image.decoded.empty()) sampler.decoded = reinterpret_cast<const std::uint32_t*>(image.decoded.data());
  const auto [red, green, blue, alpha] = sampler.bilerp(u * sampler.size.x, v * sampler.size.y);
  const Float3 linear{red, green, blue};
  const Float3 color = each(image.to_rec709 ? image.to_rec709->vector(linear) : linear,
                            [](Float x) { return select(x > 0.0F, x, 0.0F); });
  return {color.x, color.y, color.z, alpha};
}

Vec2<Float> latitude_longitude(const Float3& direction) {
  // The tiny terms give the poles a longitude.
  return {0.5F + atan2(direction.x, tiny - direction.z) * (0.5F / pi),
          atan2(length(direction.x, direction.z) + tiny, direction.y) * (1 / pi)};
}

Float3 evaluate_texture(const TextureBinding& binding, const TextureFrame& frame, const Float3& position,
                        const HitPacket& hit) {
  const Float3 p = frame.to_object.point(position);
  const auto ramp = [&](Float value) { return along_ramp(binding.ramp, value); };
  return std::visit(
      Overloaded{
          [&](const texture::Checker& checker) {
            // A floor often lies exactly between two layers of cubes: look just below it.
            const Float3 below =
                frame.to_object.point(position - hit.normal * (2.0F * hit.clearance + hit.height));
            const Float3 cube =
                each(below * static_cast<float>(1 / checker.size), [](Float x) { return floor(x); });
            return ramp(2.0F * fraction(0.5F * sum(cube)));
          },
          [&](const texture::Noise& noise) {
            const Noise field{static_cast<float>(noise.frequency), noise.octaves,
                              static_cast<std::uint32_t>(noise.seed)};
            // Octaves rarely add up to their bound, so the ramp spans the values that do occur.
            return ramp(0.5F + 0.8F * field.at(p));
          },
          [&](const texture::Gradient& gradient) {
            const Vector span = gradient.to - gradient.from;
            return ramp(dot(p - cast<float>(gradient.from), cast<float>(span / length_squared(span))));
          },
          [&](const texture::OrbitTrap& trap) {
            return ramp((hit.paint.orbit - static_cast<float>(trap.range.x)) /
                        static_cast<float>(trap.range.y - trap.range.x));
          },
          [&](const texture::Image& image) {
            return wrapped_image(*binding.image, static_cast<float>(1 / image.size), frame, position,
                                 hit.normal);
          },
      },
      binding.pattern->form);
}

}  // namespace octaray
