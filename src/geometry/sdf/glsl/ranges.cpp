#include "geometry/sdf/glsl/ranges.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace octaray::sdf {
namespace {

using glsl::Op;

/// Stands for infinity. The product of two is still a float, so that no NaN arises.
constexpr float boundless = 1e18F;
/// By how much the native transcendentals may be off.
constexpr float native_error = 4e-6F;
constexpr float half_turn = std::numbers::pi_v<float>;

struct Span {
  float low = -boundless;
  float high = boundless;
};

Span held(Span x) { return {clamp(x.low, -boundless, boundless), clamp(x.high, -boundless, boundless)}; }
Span hull(Span a, Span b) { return {min(a.low, b.low), max(a.high, b.high)}; }
Span plus(Span a, Span b) { return {a.low + b.low, a.high + b.high}; }
Span negative(Span x) { return {-x.high, -x.low}; }
Span magnitude(Span x) { return {max(max(x.low, -x.high), 0.0F), max(-x.low, x.high)}; }
Span scaled(Span x, float by) { return {min(x.low * by, x.high * by), max(x.low * by, x.high * by)}; }
Span times(Span a, Span b) { return held(hull(scaled(a, b.low), scaled(a, b.high))); }
Span truth(bool is_sure, bool is_possible) { return {is_sure ? 1.0F : 0.0F, is_possible ? 1.0F : 0.0F}; }
Span loosened(Span x, float by = native_error) { return {x.low - by, x.high + by}; }

Span reciprocal(Span x) {
  const Span near = held({1 / x.high, 1 / x.low});
  const bool is_signed = x.low > 0 || x.high < 0;
  return {is_signed || (x.low == 0 && x.high > 0) ? near.low : -boundless, is_signed ? near.high : boundless};
}

Span mixed(Span from, Span to, Span share) {
  const auto at = [&](float own) { return plus(scaled(from, 1 - own), scaled(to, own)); };
  return held(hull(at(share.low), at(share.high)));
}

Span cosine(Span x) {
  constexpr float largest_angle = 1e4F;
  if (x.high - x.low >= 2 * half_turn || magnitude(x).high > largest_angle) return {-1, 1};
  const auto passes = [&](float angle) {
    return std::floor((x.high - angle) / (2 * half_turn)) > std::floor((x.low - angle) / (2 * half_turn));
  };
  const auto at = [](double angle) { return static_cast<float>(std::cos(angle)); };
  const Span ends = hull({at(x.low), at(x.low)}, {at(x.high), at(x.high)});
  return loosened({passes(half_turn) ? -1 : ends.low, passes(0) ? 1 : ends.high},
                  native_error * (1 + abs(x.low)));
}

Span angle_of(Span y, Span x) {
  if (y.low <= 0 && y.high >= 0 && x.low <= 0) return loosened({-half_turn, half_turn});
  const auto at = [](double own_y, double own_x) { return static_cast<float>(std::atan2(own_y, own_x)); };
  const auto [low, high] =
      std::minmax({at(y.low, x.low), at(y.low, x.high), at(y.high, x.low), at(y.high, x.high)});
  return loosened({low, high});
}

/// For an operation that never falls.
Span rising(Op op, Span x) {
  const auto at = [op](float own) {
    return std::bit_cast<float>(glsl::evaluate(op, {std::bit_cast<std::uint32_t>(own)}));
  };
  return held({at(x.low), at(x.high)});
}

/// Those that are too rare or too slow to gain from a loop of their own.
Span rare_range(Op op, Span a, Span b) {
  switch (op) {
    case Op::floor:
    case Op::trunc:
    case Op::round: return rising(op, a);
    case Op::exp2: return times(rising(op, a), loosened({1, 1}));
    case Op::log2: return loosened(rising(op, {max(a.low, 0.0F), max(a.high, 0.0F)}));
    case Op::acos: {
      const Span reversed = rising(op, {clamp(a.high, -1.0F, 1.0F), clamp(a.low, -1.0F, 1.0F)});
      return loosened(reversed);
    }
    case Op::cos: return cosine(a);
    case Op::sin: return cosine(plus(a, {-half_turn / 2, -half_turn / 2}));
    case Op::fine_sin:
    case Op::fine_cos: return {-1, 1};
    case Op::atan2: return angle_of(a, b);
    case Op::equal: return truth(false, a.low <= b.high && b.low <= a.high);
    default: return glsl::compares(op) ? Span{0, 1} : Span{};
  }
}

Span of_flags(Op op, Span a, Span b) {
  if (op == Op::bit_and) return {min(a.low, b.low), min(a.high, b.high)};
  if (op == Op::bit_or) return {max(a.low, b.low), max(a.high, b.high)};
  return magnitude(plus(a, negative(b)));
}

Span of_constant(const glsl::Clause& clause) {
  const auto number = std::bit_cast<float>(clause.immediate);
  if (clause.is_flag) return truth(clause.immediate != 0, clause.immediate != 0);
  return std::isnan(number) ? Span{} : held({number, number});
}

/// Whole numbers are not followed, but the last step tells the range of a texel or a hash.
Span of_whole(const glsl::Formula& formula, const glsl::Clause& conversion) {
  const glsl::Clause& whole = formula[conversion.operands[0]];
  const Span any = conversion.op == Op::from_signed ? Span{-0x1p31F, 0x1p31F} : Span{0, 0x1p32F};
  if (whole.operands.size() != 2 || formula[whole.operands[1]].op != Op::constant) return any;
  const std::uint32_t by = formula[whole.operands[1]].immediate;
  if (whole.op != Op::bit_and && whole.op != Op::shift_right) return any;
  const std::uint32_t most = whole.op == Op::bit_and ? by : glsl::all_ones >> (by & 31);
  return most >> 31 == 0 ? Span{0, static_cast<float>(most)} : any;
}

Ranges::Boxes boxes_where(auto holds) {
  Ranges::Boxes boxes = 0;
  for (std::size_t i = 0; i < Ranges::most_boxes; ++i) boxes |= holds(i) ? 1U << i : 0U;
  return boxes;
}

}  // namespace

