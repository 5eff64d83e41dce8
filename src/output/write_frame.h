#pragma once

#include "session/renderer.h"

namespace octaray {

/// Does what `render_to_files` promises, for the renderer's scene.
RenderStats write_frame(Renderer& renderer, const std::vector<std::filesystem::path>& files,
                        const FileOptions& options);

}  // namespace octaray
