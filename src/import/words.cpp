#include "import/words.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <limits>

#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

void convert_to_utf8(std::string& text) {
  const bool is_big_endian = text.starts_with("\xFE\xFF");
  if (is_big_endian || text.starts_with("\xFF\xFE")) {
    std::u16string units(text.size() / 2, 0);
    for (std::size_t i = 0; i < 2 * units.size(); ++i)
      units[i / 2] |= static_cast<unsigned char>(text[i]) << ((i % 2 == 0) == is_big_endian ? 8 : 0);
    text = boost::locale::conv::utf_to_utf<char>(units);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.replace(0, 3, "   ");
}

}  // namespace

double parse_number(std::string_view word) {
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size()) return value;
  // Older versions of Visual C++ print 1.#QNAN, -1.#IND and 1.#INF.
  if (word.contains(".#")) return std::numeric_limits<double>::quiet_NaN();
  const bool has_comma = word.contains(',');
  throw Error(in_quotes(word) + " is not a number" +
              (has_comma ? ": decimals take a point, not a comma" : ""));
}

double Words::number() {
  if (empty()) throw Error("a number is missing");
  return parse_number(next());
}

void for_each_line(std::string text, const std::function<void(Words line)>& read) {
  convert_to_utf8(text);
  const char line_end = text.contains('\n') ? '\n' : '\r';
  std::size_t number = 1;
  for (std::size_t start = 0, end = 0; end < text.size(); ++number, ++end) {
    end = std::min(text.find(line_end, end), text.size());
    const Words line(std::string_view(text).substr(start, end - start));
    // In a comment it is more likely the end of a folder's name.
    if (line.rest().ends_with('\\') && !line.rest().starts_with('#')) {
      text[text.rfind('\\', end)] = ' ';
      continue;
    }
    start = end + 1;
    try {
      if (!line.empty()) read(line);
    } catch (const Error& error) {
      throw Error(fmt::format("line {}: {}{}", number, error.what(),
                              end == text.size() ? "; is the file cut short?" : ""));
    }
  }
}

}  // namespace octaray
