#include "text/suggest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <ranges>

namespace octaray {
namespace {

constexpr std::size_t longest_word = 80;
constexpr std::size_t longest_list = 40;

/// Levenshtein's, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, longest_word);
  b = b.substr(0, longest_word);
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_near(std::string_view word, std::string_view other) {
  return edit_distance(word, other) <= std::max<std::size_t>(2, std::min(word.size(), longest_word) / 3);
}

std::string in_quotes(std::string_view word) {
  return fmt::format("'{}{}'", word.substr(0, longest_word), word.size() > longest_word ? "..." : "");
}

std::string unknown(std::string_view kind, std::string_view word,
                    const std::vector<std::string_view>& known) {
  std::string message = fmt::format("unknown {} {}", kind, in_quotes(word));
  if (known.empty()) return message;
  // Other programs have shorter names, such as 'roughness'.
  const std::string ending = fmt::format("_{}", word);
  auto longer = known | std::views::filter([&](std::string_view name) { return name.ends_with(ending); });
  if (!longer.empty()) return fmt::format("{}; did you mean '{}'?", message, fmt::join(longer, "' or '"));
  const std::string_view nearest = *std::ranges::min_element(
      known, [&](auto a, auto b) { return edit_distance(word, a) < edit_distance(word, b); });
  if (is_near(word, nearest) || known.size() > longest_list) {
    return fmt::format("{}; did you mean '{}'?", message, nearest);
  }
  return fmt::format("{}; expected one of: {}", message, fmt::join(known, ", "));
}

}  // namespace octaray
