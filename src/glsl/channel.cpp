#include "glsl/channel.h"

#include "glsl/builtins.h"
#include "image/cube_faces.h"
#include "image/image_sampler.h"
#include "math/digest.h"

namespace octaray::glsl {
namespace {

/// A term that is a whole number, with the operations that `ImageSampler` uses.
struct Bits {
  Term term;

  friend Bits operator+(Bits a, Bits b) { return {apply(Op::int_add, a.term, b.term)}; }
  friend Bits operator+(Bits a, std::uint32_t b) { return {apply(Op::int_add, a.term, b)}; }
  friend Bits operator*(Bits a, Bits b) { return {apply(Op::int_multiply, a.term, b.term)}; }
  friend Bits operator*(Bits a, std::uint32_t b) { return {apply(Op::int_multiply, a.term, b)}; }
  friend Bits operator&(Bits a, std::uint32_t b) { return {a.term & b}; }
  friend Bits operator<<(Bits a, int places) {
    return {apply(Op::shift_left, a.term, static_cast<std::uint32_t>(places))};
  }
  friend Bits operator>>(Bits a, int places) {
    return {apply(Op::shift_right, a.term, static_cast<std::uint32_t>(places))};
  }
  friend Term has_bits(Bits a, std::uint32_t wanted) { return apply(Op::int_equal, a.term & wanted, wanted); }
  friend Bits select(Term condition, Bits yes, Bits no) {
    return {apply(Op::select, condition, yes.term, no.term)};
  }
  friend Term to_float(Bits a) { return apply(Op::from_signed, a.term); }
  friend Term as_float(Bits a) { return a.term; }
  /// From the image of the channel with this number.
  friend Bits gather(std::uint32_t channel, Bits index) {
    return {{index.term.graph, index.term.graph->make(Op::texel, {index.term.id}, channel)}};
  }
};

using Sampler = ImageSampler<Term, Bits, std::uint32_t>;

Terms as_terms(const Rgba<Term>& color) { return {color.begin(), color.end()}; }

}  // namespace

/// The sampler looks for it beside `Term`.
// NOLINTNEXTLINE(misc-use-anonymous-namespace)
static Bits to_word(Term x) { return {apply(Op::to_signed, x)}; }

namespace {

using TexelShape = TexelLayout::Shape;

Vec3<Term> as_vector(const Terms& terms) { return {terms[0], terms[1], terms[2]}; }

/// A GPU weighs texels in 256ths. Shaders rely on it to read back just what they wrote, whatever the
/// rounding.
constexpr float finest_share = 1.0F / 256;

/// Of four bytes to a texel, from the centre of the first. Each byte stays where it is in its word until the
/// end.
Rgba<Term> bilerp_bytes(const Sampler& image, Term x, Term y) {
  const auto texel = [&](Bits index) -> Rgba<Term> {
    const Bits bits = gather(image.words, index);
    return {to_float(bits & 0xffU), to_float(bits & 0xff00U), to_float(bits & 0xff0000U),
            to_float(bits >> 24)};
  };
  const auto along = [&](Bits left) { return Sampler::lerp(texel(left), texel(left + 1U), x - floor(x)); };
  const Bits row = to_word(image.size.x);
  const Bits first = to_word(y) * row + to_word(x) + image.first_texel;
  const auto [red, green, blue, alpha] = Sampler::lerp(along(first), along(first + row), y - floor(y));
  constexpr float step = 1.0F / 255;
  return {red * step, green * (step / 0x100), blue * (step / 0x10000), alpha * step};
}

/// One level of a channel, which may be another in each lane.
class ChannelLevel {
 public:
  ChannelLevel(const Channel& channel, Term whole_level)
      : channel_(channel),
        wrap_(channel.wrap == ChannelWrap::repeat && channel.layout.shape != TexelShape::cube
                  ? WrapMode::repeat
                  : WrapMode::clamp),
        index_(channel.filter == ChannelFilter::mipmap
                   ? to_word(clamped(whole_level, 0.0F, static_cast<float>(channel.layout.levels.size() - 1)))
                         .term
                   : whole_level.lift(0U)),
        size_(each(channel.layout.levels[0].size, [&](int side) {
          return max(to_float(Bits{apply(Op::shift_right, static_cast<std::uint32_t>(side), index_)}), 1.0F);
        })) {}

