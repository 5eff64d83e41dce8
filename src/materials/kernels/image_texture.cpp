#include "materials/kernels/image_texture.h"

#include "simd/queue.h"

namespace octaray {
namespace {

using texture::ImageProjection;
using texture::Wrap;
using PacketSampler = ImageSampler<Float, Word, const std::uint32_t*>;

PacketSampler sampler_of(const LinearImage& image, const Mipmap& pixels, const Vec2<WrapMode>& wrap) {
  PacketSampler sampler{.format = pixels.format(),
                        .words = pixels.words(),
                        .size = {static_cast<float>(pixels.size().x), static_cast<float>(pixels.size().y)},
                        .first_texel = 0U,
                        .opaque = 1.0F,
                        .wrap = {wrap.x, wrap.y}};
  if (!image.decoded.empty()) sampler.decoded = reinterpret_cast<const std::uint32_t*>(image.decoded.data());
  return sampler;
}

OCTARAY_INLINE_ALL Rgba<Float> bilerp(const PacketSampler& sampler, Float u, Float v) {
  return sampler.bilerp(u * sampler.size.x, v * sampler.size.y);
}

Float3 in_rec709(const LinearImage& image, const Float3& linear) {
  return each(image.to_rec709 ? image.to_rec709->vector(linear) : linear,
              [](Float x) { return select(x > 0.0F, x, 0.0F); });
}

/// Trilinear, for a filter that is `texels` wide. Where the image is not transparent, the colour is the one
/// that a viewer shows.
Texel filtered(const LinearImage& image, const Vec2<Float>& place, Float texels, const Vec2<WrapMode>& wrap,
               Mask chosen) {
  const Mipmap& pixels = *image.pixels;
  const bool premultiplies = !pixels.is_premultiplied && !pixels.is_opaque();
  const Float level =
      select(chosen & (texels > 1.0F), log(min(texels, vast)) * std::numbers::log2e_v<float>, 0.0F);
  Rgba<Float> values{};
  const auto add = [&](PacketSampler& sampler, Float share) {
    sampler.premultiplies = premultiplies;
    const Rgba<Float> own = bilerp(sampler, place.x, place.y);
    for (std::size_t i = 0; i < own.size(); ++i)
      values[i] = select(share > 0.0F, values[i] + own[i] * share, values[i]);
  };
  if (PacketSampler full = sampler_of(image, pixels, wrap); any(chosen & (level < 1.0F)))
    add(full, 1.0F - level);
  if (any(level > 0.0F)) {
    const Mipmap& half = pixels.halved(!image.decoded.empty());
    const std::span<const Mipmap::Level> levels = half.levels();
    PacketSampler sampler = sampler_of(image, half, wrap);
    const auto add_level = [&](Float number, Float share) {
      if (none(share > 0.0F)) return;
      static_assert(sizeof(Mipmap::Level) == 3 * sizeof(Word::Element));
      const Word first = to_word(clamp(number, 0.0F, static_cast<float>(levels.size() - 1))) * 3U;
      const auto member = [&](std::uint32_t i) {
        return gather(reinterpret_cast<const std::uint32_t*>(levels.data()), first + i);
      };
      sampler.size = {to_float(member(0)), to_float(member(1))};
      sampler.first_texel = member(2);
      add(sampler, share);
    };
    const Float finer = floor(level);
    add_level(finer - 1.0F, select(finer > 0.0F, 1.0F - (level - finer), 0.0F));
    add_level(finer, level - finer);
  }
  const auto [red, green, blue, alpha] = values;
  Float coverage = premultiplies ? alpha + least_coverage : 1.0F;
  if (pixels.is_premultiplied) coverage = select(alpha > 0.0F, min(alpha, 1.0F), 1.0F);
  return {in_rec709(image, Float3{red, green, blue} / coverage), clamp(alpha, 0.0F, 1.0F)};
}

/// How one projection lays an image out. Its places go from 0 to 1, from the top left.
struct Layout {
  Vec2<Float> widths;  ///< Of the filter, in those.
  Vec2<Wrap> usual_wrap;
  bool meets_itself = false;  ///< Whether it goes all the way round.
  Mask is_front{true};        ///< A decal is not seen from inside, nor on the far side.
};

class ImageLookup {
 public:
  ImageLookup(const PreparedTexture& texture, const texture::Image& settings, const TextureContext& at)
      : texture_(texture), settings_(settings), at_(at), repeats_(static_cast<float>(1 / settings.size)) {}

