#include "scene/key_curve.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/hermite.h"

namespace octaray {
namespace {

/// A key in seconds may miss its frame by rounding, and must not make a jump come a whole frame late.
constexpr double frame_rounding = 1e-7;
/// The first and the last key count as equal within this share of the step to the second.
constexpr double closing_share = 1e-5;

}  // namespace

KeyCurve::KeyCurve(std::vector<Keyframe> keys, Interpolation interpolation, Loop loop, double keyed_fps)
    : fps(keyed_fps),
      keys_(std::move(keys)),
      interpolation_(interpolation),
      loop_(keys_.size() > 1 ? loop : Loop::none),
      extent_{infinity, -infinity} {
  for (const Keyframe& key : keys_)
    extent_ = {min(extent_.lowest, key.value.min()), max(extent_.highest, key.value.max())};
  if (interpolation == Interpolation::spline && keys_.size() > 1) spline_.emplace(keys_, spline_ends());
}

EvenSpline::Ends KeyCurve::spline_ends() const {
  if (loop_ == Loop::ping_pong) return EvenSpline::Ends::at_rest;
  const auto gap_to = [&](const Keyframe& key) { return std::abs(key.value - keys_.front().value).max(); };
  const bool closes = gap_to(keys_.back()) <= closing_share * gap_to(keys_[1]);
  return closes || loop_ == Loop::offset ? EvenSpline::Ends::joined : EvenSpline::Ends::open;
}

std::valarray<double> KeyCurve::at(int frame, double subframe, Range range) const {
  if (interpolation_ == Interpolation::step) subframe = 0;
  std::valarray<double> value =
      loop_ == Loop::none ? unlooped_at(frame + subframe) : looped_at(frame, subframe);
  // Keys that are out of range stay so, and are reported.
  for (double& number : value)
    number = clamp(number, min(range.lowest, extent_.lowest), max(range.highest, extent_.highest));
  return value;
}

std::valarray<double> KeyCurve::looped_at(double frame, double subframe) const {
  const double start = keys_.front().frame;
  const double period = keys_.back().frame - start;
  const auto cycle_at = [&](double time) { return std::floor((time - start + frame_rounding) / period); };
  const double cycle = cycle_at(frame + subframe);
  const double elapsed = frame + subframe - start - cycle * period;
  if (loop_ == Loop::ping_pong)
    return unlooped_at(start + (std::fmod(cycle, 2) == 0 ? elapsed : period - elapsed));
  // A repeat jumps back between two frames. Within one frame's shutter it carries on.
  const double cycles_gained = loop_ == Loop::offset ? cycle : cycle - cycle_at(frame);
  return unlooped_at(start + elapsed) + (keys_.back().value - keys_.front().value) * cycles_gained;
}

std::valarray<double> KeyCurve::unlooped_at(double frame) const {
  const bool jumps = interpolation_ == Interpolation::step;
  const auto next =
      std::ranges::upper_bound(keys_, jumps ? frame + frame_rounding : frame, {}, &Keyframe::frame);
  if (next == keys_.begin()) return next->value;
  const auto key = static_cast<std::size_t>(next - keys_.begin()) - 1;
  const std::valarray<double>& from = keys_[key].value;
  if (jumps || next == keys_.end()) return from;
  const std::valarray<double>& to = next->value;
  const double duration = next->frame - keys_[key].frame;
  const double t = (frame - keys_[key].frame) / duration;
  if (spline_) return from + spline_->offset_at(key, t);
  if (interpolation_ == Interpolation::linear) return from + (to - from) * t;
  std::valarray<double> eased(from.size());
  for (std::size_t i = 0; i < eased.size(); ++i)
    eased[i] = clamp(hermite(from[i], to[i], smooth_slope(key, i), smooth_slope(key + 1, i), duration, t),
                     min(from[i], to[i]), max(from[i], to[i]));
  return eased;
}

/// The ends are at rest.
double KeyCurve::smooth_slope(std::size_t key, std::size_t number) const {
  if (key == 0 || key + 1 == keys_.size()) return 0;
  const auto chord = [&](std::size_t first) {
    return (keys_[first + 1].value[number] - keys_[first].value[number]) /
           (keys_[first + 1].frame - keys_[first].frame);
  };
  return monotone_slope(chord(key - 1), chord(key));
}

}  // namespace octaray
