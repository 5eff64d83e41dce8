#pragma once

#include <atomic>
#include <memory>

#include "octaray/render.h"

namespace octaray {

/// A sink that cleans the beauty with Open Image Denoise and hands the tiles on to `next`. It works on
/// strips that overlap by more than the network can see, so there are no seams and memory stays bounded.
/// Throws `Error` if the build has no denoiser.
std::unique_ptr<TileSink> new_denoiser(const Scene& scene, int threads, const std::atomic<bool>* cancel,
                                       TileSink& next);

}  // namespace octaray
