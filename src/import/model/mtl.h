#pragma once

#include "import/model/model_file.h"

namespace octaray {

/// Adds the materials of an OBJ file's libraries, and gives their names in the scene by their own. Bumps are
/// in proportion to `model_size`. A library that is missing gets a notice, since OBJ files often travel
/// alone.
std::map<std::string, std::string> read_mtl_files(const std::vector<std::string>& libraries,
                                                  double model_size, ModelReading& reading);

}  // namespace octaray
