#include <set>
#include <vector>

#include "glsl/rewrites.h"

namespace octaray::glsl {
namespace {

bool is_among(std::string_view words, std::string_view word) {
  return words.contains(" " + std::string(word) + " ");
}

constexpr std::string_view desktop_names =
    " fma frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse uaddCarry "
    "usubBorrow"
    " umulExtended imulExtended packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 packDouble2x32 "
    "unpackDouble2x32"
    " noise1 noise2 noise3 noise4 min3 max3 mid3 barrier textureGather textureQueryLod textureQueryLevels "
    "dFdxFine dFdyFine"
    " dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse texture1D texture2D texture3D textureCube texture2DLod "
    "textureCubeLod"
    " shadow1D shadow2D imageLoad imageStore imageSize dmat2 dmat3 dmat4 ";

constexpr std::string_view unfolded_functions =
    " inverse transpose determinant outerProduct matrixCompMult sinh cosh tanh asinh acosh atanh "
    "floatBitsToInt"
    " floatBitsToUint intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 "
    "unpackUnorm2x16"
    " packHalf2x16 unpackHalf2x16 ";

std::vector<std::string_view> tokens_and_spaces(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (; !text.empty(); text.remove_prefix(tokens.back().size())) tokens.push_back(first_token(text));
  return tokens;
}

std::string joined_and_renamed(const std::vector<std::string_view>& tokens,
                               const std::set<std::string_view>& renamed) {
  std::string text;
  for (const std::string_view token : tokens) text.append(token).append(renamed.contains(token) ? "_" : "");
  return text;
}

bool follows_a_type(std::string_view last) {
  return is_in_word(last.front()) && last != "return" && last != "else";
}

}  // namespace

std::string with_webgl_declarations(const std::string& text) {
  std::vector<std::string_view> tokens = tokens_and_spaces(text);
  std::set<std::string_view> renamed;
  std::set<std::string_view> variables;
  std::string_view last = ";";
  // Of the `const` declaration at hand, if there is one.
  std::string_view* qualifier = nullptr;
  std::vector<std::string_view> declared;
  for (std::string_view& token : tokens) {
    if (token == " " || token == "\n") continue;
    const bool is_word = is_in_word(token.front());
    if (follows_a_type(last) && is_among(desktop_names, token)) renamed.insert(token);
    if (token == "const") qualifier = &token;
    if (token == "=" && qualifier != nullptr) declared.push_back(last);
    if (is_word && !declared.empty() && last != "." &&
        (variables.contains(token) || is_among(unfolded_functions, token)))
      *qualifier = "";
    if (token == ";" || token == "{") {
      if (qualifier != nullptr && qualifier->empty()) variables.insert_range(declared);
      qualifier = nullptr;
      declared.clear();
    }
    last = token;
  }
  return joined_and_renamed(tokens, renamed);
}

}  // namespace octaray::glsl
