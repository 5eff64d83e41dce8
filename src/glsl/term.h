#pragma once

#include <concepts>
#include <vector>

#include "glsl/graph.h"

namespace octaray::glsl {

/// A node of a graph that can stand in a formula.
struct Term {
  Graph* graph;
  Id id;

  [[nodiscard]] Term lift(float value) const { return {graph, graph->number(value)}; }
  [[nodiscard]] Term lift(std::uint32_t bits) const { return {graph, graph->word(bits)}; }
  [[nodiscard]] static Term lift(Term term) { return term; }
  /// Of a flag.
  [[nodiscard]] Term pick(auto yes, auto no) const {
    return {graph, graph->make(Op::select, {id, lift(yes).id, lift(no).id})};
  }
  [[nodiscard]] bool changes_per_call() const { return (*graph)[id].rate == Rate::per_call; }
};

/// The numbers of a GLSL value in order, with a matrix's column by column.
using Terms = std::vector<Term>;

template <class... Operands>
concept HasTerm = (std::same_as<Operands, Term> || ...);

template <class... Operands>
Term apply(Op op, Operands... operands) {
  Term any{};
  (
      [&] {
        if constexpr (HasTerm<Operands>) any = operands;
      }(),
      ...);
  return {any.graph, any.graph->make(op, {any.lift(operands).id...})};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define OCTARAY_BINARY(name, op, first, second) \
  template <class A, class B>                   \
    requires HasTerm<A, B>                      \
  Term name(A a, B b) {                         \
    return apply(Op::op, first, second);        \
  }
// NOLINTEND(bugprone-macro-parentheses)
OCTARAY_BINARY(operator+, add, a, b)
OCTARAY_BINARY(operator-, subtract, a, b)
OCTARAY_BINARY(operator*, multiply, a, b)
OCTARAY_BINARY(operator/, divide, a, b)
OCTARAY_BINARY(operator<, less, a, b)
OCTARAY_BINARY(operator>, less, b, a)
OCTARAY_BINARY(operator&, bit_and, a, b)
OCTARAY_BINARY(operator|, bit_or, a, b)
OCTARAY_BINARY(min, min, a, b)
OCTARAY_BINARY(max, max, a, b)
#undef OCTARAY_BINARY

inline Term operator-(Term x) { return apply(Op::negate, x); }
inline Term operator!(Term condition) { return {condition.graph, condition.graph->opposite(condition.id)}; }
inline Term abs(Term x) { return apply(Op::abs, x); }
inline Term floor(Term x) { return apply(Op::floor, x); }
inline Term sqrt(Term x) { return apply(Op::sqrt, x); }
inline Term exp2(Term x) { return apply(Op::exp2, x); }
inline Term log2(Term x) { return apply(Op::log2, x); }
Term select(Term condition, auto yes, auto no) { return apply(Op::select, condition, yes, no); }
/// In this order, which shaders that swap the arguments rely on. NaN gives `low`.
Term clamped(Term x, auto low, auto high) { return min(max(x, low), high); }

/// Exact at both ends, even if the other end is huge.
inline Term blend(Term a, Term b, Term share) {
  if (!a.changes_per_call() && !b.changes_per_call() && (*a.graph).constant(a.id)) return a + (b - a) * share;
  return (a - a * share) + b * share;
}

inline std::vector<Id> ids_of(const Terms& terms) {
  std::vector<Id> ids;
  ids.reserve(terms.size());
  for (const Term& term : terms) ids.push_back(term.id);
  return ids;
}

}  // namespace octaray::glsl
