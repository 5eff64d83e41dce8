#pragma once

#include <array>
#include <string>
#include <vector>

/// Finds the picture among the channels of a file.
namespace octaray {

/// One of the images in a file. Only an EXR has several that matter, or names for them.
struct ImagePart {
  std::string name;
  std::vector<std::string> channels;
};

/// The channels that are read as one image.
struct ImageLayer {
  static constexpr int absent = -1;

  int part = 0;
  /// Red, green, blue and alpha, by their numbers in the part. A grey has one channel for all three.
  std::array<int, 4> channels{absent, absent, absent, absent};
  bool is_color = true;  ///< Otherwise it is data, such as normals, which has no primaries.

  [[nodiscard]] bool is_grey() const { return channels[0] == channels[1] && channels[1] == channels[2]; }
  [[nodiscard]] bool has_alpha() const { return channels[3] != absent; }
};

/// For a format whose channels go by their order.
ImageLayer layer_by_order(int channels, bool has_alpha);

/// The layer or the single channel that is called `wanted`. If that is empty, the plain colours or else the
/// obvious beauty. Throws an `Error` that lists the layers.
ImageLayer layer_by_name(const std::vector<ImagePart>& parts, const std::string& wanted);

}  // namespace octaray
