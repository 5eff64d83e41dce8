#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "glsl/rewrites.h"
#include "octaray/render.h"

/// libFuzzer's entry points, for one file of each fuzzer to include.
namespace octaray::test {

/// Anything but success or an `Error` is a fault.
void try_input(const std::string& text);

/// Puts one token of the text in the place of another of its kind, which a parser accepts far more often than
/// changed bytes.
inline std::string with_token_replaced(const std::string& text, unsigned seed) {
  std::vector<std::string_view> tokens{"0", "-1", "1e-9", "1e12", "99999", "2147483647"};
  const std::size_t extremes = tokens.size();
  tokens.append_range(glsl::tokens_and_spaces(text));
  const auto kind = [](std::string_view token) {
    return glsl::is_in_word(token.back()) ? 1 + static_cast<int>(token[0] <= '9') : 0;
  };
  std::minstd_rand random(seed);
  for (int attempt = 0; attempt < 100 && !text.empty(); ++attempt) {
    const std::string_view old = tokens[extremes + random() % (tokens.size() - extremes)];
    const std::string_view other = tokens[random() % (attempt % 2 == 0 ? extremes : tokens.size())];
    if (kind(old) > 0 && kind(old) == kind(other) && old != other)
      return std::string(text).replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), other);
  }
  return text;
}

}  // namespace octaray::test

// NOLINTBEGIN(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  return octaray::test::with_token_replaced({data, size}, seed).copy(data, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    octaray::test::try_input({data, size});
  } catch (const octaray::Error&) {  // NOLINT(bugprone-empty-catch)
    // A refusal is a right answer.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, misc-definitions-in-headers)
