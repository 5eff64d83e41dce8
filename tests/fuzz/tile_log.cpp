#include <cstring>

#include "fuzz/fuzzer.h"
#include "math/digest.h"
#include "support/files.h"

namespace octaray::test {
namespace {

/// A changed recipe would otherwise never get past its size and checksum.
std::string with_head_repaired(std::string bytes) {
  constexpr std::size_t head_size = 32;
  const std::size_t end = bytes.find("}}", std::max(bytes.find("\"window\""), head_size));
  if (end == std::string::npos) return bytes;
  const std::string recipe = bytes.substr(head_size, end + 2 - head_size);
  const std::array<std::uint64_t, 2> fields{recipe.size(), digest(recipe)};
  std::memcpy(&bytes[head_size - sizeof fields], fields.data(), sizeof fields);
  return bytes;
}

}  // namespace

void try_input(const std::string& text) {
  static const Scratch folder;
  const auto part = folder.write("part", with_head_repaired(text));
  // A large frame is stopped early.
  std::atomic<bool> cancel = false;
  int tiles = 0;
  const auto count = [&](double /*done*/) { cancel = ++tiles > 50; };
  merge({part}, {folder / "out.exr", folder / "out.png"},
        {{.threads = 1, .on_progress = count, .cancel = &cancel}, text.size() % 4 != 0});
}

}  // namespace octaray::test
