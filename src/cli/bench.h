#pragma once

#include "cli/arguments.h"

namespace octaray::cli {

/// Loads and renders the scene afresh for each repeat, and prints the best times on standard output.
void bench(const Arguments& arguments);

}  // namespace octaray::cli
