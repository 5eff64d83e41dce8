#include "import/input_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "math/digest.h"
#include "octaray/error.h"

namespace octaray {
namespace {

using Chunk = std::array<char, 1 << 16>;

std::string_view read_chunk(std::istream& stream, Chunk& chunk, std::uint64_t most = UINT64_MAX) {
  stream.read(chunk.data(), static_cast<std::streamsize>(std::min<std::uint64_t>(chunk.size(), most)));
  return {chunk.data(), static_cast<std::size_t>(stream.gcount())};
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  // A folder opens, and fails only once it is read.
  stream.peek();
  if (!stream.is_open() || stream.bad()) {
    throw Error("cannot read '" + file.string() + "': " + std::generic_category().message(errno));
  }
  return stream;
}

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
  std::ifstream stream = open_input(file);
  std::string text;
  for (Chunk chunk; stream && text.size() <= most_bytes;) text += read_chunk(stream, chunk);
  return text;
}

std::string read_whole(const std::filesystem::path& file, std::uint64_t most_bytes) {
  const std::string name = "'" + file.string() + "'";
  if (std::filesystem::is_other(file)) throw Error(name + " is not a regular file");
  std::ifstream stream = open_input(file);
  const std::uint64_t size = std::filesystem::file_size(file);
  if (size > most_bytes)
    throw Error(name + " is larger than the limit of " + std::to_string(most_bytes >> 20) + " MiB");
  std::string bytes(size, '\0');
  stream.read(bytes.data(), static_cast<std::streamsize>(size));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

std::uint64_t digest_of(std::istream& stream, std::uint64_t size, std::uint64_t seed) {
  for (Chunk chunk; stream && size > 0;) {
    const std::string_view bytes = read_chunk(stream, chunk, size);
    seed = digest(bytes, seed);
    size -= bytes.size();
  }
  return seed;
}

std::optional<FileIdentity> identity_of(const std::filesystem::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace octaray
