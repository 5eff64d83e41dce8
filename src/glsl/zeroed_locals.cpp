#include <regex>
#include <utility>

#include "glsl/rewrites.h"

namespace octaray::glsl {
namespace {

/// Watches tokens go by for `TYPE NAME`, or `, NAME` later in the same statement, followed by `,` or `;`.
class Declarations {
 public:
  /// The type of the variable that lacks a value just before this token, if any.
  std::string_view see(std::string_view token) {
    const bool ends_variable = brackets_ == own_brackets_ && (token == "," || token == ";");
    const bool is_bare = is_in_word(last_.front()) && (before_last_ == type_ || before_last_ == ",");
    const std::string_view lacking = ends_variable && is_bare ? type_ : "";
    static const std::regex plain_type("float|u?int|bool|[biu]?vec[234]|mat[234](x[234])?");
    if (is_in_word(token.front()) && braces_ > 0 && !in_struct_ &&
        std::regex_match(last_.begin(), last_.end(), plain_type)) {
      type_ = last_;
      own_brackets_ = brackets_;
    }
    brackets_ += static_cast<int>(token == "(" || token == "[" || token == "{") -
                 static_cast<int>(token == ")" || token == "]" || token == "}");
    braces_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    in_struct_ = token == "struct" || token == "uniform" ||
                 (in_struct_ && token != "}" && (token != ";" || braces_ > 0));
    if (token == ";" || brackets_ < own_brackets_) type_ = "";
    before_last_ = std::exchange(last_, token);
    return lacking;
  }

  [[nodiscard]] bool starts_parameter() const { return last_ == "(" || last_ == ","; }

 private:
  std::string_view last_ = ";";
  std::string_view before_last_ = ";";
  std::string_view type_;
  int brackets_ = 0;
  int own_brackets_ = 0;
  int braces_ = 0;
  bool in_struct_ = false;
};

}  // namespace

std::string with_webgl_initial_values(const std::string& text) {
  std::string changed;
  Declarations declarations;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token = first_token(rest);
    rest.remove_prefix(token.size());
    if (token == "out" && declarations.starts_parameter()) changed += "in";
    const std::string_view type = token == " " || token == "\n" ? "" : declarations.see(token);
    if (!type.empty()) changed.append("=").append(type).append("(0)");
    changed += token;
  }
  return changed;
}

}  // namespace octaray::glsl
