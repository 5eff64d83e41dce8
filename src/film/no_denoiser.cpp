#include "film/denoiser.h"

namespace octaray {

bool has_denoiser() { return false; }

std::unique_ptr<TileSink> new_denoiser(int /*threads*/, const std::atomic<bool>* /*cancel*/,
                                       TileSink& /*next*/) {
  throw Error(
      "this build has no denoiser. With micromamba or conda installed, `tools/render --denoise SCENE` builds "
      "one in, from conda-forge's openimagedenoise");
}

}  // namespace octaray
