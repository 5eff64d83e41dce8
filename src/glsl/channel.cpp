#include "glsl/channel.h"

#include <algorithm>
#include <cmath>

#include "glsl/builtins.h"

namespace octaray::glsl {
namespace {

Terms blend(const Terms& a, const Terms& b, Term share) {
  return each_component({a, b}, [&](Term x, Term y, Term) { return x + (y - x) * share; });
}

}  // namespace

Channel::Channel(const ShaderChannel& settings, std::uint32_t number)
    : number_(number), filter_(settings.filter), wrap_(settings.wrap) {
  const Bitmap& image = *settings.bitmap;
  const auto width = static_cast<std::size_t>(image.width);
  levels_.push_back({static_cast<float>(image.width), static_cast<float>(image.height), 0});
  for (std::size_t start = 0; start < image.pixels.size(); start += width) {
    const std::size_t row = settings.flip ? image.pixels.size() - width - start : start;
    for (std::size_t i = row; i < row + width; ++i) {
      const auto& [r, g, b] = image.pixels[i];
      texels_.insert(texels_.end(), {r, g, b, image.alphas.empty() ? 1 : image.alphas[i]});
    }
  }
  while (filter_ == ChannelFilter::mipmap && levels_.back().width * levels_.back().height > 1)
    add_smaller_level();
}

/// Each texel is the bilinear value at its centre: the mean of four, where the size is even.
void Channel::add_smaller_level() {
  const Level<float> large = levels_.back();
  const Level<float> small{std::max(std::floor(large.width / 2), 1.0F),
                           std::max(std::floor(large.height / 2), 1.0F),
                           static_cast<std::uint32_t>(texels_.size() / 4)};
  const auto read = [&](float x, float y, std::size_t part) {
    const auto row = static_cast<std::size_t>(std::min(y, large.height - 1));
    const auto column = static_cast<std::size_t>(std::min(x, large.width - 1));
    return texels_[4 * (large.first + row * static_cast<std::size_t>(large.width) + column) + part];
  };
  for (int row = 0; row < static_cast<int>(small.height); ++row) {
    const float y = (static_cast<float>(row) + 0.5F) * large.height / small.height - 0.5F;
    for (int column = 0; column < static_cast<int>(small.width); ++column) {
      const float x = (static_cast<float>(column) + 0.5F) * large.width / small.width - 0.5F;
      for (std::size_t part = 0; part < 4; ++part) {
        const auto along = [&](float at) {
          return std::lerp(read(x, at, part), read(x + 1, at, part), x - std::floor(x));
        };
        texels_.push_back(std::lerp(along(y), along(y + 1), y - std::floor(y)));
      }
    }
  }
  levels_.push_back(small);
}

Channel::Level<Term> Channel::level_at(Term whole_level) const {
  const Term index = apply(Op::to_signed, clamped(whole_level, 0.0F, static_cast<float>(levels_.size() - 1)));
  const auto pick = [&](auto member) {
    Terms entries;
    for (const Level<float>& level : levels_) entries.push_back(index.lift(level.*member));
    return Term{index.graph, index.graph->pick(index.id, ids_of(entries))};
  };
  return {pick(&Level<float>::width), pick(&Level<float>::height), pick(&Level<float>::first)};
}

/// Whatever the coordinates, NaN included, it reads inside the level.
Terms Channel::texel(const Level<Term>& level, Term x, Term y) const {
  const auto within = [](Term at, Term size) { return apply(Op::to_signed, clamped(at, 0.0F, size - 1.0F)); };
  const Term row = apply(Op::int_multiply, within(y, level.height), apply(Op::to_signed, level.width));
  const Term index = apply(Op::int_add, apply(Op::int_add, row, level.first), within(x, level.width));
  Terms parts;
  for (std::uint32_t part = 0; part < 4; ++part) {
    const Term place = apply(Op::int_add, apply(Op::shift_left, index, 2U), part);
    parts.push_back({x.graph, x.graph->make(Op::texel, {place.id}, number_)});
  }
  return parts;
}

Terms Channel::sample_level(Term u, Term v, Term whole_level, const Terms& offset) const {
  const Level<Term> level = level_at(whole_level);
  const auto wrapped = [&](Term at, Term size) {
    return wrap_ == ChannelWrap::repeat ? at - size * floor((at + 0.5F) / size) : at;
  };
  const auto at = [&](Term x, Term y) {
    return texel(level, wrapped(x, level.width), wrapped(y, level.height));
  };
  const float shift = filter_ == ChannelFilter::nearest ? 0 : 0.5F;
  Term x = u * level.width - shift;
  Term y = v * level.height - shift;
  if (!offset.empty()) {
    x = x + apply(Op::from_signed, offset[0]);
    y = y + apply(Op::from_signed, offset[1]);
  }
  if (filter_ == ChannelFilter::nearest) return at(floor(x), floor(y));
  const auto along = [&](Term row) {
    return blend(at(floor(x), row), at(floor(x) + 1.0F, row), x - floor(x));
  };
  return blend(along(floor(y)), along(floor(y) + 1.0F), y - floor(y));
}

Term Channel::level_for(const Terms& across, const Terms& down) const {
  const auto squared_texels = [&](const Terms& change) {
    const Terms texels{change[0] * size().x, change[1] * size().y};
    return dot(texels, texels);
  };
  return 0.5F * log2(max(squared_texels(across), squared_texels(down)));
}

Terms Channel::sample(Term u, Term v, Term level, const Terms& offset) const {
  const Term held = levels_.size() == 1 ? u.lift(0.0F) : clamped(level, 0.0F, 32.0F);
  return blend(sample_level(u, v, floor(held), offset), sample_level(u, v, floor(held) + 1.0F, offset),
               held - floor(held));
}

Terms Channel::fetch(Term x, Term y, Term level) const {
  const Level<Term> chosen = level_at(apply(Op::from_signed, level));
  const Term inside = apply(Op::unsigned_less, x, apply(Op::to_signed, chosen.width)) &
                      apply(Op::unsigned_less, y, apply(Op::to_signed, chosen.height));
  return each_component({texel(chosen, apply(Op::from_signed, x), apply(Op::from_signed, y))},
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
