#include "film/denoiser.h"

namespace octaray {

std::unique_ptr<TileSink> new_denoiser(double /*exposure*/, int /*threads*/,
                                       const std::atomic<bool>* /*cancel*/, TileSink& /*next*/) {
  throw Error(
      "this build has no denoiser. Install Open Image Denoise 2 and build again:\n"
      "  micromamba create -p ~/oidn -c conda-forge openimagedenoise\n"
      "  cmake --preset release -DOpenImageDenoise_ROOT=$HOME/oidn && cmake --build --preset release");
}

}  // namespace octaray
