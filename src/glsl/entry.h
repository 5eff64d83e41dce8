#pragma once

#include <cstdint>
#include <string>

namespace octaray::glsl {

struct Builder;
struct Code;

/// Uniforms from this number on are the settings that a rehearsal has shown.
inline constexpr std::uint32_t first_setting = 1U << 24;

/// What is wanted of a source.
struct Entry {
  enum class Kind {
    image,     ///< From a place in pixels to the linear colour that a browser would show.
    distance,  ///< From a point to a distance.
    material,  ///< From a point to the number that goes with that distance.
    color,     ///< From a point to a colour.
    pattern,   ///< From a point and a normal to a colour and an alpha.
    // The rest get no native code: see rehearsal.h.
    parts,  ///< From a point to all the results that could be the distance.
    calls   ///< From a place in pixels to a record of each call that `mainImage` makes of the function.
  };

  Kind kind = Kind::image;
  std::string function = "mainImage";
  /// For a colour: the distance function, which runs first and may leave it in a global.
  std::string after{};
  std::uint32_t part = 0;     ///< Which of the `parts` is the distance.
  bool is_rehearsed = false;  ///< Whether it will be given the settings that `calls` has shown.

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
