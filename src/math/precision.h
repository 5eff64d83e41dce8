#pragma once

#include <type_traits>

/// For formulas that run on packets of floats, and in a deep zoom on packets of doubles.
namespace octaray {

template <class F>
concept InDoubles = F::holds_doubles;

/// The type of a formula's constants.
template <class F>
using Real = std::conditional_t<InDoubles<F>, double, float>;

/// Of two things that differ only in their precision, the one that goes with `F`.
template <class F>
constexpr const auto& suited_to(const auto& in_floats, const auto& in_doubles) {
  if constexpr (InDoubles<F>) {
    return in_doubles;
  } else {
    return in_floats;
  }
}

/// Constants that are kept in both precisions, so that no loop has to convert them.
template <template <class> class Constants>
struct InBothPrecisions {
  Constants<float> floats;
  Constants<double> doubles;

  explicit InBothPrecisions(const auto&... settings) : floats(settings...), doubles(settings...) {}

  template <class F>
  [[nodiscard]] const Constants<Real<F>>& of() const {
    return suited_to<F>(floats, doubles);
  }
};

}  // namespace octaray
