#include "text/plain_text.h"

#include <OpenImageIO/strutil.h>

namespace octaray {

std::string replace_all(std::string_view text, std::string_view pattern, std::string_view replacement) {
  return OIIO::Strutil::replace(text, pattern, replacement, /*global=*/true);
}

std::string lower_case(std::string_view text) { return OIIO::Strutil::lower(text); }

std::string as_plain_text(std::string_view text) {
  const std::string spaced = replace_all(replace_all(text, "\xEF\xBB\xBF", ""), "\xC2\xA0", " ");
  return replace_all(replace_all(spaced, "\r\n", "\n"), "\r", "\n");
}

}  // namespace octaray
