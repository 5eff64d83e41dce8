#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "octaray/values.h"

namespace octaray {

class ImageSource;

/// An image. A program can fill one itself, top row first. One that `load_scene` has read has a `source`
/// instead, which holds the file at its own depth.
struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<Vec3<float>> pixels{};
  bool srgb_encoded = false;    ///< Whether the values need decoding when they stand for colours.
  std::vector<float> alphas{};  ///< Empty if it has none.
  std::shared_ptr<const ImageSource> source{};
};

/// What an image is read for.
struct ImageUse {
  const std::string& layer;
  bool is_sky = false;

  static constexpr auto layer_meaning =
      "A layer or a channel of an EXR. Left out, the plain colours or the beauty.";
};

enum class ColorSpace { automatic, srgb, linear };
constexpr auto names_of(ColorSpace /*unused*/) { return std::array{"auto", "srgb", "linear"}; }

}  // namespace octaray
