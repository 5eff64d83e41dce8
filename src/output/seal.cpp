#include "output/seal.h"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "import/input_file.h"

namespace octaray {
namespace {

constexpr std::size_t checksum_digits = 16;

std::string label(std::uint64_t made_from) { return fmt::format("octaray scene {:016x} file ", made_from); }

/// Where the label ends, each time that it occurs. Some formats store a description twice.
std::vector<std::int64_t> places_after(const std::string& label, std::istream& stream) {
  constexpr std::size_t chunk = 1 << 20;
  std::vector<std::int64_t> places;
  std::vector<char> bytes(chunk + label.size() - 1);
  for (std::int64_t start = 0; stream.seekg(start); start += chunk) {
    stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    const char* const end = bytes.data() + stream.gcount();
    for (const char* at = bytes.data();;) {
      at = static_cast<const char*>(
          memmem(at, static_cast<std::size_t>(end - at), label.data(), label.size()));
      if (at == nullptr) break;
      at += label.size();
      places.push_back(start + (at - bytes.data()));
    }
  }
  stream.clear();
  return places;
}

/// Opening a named pipe would wait for a writer.
std::ifstream open_if_regular(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing) ? std::ifstream(path, std::ios::binary)
                                                         : std::ifstream();
}

/// A PNG's chunk ends with a checksum of its own.
std::string png_chunk_checksum(const std::string& description) {
  const std::string chunk = std::string("tEXtDescription") + '\0' + description;
  const uLong crc = crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), static_cast<uInt>(chunk.size()));
  return {static_cast<char>(crc >> 24), static_cast<char>(crc >> 16), static_cast<char>(crc >> 8),
          static_cast<char>(crc)};
}

/// What belongs in a file's blanks, and where those are.
struct Seal {
  std::vector<std::int64_t> places;
  std::string bytes;

  Seal(std::istream& stream, std::uint64_t made_from) : places(places_after(label(made_from), stream)) {
    const bool is_png = stream.seekg(0).peek() == 0x89;
    const auto size = static_cast<std::int64_t>(checksum_digits + (is_png ? sizeof(std::uint32_t) : 0));
    std::uint64_t checksum = 0;
    for (std::int64_t start = 0; const std::int64_t place : places) {
      checksum = digest_of(stream, static_cast<std::uint64_t>(place - start), checksum);
      stream.seekg(start = place + size);
    }
    bytes = fmt::format("{:0{}x}", digest_of(stream, UINT64_MAX, checksum), checksum_digits);
    if (is_png) bytes += png_chunk_checksum(label(made_from) + bytes);
    stream.clear();
  }
};

}  // namespace

std::string unsealed_description(std::uint64_t made_from) {
  return label(made_from) + std::string(checksum_digits, '0');
}

void seal(SafeFile& file, std::uint64_t made_from) {
  std::ifstream stream = open_input(file.readable_path());
  const Seal wanted(stream, made_from);
  for (const std::int64_t place : wanted.places) file.write(wanted.bytes.data(), wanted.bytes.size(), place);
}

bool has_unbroken_seal(const std::filesystem::path& path, std::uint64_t made_from) {
  std::ifstream stream = open_if_regular(path);
  if (!stream.is_open()) return false;
  const Seal wanted(stream, made_from);
  std::string found(wanted.bytes.size(), '\0');
  for (const std::int64_t place : wanted.places) {
    if (!stream.seekg(place).read(found.data(), static_cast<std::streamsize>(found.size())) ||
        found != wanted.bytes)
      return false;
  }
  return !wanted.places.empty();
}

bool holds_text(const std::filesystem::path& path, const std::string& text) {
  std::ifstream stream = open_if_regular(path);
  return stream.is_open() && !places_after(text, stream).empty();
}

}  // namespace octaray
