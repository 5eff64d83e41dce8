#pragma once

#include <filesystem>
#include <functional>

#include "octaray/render.h"

namespace octaray::viewer {

/// Serves a page on which the scene is seen live, on the loopback interface, until the program ends. `port`
/// is 0 for any that is free. Throws `Error` if it cannot listen.
void serve(const std::filesystem::path& scene, const std::vector<Override>& overrides,
           const RenderOptions& options, int port,
           const std::function<void(const std::string& address)>& on_listening);

}  // namespace octaray::viewer
