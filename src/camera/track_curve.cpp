#include "camera/track_curve.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/digest.h"
#include "math/hermite.h"

namespace octaray {
namespace {

/// A move within one frame is a cut if it is this many times as fast as those before and after it.
constexpr double cut_speed_ratio = 8;
/// Times in seconds were rounded when they were saved, so a key this near a whole frame is on it.
constexpr double saved_frame_error = 1e-3;

/// A curve with its keys at frames. A span has the number of the key that it starts at.
class FramedCurve {
 public:
  using Value = TrackCurve::Value;
  using Blend = TrackCurve::Blend;

  FramedCurve(const TrackCurve& curve, double frames_per_unit)
      : curve_(curve), last_(curve.times.size() - 1), frames_per_unit_(frames_per_unit) {}

  [[nodiscard]] Value at(double frame, double subframe) const {
    std::size_t key = key_before(frame);
    if (curve_.blend == Blend::step) return curve_.values[key];
    const double now = frame + subframe;
    while (key < last_ && frame_of(key + 1) <= now && !is_cut(key)) ++key;
    while (key > 0 && frame_of(key) > now && !is_cut(key - 1)) --key;
    const double elapsed = now - frame_of(key);
    if (key == last_ || (key == 0 && elapsed <= 0)) return curve_.values[key];
    // Beyond a cut, the shot goes on as it was going.
    if (elapsed < 0) return moved(key, velocity(key) * elapsed);
    if (is_cut(key)) return moved(key, key > 0 ? velocity(key - 1) * elapsed : Vector{});
    return within(key, elapsed);
  }

 private:
  [[nodiscard]] double in_frames(double time) const {
    const double frame = time * frames_per_unit_;
    const double error = saved_frame_error + abs(frame) * std::numeric_limits<float>::epsilon();
    return abs(frame - std::round(frame)) < error ? std::round(frame) : frame;
  }
  [[nodiscard]] double frame_of(std::size_t key) const { return in_frames(curve_.times[key]); }
  [[nodiscard]] double duration(std::size_t span) const { return frame_of(span + 1) - frame_of(span); }

  /// Or at it; or the first, if there is none.
  [[nodiscard]] std::size_t key_before(double frame) const {
    const auto second = curve_.times.begin() + 1;
    const auto next = std::ranges::upper_bound(second, curve_.times.end(), frame, {},
                                               [&](double time) { return in_frames(time); });
    return static_cast<std::size_t>(next - second);
  }

  /// The mean in each frame. That of a rotation is its axis, times radians.
  [[nodiscard]] Vector velocity(std::size_t span) const {
    const Value& from = curve_.values[span];
    const Value& to = curve_.values[span + 1];
    if (from == to || duration(span) == 0) return {};
    return (curve_.is_rotation ? (to * from.conjugate()).turn() : (to - from).imaginary) / duration(span);
  }

  [[nodiscard]] Value moved(std::size_t key, const Vector& by) const {
    return curve_.is_rotation ? Quaternion::of_turn(by) * curve_.values[key] : curve_.values[key] + Value{by};
  }

  [[nodiscard]] bool is_cut(std::size_t span) const {
    if (duration(span) == 0) return true;
    if (curve_.blend == Blend::by_slopes || duration(span) > 1 || span == 0 || span + 1 == last_)
      return false;
    return length(velocity(span)) >
           cut_speed_ratio * max(length(velocity(span - 1)), length(velocity(span + 1)));
  }

  /// That of the parabola through a key and its neighbours, but a camera that stands still stays so.
  [[nodiscard]] Vector slope_at(std::size_t key) const {
    if (key == 0 || is_cut(key - 1)) return velocity(key);
    if (key == last_ || is_cut(key)) return velocity(key - 1);
    if (velocity(key - 1) == Vector{} || velocity(key) == Vector{}) return {};
    return mix(velocity(key - 1), velocity(key), duration(key - 1) / (duration(key - 1) + duration(key)));
  }

  [[nodiscard]] Value within(std::size_t span, double elapsed) const {
    if (curve_.blend == Blend::linear) return moved(span, velocity(span) * elapsed);
    const double frames = duration(span);
    if (curve_.blend == Blend::smooth)
      return moved(span, hermite(Vector{}, velocity(span) * frames, slope_at(span), slope_at(span + 1),
                                 frames, elapsed / frames));
    return hermite(curve_.values[span], curve_.values[span + 1], curve_.slopes_out[span],
                   curve_.slopes_in[span + 1], frames / frames_per_unit_, elapsed / frames);
  }

  const TrackCurve& curve_;
  std::size_t last_;
  double frames_per_unit_;
};

}  // namespace

TrackCurve::Value TrackCurve::at(const TrackTime& time) const {
  return FramedCurve(*this, time.frames_per_unit).at(time.frame, time.subframe);
}

std::uint64_t TrackCurve::digest() const {
  using octaray::digest;
  return Digest().add(blend, digest(times), digest(values), digest(slopes_in), digest(slopes_out)).value();
}

}  // namespace octaray
