#pragma once

#include <span>

#include "octaray/session.h"
#include "world/world.h"

namespace octaray {

/// `placed` are the objects that the world was built from.
Pick pick_at(const World& world, std::span<const PlacedObject> placed, Vec2<double> place);

}  // namespace octaray
