#pragma once

#include "cli/arguments.h"

namespace octaray::cli {

/// Renders a preview whenever the scene or a file that it names is saved, until it is interrupted.
[[noreturn]] void watch(Arguments arguments);

}  // namespace octaray::cli
