#pragma once

#include <string>

namespace octaray::glsl {

struct Builder;
struct Code;

/// What is wanted of a source.
struct Entry {
  enum class Kind {
    image,     ///< From a place in pixels to the linear colour that a browser would show.
    distance,  ///< From a point to a distance.
    material,  ///< From a point to the second part of the same function's result.
    color,     ///< From a point to a colour.
    pattern    ///< From a point and a normal to a colour and an alpha.
  };

  Kind kind = Kind::image;
  std::string function = "mainImage";
  /// For a colour: the distance function, which runs first and may leave it in a global.
  std::string after{};

  /// For an image.
  enum class Target {
    screen,  ///< Red, green and blue, and with `has_alpha`, the alpha that they have been multiplied by.
    buffer,  ///< The four numbers as they are, and then 0 if the pixel is discarded.
    cube     ///< The same, from a place and a direction.
  };
  Target target = Target::screen;
  bool has_alpha = false;
  bool is_clamped = true;

  auto operator<=>(const Entry&) const = default;
};

/// For the kinds that are called for pixels, and for those that are called for points. Both throw `Refusal`.
Code image_code(const Entry& entry, Builder builder);
Code point_code(const Entry& entry, Builder builder);

}  // namespace octaray::glsl
