#include <fmt/format.h>

#include <map>

#include "import/input_file.h"
#include "octaray/render.h"

namespace octaray {

void refuse_to_replace(const std::vector<std::filesystem::path>& inputs,
                       const std::vector<std::filesystem::path>& outputs) {
  std::map<FileIdentity, std::filesystem::path> read;
  for (const auto& input : inputs) {
    if (const auto identity = identity_of(input)) read.emplace(*identity, input);
  }
  for (const auto& output : outputs) {
    // A name such as new/../a.png leads nowhere until its folder is made.
    std::error_code unreachable;
    const auto identity = identity_of(std::filesystem::weakly_canonical(output, unreachable));
    if (!identity || !read.contains(*identity)) continue;
    throw Error(
        fmt::format("cannot write '{}': it would replace '{}', which is read to make it; name another output",
                    output.string(), read.at(*identity).string()));
  }
}

}  // namespace octaray
