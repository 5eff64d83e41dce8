#pragma once

#include "octaray/render.h"

namespace octaray::viewer {

/// Asks for the passes that `smoothed` goes by.
void add_smoothing_guides(ImageSettings& image);

/// Blurs the light of a draft within each surface, in a small part of the time that denoising would take. The
/// result has only colours and alpha.
Picture smoothed(const Picture& draft);

}  // namespace octaray::viewer
