#include "output/safe_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <random>
#include <system_error>
#include <utility>

#include "octaray/error.h"

namespace octaray {
namespace {

/// Also follows a link to a file that does not exist yet.
std::filesystem::path follow_links(std::filesystem::path path) {
  std::error_code not_a_link;
  for (int hops = 0; hops < 40; ++hops) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

SafeFile::SafeFile(std::filesystem::path path)
    : path_(std::move(path)), target_(follow_links(std::filesystem::absolute(path_))) {
  struct stat old{};
  const bool exists = ::stat(target_.c_str(), &old) == 0;
  require(exists || errno == ENOENT);
  if (exists && !S_ISREG(old.st_mode))
    fail(S_ISDIR(old.st_mode) ? "it is a folder" : "it is not a regular file");
  require(!exists || ::access(target_.c_str(), W_OK) == 0);

  std::error_code failure;
  std::filesystem::create_directories(target_.parent_path(), failure);
  if (failure) fail(failure.message());
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    // Network file systems have no nameless files.
    const std::filesystem::path name = spare_name();
    descriptor_ = ::open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    require(descriptor_ >= 0);
    temporary_ = name;
  }
  if (exists) ::fchmod(descriptor_, old.st_mode & 0777);
}

SafeFile::~SafeFile() {
  ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

std::filesystem::path SafeFile::spare_name() const {
  std::random_device random;
  return target_.parent_path() / fmt::format(".octaray-{:08x}{:08x}.partial", random(), random());
}

std::filesystem::path SafeFile::readable_path() const {
  return temporary_.empty() ? std::filesystem::path(fmt::format("/proc/self/fd/{}", descriptor_))
                            : temporary_;
}

void SafeFile::fail(const std::string& cause) const {
  throw Error(fmt::format("cannot write '{}': {}", path_.string(), cause));
}

void SafeFile::require(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

void SafeFile::write(const void* bytes, std::size_t size, std::int64_t offset) noexcept {
  const auto* next = static_cast<const char*>(bytes);
  while (size > 0 && first_error_ == 0) {
    const ssize_t written = ::pwrite(descriptor_, next, size, offset);
    if (written < 0 && errno != EINTR) first_error_ = errno;
    if (written <= 0) continue;
    next += written;
    offset += written;
    size -= static_cast<std::size_t>(written);
  }
  size_ = std::max(size_, offset);
}

std::size_t SafeFile::read(void* bytes, std::size_t size, std::int64_t offset) const noexcept {
  return static_cast<std::size_t>(std::max<ssize_t>(::pread(descriptor_, bytes, size, offset), 0));
}

void SafeFile::check() const {
  if (first_error_ != 0) fail(std::generic_category().message(first_error_));
}

void SafeFile::sync() const {
  check();
  require(::fsync(descriptor_) == 0);
}

void SafeFile::publish() {
  if (temporary_.empty()) {
    const std::filesystem::path name = spare_name();
    require(::linkat(AT_FDCWD, readable_path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0);
    temporary_ = name;
  }
  require(::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

}  // namespace octaray
