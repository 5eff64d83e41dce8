#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>

#include "octaray/values.h"

/// For formats that are lines of words. Failures are an `Error` that gives the cause alone.
namespace octaray {

double parse_number(std::string_view word);

/// What is left of a text.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) { skip_blanks(); }

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  /// With any blanks inside it, as a name may have.
  [[nodiscard]] std::string_view rest() const {
    return {rest_.begin(), std::ranges::find_if_not(std::views::reverse(rest_), is_blank).base()};
  }
  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const {
    return {rest_.begin(), std::ranges::find_if(rest_, is_blank)};
  }
  std::string_view next() {
    const std::string_view word = peek();
    rest_.remove_prefix(word.size());
    skip_blanks();
    return word;
  }
  double number();
  Vector vector() { return {number(), number(), number()}; }

 private:
  static bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
  void skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()}; }

  std::string_view rest_;
};

/// Calls `read` with each line that is not blank, and adds the line's number to any failure. A line that
/// ends in a backslash goes on in the next. The text may be UTF-16, if it has a byte order mark.
void for_each_line(std::string text, const std::function<void(Words line)>& read);

}  // namespace octaray
