#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace octaray {

/// A file that takes its name only once it is whole and on the disk. Until then any old file of that name
/// is untouched, and if the process dies, nothing is left behind.
class SafeFile {
 public:
  /// Makes any missing folders. Throws `Error` at once if the file could not be written.
  explicit SafeFile(std::filesystem::path path);
  ~SafeFile();
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;

  /// Never throws, since it is called from inside C libraries: a failure waits for `check`.
  void write(const void* bytes, std::size_t size, std::int64_t offset) noexcept;
  std::size_t read(void* bytes, std::size_t size, std::int64_t offset) const noexcept;
  /// A name by which it can be opened meanwhile.
  [[nodiscard]] std::filesystem::path readable_path() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Throws `Error` if any write has failed.
  void check() const;
  /// Waits until the bytes are on the disk, and checks.
  void sync() const;
  /// After `sync`, gives the file its name.
  void publish();

  [[noreturn]] void fail(const std::string& cause) const;
  /// Fails with the cause in `errno`.
  void require(bool succeeded) const;

 private:
  [[nodiscard]] std::filesystem::path spare_name() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     ///< With links followed.
  std::filesystem::path temporary_;  ///< Empty while the file has no name at all.
  int descriptor_ = -1;
  int first_error_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace octaray