  /// `place` is from 0 to 1 across it, but for a cube map's third number, which is the face.
  [[nodiscard]] Terms sample(const Terms& place, const Terms& offset, const Lazily& lazily) const {
    Terms moved = place;
    Terms in_texels = place;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      const Term side = component(size_, static_cast<int>(axis));
      const Term shift = offset.empty() ? side.lift(0.0F) : apply(Op::from_signed, offset[axis]);
      if (!offset.empty()) moved[axis] = place[axis] + shift / side;
      in_texels[axis] = offset.empty() ? place[axis] * side : place[axis] * side + shift;
    }
    const Term x = in_texels[0];
    const Term y = in_texels[1];
    const bool is_nearest = channel_.filter == ChannelFilter::nearest;
    const auto in_layer = [&](Term layer) {
      if (is_nearest) return texel(floor(x), floor(y), layer, wrap_);
      return channel_.layout.has_border ? within_border(moved, layer) : sampler(layer, wrap_).bilerp(x, y);
    };
    if (channel_.layout.shape == TexelShape::volume) {
      if (is_nearest) return as_terms(in_layer(Sampler::wrapped(floor(in_texels[2]), size_.z, wrap_)));
      const auto [before, after, share] = Sampler::neighbours(in_texels[2], size_.z, wrap_);
      return as_terms(Sampler::lerp(in_layer(before), in_layer(after), share));
    }
    const Term layer = place.size() > 2 ? place[2] : x.lift(0.0F);
    if (!channel_.is_buffer || channel_.filter != ChannelFilter::linear) return as_terms(in_layer(layer));
    const auto off_centre = [](Term along) { return abs(along - floor(along) - 0.5F); };
    return lazily(max(off_centre(x), off_centre(y)) > finest_share,
                  as_terms(texel(floor(x), floor(y), layer, wrap_)),
                  [&] { return as_terms(in_layer(layer)); });
  }

  [[nodiscard]] Terms fetch(const Terms& place) const {
    Term inside{index_.graph, index_.graph->flag(true)};
    Terms at(3, index_.lift(0.0F));
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      inside = inside &
               apply(Op::unsigned_less, place[axis], to_word(component(size_, static_cast<int>(axis))).term);
      at[axis] = apply(Op::from_signed, place[axis]);
    }
    const Term layer = Sampler::wrapped(at[2], size_.z, WrapMode::clamp);
    return each_component({as_terms(texel(at[0], at[1], layer, WrapMode::clamp))},
                          [&](Term part, Term, Term) { return select(inside, part, 0.0F); });
  }

 private:
  [[nodiscard]] Rgba<Term> texel(Term x, Term y, Term layer, WrapMode wrap) const {
    if (!channel_.layout.has_border) return sampler(layer, wrap).texel(x, y);
    return sampler(layer, WrapMode::clamp)
        .texel(Sampler::wrapped(x, size_.x, wrap) + 1.0F, Sampler::wrapped(y, size_.y, wrap) + 1.0F);
  }

  /// Bilinear. Only the place wraps, and the border has the neighbours.
  [[nodiscard]] Rgba<Term> within_border(const Terms& place, Term layer) const {
    const Sampler stored = sampler(layer, WrapMode::clamp);
    const float reach = wrap_ == WrapMode::repeat || channel_.layout.shape == TexelShape::cube ? 0.5F : 0;
    const auto from_first_centre = [&](Term along, Term side, bool is_flipped) {
      const Term once = wrap_ == WrapMode::repeat ? along - floor(along) : along;
      return min(max((is_flipped ? 1.0F - once : once) * side + 0.5F, 1 - reach), side + reach);
    };
    if (channel_.layout.format.depth != TexelFormat::Depth::uint8)
      return stored.bilerp(from_first_centre(place[0], size_.x, false) + 0.5F,
                           from_first_centre(place[1], size_.y, false) + 0.5F);
    return bilerp_bytes(stored, from_first_centre(place[0], size_.x, false),
                        from_first_centre(place[1], size_.y, stored.is_flipped));
  }