void Ranges::compute(const glsl::Clause& clause, Row& row) const {
  const auto operand = [&](std::size_t i) -> const Row& {
    return rows_[clause.operands.empty() ? 0 : clause.operands[std::min(i, clause.operands.size() - 1)]];
  };
  const Row& first = operand(0);
  const Row& second = operand(1);
  const Row& third = operand(2);
  const auto fill = [&](auto range) {
    Row own;
    for (std::size_t i = 0; i < most_boxes; ++i) {
      const Span span = range(Span{first.low[i], first.high[i]}, Span{second.low[i], second.high[i]},
                              Span{third.low[i], third.high[i]});
      own.low[i] = span.low;
      own.high[i] = span.high;
    }
    row = own;
  };
  const auto fill_with = [&](Span same) { fill([same](Span, Span, Span) { return same; }); };
  const Op op = clause.op;
  if (clause.is_blend) return fill([](Span a, Span b, Span c) { return mixed(a, b, c); });
  if (clause.is_flag && glsl::is_bitwise(op))
    return fill([op](Span a, Span b, Span) { return of_flags(op, a, b); });
  if (op == Op::multiply && &first == &second)
    return fill(
        [](Span a, Span, Span) { return held({square(magnitude(a).low), square(magnitude(a).high)}); });
  switch (op) {
    case Op::constant: return fill_with(of_constant(clause));
    case Op::from_signed:
    case Op::from_unsigned: return fill_with(of_whole(formula_, clause));
    case Op::add: return fill([](Span a, Span b, Span) { return held(plus(a, b)); });
    case Op::subtract:
      return fill(
          [least = max(clause.least, -boundless), most = min(clause.most, boundless)](Span a, Span b, Span) {
            return Span{clamp(a.low - b.high, least, most), clamp(a.high - b.low, least, most)};
          });
    case Op::multiply: return fill([](Span a, Span b, Span) { return times(a, b); });
    case Op::divide: return fill([](Span a, Span b, Span) { return times(a, reciprocal(b)); });
    case Op::min:
      return fill([](Span a, Span b, Span) { return Span{min(a.low, b.low), min(a.high, b.high)}; });
    case Op::max:
      return fill([](Span a, Span b, Span) { return Span{max(a.low, b.low), max(a.high, b.high)}; });
    case Op::negate: return fill([](Span a, Span, Span) { return negative(a); });
    case Op::abs: return fill([](Span a, Span, Span) { return magnitude(a); });
    case Op::sqrt:
      return fill(
          [](Span a, Span, Span) { return Span{std::sqrt(max(a.low, 0.0F)), std::sqrt(max(a.high, 0.0F))}; });
    case Op::less: return fill([](Span a, Span b, Span) { return truth(a.high < b.low, a.low < b.high); });
    case Op::less_equal:
      return fill([](Span a, Span b, Span) { return truth(a.high <= b.low, a.low <= b.high); });
    case Op::select:
      return fill([](Span flag, Span yes, Span no) {
        return hull(flag.high > 0 ? yes : no, flag.low > 0 ? yes : no);
      });
    case Op::table:
      row = first;
      for (const std::uint32_t entry : clause.operands) {
        std::ranges::transform(row.low, rows_[entry].low, row.low.begin(), std::ranges::min);
        std::ranges::transform(row.high, rows_[entry].high, row.high.begin(), std::ranges::max);
      }
      return;
    case Op::look_up: row = first; return;
    default: return fill([op](Span a, Span b, Span) { return rare_range(op, a, b); });
  }
}

