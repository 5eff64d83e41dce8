#pragma once

#include <concepts>
#include <ranges>

#include "octaray/scene.h"

namespace octaray {

/// Calls `visit` for a shape and for all below it, in the order in which they were written. It does not
/// follow a `use`.
void for_each_shape_in(auto& shape, auto visit) {
  visit(shape);
  std::visit(
      [&]<class Form>(Form& form) {
        if constexpr (std::derived_from<Form, shape::Operator>) {
          for (auto& operand : form.of) for_each_shape_in(operand, visit);
        }
      },
      shape.form);
}

void for_each_shape_of(auto& object, auto visit) {
  std::visit(
      [&]<class Form>(Form& form) {
        if constexpr (std::derived_from<Form, object::Sdf>) for_each_shape_in(form.shape, visit);
        if constexpr (std::derived_from<Form, object::Group>) {
          for (auto& member : form.of) for_each_shape_of(member, visit);
        }
      },
      object.form);
}

/// Those of its objects, and then its named ones.
void for_each_shape(auto& scene, auto visit) {
  for (auto& object : scene.objects) for_each_shape_of(object, visit);
  for (auto& shape : scene.shapes | std::views::values) for_each_shape_in(shape, visit);
}

}  // namespace octaray
