#include "output/tile_log.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <bit>
#include <cstring>
#include <span>
#include <system_error>

#include "math/digest.h"

namespace octaray {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr std::array<char, 12> magic{'o', 'c', 't', 'a', 'r', 'a', 'y', ' ', 'l', 'o', 'g', '\n'};

struct FileHead {
  std::array<char, 12> magic;
  std::int32_t version;
  std::uint64_t recipe_size;
  std::uint64_t recipe_checksum;
};

struct RecordHead {
  std::uint64_t index;
  std::uint32_t size;
  float seconds;
  std::uint64_t payload_checksum;
  std::uint64_t own_checksum;

  [[nodiscard]] std::uint64_t checksum() const {
    return digest(std::span(reinterpret_cast<const char*>(this), offsetof(RecordHead, own_checksum)));
  }
};

bool is_same_file(int descriptor, const std::filesystem::path& path) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(descriptor, &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

TileLog::TileLog(std::filesystem::path path, Access access) : path_(std::move(path)), access_(access) {
  const int mode = access == Access::append ? O_RDWR | O_CREAT | O_NOFOLLOW : O_RDONLY | O_NONBLOCK;
  descriptor_ = ::open(path_.c_str(), mode | O_CLOEXEC, 0666);
  require(descriptor_ >= 0);
  if (access == Access::append) {
    // A render that has just finished may have removed the file before its lock came free.
    busy_ = (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
            !is_same_file(descriptor_, path_);
    if (busy_) return;
  }
  const std::int64_t size = ::lseek(descriptor_, 0, SEEK_END);
  read_recipe(size);
  if (recipe_) find_tiles(size);
}

TileLog::~TileLog() { ::close(descriptor_); }

void TileLog::require(bool succeeded) const {
  if (succeeded) return;
  throw Error(fmt::format("cannot {} '{}': {}", access_ == Access::read ? "read" : "write", path_.string(),
                          std::generic_category().message(errno)));
}

bool TileLog::read(void* bytes, std::size_t size, std::int64_t offset) const {
  return ::pread(descriptor_, bytes, size, offset) == static_cast<ssize_t>(size);
}

void TileLog::read_recipe(std::int64_t file_size) {
  FileHead head{};
  const bool has_head = read(&head, sizeof head, 0);
  if (has_head && head.magic != magic) {
    problem_ = "is not a shard or a checkpoint";
  } else if (has_head && head.version != format_version) {
    problem_ = fmt::format("has format version {}, and this octaray reads {}", head.version, format_version);
  } else if (!has_head || head.recipe_size > static_cast<std::uint64_t>(file_size) - sizeof head) {
    problem_ = "is cut short";
    blank_ = file_size < 1 << 20;
  } else {
    std::string text(head.recipe_size, '\0');
    end_ = static_cast<std::int64_t>(sizeof head + text.size());
    try {
      if (!read(text.data(), text.size(), sizeof head) || digest(text) != head.recipe_checksum)
        throw Error("its checksum is wrong");
      recipe_ = Recipe::from_json(text);
    } catch (const Error& error) {
      problem_ = std::string("has a damaged header: ") + error.what();
    }
  }
}

void TileLog::find_tiles(std::int64_t file_size) {
  for (RecordHead head{}; read(&head, sizeof head, end_) && head.checksum() == head.own_checksum;) {
    const std::int64_t payload = end_ + std::int64_t{sizeof head};
    if (payload + head.size > file_size) return;
    places_[head.index] = {payload, head.size, head.payload_checksum};
    work_seconds_ += head.seconds;
    end_ = payload + head.size;
  }
}

std::optional<Tile> TileLog::load(std::size_t index, const Rect& area, std::vector<float>& values) const {
  const auto found = places_.find(index);
  if (found == places_.end()) return std::nullopt;
  const auto& [offset, size, checksum] = found->second;
  std::vector<char> payload(size);
  if (!read(payload.data(), size, offset) || digest(payload) != checksum) return std::nullopt;
  const std::ptrdiff_t pixels = std::ptrdiff_t{area.width} * area.height;
  values.resize(static_cast<std::size_t>(pixels * recipe_->planes()));
  const std::size_t bytes = values.size() * sizeof(float);
  if (ZSTD_decompress(values.data(), bytes, payload.data(), size) != bytes) return std::nullopt;
  return Tile{area, values.data(), area.width, pixels};
}

void TileLog::restart(const Recipe& recipe) {
  const std::string text = recipe.to_json();
  const auto head = std::bit_cast<std::array<char, sizeof(FileHead)>>(
      FileHead{magic, format_version, text.size(), digest(text)});
  std::vector<char> bytes(head.begin(), head.end());
  bytes.insert(bytes.end(), text.begin(), text.end());
  places_.clear();
  end_ = 0;
  may_be_torn_ = true;
  append(bytes);
  recipe_ = recipe;
}

std::vector<char> TileLog::pack(std::size_t index, const Tile& tile, int planes, double seconds) {
  std::vector<float> values;
  for (int plane = 0; plane < planes; ++plane) {
    for (int y = tile.area.y; y < tile.area.bottom(); ++y) {
      values.insert(values.end(), tile.at(tile.area.x, y, plane),
                    tile.at(tile.area.x, y, plane) + tile.area.width);
    }
  }
  const std::size_t bytes = values.size() * sizeof(float);
  std::vector<char> record(sizeof(RecordHead) + ZSTD_compressBound(bytes));
  char* const payload = record.data() + sizeof(RecordHead);
  // At this level Zstandard only removes repeats, which is all that noisy floats offer.
  const std::size_t size = ZSTD_compress(payload, ZSTD_compressBound(bytes), values.data(), bytes, -1);
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  RecordHead head{index, static_cast<std::uint32_t>(size), static_cast<float>(seconds),
                  digest(std::span(payload, size)), 0};
  head.own_checksum = head.checksum();
  std::memcpy(record.data(), &head, sizeof head);
  record.resize(sizeof head + size);
  return record;
}

void TileLog::append(const std::vector<char>& record) {
  const std::scoped_lock lock(appending_);
  if (may_be_torn_) require(::ftruncate(descriptor_, end_) == 0);
  may_be_torn_ = true;
  for (std::size_t done = 0; done < record.size();) {
    const ssize_t written =
        ::pwrite(descriptor_, &record[done], record.size() - done, end_ + static_cast<std::int64_t>(done));
    require(written >= 0);
    done += static_cast<std::size_t>(written);
  }
  end_ += static_cast<std::int64_t>(record.size());
  may_be_torn_ = false;
}

void TileLog::sync() const { require(::fdatasync(descriptor_) == 0); }

void TileLog::rename_to(const std::filesystem::path& path) {
  require(::rename(path_.c_str(), path.c_str()) == 0);
  path_ = path;
}

}  // namespace octaray
