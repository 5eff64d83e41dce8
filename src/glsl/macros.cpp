#include <fmt/format.h>

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "glsl/limits.h"
#include "glsl/rewrites.h"
#include "text/plain_text.h"

namespace octaray::glsl {
namespace {

using Tokens = std::span<const std::string_view>;

/// Spaces are left out, and so are the line breaks that a backslash cancels.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (const std::string_view token : tokens_and_spaces(text)) {
    if (token == "\n" && !tokens.empty() && tokens.back() == "\\" && tokens.back().end() == token.begin()) {
      tokens.pop_back();
    } else if (token != " " && token != "\t") {
      tokens.push_back(token);
    }
  }
  return tokens;
}

/// Counts the tokens that expansion would give, without making them. Every `#if` is taken to hold.
class Expansion {
 public:
  explicit Expansion(const Source& source) : source_(source), tokens_(tokens_of(source.text())) {
    for (Tokens rest = tokens_; !rest.empty();) {
      place_ = rest[0].data();
      const bool defines = rest.size() > 3 && rest[0] == "#" && rest[1] == "define";
      defines ? define(rest) : refuse_past_limit(total_ += take(rest, {}));
    }
  }

  /// The ends of the empty arguments.
  std::set<const char*> empty_arguments;

 private:
  struct Macro {
    std::vector<std::string_view> parameters;
    Tokens body;
    bool is_active = false;
  };
  using Sizes = std::map<std::string_view, double>;

  void define(Tokens& rest) {
    const Tokens line(rest.begin() + 2, std::find(rest.begin() + 3, rest.end(), "\n"));
    rest = rest.subspan(2 + line.size());
    Macro& macro = macros_[line[0]] = {{}, line.subspan(1)};
    const bool takes_arguments = line.size() > 1 && line[1] == "(" && line[1].begin() == line[0].end();
    if (!takes_arguments) return;
    for (; !macro.body.empty() && macro.body[0] != ")"; macro.body = macro.body.subspan(1)) {
      if (is_in_word(macro.body[0][0])) macro.parameters.push_back(macro.body[0]);
    }
  }

  /// Takes a token, with its arguments if it is a macro.
  double take(Tokens& rest, const Sizes& parameters) {
    const std::string_view token = rest[0];
    rest = rest.subspan(1);
    refuse_past_limit(++steps_ / 4);
    if (const auto parameter = parameters.find(token); parameter != parameters.end())
      return parameter->second;
    const auto found = macros_.find(token);
    if (found == macros_.end() || found->second.is_active) return 1;
    Macro& macro = found->second;
    if (!macro.parameters.empty() && (rest.empty() || rest[0] != "(")) return 1;
    if (++depth_ > limits::glsl_nesting)
      refuse(fmt::format("macros are nested more than {} deep", limits::glsl_nesting));
    const Sizes arguments = take_arguments(macro, rest, parameters);
    macro.is_active = true;
    double size = 0;
    for (Tokens body = macro.body; !body.empty();) refuse_past_limit(size += take(body, arguments));
    macro.is_active = false;
    --depth_;
    return size;
  }

  Sizes take_arguments(const Macro& macro, Tokens& rest, const Sizes& parameters) {
    if (macro.parameters.size() == 1 && rest.size() > 1 && rest[1] == ")")
      empty_arguments.insert(rest[1].data());
    Sizes arguments;
    for (const std::string_view name : macro.parameters) {
      if (rest.empty() || rest[0] == ")") break;
      rest = rest.subspan(1);
      double& size = arguments[name];
      for (int open = 0; !rest.empty() && (open > 0 || (rest[0] != "," && rest[0] != ")"));) {
        open += static_cast<int>(rest[0] == "(") - static_cast<int>(rest[0] == ")");
        size += take(rest, parameters);
      }
    }
    if (!arguments.empty() && !rest.empty()) rest = rest.subspan(1);
    return arguments;
  }

  void refuse_past_limit(double size) const {
    if (size > limits::glsl_tokens)
      refuse(fmt::format("macros expand to more than {} tokens", limits::glsl_tokens));
  }
  [[noreturn]] void refuse(const std::string& cause) const {
    source_.fail(static_cast<std::size_t>(place_ - source_.text().data()), cause);
  }

  const Source& source_;
  std::vector<std::string_view> tokens_;
  std::map<std::string_view, Macro> macros_;
  const char* place_ = nullptr;
  double total_ = 0;
  double steps_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

std::string with_macros_checked(const Source& source) {
  const std::string& text = source.text();
  std::string changed;
  const char* copied = text.data();
  const Expansion expansion(source);
  for (const char* place : expansion.empty_arguments)
    changed.append(std::exchange(copied, place), place).append("NOTHING_");
  changed.append(copied, text.data() + text.size());
  // Only our own first line states a version, and lines are numbered as the user's editor numbers them.
  return replace_all(replace_all(changed, "#line ", "// "), "#version", "//").replace(0, 2, "#version");
}

}  // namespace octaray::glsl
