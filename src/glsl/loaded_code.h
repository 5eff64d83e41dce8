#pragma once

#include <memory>
#include <string_view>

namespace octaray::glsl {

/// Loads an object file that needs no other, and returns the address of a function in it, which keeps it
/// loaded. Throws `Error`.
std::shared_ptr<void> load_function(std::string_view object_file, const char* name);

}  // namespace octaray::glsl
