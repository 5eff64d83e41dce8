#pragma once

#include <yaml-cpp/eventhandler.h>

#include <string_view>

namespace octaray {

/// Tells a handler all that a YAML parser would, several times as fast. Returns false, perhaps half way, if
/// the text is not JSON.
bool parse_json(std::string_view text, YAML::EventHandler& handler);

}  // namespace octaray
