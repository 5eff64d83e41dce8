#pragma once

#include <functional>
#include <optional>

#include "octaray/render.h"

/// How a frame is cut into tasks. The number of threads has no say in it, so it has none in the pixels.
namespace octaray {

Rect with_overscan(const ImageSettings& image);

/// Throws `Error` if the crop does not fit.
Frame frame_for(const Scene& scene, const std::optional<Rect>& crop);

int thread_count(const RenderOptions& options);

/// An image with too few tiles for many threads has each tile's samples cut into this many tasks.
int slices_per_tile(const Scene& scene);

/// Runs the tasks in parallel, starting them in order so that writers get rows in order. It reports
/// progress, and abandons the sink if one throws.
void run_in_order(std::size_t count, TileSink& sink, const RenderOptions& options,
                  const std::function<void(std::size_t)>& task);

}  // namespace octaray
