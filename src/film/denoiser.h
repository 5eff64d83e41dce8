#pragma once

#include <atomic>
#include <memory>

#include "octaray/session.h"
#include "session/scheduler.h"

namespace octaray {

/// A sink that cleans the beauty with Open Image Denoise and hands the tiles on to `next`. It works on
/// strips that overlap by more than the network can see, so there are no seams and memory stays bounded.
/// Its tiles have an albedo and a normal after the frame's channels. Throws `Error` if the build has no
/// denoiser.
std::unique_ptr<TileSink> new_denoiser(int threads, const std::atomic<bool>* cancel, TileSink& next);

/// Null unless the image asks for one.
inline std::unique_ptr<TileSink> denoiser_for(const ImageSettings& image, const RenderOptions& options,
                                              TileSink& next) {
  return image.denoise ? new_denoiser(thread_count(options), options.cancel, next) : nullptr;
}

}  // namespace octaray