const Ranges::Row& Ranges::record(std::span<const Bounds<float>> boxes, std::span<const Widening> widenings) {
  for (std::size_t at = 0; at < formula_.size(); ++at) {
    const glsl::Clause& clause = formula_[at];
    Row& row = rows_[at];
    if (clause.op != Op::input) compute(clause, row);
    for (std::size_t i = 0; clause.op == Op::input && i < most_boxes; ++i) {
      const Bounds<float>& box = boxes[std::min(i, boxes.size() - 1)];
      row.low[i] = component(box.low, static_cast<int>(clause.immediate));
      row.high[i] = component(box.high, static_cast<int>(clause.immediate));
    }
    if (widenings.empty() || widenings.front().clause != at) continue;
    for (Boxes left = widenings.front().boxes; left != 0; left &= left - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(left));
      row.low[i] = min(row.low[i], widenings.front().value);
      row.high[i] = max(row.high[i], widenings.front().value);
    }
    widenings = widenings.subspan(1);
  }
  return rows_.back();
}

const std::vector<Ranges::Boxes>& Ranges::find_needs() {
  std::ranges::fill(needs_, 0);
  needs_.back() = ~Boxes{0};
  for (std::size_t at = formula_.size(); at-- > 0;) {
    const glsl::Clause& clause = formula_[at];
    if (needs_[at] == 0 || clause.operands.empty()) continue;
    const Row& own = rows_[at];
    const Boxes varies = needs_[at] & boxes_where([&](std::size_t i) { return own.low[i] != own.high[i]; });
    std::array<Boxes, 3> matters{varies, varies, varies};
    const Row& first = rows_[clause.operands.front()];
    const Row& last = rows_[clause.operands.back()];
    if (clause.op == Op::min || clause.op == Op::max) {
      const std::size_t is_max = clause.op == Op::max ? 1 : 0;
      matters[is_max] &= boxes_where([&](std::size_t i) { return first.low[i] <= last.high[i]; });
      matters[1 - is_max] &= boxes_where([&](std::size_t i) { return last.low[i] <= first.high[i]; });
    } else if (clause.op == Op::select) {
      matters[1] &= boxes_where([&](std::size_t i) { return first.high[i] > 0; });
      matters[2] &= boxes_where([&](std::size_t i) { return first.low[i] < 1; });
    } else if (clause.is_blend) {
      matters[0] &= boxes_where([&](std::size_t i) { return last.low[i] != 1 || last.high[i] != 1; });
      matters[1] &= boxes_where([&](std::size_t i) { return last.low[i] != 0 || last.high[i] != 0; });
    }
    for (std::size_t i = 0; i < clause.operands.size(); ++i)
      needs_[clause.operands[i]] |= i < matters.size() ? matters[i] : varies;
  }
  return needs_;
}

}  // namespace octaray::sdf
