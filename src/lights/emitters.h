#pragma once

#include "lights/light_table.h"

namespace octaray {

/// Adds the lights of all that glows. What is endless is left for scattered rays to find.
void add_emitters(const std::vector<Surface>& surfaces, const MaterialTable& materials,
                  const LightTable::Setting& setting, LightTable& table);

}  // namespace octaray
