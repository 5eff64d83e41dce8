#pragma once

#include "cli/arguments.h"

namespace octaray::cli {

/// Times a scene or the built-in suite, and prints the figures on standard output. Throws `Error`, once they
/// are printed, if a picture of the suite was wrong.
void bench(const Arguments& arguments);

}  // namespace octaray::cli