  [[nodiscard]] Texel by_uv() const {
    const bool is_round = at_.mapping == Mapping::around;
    const float middle = at_.mapping == Mapping::endless ? 0 : 0.5F;
    const Affine<float> map = is_round ? texture_.to_round_uv : texture_.to_pattern.value_or(Affine<float>{});
    const bool tiles =
        at_.mapping == Mapping::endless || repeats_ > 1 || texture_.to_pattern || settings_.uv_transform;
    // An image that fits only once does not blend with its opposite edge.
    Wrap wrap = tiles ? Wrap::repeat : Wrap::clamp;
    if (is_single() && texture_.to_pattern) wrap = Wrap::clip;
    const Vec2 rates{length(map.x), length(is_round ? map.y : map.z)};
    const Vec2<Float> widths = transformed_uv(at_.uv_width, /*is_width=*/true);
    return look_up(
        {{widths.x * (rates.x * repeats_), widths.y * (rates.y * repeats_)},
         {wrap, wrap},
         is_round && repeats_ * rates.x == 1 && !settings_.uv_transform},
        [&](const Float3& /*p*/, const Vec2<Float>& own_uv) {
          const Vec2<Float> uv = transformed_uv(own_uv, /*is_width=*/false);
          if (!texture_.to_pattern) return Vec2{uv.x * repeats_, uv.y * repeats_};
          const Float u = uv.x - middle;
          const Float v = uv.y - middle;
          // The shorter way round, so that a turn leaves no seam.
          const Float3 moved = map.point(is_round ? Float3{u - round(u + map.offset.x / rates.x), -v, 0.0F}
                                                  : Float3{u, 0.0F, v});
          return Vec2{(moved.x + middle) * repeats_, ((is_round ? -moved.y : moved.z) + middle) * repeats_};
        });
  }

  [[nodiscard]] Texel planar() const {
    const float down = repeats_ * aspect();
    return look_up(
        {{at_.width * repeats_, at_.width * down}, {label_wrap(), label_wrap()}, false, at_.normal.z > 0.0F},
        [&](const Float3& p, const Vec2<Float>& /*uv*/) {
          return Vec2{0.5F + p.x * repeats_, 0.5F - p.y * down};
        });
  }

  [[nodiscard]] Texel cylindrical() const {
    const Float3& own = at_.position;
    return look_up(
        {{at_.width * per_radian() / (length(own.x, own.z) + tiny), at_.width * repeats_},
         {label_wrap(), label_wrap()},
         settings_.angle == 360,
         at_.normal.x * own.x + at_.normal.z * own.z > 0.0F},
        [&](const Float3& p, const Vec2<Float>& /*uv*/) { return Vec2{about_y(p), 0.5F - p.y * repeats_}; });
  }

  [[nodiscard]] Texel spherical() const {
    // A part of a globe keeps the image's proportions.
    const float down = settings_.angle == 360 ? 1 / pi : max(per_radian() * aspect(), 1 / pi);
    const Float angle = at_.width / (length(at_.position) + tiny);
    return look_up({{angle * per_radian(), angle * down},
                    {label_wrap(), settings_.angle == 360 ? Wrap::clamp : label_wrap()},
                    settings_.angle == 360,
                    dot(at_.normal, at_.position) > 0.0F},
                   [&](const Float3& p, const Vec2<Float>& /*uv*/) {
                     return Vec2{about_y(p), 0.5F - atan2(p.y, length(p.x, p.z) + tiny) * down};
                   });
  }

  /// Each side shows the image the right way up and the right way round.
  [[nodiscard]] Texel triplanar() const {
    // A side that is turned away this far is not read at all.
    constexpr float least_weight = 0.02F;
    const Float3 normal = normalize(at_.normal / largest(abs(at_.normal)));
    const Float3 steep = each(normal, [](Float x) { return max(square(square(x)) - least_weight, 0.0F); });
    const bool tiles = texture_.to_pattern || at_.surface->pattern_reach * repeats_ > 0.5 * room_for_rounding;
    const Wrap wrap = tiles ? Wrap::repeat : Wrap::clamp;
    Texel total{};
    for (int axis = 0; axis < 3; ++axis) {
      const Float weight = component(steep, axis) / sum(steep);
      if (none(at_.chosen & (weight > 0.0F))) continue;
      const auto [color, alpha] =
          look_up({{at_.width * repeats_, at_.width * repeats_}, {wrap, wrap}},
                  [&](const Float3& p, const Vec2<Float>& /*uv*/) {
                    const Float3 right{times_sign(-p.z, normal.x), p.x, times_sign(p.x, normal.z)};
                    const Float down = axis == 1 ? times_sign(p.z, normal.y) : -p.y;
                    return Vec2{component(right, axis) * repeats_ + 0.5F, down * repeats_ + 0.5F};
                  });
      copy_lanes(weight > 0.0F, Texel{total.color + color * weight, total.alpha + alpha * weight}, total);
    }
    return total;
  }

 private:
  [[nodiscard]] Vec2<Float> transformed_uv(const Vec2<Float>& uv, bool is_width) const {
    if (!settings_.uv_transform) return uv;
    const auto row = [&](std::size_t first) {
      const auto entry = [&](std::size_t i) {
        return static_cast<float>((*settings_.uv_transform)[first + i]);
      };
      return is_width ? length(uv.x * entry(0), uv.y * entry(1))
                      : uv.x * entry(0) + uv.y * entry(1) + entry(2);
    };
    return {row(0), row(3)};
  }

