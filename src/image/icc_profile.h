#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "image/color_encoding.h"

namespace octaray {

/// Nothing if the profile is damaged, or is for neither RGB nor grey.
std::optional<ColorEncoding> read_icc_profile(std::span<const std::uint8_t> bytes);

/// The same encoding always gives the same bytes.
std::vector<std::uint8_t> make_icc_profile(const ColorEncoding& encoding);

}  // namespace octaray
