#include "glsl/channel.h"

#include "glsl/builtins.h"
#include "image/image_sampler.h"
#include "import/image_source.h"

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

const Mipmap& Channel::pixels() const {
  if (!pixels_) pixels_ = pixels_of(*settings_.bitmap);
  return *pixels_;
}

auto Channel::sampler_at(Term whole_level) const {
  const Mipmap::Level full{pixels().size().x, pixels().size().y, 0};
  const auto levels = settings_.filter == ChannelFilter::mipmap ? pixels().levels() : std::span(&full, 1);
  const Term index = to_word(clamped(whole_level, 0.0F, static_cast<float>(levels.size() - 1))).term;
  const auto pick = [&](auto value_of) {
    Terms entries;
    for (const Mipmap::Level& level : levels) entries.push_back(index.lift(value_of(level)));
    return Term{index.graph, index.graph->pick(index.id, ids_of(entries))};
  };
  const WrapMode wrap = settings_.wrap == ChannelWrap::repeat ? WrapMode::repeat : WrapMode::clamp;
  return Sampler{.format = pixels().format(),
                 .words = number_,
                 .size = {pick([](const Mipmap::Level& level) { return static_cast<float>(level.width); }),
                          pick([](const Mipmap::Level& level) { return static_cast<float>(level.height); })},
                 .first_texel = {pick([](const Mipmap::Level& level) { return level.first_texel; })},
                 .opaque = index.lift(1.0F),
                 .wrap = {wrap, wrap},
                 .is_flipped = settings_.flip};
}

Rgba<Term> Channel::sample_level(Term u, Term v, Term whole_level, const Terms& offset) const {
  const Sampler sampler = sampler_at(whole_level);
  Term x = u * sampler.size.x;
  Term y = v * sampler.size.y;
  if (!offset.empty()) {
    x = x + apply(Op::from_signed, offset[0]);
    y = y + apply(Op::from_signed, offset[1]);
  }
  return settings_.filter == ChannelFilter::nearest ? sampler.texel(floor(x), floor(y))
                                                    : sampler.bilerp(x, y);
}

Term Channel::level_for(const Terms& across, const Terms& down) const {
  const auto squared_texels = [&](const Terms& change) {
    const Terms texels{change[0] * size().x, change[1] * size().y};
    return dot(texels, texels);
  };
  return 0.5F * log2(max(squared_texels(across), squared_texels(down)));
}

Terms Channel::sample(Term u, Term v, Term level, const Terms& offset) const {
  if (settings_.filter != ChannelFilter::mipmap) return as_terms(sample_level(u, v, u.lift(0.0F), offset));
  const Term held = clamped(level, 0.0F, 32.0F);
  return as_terms(Sampler::lerp(sample_level(u, v, floor(held), offset),
                                sample_level(u, v, floor(held) + 1.0F, offset), held - floor(held)));
}

Terms Channel::fetch(Term x, Term y, Term level) const {
  const Sampler sampler = sampler_at(apply(Op::from_signed, level));
  const Term inside = apply(Op::unsigned_less, x, to_word(sampler.size.x).term) &
                      apply(Op::unsigned_less, y, to_word(sampler.size.y).term);
  return each_component({as_terms(sampler.texel(apply(Op::from_signed, x), apply(Op::from_signed, y)))},
                        [&](Term part, Term, Term) { return select(inside, part, 0.0F); });
}

Terms Channel::size_at(Term level) const {
  const auto side = [&](float full) {
    const auto texels = static_cast<std::uint32_t>(full);
    return signed_clamp(apply(Op::shift_right, texels, level), level.lift(1U), level.lift(texels));
  };
  return {side(size().x), side(size().y)};
}

}  // namespace octaray::glsl