  [[nodiscard]] float aspect() const {
    const auto [width, height] = texture_.image->pixels->size();
    return static_cast<float>(width) / static_cast<float>(height);
  }
  [[nodiscard]] float per_radian() const { return static_cast<float>(1 / radians(settings_.angle)); }
  [[nodiscard]] Float about_y(const Float3& p) const { return 0.5F + atan2(p.x, p.z + tiny) * per_radian(); }
  [[nodiscard]] bool is_single() const {
    return texture_.use.is_decal || texture_.use.role == TextureUse::Role::opacity;
  }
  [[nodiscard]] Wrap label_wrap() const { return is_single() ? Wrap::clip : Wrap::repeat; }

  /// `project(position, uv)` gives a place.
  [[nodiscard]] Texel look_up(const Layout& layout, auto project) const {
    const Vec2<Float> place = project(at_.position, at_.uv);
    Mask is_on = texture_.use.is_decal ? layout.is_front : Mask(true);
    Vec2<Float> sides{1.0F, 1.0F};
    const auto wrapped = [&](Float x, Wrap stated, Wrap usual, bool goes_round, Float& side) {
      const Wrap wrap = stated == Wrap::automatic ? usual : stated;
      if (goes_round || wrap == Wrap::repeat) return std::pair(x, WrapMode::repeat);
      if (wrap == Wrap::clip) is_on = is_on & (abs(x - 0.5F) <= 0.5F);
      if (wrap == Wrap::mirror) x = abs(side = x - 2.0F * round(0.5F * x));
      return std::pair(x, WrapMode::clamp);
    };
    const auto [u, wrap_u] =
        wrapped(place.x, settings_.wrap, layout.usual_wrap.x, layout.meets_itself, sides.x);
    const auto [v, wrap_v] =
        wrapped(place.y, settings_.wrap_v.value_or(settings_.wrap), layout.usual_wrap.y, false, sides.y);
    if (none(at_.chosen & is_on)) return {};
    const auto [width, height] = texture_.image->pixels->size();
    const Float texels =
        max(layout.widths.x * static_cast<float>(width), layout.widths.y * static_cast<float>(height));
    Texel texel = filtered(*texture_.image, {u, v}, texels, {wrap_u, wrap_v}, at_.chosen & is_on);
    if (texture_.use.role == TextureUse::Role::direction) {
      // The image's right and up become the surface's tangent and bitangent.
      const Vec2 tilt{times_sign(texel.color.x - 0.5F, sides.x), times_sign(texel.color.y - 0.5F, sides.y)};
      const auto along = [&](const TextureContext::Step& step) {
        const Vec2<Float> next =
            project(at_.position + step.position, {at_.uv.x + step.uv.x, at_.uv.y + step.uv.y});
        const Float right = (next.x - place.x - round(next.x - place.x)) * aspect();
        const Float up = place.y - next.y;
        return 0.5F + (tilt.x * right + tilt.y * up) / (length(right, up) + tiny);
      };
      texel.color = {along(at_.steps[0]), along(at_.steps[1]), texel.color.z};
    }
    copy_lanes(~is_on, Texel{}, texel);
    return texel;
  }

  const PreparedTexture& texture_;
  const texture::Image& settings_;
  const TextureContext& at_;
  float repeats_;
};

Texel projected(const ImageLookup& lookup, ImageProjection projection, Mapping mapping) {
  switch (projection) {
    case ImageProjection::planar: return lookup.planar();
    case ImageProjection::cylindrical: return lookup.cylindrical();
    case ImageProjection::spherical: return lookup.spherical();
    case ImageProjection::triplanar: return lookup.triplanar();
    default: return mapping == Mapping::triplanar ? lookup.triplanar() : lookup.by_uv();
  }
}

}  // namespace

OCTARAY_INLINE_ALL Float3 read_image(const LinearImage& image, Float u, Float v, const Vec2<WrapMode>& wrap) {
  const auto [red, green, blue, alpha] = bilerp(sampler_of(image, *image.pixels, wrap), u, v);
  return in_rec709(image, {red, green, blue});
}

Texel evaluate_image(const PreparedTexture& texture, const texture::Image& settings,
                     const TextureContext& at) {
  using texture::Channel;
  const auto [color, alpha] = projected({texture, settings, at}, settings.projection, at.mapping);
  const bool cuts_out = settings.channel == Channel::automatic && texture.use.cuts_by_alpha;
  if (cuts_out || settings.channel == Channel::alpha) return {splat(alpha), 1.0F};
  if (settings.channel <= Channel::color) return {color, alpha};
  return {splat(component(color, static_cast<int>(settings.channel) - static_cast<int>(Channel::red))),
          alpha};
}

}  // namespace octaray