  [[nodiscard]] Sampler sampler(Term layer, WrapMode wrap) const {
    Terms firsts;
    for (const TexelLayout::Level& level : channel_.layout.levels)
      firsts.push_back(index_.lift(level.first_texel));
    const auto border = static_cast<float>(2 * channel_.layout.border());
    const Vec2 stored{size_.x + border, size_.y + border};
    return {.format = channel_.layout.format,
            .words = channel_.number,
            .size = stored,
            .first_texel = Bits{{index_.graph, index_.graph->pick(index_.id, ids_of(firsts))}} +
                           to_word(stored.x * stored.y) * to_word(layer),
            .opaque = index_.lift(1.0F),
            .wrap = {wrap, wrap},
            .is_flipped = channel_.is_flipped};
  }

  const Channel& channel_;
  WrapMode wrap_;
  Term index_;
  Vec3<Term> size_;
};

}  // namespace

std::uint64_t Channel::digest() const {
  return Digest()
      .add(layout.shape, layout.format, layout.levels[0].size, filter, wrap, is_flipped, is_bound, is_buffer,
           layout.has_border)
      .value();
}

Vec3<float> Channel::resolution() const {
  const auto [width, height, depth] = cast<float>(layout.levels[0].size);
  return is_bound ? Vec3{width, height, layout.shape == TexelShape::volume ? depth : 1} : Vec3<float>{};
}

Term Channel::level_for(const Terms& place, const Terms& across, const Terms& down) const {
  const auto squared_texels = [&](Terms change) {
    if (layout.shape == TexelShape::cube) {
      const CubeFace face(as_vector(place));
      const Vec3<Term> p = face.in_frame(as_vector(place));
      const Vec3<Term> d = face.in_frame(as_vector(change));
      const Term half = 0.5F / (p.z * p.z);
      change = {(d.x * p.z - p.x * d.z) * half, (d.y * p.z - p.y * d.z) * half};
    }
    for (int axis = 0; Term& part : change) part = part * component(resolution(), axis++);
    return dot(change, change);
  };
  return 0.5F * log2(max(squared_texels(across), squared_texels(down)));
}

Terms Channel::sample(const Terms& place, Term level, const Terms& offset, const Lazily& lazily) const {
  Terms within = place;
  if (layout.shape == TexelShape::cube) {
    const CubeFace face(as_vector(place));
    const auto [s, t, out] = face.in_frame(as_vector(place));
    const Term half = 0.5F / out;
    within = {s * half + 0.5F, t * half + 0.5F, face.number()};
  }
  const Term held = filter == ChannelFilter::mipmap ? clamped(level, 0.0F, 32.0F) : level.lift(0.0F);
  const Terms finer = ChannelLevel(*this, floor(held)).sample(within, offset, lazily);
  return lazily(held > floor(held), finer, [&] {
    return each_component(
        {finer, ChannelLevel(*this, floor(held) + 1.0F).sample(within, offset, lazily)},
        [&](Term fine, Term coarse, Term) { return fine + (coarse - fine) * (held - floor(held)); });
  });
}

Terms Channel::fetch(const Terms& place, Term level) const {
  return ChannelLevel(*this, apply(Op::from_signed, level)).fetch(place);
}

Terms Channel::size_at(Term level) const {
  Terms sides(layout.shape == TexelShape::volume ? 3 : 2);
  for (int axis = 0; Term& side : sides) {
    const auto texels = static_cast<std::uint32_t>(component(layout.levels[0].size, axis++));
    side = signed_clamp(apply(Op::shift_right, texels, level), level.lift(1U), level.lift(texels));
  }
  return sides;
}

}  // namespace octaray::glsl
