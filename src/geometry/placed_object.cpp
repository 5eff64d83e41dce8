#include "geometry/placed_object.h"

#include <algorithm>
#include <map>
#include <set>

#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

void add(const Object& object, PlacedObject placed, std::vector<PlacedObject>& all) {
  placed.object = &object;
  placed.to_scene = placed.to_scene * to_transform(object.placement);
  placed.least_scale *= smallest(abs(object.placement.scale));
  placed.greatest_scale *= largest(abs(object.placement.scale));
  if (!object.material.empty()) placed.material = object.material;
  if (!object.name.empty()) placed.name = object.name;
  if (object.camera != Visibility::visible) placed.visibility = object.camera;
  if (const auto* group = std::get_if<object::Group>(&object.form)) {
    placed.groups.push_back(&object);
    for (const Object& member : group->of) add(member, placed, all);
  } else {
    placed.number = static_cast<std::uint32_t>(all.size());
    all.push_back(std::move(placed));
  }
}

}  // namespace

bool PlacedObject::answers_to(const std::string& wanted) const {
  return name == wanted || std::ranges::contains(groups, wanted, &Object::name);
}

std::vector<PlacedObject> objects_named(std::span<const PlacedObject> objects, const std::string& name) {
  std::vector<PlacedObject> named;
  std::set<std::string_view> names;
  for (const PlacedObject& placed : objects) {
    if (!name.empty() && placed.answers_to(name)) named.push_back(placed);
    names.insert(placed.name);
    for (const Object* group : placed.groups) names.insert(group->name);
  }
  names.erase("");
  if (named.empty()) throw Error(unknown("object", name, {names.begin(), names.end()}));
  return named;
}

const PlacedObject* carrier_of(const PlacedObject& placed, std::span<const PlacedObject> siblings) {
  const auto* scatter = std::get_if<object::Scatter>(&placed.object->form);
  if (scatter == nullptr) return &placed;
  const auto ground = std::ranges::find_if(
      siblings, [&](const PlacedObject& other) { return other.answers_to(scatter->on); });
  return ground != siblings.end() && scatter->bounds.empty() ? &*ground : nullptr;
}

void PlacedObject::check_volume(const Surface& own) const {
  if (own.fill != Fill::volume) return;
  const std::string volume = "the volume '" + own.material + "' ";
  if (own.is_open)
    throw SceneError(object->location, volume + "needs a solid, but this object has no inside");
  if (visibility == Visibility::holdout || visibility == Visibility::shadow_catcher)
    throw SceneError(object->location, volume + "has no surface to be a holdout or a shadow catcher");
}

std::vector<PlacedObject> place_objects(std::span<const Object> objects, const PlacedObject& around) {
  std::vector<PlacedObject> all;
  all.reserve(objects.size());
  std::map<std::string_view, int> unnamed;
  for (const Object& object : objects) {
    PlacedObject start = around;
    if (object.name.empty() && around.name.empty()) {
      const std::string_view type = std::visit([](const auto& form) { return form.type; }, object.form);
      start.name = std::string(type) + "#" + std::to_string(++unnamed[type]);
    }
    add(object, std::move(start), all);
  }
  return all;
}

}  // namespace octaray
