#pragma once

#include <memory>
#include <string_view>

namespace octaray::glsl {

/// The loader is compiled without RTTI, so nothing with virtual functions may leave it, not even a
/// `shared_ptr`.
struct LoadedFunction {
  void* address = nullptr;
  std::unique_ptr<void, void (*)(void*)> memory{nullptr, nullptr};
};

/// Loads an object file that needs no other. Throws `Error`.
LoadedFunction load_function(std::string_view object_file, const char* name);

}  // namespace octaray::glsl
