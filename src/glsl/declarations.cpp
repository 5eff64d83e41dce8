#include <ranges>
#include <set>
#include <vector>

#include "glsl/rewrites.h"

namespace octaray::glsl {
namespace {

bool is_among(std::string_view words, std::string_view word) {
  return words.contains(" " + std::string(word) + " ");
}

constexpr std::string_view desktop_names =
    " fma frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse uaddCarry"
    " usubBorrow umulExtended imulExtended packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8"
    " packDouble2x32 unpackDouble2x32 noise1 noise2 noise3 noise4 min3 max3 mid3 barrier textureGather"
    " textureQueryLod textureQueryLevels dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse"
    " texture1D texture2D texture3D textureCube texture2DLod textureCubeLod shadow1D shadow2D imageLoad"
    " imageStore imageSize dmat2 dmat3 dmat4 ";

constexpr std::string_view unfolded_functions =
    " inverse transpose determinant outerProduct matrixCompMult sinh cosh tanh asinh acosh atanh"
    " floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16"
    " packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 ";

bool is_a_type(std::string_view token) {
  return is_in_word(token.front()) && token != "return" && token != "else";
}

bool is_visible(std::string_view token) { return token != " " && token != "\n"; }

}  // namespace

std::string without_desktop_names(const std::string& text) {
  const std::vector<std::string_view> tokens = tokens_and_spaces(text);
  std::set<std::string_view> taken;
  for (const auto [last, token] : tokens | std::views::filter(is_visible) | std::views::pairwise) {
    if (is_a_type(last) && is_among(desktop_names, token)) taken.insert(token);
  }
  std::string renamed;
  for (const std::string_view token : tokens) renamed.append(token).append(taken.contains(token) ? "_" : "");
  return renamed;
}

std::string with_webgl_constants(const std::string& text) {
  std::vector<std::string_view> tokens = tokens_and_spaces(text);
  std::set<std::string_view> variables;
  std::string_view last = ";";
  // Of the `const` declaration at hand, if there is one.
  std::string_view* qualifier = nullptr;
  std::vector<std::string_view> declared;
  for (std::string_view& token : tokens) {
    if (!is_visible(token)) continue;
    if (token == "const") qualifier = &token;
    if (token == "=" && qualifier != nullptr) declared.push_back(last);
    if (!declared.empty() && last != "." &&
        (variables.contains(token) || is_among(unfolded_functions, token)))
      *qualifier = "";
    if (token == ";" || token == "{") {
      if (qualifier != nullptr && qualifier->empty()) variables.insert_range(declared);
      qualifier = nullptr;
      declared.clear();
    }
    last = token;
  }
  return tokens | std::views::join | std::ranges::to<std::string>();
}

}  // namespace octaray::glsl
