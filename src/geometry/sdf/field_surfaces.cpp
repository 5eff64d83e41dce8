#include "geometry/sdf/field_surfaces.h"

#include <algorithm>

namespace octaray::sdf {

std::uint32_t FieldSurfaces::number_of(const FieldSurface& surface) {
  const auto [entry, is_new] =
      numbers_.try_emplace({surface.material, surface.name, surface.is_tinted, surface.pattern_space},
                           static_cast<std::uint32_t>(surfaces_.size()));
  if (is_new) surfaces_.push_back({surface.material, surface.name, surface.is_tinted, surface.pattern_space});
  return entry->second;
}

std::uint32_t FieldSurfaces::add_space(const PatternSpace& space) {
  spaces_.push_back(space);
  return static_cast<std::uint32_t>(spaces_.size() - 1);
}

void FieldSurfaces::include(std::uint32_t surface, std::uint32_t frame, const Transform& to_frame,
                            const Bounds<double>& own) {
  FieldSurface& grown = surfaces_[surface];
  grown.has_body = true;
  if (grown.pattern_space == PatternSpace::scene) return;
  const PatternSpace& space = spaces_[grown.pattern_space];
  grown.pattern_bounds.include(space.parent == frame ? transformed(inverse(space.to_parent) * to_frame, own)
                                                     : Bounds<double>::endless());
}

std::vector<PatternStep> FieldSurfaces::steps_to(const FieldSurface& surface,
                                                 const Transform& to_scene) const {
  std::vector<PatternStep> steps;
  for (std::uint32_t number = surface.pattern_space; number != PatternSpace::scene;) {
    const auto& [parent, to_parent, mirrors] = spaces_[number];
    steps.push_back(
        {cast<float>(inverse(to_parent) * (parent == PatternSpace::scene ? to_scene : Transform{})),
         mirrors});
    number = parent;
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace octaray::sdf
