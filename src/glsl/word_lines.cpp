#include "glsl/word_lines.h"

#include <algorithm>
#include <ranges>

#include "glsl/rewrites.h"

namespace octaray::glsl {
namespace {

using LineTokens = std::vector<std::string_view>;

/// Comparing longer lines than this allows would hold up the message.
constexpr std::size_t most_comparisons = 1 << 22;

/// Comments are left out.
LineTokens tokens_on_line(std::string_view text, int wanted) {
  LineTokens tokens;
  for (int line = 1; !text.empty() && line <= wanted;) {
    std::string_view token = first_token(text);
    const bool is_comment = text.starts_with("//") || text.starts_with("/*");
    if (is_comment)
      token =
          text.substr(0, text[1] == '/' ? text.find('\n') : std::min(text.find("*/", 2), text.size()) + 2);
    if (line == wanted && !is_comment && static_cast<unsigned char>(token.front()) > ' ')
      tokens.push_back(token);
    line += static_cast<int>(std::ranges::count(token, '\n'));
    text.remove_prefix(token.size());
  }
  return tokens;
}

/// Lines up the two by their longest common subsequence. Returns the written token that is the expanded one
/// with this number, or else the first that has no match there, which is a macro's name.
std::size_t counterpart(const LineTokens& written, const LineTokens& expanded, std::size_t number) {
  if (written.size() * expanded.size() > most_comparisons) return std::min(number, written.size() - 1);
  // What the two end with alike is matched first, or a macro's own tokens could be taken for it.
  const auto [end, expanded_end] =
      std::ranges::mismatch(written | std::views::reverse, expanded | std::views::reverse);
  if (expanded.rend() - expanded_end <= static_cast<std::ptrdiff_t>(number))
    return number + written.size() - expanded.size();
  if (end != written.rbegin() && end != written.rend())
    return counterpart({written.begin(), end.base()}, {expanded.begin(), expanded_end.base()}, number);
  std::vector common(written.size() + 1, std::vector<int>(expanded.size() + 1));
  for (std::size_t w = written.size(); w-- > 0;) {
    for (std::size_t e = expanded.size(); e-- > 0;) {
      common[w][e] =
          written[w] == expanded[e] ? common[w + 1][e + 1] + 1 : std::max(common[w + 1][e], common[w][e + 1]);
    }
  }
  std::size_t after_match = 0;
  for (std::size_t w = 0, e = 0; w < written.size() && e <= number;) {
    if (written[w] == expanded[e]) {
      if (e++ == number) return w;
      after_match = ++w;
    } else {
      ++(common[w + 1][e] >= common[w][e + 1] ? w : e);
    }
  }
  return std::min(after_match, written.size() - 1);
}

}  // namespace

std::size_t origin_of(std::string_view source, std::string_view expanded, std::size_t position) {
  const int line = line_at(expanded, position);
  const LineTokens written = tokens_on_line(source, line);
  const LineTokens made = tokens_on_line(expanded, line);
  const auto token =
      std::ranges::find_if(made, [&](std::string_view at) { return at.data() >= &expanded[position]; });
  if (written.empty() || token == made.end()) return start_of_line(source, line);
  const std::size_t number = counterpart(written, made, static_cast<std::size_t>(token - made.begin()));
  return static_cast<std::size_t>(written[number].data() - source.data());
}

std::string_view subject_of(std::string_view message) {
  return message.starts_with('\'') ? message.substr(1, message.find('\'', 1) - 1) : "";
}

WordLines::WordLines(std::string expanded) : expanded_(std::move(expanded)) {
  // Only characters that are never part of a longer token end a word.
  constexpr std::string_view spaces = " \t\n";
  constexpr std::string_view separators = " \t\n()[]{},;?:";
  for (std::size_t end = 0, start = 0;
       (start = expanded_.find_first_not_of(spaces, end)) != std::string::npos;) {
    const bool is_directive = expanded_[start] == '#';
    end = std::max(expanded_.find_first_of(is_directive ? "\n" : separators, start), start + 1);
    starts_.push_back(start);
    text_.append(expanded_, start, end - start) += '\n';
  }
}

/// glslang notices a fault once it has read on, as far as the end of a call. Its message names what it means.
std::size_t WordLines::culprit(const Refusal& refusal) const {
  const std::size_t noticed = starts_[std::min(static_cast<std::size_t>(refusal.line), starts_.size()) - 1];
  const std::string_view subject = subject_of(refusal.cause);
  const std::size_t statement = expanded_.find_last_of(";{}", noticed - 1);
  const std::size_t word_end = expanded_.find_first_of(" \n", noticed);
  for (std::size_t at = std::min(word_end, expanded_.size() - 1); at > statement && !subject.empty(); --at) {
    const bool starts_token = !is_in_word(expanded_[at - 1]) || !is_in_word(expanded_[at]);
    if (starts_token && first_token(std::string_view(expanded_).substr(at)) == subject) return at;
  }
  // A call is placed at its closing bracket, or at the end of its last argument.
  const std::size_t close = expanded_.find_first_of("(),;{}", noticed);
  if (close == std::string::npos || expanded_[close] != ')' || refusal.cause.starts_with("syntax"))
    return noticed;
  std::size_t open = close;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += static_cast<int>(expanded_[open] == ')') - static_cast<int>(expanded_[open] == '(');
  }
  if (open == 0) return noticed;
  return *(std::ranges::lower_bound(starts_, open) - 1);
}

void WordLines::fail(const Source& source, const Refusal& refusal) const {
  source.fail(refusal.line > 0 ? origin_of(source.text(), expanded_, culprit(refusal)) : 0, refusal.cause);
}

}  // namespace octaray::glsl
