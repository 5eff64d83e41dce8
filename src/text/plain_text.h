#pragma once

#include <string>
#include <string_view>

namespace octaray {

std::string replace_all(std::string_view text, std::string_view pattern, std::string_view replacement);

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// With no byte order mark, with plain line breaks, and with plain spaces for those that copying from a web
/// page brings along.
std::string as_plain_text(std::string_view text);

}  // namespace octaray
