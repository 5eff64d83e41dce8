#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace octaray {

/// "unknown KIND 'WORD'", followed by the nearest of the known words, or by all of them if none is near.
std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string_view>& known);

/// Whether one word could be a misspelling of the other.
bool is_near(std::string_view word, std::string_view other);

/// The word in quotes, cut short if it would swamp a message.
std::string in_quotes(std::string_view word);

}  // namespace octaray
