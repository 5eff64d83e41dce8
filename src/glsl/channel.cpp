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
  [[nodiscard]] Rgba<Term> sample(const Terms& place, const Terms& offset) const {
    const auto in_texels = [&](std::size_t axis) {
      const Term along = place[axis] * component(size_, static_cast<int>(axis)) +
                         static_cast<float>(channel_.layout.border());
      return offset.empty() ? along : along + apply(Op::from_signed, offset[axis]);
    };
    const bool is_nearest = channel_.filter == ChannelFilter::nearest;
    const auto in_layer = [&](Term layer) {
      return is_nearest ? sampler(layer).texel(floor(in_texels(0)), floor(in_texels(1)))
                        : sampler(layer).bilerp(in_texels(0), in_texels(1));
    };
    if (channel_.layout.shape != TexelShape::volume)
      return in_layer(place.size() > 2 ? place[2] : index_.lift(0.0F));
    if (is_nearest) return in_layer(Sampler::wrapped(floor(in_texels(2)), size_.z, wrap_));
    const auto [before, after, share] = Sampler::neighbours(in_texels(2), size_.z, wrap_);
    return Sampler::lerp(in_layer(before), in_layer(after), share);
  }

  [[nodiscard]] Terms fetch(const Terms& place) const {
    Term inside{index_.graph, index_.graph->flag(true)};
    Terms at(3, index_.lift(0.0F));
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      inside = inside &
               apply(Op::unsigned_less, place[axis], to_word(component(size_, static_cast<int>(axis))).term);
      at[axis] = apply(Op::from_signed, place[axis]);
    }
    Sampler clamping = sampler(Sampler::wrapped(at[2], size_.z, WrapMode::clamp));
    clamping.wrap = {WrapMode::clamp, WrapMode::clamp};
    return each_component({as_terms(clamping.texel(at[0], at[1]))},
                          [&](Term part, Term, Term) { return select(inside, part, 0.0F); });
  }

 private:
  [[nodiscard]] Sampler sampler(Term layer) const {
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
            .wrap = {wrap_, wrap_},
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
      .add(layout.shape, layout.format, layout.levels[0].size, filter, wrap, is_flipped, is_bound)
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
  const Rgba<Term> finer = ChannelLevel(*this, floor(held)).sample(within, offset);
  return lazily(held > floor(held), as_terms(finer), [&] {
    return as_terms(Sampler::lerp(finer, ChannelLevel(*this, floor(held) + 1.0F).sample(within, offset),
                                  held - floor(held)));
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
