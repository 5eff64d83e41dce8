#include "geometry/sdf/substances.h"

#include <algorithm>

#include "math/overloaded.h"
#include "scene/material_traits.h"

namespace octaray::sdf {
namespace {

using Contents = Substances::Contents;

/// With more, the parts of each substance share a field, and are ranked by their volume together.
constexpr std::size_t most_separate_parts = 32;

/// For what cannot be taken apart. It is see-through if any of it is.
Contents as_one(const Contents& contents) { return {{*contents.names.rbegin()}}; }

}  // namespace

bool Contents::holds(const Part& part) const {
  return part.shape == nullptr ? names.contains(part.substance) : std::ranges::count(parts, part) > 0;
}

std::vector<Substances::Part> Contents::separate_parts(bool may_nest) const {
  // One part of a substance may be inside another, with a second substance between them.
  const bool can_nest = may_nest && names.size() - names.count("") > 1 && parts.size() <= most_separate_parts;
  std::vector<Part> separate = can_nest ? parts : std::vector<Part>();
  for (const std::string& name : names) {
    if (!can_nest || name.empty()) separate.push_back({name});
  }
  return separate;
}

std::string Substances::substance_of(const std::string& material) const {
  return fill_of(scene_, material) != Fill::opaque ? material : "";
}

const Contents& Substances::of(const Shape& shape, const std::string& material) {
  const std::pair key(&shape, shape.material.empty() ? material : shape.material);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Contents contents = of_form(shape.form, key.second);
  if (contents.names.size() == 1 && !contents.is_opaque())
    contents.parts = {{*contents.names.begin(), &shape}};
  return known_[key] = std::move(contents);
}

Contents Substances::of_all(const shape::Operator& parent, const std::string& material) {
  Contents all;
  for (const Shape& operand : parent.of) {
    const Contents& own = of(operand, material);
    all.names.insert(own.names.begin(), own.names.end());
    for (const Part& part : own.parts) {
      if (all.parts.size() <= most_separate_parts && !all.holds(part)) all.parts.push_back(part);
    }
    all.has_fillets = all.has_fillets || own.has_fillets;
  }
  return all;
}

Contents Substances::of_trimmed(const shape::Operator& parent, const std::string& material) {
  std::size_t body = 0;
  while (body < parent.of.size() && of(parent.of[body], material).is_opaque()) ++body;
  Contents contents = of(parent.of[body % parent.of.size()], material);
  contents.body = body % parent.of.size();
  return contents;
}

Contents Substances::of_form(const shape::Form& form, const std::string& material) {
  return std::visit(
      Overloaded{
          [&](const shape::Use& use) { return of(scene_.shapes.at(use.shape), material); },
          [&](const shape::Union& join) {
            Contents contents = of_all(join, material);
            contents.has_fillets |= contents.names.size() > 1 && join.smooth + join.chamfer > 0;
            return contents;
          },
          [&](const shape::Intersection& join) { return of_trimmed(join, material); },
          [&](const shape::Difference& join) {
            // A see-through cutter leaves a window in an opaque body.
            const Contents contents = of_trimmed(join, material);
            return contents.body == 0 ? contents : Contents{.names = as_one(contents).names, .body = 0};
          },
          [&](const shape::Morph& morph) {
            const bool is_at_end = morph.amount == 0 || morph.amount == 1;
            return is_at_end ? of(morph.of[morph.amount == 0 ? 0 : 1], material)
                             : as_one(of_all(morph, material));
          },
          [&](const shape::Shell& shell) { return as_one(of_all(shell, material)); },
          [&](const shape::Glsl& glsl) {
            Contents contents{{substance_of(material)}};
            for (const auto& listed : glsl.materials) contents.names.insert(substance_of(listed.second));
            return as_one(contents);
          },
          [&](const std::derived_from<shape::Operator> auto& parent) { return of_all(parent, material); },
          [&](const auto& /*primitive*/) { return Contents{{substance_of(material)}}; }},
      form);
}

}  // namespace octaray::sdf
