#include "lights/kernels/guide_view.h"

#include "sampling/kernels/warps.h"

namespace octaray {
namespace {

/// In a narrower cone, rounding would decide which directions are inside.
constexpr float narrowest_focus = 1e-6F;

}  // namespace

OCTARAY_INLINE_ALL GuideView::GuideView(std::span<const Focus> foci, const Float3& point,
                                        const Float3& normal)
    : foci_(foci) {
  for (std::size_t i = 0; const Focus& focus : foci) {
    const Float3 to_center = focus.from_ball.offset - point;
    const Float3 in_ball = focus.to_ball.vector(to_center);
    const Float sine = 1.0F / sqrt(length_squared(in_ball) + tiny);
    const Float nearness = 1.0F / sqrt(length_squared(to_center) + 0.25F * square(focus.radius));
    // From within, it is taken for half of the sky.
    const Float sine_squared = min(square(sine), 1.0F);
    const Float one_minus_cos = max(sine_squared / (1.0F + sqrt(1.0F - sine_squared)), narrowest_focus);
    const Float height = dot(normal, to_center);
    const Float cosine = max(height, 0.5F * (height + length(focus.from_ball.transposed(normal)))) * nearness;
    const Float outline = focus.volume * length_squared(in_ball) * sine * nearness;
    const Float weight = focus.radiance * outline * square(nearness) * max(cosine, 0.0F);
    views_[i++] = {in_ball * sine, one_minus_cos, weight};
    total_weight_ = total_weight_ + weight;
  }
}

OCTARAY_INLINE_ALL Float3 GuideView::sample(const Vec2<Float>& u) const {
  Word chosen = 0U;
  View view = views_[0];
  Float left = u.x * total_weight_;
  Float within = left;
  for (std::uint32_t i = 0; i < foci_.size(); ++i) {
    const Mask reached = (left >= 0.0F) & (views_[i].weight > 0.0F);
    chosen = select(reached, Word(i), chosen);
    view = {select(reached, views_[i].axis, view.axis),
            select(reached, views_[i].one_minus_cos, view.one_minus_cos),
            select(reached, views_[i].weight, view.weight)};
    within = select(reached, left, within);
    left = left - views_[i].weight;
  }
  const Float3 in_ball = ShadingFrame::around(view.axis).to_world(
      sample_cone({min(within / (view.weight + tiny), 0.999F), u.y}, view.one_minus_cos));
  Float3 direction = in_ball;
  for (std::uint32_t i = 0; i < foci_.size(); ++i)
    direction = select(equal(chosen, i), foci_[i].from_ball.vector(in_ball), direction);
  return normalize(direction);
}

Float GuideView::weighted_pdf(std::size_t focus, const Float3& direction) const {
  const auto& [axis, one_minus_cos, weight] = views_[focus];
  const Float3 in_ball = foci_[focus].to_ball.vector(direction);
  const Float shrink = 1.0F / length(in_ball);
  return select(in_cone(in_ball * shrink, axis, one_minus_cos),
                weight * square(shrink) * shrink / (one_minus_cos * (2 * pi * foci_[focus].volume)), 0.0F);
}

OCTARAY_INLINE_ALL Float GuideView::pdf(const Float3& direction) const {
  Float total = 0.0F;
  for (std::size_t focus = 0; focus < foci_.size(); ++focus) total = total + weighted_pdf(focus, direction);
  return total / (total_weight_ + tiny);
}

}  // namespace octaray
