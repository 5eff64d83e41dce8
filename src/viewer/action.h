#pragma once

#include <string>
#include <vector>

namespace octaray::viewer {

/// What the page asks for. Places are in shares of the picture from its top left, and so are movements.
struct Action {
  enum class Verb {
    orbit,     ///< By x and y.
    turn,      ///< By x and y, without leaving its place.
    pan,       ///< From x and y, by x and y.
    zoom,      ///< Towards x and y, by the logarithm of a factor.
    fly,       ///< Right, up and forward, in distances to the nearest surface.
    focus,     ///< On x and y.
    aperture,  ///< Over the distance that is in focus.
    home,      ///< Back to the file's camera.
    inspect,   ///< At x and y.
    seek,
    show,  ///< A layer, by its name.
    expose,
    denoise,
    uniform,  ///< By its name, with up to four numbers.
    mouse,    ///< As `iMouse`, but in shares of the picture.
  };

  Verb verb{};
  std::vector<double> numbers{};
  std::string name{};
};

/// From a JSON list such as `[{"verb": "orbit", "numbers": [0.1, 0]}]`. Throws `Error`.
std::vector<Action> parse_actions(const std::string& text);

}  // namespace octaray::viewer
